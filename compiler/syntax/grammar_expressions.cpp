// The grammar of expressions and types. chain.cpp has the precedence of the operators.
#include "compiler/base/diagnostics/syntax.def"
#include "compiler/syntax/grammar.h"
#include "compiler/syntax/literals.h"
#include "compiler/syntax/rules.h"

// NOLINTBEGIN(bugprone-chained-comparison): here `a > b > c` is a sequence.
namespace relc::syntax::grammar {

constexpr x3::rule<struct PrimaryId, const Expr*> primary = "an expression";
constexpr x3::rule<struct SuffixId, Expr*> suffix = "a suffix";
constexpr x3::rule<struct CastId, Expr*> cast = "a cast";

namespace {

constexpr auto becomes(ExprKind kind) { return set(&Expr::kind, kind); }

void read_truth(Builder& /*builder*/, Expr& literal, Iterator truth) {
  literal.kind = ExprKind::Bool;
  literal.value = truth->is(True);
}

/// The tree keeps `x.` with an empty name, so that an editor can offer the fields of `x`.
void report_missing_field(Builder& builder, Expr& field, Iterator dot) {
  field.name.span = {builder.span(dot).file, dot->end, dot->end};
  builder.report(diag::kMissingField, field.name.span);
}

/// Each clause is a level of the tree, and too many are refused before all are read.
void add_clause(Builder& builder, Expr& aggregate, const Clause& added) {
  aggregate.clauses.push_back(added);
  builder.check_height(aggregate.clauses.size(), aggregate.name.span);
}

void make_type(Builder& builder, syntax::Type& made, const Expr* written) { builder.make_type(made, written); }

bool precedes_colon(Iterator at) { return at[1].is(Colon); }
/// A line that begins `and:` or `or:` declares a field.
bool is_no_field(Iterator at) { return !precedes_colon(at); }
bool opens_generic(Iterator at) { return at[1].is(Less); }
bool ends_operand(Iterator at) { return at[1].is(kStatementEnds | kClosers | Comma); }

constexpr auto operand = expression[into(&Expr::operands)];
constexpr auto named = name[into(&Expr::name)];
constexpr auto arguments = arguments_of<Expr>();

constexpr auto literal = token(Number)[call(read_number)] | token({True, False})[call(read_truth)] |
                         token(String)[call(read_string_value)] | token(None)[becomes(ExprKind::None)] |
                         token(Placeholder)[becomes(ExprKind::Placeholder)];

// The builder makes an aggregate of a call that has clauses.
constexpr auto argument_with_clauses = argument[into(&Expr::arguments)] >> *clause[call(add_clause)];
constexpr auto name_or_call = named[becomes(ExprKind::Name)] >>
                              -(token(LeftParen)[becomes(ExprKind::Call)] >>
                                list_until(RightParen, argument_with_clauses, "an argument or `)`"));

constexpr auto group = token(LeftParen)[becomes(ExprKind::Group)] > operand > token(RightParen);

constexpr auto array_fill = token(Semicolon)[becomes(ExprKind::ArrayFill)] > operand > token(RightBracket);
constexpr auto array_for = +clause[call(add_clause)][becomes(ExprKind::ArrayFor)] > token(RightBracket);
constexpr auto array_rest = token(RightBracket) | comma >> list_until(RightBracket, operand, "an element or `]`");
constexpr auto array = token(LeftBracket)[becomes(ExprKind::Array)] >
                       described("an expression",
                                 token(RightBracket) |
                                     (operand > described("`,` or `]`", array_rest | array_fill | array_for)));

constexpr auto branch = open_brace > operand > token(RightBrace).continuing();
constexpr auto else_if = &token(If) >> deeper(Depth::ElseIf, primary)[into(&Expr::operands)];
constexpr auto conditional = token(If)[becomes(ExprKind::If)] > operand > described("`{`", branch) >
                             token(Else).continuing().wrapping() > described("`{` or `if`", branch | else_if);

constexpr auto arm_value = expression[into(&Arm::value)];
constexpr auto arm =
    node<Arm>((patterns >> guard_and_arrow) >
              described("an expression", arm_value | (open_brace > arm_value > token(RightBrace).continuing())));
constexpr auto match = token(Match).only_if(starts_match)[into(&Expr::at)][becomes(ExprKind::Match)] > operand >
                       in_braces(arm[into(&Expr::arms)], "a pattern or `}`");

constexpr auto spawn = (token(Spawn)[becomes(ExprKind::Spawn)] > named) >> -arguments;
constexpr auto marked_call = (token(Link)[becomes(ExprKind::Link)] | token(Try)[becomes(ExprKind::Try)] |
                              token(Can)[becomes(ExprKind::Can)]) > named > arguments;

constexpr auto dangling_dot = token(Dot).only_if(ends_operand)[call(report_missing_field)];
constexpr auto field_suffix = dangling_dot[becomes(ExprKind::Field)] |
                              (token(Dot)[becomes(ExprKind::Field)] >
                               word.called("the name of a field")[into(&Expr::name)]) >>
                                  -(&token(LeftParen) >> arguments[becomes(ExprKind::Method)]);
constexpr auto index_suffix = token(LeftBracket)[into(&Expr::at)][becomes(ExprKind::Index)] > operand >
                              token(RightBracket);
constexpr auto type_name = name.called("the name of a type")[into(&Expr::name)];
constexpr auto conversion = token(As).wrapping()[into(&Expr::at)][becomes(ExprKind::As)] > type_name;
constexpr auto type_test = (token(Is).wrapping()[into(&Expr::at)][becomes(ExprKind::Is)] > type_name) >>
                           -(token(Dot) > word.called("the name of a case")[into(&Expr::member)]);

constexpr auto prefix = token({Not, Minus, Tilde})[call(&Chain::prefix)];
constexpr auto infix = token(kBinarySigns).wrapping()[call(&Chain::infix)] |
                       token({And, Or, Coalesce}).continuing().wrapping().only_if(is_no_field)[call(&Chain::infix)];
constexpr auto bare_term = primary[call(&Chain::operand)];
constexpr auto term = (bare_term | (+prefix > bare_term)) >>
                      *(&token({Dot, LeftBracket}) >> suffix[call(&Chain::suffix)]) >>
                      *(&token({As, Is}) >> cast[call(&Chain::suffix)]);

bool is_no_bar(Iterator at) { return !at->is(Bar); }
constexpr auto pattern_infix = token(kBinarySigns).wrapping().only_if(is_no_bar)[call(&Chain::infix)];

constexpr auto array_type = token(LeftBracket)[set(&syntax::Type::kind, TypeKind::Array)] >
                            deeper(Depth::Nesting, type)[into(&syntax::Type::element)] > token(Semicolon) >
                            -token(DotDotEqual)[set(&syntax::Type::kind, TypeKind::List)] >
                            expression[into(&syntax::Type::length)] > token(RightBracket);

}  // namespace

constexpr auto primary_def =
    node<Expr>(match | name_or_call | literal | group | array | conditional | spawn | marked_call);
constexpr auto suffix_def = node<Expr>(field_suffix | index_suffix);
constexpr auto cast_def = node<Expr>(conversion | type_test);
constexpr auto expression_def =
    deeper(Depth::Nesting, node<Chain>(term >> *(infix > described("an expression", term))));
constexpr auto pattern_def =
    deeper(Depth::Nesting, node<Chain>(term >> *(pattern_infix > described("a constant", term))));

constexpr auto plain_call_def = node<Expr>(named[becomes(ExprKind::Call)] >> -arguments);
constexpr auto argument_def = node<Argument>(
    (word.only_if(precedes_colon)[into(&Argument::name)] >> token(Colon) > expression[into(&Argument::value)]) |
    (token(Var)[set(&Argument::is_var, true)] > expression[into(&Argument::value)]) |
    expression[into(&Argument::value)]);
constexpr auto clause_def =
    node<Clause>((token(For) > token(kNames | Placeholder).called("a name")[into(&Clause::variable)] >
                  token(In).wrapping() > expression[into(&Clause::source)]) >>
                 -(token(Where).continuing().wrapping() > expression[into(&Clause::filter)]) >>
                 -(token(By).continuing().wrapping() > expression[into(&Clause::key)]) >>
                 -(token(Limit).continuing().wrapping() > expression[into(&Clause::limit)]));
constexpr auto type_def =
    node<syntax::Type>((array_type | !token(kNames).only_if(opens_generic) >> expression[call(make_type)]) >>
                       -token(Question)[set(&syntax::Type::optional, true)]);

BOOST_SPIRIT_DEFINE(primary, suffix, cast, expression, pattern, plain_call, argument, clause, type)

BOOST_SPIRIT_INSTANTIATE(ExpressionRule, Iterator, Context)
BOOST_SPIRIT_INSTANTIATE(CallRule, Iterator, Context)
BOOST_SPIRIT_INSTANTIATE(ArgumentRule, Iterator, Context)
BOOST_SPIRIT_INSTANTIATE(ClauseRule, Iterator, Context)
BOOST_SPIRIT_INSTANTIATE(TypeRule, Iterator, Context)
BOOST_SPIRIT_INSTANTIATE(PatternRule, Iterator, Context)

}  // namespace relc::syntax::grammar
// NOLINTEND(bugprone-chained-comparison)

namespace relc::syntax {

const Expr* parse_hole(Builder& builder, const TokenList& tokens) {
  using namespace grammar;
  constexpr auto hole = x3::expect[expression[into(&Argument::value)]] > token(EndOfText).called("`}`");
  Iterator first = tokens.begin();
  Argument holder;
  recovering(hole).parse(first, tokens.end(), Context(builder), holder, x3::unused);
  return holder.value;
}

}  // namespace relc::syntax

// The grammar of statements and blocks.
#include "compiler/syntax/grammar.h"
#include "compiler/syntax/literals.h"

// NOLINTBEGIN(bugprone-chained-comparison): here `a > b > c` is a sequence.
namespace relc::syntax::grammar {

constexpr x3::rule<struct StatementId, const Stmt*> statement = "a statement";

namespace {

constexpr auto begins(TokenParser first, StmtKind kind) { return first[set(&Stmt::kind, kind)]; }

bool is_apply_target(Iterator at) {
  const Iterator list = at + 1 + at[1].is(LineEnd);
  return at->is(To) && list->is(LeftBracket) && ends_statement(step_over(list));
}

/// `apply` is also a name, as in `apply(x)` and `apply[0] = 1`.
bool starts_apply(Iterator at) {
  if (!at[1].is({LeftParen, LeftBracket, Minus})) return at[1].is(kNames | TokenSet{Number, If, Tilde});
  const bool opens_matrix = at[1].is(LeftBracket) && at[2].is(LeftBracket);
  for (++at; !at->is(kAssignmentSigns); at = step_over(at)) {
    if (is_apply_target(at + at->is(LineEnd))) return true;
    if (ends_statement(at) && !at[-1].is(kBinarySigns)) return opens_matrix;
  }
  return false;
}

/// `while` is also a name, as in `while(x)` and `while[0] = 1`.
bool starts_while(Iterator at) {
  if (!at[1].is({LeftParen, LeftBracket})) {
    return !at[1].is(kAssignmentSigns | kStatementEnds | TokenSet{Comma, Dot});
  }
  for (++at; !at->is(LeftBrace); at = step_over(at)) {
    const bool wraps = at[-1].is(kBinarySigns | And | Or) || at[1].is({And, Or, Coalesce, LeftBrace});
    if (at->is(LineEnd) ? !wraps : at->is(kAssignmentSigns | kStatementEnds | Comma)) return false;
  }
  return true;
}

bool starts_ask(Iterator at) { return precedes_arms(at + 1); }
bool stands_alone(Iterator at) { return ends_statement(at + 1); }
bool precedes_print(Iterator at) { return at[1].is(Print); }

bool precedes_call(Iterator at) { return at[1].is(kNames) && at[2].is(LeftParen); }

/// Here and in `begin_assignment`, the expression that began the statement turns out to be a place.
void begin_update(Builder& builder, Stmt& update, Iterator sign) {
  update.kind = StmtKind::Update;
  update.op = updating_operator(sign->kind);
  update.at = builder.span(sign);
  update.places.swap(update.values);
}

void begin_expression(Builder& /*builder*/, Stmt& evaluation, const Expr* first) {
  evaluation.kind = StmtKind::Evaluate;
  evaluation.values = {first};
}

void begin_assignment(Builder& /*builder*/, Stmt& assignment, Iterator /*sign*/) {
  assignment.kind = StmtKind::Assign;
  assignment.places.swap(assignment.values);
}

void add_else_if(Builder& /*builder*/, Stmt& outer, const Stmt* inner) { outer.otherwise = {{inner}, inner->span}; }

void make_bare_body(Builder& /*builder*/, Arm& arm, const Stmt* only) {
  arm.body = {{only}, only->span};
  arm.is_bare = true;
}

constexpr auto value = expression[into(&Stmt::values)];
constexpr auto place = expression[into(&Stmt::places)];
constexpr auto body = block[into(&Stmt::body)];
constexpr auto message = string[call(read_text)];

constexpr auto local_name = name[into(&Stmt::name)];
constexpr auto let = (begins(token(Let), StmtKind::Let) > local_name) >> -type_of<Stmt>() > equals > value;
constexpr auto var = begins(token(Var), StmtKind::Var) > local_name >
                     described("`=` or `:`", (equals > value) | type_of<Stmt>() >> -(equals > value));

constexpr auto else_if_statement = &token(If) >> deeper(Depth::ElseIf, statement)[call(add_else_if)];
constexpr auto else_part = token(Else).continuing().wrapping()[set(&Stmt::has_else, true)] >
                           described("`{` or `if`", else_if_statement | block[into(&Stmt::otherwise)]);
constexpr auto control = (begins(token(If), StmtKind::If) > value > body) >> -else_part |
                         (&token(For) >> clause[into(&Stmt::clause)][set(&Stmt::kind, StmtKind::For)] > body) |
                         (begins(token(Repeat), StmtKind::Repeat) > value > body) |
                         (begins(token(While).only_if(starts_while), StmtKind::While) > value > body) |
                         begins(token(Break), StmtKind::Break) | begins(token(Continue), StmtKind::Continue) |
                         begins(token(Return), StmtKind::Return) >> -value;

constexpr auto arm_body =
    described("a statement", block[into(&Arm::body)] | !token(kStatementEnds | Comma) >>
                                                           deeper(Depth::Nesting, statement)[call(make_bare_body)]);
constexpr auto match_arm = node<Arm>((patterns >> guard_and_arrow) > arm_body);
constexpr auto answer =
    node<Arm>((name[into(&Arm::name)] >>
               -(token(LeftParen) >> list_until(RightParen, parameter[into(&Arm::parameters)], "a parameter or `)`")) >>
               guard_and_arrow) > arm_body);
constexpr auto match_statement = begins(token(Match).only_if(starts_match), StmtKind::Match) > value >
                                 in_braces(match_arm[into(&Stmt::arms)], "a pattern or `}`");
constexpr auto ask = (begins(token(Ask).only_if(starts_ask), StmtKind::Ask) >> -value >
                      in_braces(answer[into(&Stmt::arms)], "an answer or `}`")) >>
                     -(token(Else).continuing().wrapping()[set(&Stmt::has_else, true)] > block[into(&Stmt::otherwise)]);
constexpr auto resolve = begins(token(Resolve).only_if(stands_alone), StmtKind::Resolve);

constexpr auto require = (begins(token(Require), StmtKind::Require) > value) >> -(comma > message);
constexpr auto effect = (begins(token(Erase), StmtKind::Erase) > value) |
                        (begins(token(Emit), StmtKind::Emit) > plain_call[into(&Stmt::values)]) |
                        (-token(Public).only_if(precedes_print)[set(&Stmt::is_public, true)] >>
                         begins(token(Print), StmtKind::Print) > message);
constexpr auto expectation = begins(token(Expect), StmtKind::Expect) >
                             described("an expression",
                                       begins(token(Fault).only_if(precedes_call), StmtKind::ExpectFault) >>
                                               plain_call[into(&Stmt::values)] |
                                           value);

constexpr auto apply = (begins(token(Apply).only_if(starts_apply), StmtKind::Apply) > value >
                        token(To).continuing().wrapping() > token(LeftBracket)) >>
                       list_until(RightBracket, place, "an entry or `]`");

constexpr auto update_rest = token(kUpdateSigns).wrapping()[call(begin_update)] > value;
constexpr auto assignment_rest = (&token({Comma, Assign}).only_if(ends_no_arm)[call(begin_assignment)] >>
                                  *(comma >> place) >> -comma > equals[into(&Stmt::at)] > value) >>
                                 *(comma >> value) >> -token(Comma).only_if(ends_no_arm);
constexpr auto simple = expression[call(begin_expression)] >> -(update_rest | assignment_rest);

constexpr auto any_statement =
    let | var | control | match_statement | ask | resolve | require | effect | expectation | apply | simple;

}  // namespace

constexpr auto statement_def =
    node<Stmt>(recovering(x3::expect[described("a statement", any_statement)] >
                          described(kEndOfStatement, &token(kStatementEnds | Comma).only_if(ends_statement))));
constexpr auto block_def = deeper(
    Depth::Nesting,
    node<Block>(open_brace >> *(token(kSeparators) | !token({RightBrace, EndOfText}) >>
                                                         statement[into(&Block::statements)]) > token(RightBrace)));

BOOST_SPIRIT_DEFINE(statement, block)

BOOST_SPIRIT_INSTANTIATE(BlockRule, Iterator, Context)

}  // namespace relc::syntax::grammar
// NOLINTEND(bugprone-chained-comparison)

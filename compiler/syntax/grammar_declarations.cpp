// The grammar of declarations and files.
#include "compiler/syntax/grammar.h"
#include "compiler/syntax/literals.h"
#include "compiler/syntax/rules.h"

// NOLINTBEGIN(bugprone-chained-comparison): here `a > b > c` is a sequence.
namespace relc::syntax::grammar {
namespace {

constexpr x3::rule<struct KeyId, Field> key = "a key";
constexpr x3::rule<struct FieldId, Field> field = "a field";
constexpr x3::rule<struct MemberId, Member> member = "a member";
constexpr x3::rule<struct CaseId, Member> union_case = "a case";
constexpr x3::rule<struct SecrecyId, Secrecy> secrecy = "`secret`";
constexpr x3::rule<struct DeclarationId, const Decl*> declaration = "a declaration";

constexpr auto opens(TokenKind first, DeclKind kind) { return token(first)[set(&Decl::kind, kind)]; }
constexpr auto declares(TokenKind first, DeclKind kind) { return opens(first, kind) > name[into(&Decl::name)]; }

bool precedes_word(Iterator at) { return at[1].is(kWords); }
bool precedes_formula(Iterator at) { return at[1].is(Formula); }
/// After a last comma, the next line is a declaration.
bool is_no_declaration(Iterator at) { return !starts_declaration(at); }

constexpr auto field_name = word[into(&Field::name)];
constexpr auto field_type = type_of<Field>() >> -secrecy[into(&Field::secrecy)];
constexpr auto field_value = equals > expression[into(&Field::value)];
constexpr auto key_mark = token(Unique).only_if(precedes_word)[set(&Field::mark, KeyMark::Unique)] |
                          token(Owned).only_if(precedes_word)[set(&Field::mark, KeyMark::Owned)];
constexpr auto field_formula = -token(Public).only_if(precedes_formula)[set(&Field::is_public, true)] >>
                               token(Formula).only_if(precedes_word)[set(&Field::is_formula, true)] >> field_name >>
                               -type_of<Field>() > field_value;

constexpr auto secrecy_def =
    node<Secrecy>(token(Secret) >> -(token(Unless).wrapping() > expression[into(&Secrecy::condition)]));
constexpr auto key_def = node<Field>(-key_mark >> field_name > type_of<Field>());
constexpr auto field_def = node<Field>((field_name > field_type) >> -field_value);
constexpr auto member_def = node<Member>(word[into(&Member::name)] >> -arguments_of<Member>());
constexpr auto union_case_def =
    node<Member>(word[into(&Member::name)] >>
                 -(token(LeftParen) >> list_until(RightParen, field[into(&Member::fields)], "a field or `)`")));

template <typename Item>
constexpr auto in_parentheses(const Item& item, const char* item_or_closer) {
  return token(LeftParen) >> list_until(RightParen, item[into(&Decl::parameters)], item_or_closer);
}

constexpr auto declared_value = expression[into(&Decl::value)];
constexpr auto definition = equals > declared_value;
constexpr auto annotation = type_of<Decl>();
constexpr auto declared_body = block[into(&Decl::body)];
constexpr auto plain_string = string[call(read_plain_string)];
constexpr auto from_table = token(From).continuing().wrapping() > string[call(read_table_path)];
constexpr auto secret = secrecy[into(&Decl::secrecy)];
constexpr auto bound_name = token(kNames | Placeholder).called("a name")[into(&Decl::names)];
constexpr auto fields =
    in_braces(node<Field>(field_formula)[into(&Decl::fields)] | field[into(&Decl::fields)], "a field or `}`");
constexpr auto parameters = in_parentheses(parameter, "a parameter or `)`");
constexpr auto result = -(token(Arrow).wrapping() > type[into(&Decl::type)]);
constexpr auto listed_name = name.only_if(is_no_declaration)[into(&Decl::names)];
constexpr auto renamed_word = word[into(&Decl::names)];

constexpr auto value_declaration =
    (declares(Const, DeclKind::Const) >> -annotation > described("`=`", definition | from_table)) |
    (-token(Public).only_if(precedes_formula)[set(&Decl::is_public, true)] >> declares(Formula, DeclKind::Formula) >>
     -annotation > definition) |
    (declares(Global, DeclKind::Global) >
     described("`=` or `:`", (annotation >> -secret >> -definition) | -secret >> definition)) |
    (declares(Invariant, DeclKind::Invariant) > definition) |
    (declares(Conserve, DeclKind::Conserve) > definition) >>
        -((token(Except).continuing().wrapping() > listed_name) >> *(comma >> listed_name) >> -token(Comma)) |
    (opens(End, DeclKind::EndWhen) > token(When).wrapping() > declared_value);

constexpr auto type_declaration =
    (declares(TokenKind::Type, DeclKind::Type) > equals > type[into(&Decl::type)]) |
    (declares(Enum, DeclKind::Enum) >> -in_parentheses(field, "a field or `)`") >
     described("`{`", in_braces(member[into(&Decl::members)], "a member or `}`") | from_table)) |
    (declares(Union, DeclKind::Union) > in_braces(union_case[into(&Decl::members)], "a case or `}`")) |
    (declares(Kind, DeclKind::Kind) >> -secret > fields) |
    (declares(Record, DeclKind::Record) > in_braces(field[into(&Decl::fields)], "a field or `}`")) |
    (declares(Relation, DeclKind::Relation) > in_parentheses(key, "a key or `)`")) >> -secret >> -fields |
    declares(Event, DeclKind::Event) >> -in_parentheses(node<Field>(field_name > field_type), "a field or `)`");

constexpr auto code_declaration =
    ((declares(Fn, DeclKind::Fn) > parameters) >> result > described("`{` or `=`", definition | declared_body)) |
    ((declares(Transaction, DeclKind::Transaction) > parameters) >> result > declared_body) |
    ((declares(Action, DeclKind::Action) > parameters) >> result >>
     -(token(By).continuing().wrapping() > expression[into(&Decl::player)]) > declared_body) |
    (opens(Init, DeclKind::Init) > declared_body) | (opens(Test, DeclKind::Test) > plain_string > declared_body);

constexpr auto course_declaration =
    ((opens(On, DeclKind::Handler) > name.called("the name of an event")[into(&Decl::names)]) >>
     -(token(LeftParen) >> list_until(RightParen, bound_name, "a name or `)`")) >>
     -(token(Where).continuing().wrapping() > declared_value) > declared_body) |
    (opens(Flow, DeclKind::Flow) > declared_body) | (opens(Players, DeclKind::Players) > type[into(&Decl::type)]) |
    (token(Payoff)[into(&Decl::name)][set(&Decl::kind, DeclKind::Payoff)] > token(LeftParen) > bound_name >
     token(RightParen) > definition);

constexpr auto directive =
    (opens(Import, DeclKind::Import) > plain_string) |
    ((opens(Renamed, DeclKind::Renamed) > renamed_word) >> -(token(Dot) > renamed_word) > token(To) > renamed_word);

constexpr auto declaration_def = node<Decl>(recovering(
    -token(Private)[set(&Decl::is_private, true)] >
    described(kDeclaration, code_declaration | value_declaration | type_declaration | course_declaration | directive) >
    described(kEndOfDeclaration, &token(kSeparators | EndOfText))));

BOOST_SPIRIT_DEFINE(key, field, member, union_case, secrecy, declaration)

constexpr auto whole_file = *(token(kSeparators) | !token(EndOfText) >> declaration);

}  // namespace

constexpr auto parameter_def =
    node<Field>(-token(Var).only_if(precedes_word)[set(&Field::is_var, true)] >> name[into(&Field::name)] > field_type);
BOOST_SPIRIT_DEFINE(parameter)
BOOST_SPIRIT_INSTANTIATE(ParameterRule, Iterator, Context)

}  // namespace relc::syntax::grammar
// NOLINTEND(bugprone-chained-comparison)

namespace relc::syntax {

void parse_declarations(Builder& builder, const TokenList& tokens) {
  using namespace grammar;
  Iterator first = tokens.begin();
  whole_file.parse(first, tokens.end(), Context(builder), x3::unused, x3::unused);
}

}  // namespace relc::syntax

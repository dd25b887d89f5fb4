// The Spirit X3 parsers and actions that the parts of the grammar share, and the rules that cross between them.
//
// The grammar runs over tokens. `node<T>(p)` makes a `T` for the actions inside `p` to fill in, so no rule needs
// X3's attribute propagation, which is what makes it slow to compile. `a > b` means that `b` must follow `a`.
#pragma once

#include <boost/spirit/home/x3/auxiliary/eps.hpp>
#include <boost/spirit/home/x3/core/action.hpp>
#include <boost/spirit/home/x3/directive/expect.hpp>
#include <boost/spirit/home/x3/nonterminal/rule.hpp>
#include <boost/spirit/home/x3/operator.hpp>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "compiler/syntax/builder.h"
#include "compiler/syntax/chain.h"
#include "compiler/syntax/recovery.h"
#include "compiler/syntax/token.h"
#include "compiler/syntax/tree.h"

namespace relc::syntax::grammar {

namespace x3 = boost::spirit::x3;

using enum TokenKind;
using Iterator = const Token*;
using Context = x3::context<Builder, Builder>;
using Unmet = x3::expectation_failure<Iterator>;

/// One token of a set. Its attribute is the token.
struct TokenParser : x3::parser<TokenParser> {
  using attribute_type = Iterator;
  static constexpr bool has_attribute = true;

  TokenSet kinds;
  TokenKind only_kind = Invalid;
  const char* description = nullptr;
  bool (*condition)(Iterator) = nullptr;
  bool takes_line_end_before = false;
  bool takes_line_end_after = false;

  template <typename Member>
  constexpr TokenParser with(Member TokenParser::* member, Member value) const {
    TokenParser copy = *this;
    copy.*member = value;
    return copy;
  }

  /// It may begin a line, and still belong to the line before.
  constexpr TokenParser continuing() const { return with(&TokenParser::takes_line_end_before, true); }
  /// What it needs next may be on the next line.
  constexpr TokenParser wrapping() const { return with(&TokenParser::takes_line_end_after, true); }
  constexpr TokenParser only_if(bool (*test)(Iterator)) const { return with(&TokenParser::condition, test); }
  constexpr TokenParser called(const char* text) const { return with(&TokenParser::description, text); }

  Iterator match(Iterator& first) const {
    const Iterator found = first + (takes_line_end_before && first->kind == LineEnd);
    if (!kinds.has(found->kind) || (condition != nullptr && !condition(found))) return nullptr;
    first = found + 1 + (takes_line_end_after && found[1].kind == LineEnd);
    return found;
  }

  template <typename Node, typename Attribute>
  bool parse(Iterator& first, Iterator /*last*/, const Context& /*context*/, Node& /*node*/, Attribute& result) const {
    const Iterator found = match(first);
    result = found;
    return found != nullptr;
  }
};

constexpr TokenParser token(TokenSet kinds) { return {.kinds = kinds}; }
constexpr TokenParser token(TokenKind kind) { return {.kinds = kind, .only_kind = kind}; }

template <typename Node>
auto finish_node(Builder& builder, Node& node, Iterator first, Iterator end) {
  return builder.finish(node, first, end);
}
inline const Expr* finish_node(Builder& builder, Chain& chain, Iterator, Iterator) { return chain.finish(builder); }

template <typename Node, typename Subject>
struct NodeParser : x3::parser<NodeParser<Node, Subject>> {
  using attribute_type = decltype(finish_node(std::declval<Builder&>(), std::declval<Node&>(), nullptr, nullptr));
  static constexpr bool has_attribute = true;

  Subject subject;

  template <typename Outer, typename Attribute>
  bool parse(Iterator& first, Iterator last, const Context& context, Outer& /*outer*/, Attribute& result) const {
    const Iterator start = first;
    Node node;
    if (!subject.parse(first, last, context, node, x3::unused)) return false;
    result = finish_node(x3::get<Builder>(context), node, start, first);
    return true;
  }
};

template <typename Node, typename Subject>
constexpr NodeParser<Node, Subject> node(const Subject& subject) {
  return {.subject = subject};
}

/// Catches an unmet expectation, reports it, and goes on with what there is of the node.
template <typename Subject>
struct RecoveringParser : x3::parser<RecoveringParser<Subject>> {
  using attribute_type = x3::unused_type;
  static constexpr bool has_attribute = false;

  Subject subject;

  template <typename Node>
  bool parse(Iterator& first, Iterator last, const Context& context, Node& node, x3::unused_type) const {
    const Iterator start = first;
    try {
      return subject.parse(first, last, context, node, x3::unused);
    } catch (const Unmet& unmet) {
      x3::get<Builder>(context).count_recovery();
      first = recover(x3::get<Builder>(context), node, {start, unmet.where(), unmet.which()});
      return true;
    }
  }
};

template <typename Subject>
constexpr RecoveringParser<Subject> recovering(const Subject& subject) {
  return {.subject = subject};
}

/// Counts a level of recursion against its limit.
template <typename Subject>
struct DeeperParser : x3::parser<DeeperParser<Subject>> {
  using attribute_type = typename Subject::attribute_type;
  static constexpr bool has_attribute = true;

  Subject subject;
  Depth depth;

  template <typename Node, typename Attribute>
  bool parse(Iterator& first, Iterator last, const Context& context, Node& node, Attribute& result) const {
    struct Level {
      Builder& builder;
      Depth depth;
      ~Level() { builder.ascend(depth); }
    } const level{x3::get<Builder>(context), depth};
    level.builder.descend(depth, first);
    return subject.parse(first, last, context, node, result);
  }
};

template <typename Subject>
constexpr DeeperParser<Subject> deeper(Depth depth, const Subject& subject) {
  return {.subject = subject, .depth = depth};
}

/// Gives a parser the words for "expected …".
template <typename Subject>
struct DescribedParser : x3::parser<DescribedParser<Subject>> {
  using attribute_type = x3::unused_type;
  static constexpr bool has_attribute = false;

  Subject subject;
  const char* description;

  template <typename Node>
  bool parse(Iterator& first, Iterator last, const Context& context, Node& node, x3::unused_type) const {
    return subject.parse(first, last, context, node, x3::unused);
  }
};

template <typename Subject>
constexpr DescribedParser<Subject> described(const char* description, const Subject& subject) {
  return {.subject = subject, .description = description};
}

// Actions. Each works on the innermost node.

template <typename Target, typename Value>
void store(Builder& /*builder*/, Target& target, Value& value) {
  target = std::move(value);
}
inline void store(Builder& builder, syntax::Name& target, Iterator& token) { target = builder.name(token); }
inline void store(Builder& builder, Span& target, Iterator& token) { target = builder.span(token); }
template <typename Item, typename Value>
void store(Builder& builder, std::vector<Item>& list, Value& value) {
  store(builder, list.emplace_back(), value);
}

/// Stores what was parsed in a member, or if that is a list, appends it.
template <typename Node, typename Member>
constexpr auto into(Member Node::* member) {
  return [member](auto& context) { store(x3::get<Builder>(context), x3::_val(context).*member, x3::_attr(context)); };
}

template <typename Node, typename Member>
constexpr auto set(Member Node::* member, Member value) {
  return [member, value](auto& context) { x3::_val(context).*member = value; };
}

/// Calls `function(builder, node, parsed)` or `node.function(builder, parsed)`.
template <typename Function>
constexpr auto call(Function function) {
  return [function](auto& context) {
    if constexpr (std::is_member_function_pointer_v<Function>) {
      std::invoke(function, x3::_val(context), x3::get<Builder>(context), x3::_attr(context));
    } else {
      function(x3::get<Builder>(context), x3::_val(context), x3::_attr(context));
    }
  };
}

}  // namespace relc::syntax::grammar

// What `a > b` says that it expected.
namespace boost::spirit::x3 {

template <>
struct get_info<relc::syntax::grammar::TokenParser> {
  std::string operator()(const relc::syntax::grammar::TokenParser& parser) const {
    return parser.description != nullptr ? parser.description : relc::concat('`', spelling(parser.only_kind), '`');
  }
};

template <typename Subject>
struct get_info<relc::syntax::grammar::DescribedParser<Subject>> {
  std::string operator()(const relc::syntax::grammar::DescribedParser<Subject>& parser) const {
    return parser.description;
  }
};

template <typename Subject, typename Action>
struct get_info<action<Subject, Action>> {
  std::string operator()(const action<Subject, Action>& parser) const { return what(parser.subject); }
};

template <typename Left, typename Right>
struct get_info<sequence<Left, Right>> {
  std::string operator()(const sequence<Left, Right>& parser) const { return what(parser.left); }
};

}  // namespace boost::spirit::x3

namespace relc::syntax::grammar {

inline constexpr auto name = token(kNames).called("a name");
/// Where a reserved word is a name too.
inline constexpr auto word = token(kWords).called("a name");
inline bool ends_no_arm(Iterator at) { return !at->is_of_arms; }
inline constexpr auto comma = token(Comma).wrapping().only_if(ends_no_arm);
inline constexpr auto equals = token(Assign).wrapping();
inline constexpr auto open_brace = token(LeftBrace).continuing().wrapping();
inline constexpr auto string = token(String).called("a string");

/// What follows an opening bracket: items with commas between them, and perhaps one after them, then `closer`.
template <typename Item>
constexpr auto list_until(TokenKind closer, const Item& item, const char* item_or_closer) {
  const char* comma_or_closer = closer == RightParen ? "`,` or `)`" : "`,` or `]`";
  return *(item > described(comma_or_closer, comma | &token(closer))) > token(closer).called(item_or_closer);
}

/// Fields, members or arms, with commas or line ends between them.
template <typename Item>
constexpr auto in_braces(const Item& item, const char* item_or_closer) {
  const auto separator = token(Comma).continuing().wrapping() | token(LineEnd) | &token(RightBrace);
  return open_brace >> (*(item > described("`,` or a line end", separator)) > token(RightBrace).called(item_or_closer));
}

using ExpressionRule = x3::rule<struct ExpressionId, const Expr*>;
using CallRule = x3::rule<struct CallId, const Expr*>;
using ArgumentRule = x3::rule<struct ArgumentId, Argument>;
using ClauseRule = x3::rule<struct ClauseId, Clause>;
using TypeRule = x3::rule<struct TypeId, const syntax::Type*>;
using BlockRule = x3::rule<struct BlockId, Block>;
using PatternRule = x3::rule<struct PatternId, const Expr*>;
using ParameterRule = x3::rule<struct ParameterId, Field>;

inline constexpr ExpressionRule expression = "an expression";
inline constexpr CallRule plain_call = "a call";
inline constexpr ArgumentRule argument = "an argument";
inline constexpr ClauseRule clause = "`for`";
inline constexpr TypeRule type = "a type";
inline constexpr BlockRule block = "`{`";
inline constexpr PatternRule pattern = "a pattern";
inline constexpr ParameterRule parameter = "a parameter";

BOOST_SPIRIT_DECLARE(ExpressionRule, CallRule, ArgumentRule, ClauseRule, TypeRule, BlockRule, PatternRule,
                     ParameterRule)

/// `match` is also a name, as in `if match(1) { … }`.
inline bool starts_match(Iterator at) {
  constexpr TokenSet kStarts = {Number, String, LeftParen, LeftBracket, Minus, Tilde, Not, If,
                                True,   False,  None,      Try,         Can,   Spawn, Link};
  return at[1].is(kNames | kStarts) && precedes_arms(at + 1);
}

/// What follows an arm's patterns or parameters, up to its body.
inline constexpr auto guard_and_arrow = -(token(Where).continuing().wrapping() > expression[into(&Arm::guard)]) >
                                        token(FatArrow).continuing().wrapping();
inline constexpr auto patterns = pattern[into(&Arm::patterns)] >>
                                 *(token(Bar).continuing().wrapping() > pattern[into(&Arm::patterns)]);

template <typename Node>
constexpr auto arguments_of() {
  return token(LeftParen) >> list_until(RightParen, argument[into(&Node::arguments)], "an argument or `)`");
}

template <typename Node>
constexpr auto type_of() {
  return token(Colon).wrapping() > type[into(&Node::type)];
}

}  // namespace relc::syntax::grammar

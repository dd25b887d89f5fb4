// Every member of a node is named or taken here, so that one added later cannot be left out of the hash unnoticed.
// It must go in only where it differs from its default.
#include "compiler/schema/hashed_nodes.h"

#include <boost/pfr/core.hpp>
#include <cstdlib>

#include "compiler/sema/visit.h"

namespace relc {
namespace {

int32_t number_of(UnaryOperator op) {
  switch (op) {
    case UnaryOperator::Negate: return 5;
    case UnaryOperator::BitNot: return 13;
    case UnaryOperator::Not: return 22;
  }
  std::abort();
}

int32_t number_of(BinaryOperator op) {
  switch (op) {
    case BinaryOperator::Add: return 0;
    case BinaryOperator::Subtract: return 1;
    case BinaryOperator::Multiply: return 2;
    case BinaryOperator::Divide: return 3;
    case BinaryOperator::Modulo: return 4;
    case BinaryOperator::BitAnd: return 10;
    case BinaryOperator::BitOr: return 11;
    case BinaryOperator::BitXor: return 12;
    case BinaryOperator::ShiftLeft: return 14;
    case BinaryOperator::ShiftRight: return 15;
    case BinaryOperator::MatrixProduct: return 23;
  }
  std::abort();
}

int32_t number_of(Comparison op) { return 16 + static_cast<int32_t>(op); }

/// `min` to `abs` are 6 to 9. The others are 24 and up, which no operator is.
int32_t number_of(Builtin builtin) { return static_cast<int32_t>(builtin) + (builtin <= Builtin::Abs ? 6 : 20); }

/// A handler that puts each member of a `Node` where its type belongs.
template <typename Node>
auto by_member_types(HashedExpr::Kind kind) {
  return [kind](const Node& node) {
    HashedExpr hashed{.kind = kind};
    const Overloaded take{
        [&](const Expr* operand) { hashed.operands.push_back(operand); },
        [&](const Exprs& operands) { hashed.operands = operands; },
        [&](const std::vector<Clause>& clauses) { hashed.clauses = clauses; },
        [&](Aggregate aggregate) { hashed.aggregate = aggregate; },
        [&](std::same_as<int32_t> auto index) { hashed.index = index; },
        [&](std::same_as<Word> auto word) { hashed.word = word; },
        [&]<typename Operator>(Operator op)
          requires requires { number_of(op); }
        { hashed.op = number_of(op); },
        };
    boost::pfr::for_each_field(node, take);
    return hashed;
  };
}

Exprs if_any(const Expr* value) { return value != nullptr ? Exprs{value} : Exprs{}; }

}  // namespace

std::optional<HashedClause> HashedNodes::of(const Clause& clause) {
  using enum HashedClause::Kind;
  const auto& [source, local, filter, span, keys, limit, is_reversed] = clause;
  if (!keys.empty() || limit != nullptr || is_reversed) return std::nullopt;
  auto hashed = visit_node<std::optional<HashedClause>>(
      source,
      [](const source::Objects& objects) {
        const auto& [object_type] = objects;
        return HashedClause{Objects, object_type};
      },
      [](const source::Pattern& pattern) {
        const auto& [relation, given] = pattern;
        return HashedClause{Pattern, relation, given};
      },
      [](const source::Range& range) {
        const auto& [first, end, includes_end] = range;
        return HashedClause{Range, -1, {first, end}, includes_end};
      },
      [](const source::Elements& elements) {
        const auto& [array] = elements;
        return HashedClause{Elements, -1, {array}};
      },
      [](const auto& /*newer*/) { return std::nullopt; });
  if (hashed) {
    hashed->local = local;
    hashed->filter = filter;
  }
  return hashed;
}

const Expr* HashedNodes::integer(Word word) {
  Expr& literal = literals_.emplace_back();
  literal.variant() = expr::Literal{word};
  literal.type = &integer_;
  return &literal;
}

std::optional<HashedExpr> HashedNodes::of(const Expr& expr) {
  using Kind = HashedExpr::Kind;
  return visit_node<std::optional<HashedExpr>>(
      expr, by_member_types<expr::Literal>(Kind::Literal), by_member_types<expr::Constant>(Kind::Constant),
      by_member_types<expr::Local>(Kind::Local), by_member_types<expr::Global>(Kind::Global),
      by_member_types<expr::Field>(Kind::Field), by_member_types<expr::Id>(Kind::Id),
      by_member_types<expr::Element>(Kind::Element), by_member_types<expr::EnumField>(Kind::EnumField),
      by_member_types<expr::Unary>(Kind::Operation), by_member_types<expr::Binary>(Kind::Operation),
      by_member_types<expr::Compare>(Kind::Operation), by_member_types<expr::BuiltinCall>(Kind::Operation),
      by_member_types<expr::Is>(Kind::Is), by_member_types<expr::Coalesce>(Kind::Coalesce),
      by_member_types<expr::If>(Kind::If), by_member_types<expr::ArrayOf>(Kind::ArrayOf),
      by_member_types<expr::ArrayFill>(Kind::ArrayFill), by_member_types<expr::Call>(Kind::Call),
      by_member_types<expr::FieldFormula>(Kind::FieldFormula), by_member_types<expr::Lookup>(Kind::Lookup),
      by_member_types<expr::Aggregate>(Kind::Aggregate),
      [](const expr::Convert& convert) {
        const auto& [value, is_cast] = convert;
        return HashedExpr{.kind = Kind::Convert, .is_cast = is_cast, .operands = {value}};
      },
      [](const expr::Logical& logical) {
        const auto& [is_and, left, right] = logical;
        return HashedExpr{.kind = is_and ? Kind::And : Kind::Or, .operands = {left, right}};
      },
      [&](const expr::ArrayFor& array) {
        const auto& [local, first, element] = array;
        const source::Range range{integer(first), integer(first + (expr.type->length - 1)), true};
        return HashedExpr{.kind = Kind::ArrayFor, .operands = {element}, .clauses = {{range, local}}};
      },
      [](const expr::Attempt& attempt) {
        const auto& [function, arguments, is_dry_run, skips_ended_check] = attempt;
        return HashedExpr{
            .kind = is_dry_run ? Kind::Can : Kind::Try, .skips_ended_check = skips_ended_check, .operands = arguments};
      },
      [&](const expr::Create& create) {
        const auto& [object_type, fields] = create;
        HashedExpr hashed{.kind = program_.object_types[object_type].is_relation() ? Kind::Link : Kind::Spawn,
                          .index = object_type};
        for (const auto& [field, value] : fields) {
          hashed.fields.push_back(field);
          hashed.operands.push_back(value);
        }
        return hashed;
      },
      [](const auto& /*newer*/) { return std::nullopt; });
}

std::optional<HashedStmt> HashedNodes::of(const Stmt& stmt) {
  using Kind = HashedStmt::Kind;
  const auto guard = [](Kind kind, const auto& node) {
    const auto& [condition, reason] = node;
    return HashedStmt{.kind = kind, .values = {condition}};
  };
  const auto one_value = [](Kind kind, const auto& node) {
    const auto& [value] = node;
    return HashedStmt{.kind = kind, .values = if_any(value)};
  };
  return visit_node<std::optional<HashedStmt>>(
      stmt,
      [](const stmt::Let& let) {
        const auto& [local, value] = let;
        return HashedStmt{.kind = Kind::Let, .local = local, .values = if_any(value)};
      },
      [](const stmt::Assign& assign) {
        const auto& [places, values] = assign;
        return HashedStmt{.kind = Kind::Assign, .places = places, .values = values};
      },
      [](const stmt::Update& update) {
        const auto& [place, operand, operand_local, old_local, result] = update;
        return HashedStmt{Kind::Update, operand_local, old_local, {place}, {}, {}, {}, {}, {operand, result}};
      },
      [](const stmt::If& branch) {
        const auto& [condition, then, otherwise] = branch;
        return HashedStmt{.kind = Kind::If, .body = then, .otherwise = otherwise, .values = {condition}};
      },
      [](const stmt::For& loop) {
        const auto& [clause, body] = loop;
        return HashedStmt{.kind = Kind::For, .clause = clause, .body = body};
      },
      [](const stmt::Repeat& loop) {
        const auto& [count, body] = loop;
        return HashedStmt{.kind = Kind::Repeat, .body = body, .values = {count}};
      },
      [](const stmt::Break&) { return HashedStmt{.kind = Kind::Break}; },
      [](const stmt::Continue&) { return HashedStmt{.kind = Kind::Continue}; },
      [&](const stmt::Return& node) { return one_value(Kind::Return, node); },
      [&](const stmt::Erase& node) { return one_value(Kind::Erase, node); },
      [&](const stmt::Evaluate& node) { return one_value(Kind::Evaluate, node); },
      [&](const stmt::Require& node) { return guard(Kind::Require, node); },
      [&](const stmt::Expect& node) { return guard(Kind::Expect, node); },
      [](const stmt::EraseMatches& erasure) {
        const auto& [pattern] = erasure;
        return HashedStmt{.kind = Kind::EraseMatches, .clause = Clause{pattern}};
      },
      [](const stmt::Emit& emit) {
        const auto& [event, values] = emit;
        return HashedStmt{.kind = Kind::Emit, .values = values};
      },
      [](const stmt::Print& print) {
        const auto& [message] = print;
        return HashedStmt{.kind = Kind::Print, .values = message.holes};
      },
      [](const stmt::Apply& apply) {
        const auto& [entries, stores, erasures] = apply;
        return HashedStmt{.kind = Kind::Apply, .apply = {entries, stores, erasures}};
      },
      [](const auto& /*newer*/) { return std::nullopt; });
}

}  // namespace relc

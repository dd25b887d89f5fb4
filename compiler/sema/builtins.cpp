// The built-in functions: one table, and the type of each.
#include <algorithm>
#include <limits>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/code_checker.h"
#include "compiler/sema/shapes.h"

namespace relc::sema {
namespace {

bool is_found_without_fault(const Expr& array) {
  if (array.kind != ExprKind::Element) {
    return array.kind == ExprKind::Local || array.kind == ExprKind::Global || array.kind == ExprKind::Constant;
  }
  const Expr& whole = *array.operands[0];
  const Expr& index = *array.operands[1];
  return index.kind == ExprKind::Literal && index.word >= 0 && index.word < whole.type->length &&
         is_found_without_fault(whole);
}

}  // namespace

/// With one argument or with `for` clauses, it is its `aggregate`, if it has one. Otherwise it is its `op`.
struct CodeChecker::Builtin {
  std::string_view name;
  size_t least_arguments = 1;
  size_t most_arguments = 1;
  Operator op = Operator::Add;
  std::optional<Aggregate> aggregate;
};

const std::vector<CodeChecker::Builtin>& CodeChecker::builtins() {
  constexpr size_t kMany = std::numeric_limits<size_t>::max();
  static const std::vector<Builtin> table = {
      {"min", 1, kMany, Operator::Min, Aggregate::Min},
      {"max", 1, kMany, Operator::Max, Aggregate::Max},
      {"clamp", 3, 3, Operator::Clamp},
      {"abs", 1, 1, Operator::Abs},
      {"eq", 2, 2, Operator::Equal},
      {"floor", 1, 1, Operator::Floor},
      {"ceil", 1, 1, Operator::Ceil},
      {"round", 1, 1, Operator::Round},
      {"sqrt", 1, 1, Operator::Sqrt},
      {"pow", 2, 2, Operator::Pow},
      {"popcount", 1, 1, Operator::Popcount},
      {"len", 1, 1, Operator::Length},
      {"chance", 1, 1, Operator::Chance},
      {.name = "sum", .aggregate = Aggregate::Sum},
      {.name = "count", .aggregate = Aggregate::Count},
      {.name = "any", .aggregate = Aggregate::Any},
      {.name = "all", .aggregate = Aggregate::All},
      {.name = "first", .aggregate = Aggregate::First},
      {.name = "argmin", .aggregate = Aggregate::ArgMin},
      {.name = "argmax", .aggregate = Aggregate::ArgMax},
      {.name = "random", .aggregate = Aggregate::Random},
  };
  return table;
}

std::vector<std::string_view> CodeChecker::builtin_names() {
  std::vector<std::string_view> names;
  for (const Builtin& builtin : builtins()) names.push_back(builtin.name);
  return names;
}

const Expr* CodeChecker::builtin_call(const syntax::Expr& written) {
  const auto builtin = std::find_if(builtins().begin(), builtins().end(),
                                    [&](const Builtin& one) { return one.name == written.name.text; });
  if (builtin == builtins().end()) return nullptr;
  if (builtin->aggregate == Aggregate::Random || builtin->op == Operator::Chance) {
    require_effects(written.name.span, "draw a random number");
  }
  if (written.kind == syntax::ExprKind::Aggregate) {
    if (builtin->aggregate) return aggregate(written, *builtin->aggregate);
    diagnostics_.report(diag::kWrongSortOfName, written.name.span, builtin->name, "a plain function", "an aggregate");
    return abandon(written);
  }
  if (!has_positional_arguments(written, builtin->least_arguments, builtin->most_arguments)) return abandon(written);
  if (builtin->aggregate && written.arguments.size() == 1) return short_aggregate(written, *builtin->aggregate);
  Operands operands;
  for (const syntax::Argument& argument : written.arguments) operands.push_back(value(*argument.value));
  if (any_failed(operands)) return build_.error(written);
  return builtin_operation(builtin->op, builtin->name, std::move(operands), written);
}

const Expr* CodeChecker::builtin_operation(Operator op, std::string_view word, Operands operands, Origin origin) {
  const Expr* first = operands[0];
  switch (op) {
    case Operator::Equal: return build_.widen(comparison(op, word, std::move(operands), origin), types_.integer());
    case Operator::Floor:
    case Operator::Ceil:
    case Operator::Round:
      if (!accepts(word, operands, is_number, "a single number")) break;
      if (is_integer(first->type)) return build_.cast(first, types_.integer(), origin);
      return build_.operation(op, types_.integer(), origin, {first});
    case Operator::Sqrt:
    case Operator::Pow:
      if (!accepts(word, {first}, is_number, "a single number")) break;
      if (first->type->is(TypeKind::Bool)) operands[0] = build_.widen(first, types_.integer());
      if (op == Operator::Pow) operands[1] = build_.coerce(operands[1], types_.integer());
      return build_.operation(op, operands[0]->type, origin, operands);
    case Operator::Popcount: return bitwise(op, word, std::move(operands), origin);
    case Operator::Length:
      if (!accepts(word, operands, [](const Type* type) { return type->is_array(); }, "an array")) break;
      // Then its length is a constant, and can size another array.
      if (is_found_without_fault(*first)) return build_.integer(first->type->length, origin);
      return build_.operation(op, types_.integer(), origin, {first});
    case Operator::Chance:
      return build_.operation(op, types_.boolean(), origin, {build_.coerce(first, types_.fixed())});
    default: return arithmetic(op, word, std::move(operands), origin);
  }
  return build_.error(origin);
}

}  // namespace relc::sema

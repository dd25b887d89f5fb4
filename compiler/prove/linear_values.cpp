// The expressions of a linear run. Known numbers are worked out by the interpreter's arithmetic.
#include <algorithm>

#include "compiler/interp/arithmetic.h"
#include "compiler/prove/linear_run.h"
#include "compiler/sema/exact_operands.h"
#include "compiler/sema/walk.h"

namespace relc::prove {
namespace {

/// A draw from more is one unknown.
constexpr Word kMostFollowedDraws = 128;

bool is_exact(TypeKind kind) { return kind != TypeKind::Float; }

}  // namespace

std::optional<LinearRun::Location> LinearRun::locate(const Expr& expr) {
  if (const auto* local = expr.as<expr::Local>()) return Location{.local = &frame_->locals[local->local]};
  if (const auto* global = expr.as<expr::Global>()) return Location{.offset = matrices_.slot(global->global, 0)};
  if (const auto* constant = expr.as<expr::Constant>())
    return Location{.constant = &program_.constants[constant->constant].value};
  if (const auto* field = expr.as<expr::EnumField>()) {
    const Enum& members = program_.enums[field->member->type->declaration];
    const Word member = choose(scalar(*field->member), 0, std::ssize(members.members) - 1);
    return Location{.constant = &members.fields[field->field].value, .offset = member * expr.type->words};
  }
  const auto* element = expr.as<expr::Element>();
  if (element == nullptr) return std::nullopt;
  // An index that calls may change the array, after that has been read.
  const bool may_write = !element->index->is<expr::Literal, expr::Local>() && [&] {
    bool found = false;
    walk_expressions(*element->index, [&](const Expr& part) {
      found |= callee_of(part) >= 0 && program_.functions[callee_of(part)].changes_world();
    });
    return found;
  }();
  if (may_write) throw NotLinear();
  std::optional<Location> array = locate(*element->array);
  if (array) array->offset += choose(scalar(*element->index), 0, element->array->type->length - 1) * expr.type->words;
  return array;
}

LinearRun::Rows LinearRun::read(const Location& location, int64_t words) {
  spend(words);
  Rows rows;
  for (int64_t at = location.offset; at < location.offset + words; ++at) {
    const auto slot = static_cast<int32_t>(at);
    if (location.constant != nullptr) {
      rows.push_back(constant_row((*location.constant)[at]));
    } else if (location.local != nullptr) {
      if (at >= std::ssize(*location.local)) throw NotLinear();
      rows.push_back((*location.local)[at]);
    } else {
      rows.push_back(path_.rows.contains(slot) ? path_.rows[slot] : Row{{slot, Integer(1)}});
    }
  }
  return rows;
}

LinearRun::Rows LinearRun::evaluate(const Expr& expr) {
  spend(1);
  const std::optional<Location> location = locate(expr);
  return location ? read(*location, expr.type->words) : compute(expr);
}

LinearRun::Rows LinearRun::map(const Expr& expr, const Exprs& operands, const std::function<Row(Rows)>& operate) {
  std::vector<Rows> values;
  for (const Expr* operand : operands) {
    if (operand->type->words != 1 && operand->type->words != expr.type->words) throw NotLinear();
    values.push_back(evaluate(*operand));
  }
  Rows result;
  for (int64_t at = 0; at < expr.type->words; ++at) {
    Rows scalars;
    for (const Rows& value : values) scalars.push_back(value[value.size() == 1 ? 0 : at]);
    result.push_back(operate(std::move(scalars)));
  }
  return result;
}

Row LinearRun::converted(const Expr& expr, TypeKind from, const Row& value) {
  const Type& to = *expr.type->innermost();
  if (from == TypeKind::Reference || to.is(TypeKind::Reference)) throw NotLinear();
  const std::optional<Word> word = known(value);
  if (word && to.is(TypeKind::Bool) && is_exact(from)) return constant_row(*word != 0 ? 1 : 0);
  if (word && !to.is(TypeKind::Bool)) return constant_row(interp::convert_number(from, to, *word, expr.at));
  const bool is_whole = from == TypeKind::Int || from == TypeKind::Enum || from == TypeKind::Bool;
  if (to.is(from) || (is_whole && (to.is(TypeKind::Int) || to.is(TypeKind::Enum)))) return value;
  if (is_whole && to.is(TypeKind::Fixed)) return matrix::scaled(value, Integer(rel::kFixedOne));
  return unknown(expr, static_cast<int32_t>(from), {value});
}

Row LinearRun::combined(const Expr& expr, BinaryOperator op, TypeKind left, TypeKind right, Rows operands) {
  const std::optional<Word> a = known(operands[0]);
  const std::optional<Word> b = known(operands[1]);
  if (a && b) return constant_row(interp::binary(op, {left, *a}, {right, *b}, expr.at));
  if (is_exact(left) && (op == BinaryOperator::Add || op == BinaryOperator::Subtract)) {
    matrix::add_multiple(operands[0], operands[1], Integer(op == BinaryOperator::Add ? 1 : -1));
    return std::move(operands[0]);
  }
  if (is_exact(left) && op == BinaryOperator::Multiply && (a || b)) {
    const Word unit = left == TypeKind::Fixed && right == TypeKind::Fixed ? rel::kFixedOne : 1;
    const Word factor = a ? *a : *b;
    if (factor % unit == 0) return matrix::scaled(operands[a ? 1 : 0], Integer(factor / unit));
  }
  return unknown(expr, static_cast<int32_t>(op) << 16 | static_cast<int32_t>(left) << 8 | static_cast<int32_t>(right),
                 std::move(operands));
}

Row LinearRun::compared(const Expr& expr, const expr::Compare& comparison) {
  const auto [left, right] = exact_operands(comparison);
  Rows sides = evaluate(*left);
  std::ranges::move(evaluate(*right), std::back_inserter(sides));
  if (sides.size() != 2) return unknown();
  // A member that is an argument is chosen, as it would be for a table.
  for (Row& side : sides) {
    side = settled(side);
    const int32_t parameter = side.size() == 1 ? side.begin()->first - matrices_.slots() : -1;
    if (left->type->is(TypeKind::Enum) && parameter >= 0 && parameter < std::ssize(entry_->parameters)) {
      side = constant_row(choose(side, left->type->low, left->type->high));
    }
  }
  const std::optional<Word> a = known(sides[0]);
  const std::optional<Word> b = known(sides[1]);
  const TypeKind kinds[] = {left->type->innermost()->kind, right->type->innermost()->kind};
  if (a && b && kinds[0] != TypeKind::Reference)
    return constant_row(interp::compare(comparison.op, {kinds[0], *a}, {kinds[1], *b}) ? 1 : 0);
  return unknown(
      expr,
      static_cast<int32_t>(comparison.op) << 16 | static_cast<int32_t>(kinds[0]) << 8 | static_cast<int32_t>(kinds[1]),
      std::move(sides));
}

LinearRun::Rows LinearRun::built_in(const Expr& expr, const expr::BuiltinCall& call) {
  const TypeKind kind = call.arguments[0]->type->innermost()->kind;
  return map(expr, call.arguments, [&](Rows operands) {
    const std::optional<Word> x = known(operands[0]);
    const std::optional<Word> y = operands.size() == 2 ? known(operands[1]) : std::nullopt;
    if (call.builtin == Builtin::Chance) {
      if (!x) return unknown();
      const bool happens = *x >= rel::kFixedOne || (*x > 0 && fork(2) == 1);
      if (*x > 0 && *x < rel::kFixedOne) {
        path_.cases *= happens ? *x : rel::kFixedOne - *x;
        path_.all_cases *= rel::kFixedOne;
      }
      return constant_row(happens ? 1 : 0);
    }
    if (x && y && call.builtin == Builtin::Min) return constant_row(interp::least(kind, *x, *y));
    if (x && y && call.builtin == Builtin::Max) return constant_row(interp::greatest(kind, *x, *y));
    if (x && call.builtin == Builtin::Abs) return constant_row(interp::absolute(kind, *x, expr.at));
    if (x && call.builtin == Builtin::Floor) return constant_row(interp::round_down(kind, *x, expr.at));
    if (x && call.builtin == Builtin::Ceil) return constant_row(interp::round_up(kind, *x, expr.at));
    if (x && call.builtin == Builtin::Round) return constant_row(interp::round_to_nearest(kind, *x, expr.at));
    // These can take operands of several types, which the rows do not show.
    if (call.builtin == Builtin::Hash || call.builtin == Builtin::Near || call.builtin == Builtin::Pow)
      return unknown();
    return unknown(expr, static_cast<int32_t>(call.builtin) << 8 | static_cast<int32_t>(kind), std::move(operands));
  });
}

Row LinearRun::drawn(const expr::Aggregate& aggregate) {
  const Clause& clause = aggregate.clauses[0];
  const auto* range = clause.source.as<source::Range>();
  const auto* element = aggregate.element->as<expr::Local>();
  if (aggregate.clauses.size() > 1 || clause.filter != nullptr || range == nullptr || element == nullptr ||
      element->local != clause.local)
    throw NotLinear();
  const std::optional<Word> first = known(scalar(*range->first));
  const std::optional<Word> end = known(scalar(*range->end));
  if (!first || !end) return unknown();
  if (*end < *first || (*end == *first && !range->includes_end)) throw Failed();
  const Word last = *end - (range->includes_end ? 0 : 1);
  if (interp::Wide{last} - *first >= kMostFollowedDraws) {
    path_.draws[next_column_] = {*first, last};
    return unknown();
  }
  path_.all_cases *= last - *first + 1;
  return constant_row(*first + fork(last - *first + 1));
}

LinearRun::Rows LinearRun::aggregated(const Expr& expr, const expr::Aggregate& aggregate) {
  const Aggregate kind = aggregate.aggregate;
  if (kind == Aggregate::Random) return {drawn(aggregate)};
  const bool adds = kind == Aggregate::Sum || kind == Aggregate::Count;
  const bool tests = kind == Aggregate::Any || kind == Aggregate::All;
  if (!(adds && is_exact(expr.type->innermost()->kind)) && !tests) throw NotLinear();
  Rows total(expr.type->words);
  const std::function<bool(size_t)> visit_from = [&](size_t clause) -> bool {
    if (clause < aggregate.clauses.size())
      return visit_clause(aggregate.clauses[clause], [&] { return visit_from(clause + 1); });
    if (tests) return holds(*aggregate.element) == (kind == Aggregate::Any);
    const Rows term = evaluate(*aggregate.element);
    for (size_t at = 0; at < total.size(); ++at) matrix::add_multiple(total[at], term[at], Integer(1));
    return false;
  };
  const bool is_decided = visit_from(0);
  return tests ? Rows{constant_row(is_decided == (kind == Aggregate::Any) ? 1 : 0)} : total;
}

LinearRun::Rows LinearRun::compute(const Expr& expr) {
  const auto kind_of = [](const Expr* operand) { return operand->type->innermost()->kind; };
  Rows all;
  const auto append = [&](const Rows& more) {
    spend(std::ssize(more));
    all.insert(all.end(), more.begin(), more.end());
  };
  if (const auto* literal = expr.as<expr::Literal>()) return {constant_row(literal->word)};
  if (const auto* same = expr.as<expr::Reinterpret>();
      same != nullptr && is_exact(expr.type->kind) && is_exact(same->value->type->kind)) {
    return evaluate(*same->value);
  }
  if (const auto* comparison = expr.as<expr::Compare>()) return {compared(expr, *comparison)};
  if (const auto* built = expr.as<expr::BuiltinCall>()) return built_in(expr, *built);
  if (const auto* aggregate = expr.as<expr::Aggregate>()) return aggregated(expr, *aggregate);
  if (const auto* choice = expr.as<expr::If>())
    return evaluate(holds(*choice->condition) ? *choice->then : *choice->otherwise);
  if (const auto* logical = expr.as<expr::Logical>()) {
    return holds(*logical->left) == logical->is_and ? evaluate(*logical->right)
                                                    : Rows{constant_row(logical->is_and ? 0 : 1)};
  }
  if (const auto* convert = expr.as<expr::Convert>()) {
    return map(expr, {convert->value}, [&](const Rows& x) { return converted(expr, kind_of(convert->value), x[0]); });
  }
  if (const auto* unary = expr.as<expr::Unary>()) {
    const TypeKind kind = kind_of(unary->operand);
    return map(expr, {unary->operand}, [&](Rows x) {
      if (const std::optional<Word> word = known(x[0]))
        return constant_row(interp::unary(unary->op, kind, *word, expr.at));
      if (!is_exact(kind)) return unknown(expr, static_cast<int32_t>(unary->op), std::move(x));
      Row result = constant_row(unary->op == UnaryOperator::Not ? 1 : unary->op == UnaryOperator::BitNot ? -1 : 0);
      matrix::add_multiple(result, x[0], Integer(-1));
      return result;
    });
  }
  if (const auto* binary = expr.as<expr::Binary>(); binary != nullptr && binary->op != BinaryOperator::MatrixProduct) {
    const auto sides = exact_operands(*binary);
    return map(expr, {sides[0], sides[1]},
               [&](Rows x) { return combined(expr, binary->op, kind_of(sides[0]), kind_of(sides[1]), std::move(x)); });
  }
  if (const auto* element = expr.as<expr::Element>()) {
    all = evaluate(*element->array);
    return read({.local = &all,
                 .offset = choose(scalar(*element->index), 0, element->array->type->length - 1) * expr.type->words},
                expr.type->words);
  }
  if (const auto* sequence = expr.as<expr::Sequence>()) {
    execute(sequence->block);
    return evaluate(*sequence->value);
  }
  if (const auto* called = expr.as<expr::Call>()) {
    std::vector<Rows> arguments;
    for (const Expr* argument : called->arguments) arguments.push_back(evaluate(*argument));
    return call(program_.functions[called->function], std::move(arguments));
  }
  if (const auto* array = expr.as<expr::ArrayOf>()) {
    for (const Expr* item : array->elements) append(evaluate(*item));
  } else if (const auto* fill = expr.as<expr::ArrayFill>()) {
    const Rows item = evaluate(*fill->element);
    for (int64_t at = 0; at < expr.type->length; ++at) append(item);
  } else if (const auto* each = expr.as<expr::ArrayFor>()) {
    for (int64_t at = 0; at < expr.type->length; ++at) {
      frame_->locals[each->local] = {constant_row(each->first + at)};
      append(evaluate(*each->element));
    }
  } else {
    throw NotLinear();
  }
  return all;
}

}  // namespace relc::prove

// Evaluates operators and built-in functions, on scalars and on arrays.
#include <array>
#include <bit>
#include <iterator>
#include <utility>

#include "compiler/interp/machine.h"
#include "compiler/sema/exact_operands.h"

namespace relc::interp {
namespace {

TypeKind kind_of(const Expr* numbers) { return numbers->type->innermost()->kind; }

}  // namespace

/// Makes each word of the result with `operate`, from one word of each operand. A scalar gives the same word every
/// time. `values` holds the operands, one after another.
template <typename Operate>
void Machine::map_elements(const Expr& expr, std::span<const Expr* const> operands, const Word* values, Word* out,
                           Operate operate) {
  const Value words(std::ssize(operands));
  for (int64_t i = 0; i < expr.type->words; ++i) {
    const Word* value = values;
    Word* next = words.data();
    for (const Expr* operand : operands) {
      *next++ = value[operand->type->is_array() ? i : 0];
      value += operand->type->words;
    }
    meter_.spend(1);
    out[i] = operate(std::span<const Word>(words.data(), next));
  }
}

void Machine::compute(const Expr& expr, const expr::Unary& operation, Word* out) {
  const TypeKind kind = expr.type->innermost()->kind;
  evaluate(*operation.operand, out);
  meter_.spend(expr.type->words);
  for (int64_t i = 0; i < expr.type->words; ++i) out[i] = unary(operation.op, kind, out[i], expr.at);
}

void Machine::compute(const Expr& expr, const expr::Binary& operation, Word* out) {
  if (operation.op == BinaryOperator::MatrixProduct) return multiply_matrices(expr, operation, out);
  const std::array operands = exact_operands(operation);
  Value values;
  evaluate_all(operands, values);
  map_elements(expr, operands, values.data(), out, [&](std::span<const Word> x) {
    return binary(operation.op, {kind_of(operands[0]), x[0]}, {kind_of(operands[1]), x[1]}, expr.at);
  });
}

void Machine::compute(const Expr& /*expr*/, const expr::Compare& comparison, Word* out) {
  const auto [left, right] = exact_operands(comparison);
  const Type& type = *left->type;
  if (!type.is_scalar() || type.is(TypeKind::Reference)) {
    *out = are_equal(*left, *right) == (comparison.op == Comparison::Equal) ? 1 : 0;
    return;
  }
  const Number first{type.kind, scalar(*left)};
  const Number second{right->type->kind, scalar(*right)};
  meter_.spend(1);
  *out = compare(comparison.op, first, second) ? 1 : 0;
}

void Machine::compute(const Expr& expr, const expr::BuiltinCall& call, Word* out) {
  Value values;
  if (call.builtin == Builtin::Length) {
    locate(*call.arguments[0], values, Gap::Faults);
  } else {
    evaluate_all(call.arguments, values);
  }
  if (call.builtin == Builtin::Hash) {
    Word* next = values.data();
    for (const Expr* one : call.arguments)
      drop_dead_references(*one->type, std::exchange(next, next + one->type->words));
  }
  apply_builtin(expr, call, values.data(), out);
}

[[gnu::noinline]] void Machine::apply_builtin(const Expr& expr, const expr::BuiltinCall& call, const Word* values,
                                              Word* out) {
  using Words = std::span<const Word>;
  const TypeKind kind = kind_of(call.arguments[0]);
  const Span at = expr.at;
  const auto map = [&](auto operate) { map_elements(expr, call.arguments, values, out, operate); };
  const auto reduce = [&](Word (*pick)(TypeKind, Word, Word)) {
    map([&](Words x) {
      meter_.spend(std::ssize(x) - 2);
      Word best = x[0];
      for (const Word next : x.subspan(1)) best = pick(kind, best, next);
      return best;
    });
  };
  switch (call.builtin) {
    case Builtin::Min: return reduce(least);
    case Builtin::Max: return reduce(greatest);
    case Builtin::Clamp: return map([&](Words x) { return least(kind, greatest(kind, x[0], x[1]), x[2]); });
    case Builtin::Abs: return map([&](Words x) { return absolute(kind, x[0], at); });
    case Builtin::Floor: return map([&](Words x) { return round_down(kind, x[0], at); });
    case Builtin::Ceil: return map([&](Words x) { return round_up(kind, x[0], at); });
    case Builtin::Round: return map([&](Words x) { return round_to_nearest(kind, x[0], at); });
    case Builtin::Sqrt: return map([&](Words x) { return square_root(kind, x[0], at); });
    case Builtin::Pow: return map([&](Words x) { return power(kind, x[0], x[1], at, meter_); });
    case Builtin::Popcount: return map([&](Words x) { return std::popcount(static_cast<uint64_t>(x[0])); });
    case Builtin::Length: *out = call.arguments[0]->type->length; return;
    case Builtin::Chance: return map([&](Words x) { return draw(store_.random_state, rel::kFixedOne) < x[0]; });
    case Builtin::Near: {
      const auto length = static_cast<size_t>(call.arguments[0]->type->length);
      meter_.spend(static_cast<int64_t>(length));
      *out =
          are_near(kind, {values, length}, {values + length, length}, {kind_of(call.arguments[2]), values[2 * length]});
      return;
    }
    case Builtin::Sign: return map([&](Words x) { return sign(kind, x[0]); });
    case Builtin::Scale: return map([&](Words x) { return scale(x[0], x[1], x[2], at); });
    case Builtin::WrappingAdd: return map([&](Words x) { return static_cast<Word>(Wide{x[0]} + x[1]); });
    case Builtin::WrappingMul: return map([&](Words x) { return static_cast<Word>(Wide{x[0]} * x[1]); });
    case Builtin::UnsignedShift: return map([&](Words x) { return unsigned_shift(x[0], x[1], at); });
    case Builtin::Hash:
      *out = 0;
      for (const Expr* one : call.arguments) {
        meter_.spend(one->type->words);
        for (const Leaf& leaf : one->type->leaves) {
          for (const Word word : words_of(leaf, values)) *out = hash_word(*out, leaf.scalar()->kind, word);
        }
        values += one->type->words;
      }
      return;
  }
}

[[gnu::noinline]] bool Machine::are_equal(const Expr& left, const Expr& right) {
  const Type& type = *left.type;
  const Value a(type.words);
  const Value b(type.words);
  evaluate(left, a.data());
  evaluate(right, b.data());
  drop_dead_references(type, a.data());
  drop_dead_references(type, b.data());
  meter_.spend(type.words);
  for (size_t which = 0; which < type.leaves.size(); ++which) {
    const Leaf& leaf = type.leaves[which];
    const TypeKind kind = leaf.scalar()->kind;
    const TypeKind other = right.type->leaves[which].scalar()->kind;
    for (int64_t i = leaf.offset; i < leaf.offset + leaf.count(); ++i) {
      if (!compare(Comparison::Equal, {kind, a[i]}, {other, b[i]})) return false;
    }
  }
  return true;
}

/// A vector on the left is one row, and on the right one column.
[[gnu::noinline]] void Machine::multiply_matrices(const Expr& expr, const expr::Binary& product, Word* out) {
  const Type& left_type = *product.left->type;
  const Type& right_type = *product.right->type;
  const Value left(left_type.words);
  const Value right(right_type.words);
  evaluate(*product.left, left.data());
  evaluate(*product.right, right.data());
  const TypeKind kind = left_type.innermost()->kind;
  const int64_t terms = right_type.length;
  const int64_t columns = right_type.words / terms;
  for (int64_t cell = 0; cell < expr.type->words; ++cell) {
    meter_.spend(terms);
    for (int64_t k = 0; k < terms; ++k) {
      const Word term = binary(BinaryOperator::Multiply, kind, left[cell / columns * terms + k],
                               right[k * columns + cell % columns], expr.at);
      out[cell] = k == 0 ? term : binary(BinaryOperator::Add, kind, out[cell], term, expr.at);
    }
  }
}

}  // namespace relc::interp

// Evaluates operators and built-in functions, on scalars and on arrays.
#include <array>
#include <bit>
#include <cstdlib>
#include <iterator>
#include <utility>

#include "compiler/interp/big_numbers.h"
#include "compiler/interp/machine.h"
#include "compiler/sema/exact_operands.h"

namespace relc::interp {
namespace {

TypeKind kind_of(const Expr* numbers) { return numbers->type->innermost()->kind; }

/// All the members, or for a union the fields of its case.
std::span<const Member> members_in_use(const Program& program, const Type& type, View value) {
  if (!type.is(TypeKind::Union)) return type.members;
  const UnionCase& held = program.unions[type.declaration].cases[word_of(value, rel::kUnionCase)];
  return std::span(type.members).subspan(held.first_member, held.fields.size());
}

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
  for (int64_t i = 0; i < expr.type->leaves[0].count(); ++i) {
    out[i] = kind == TypeKind::Big ? rel::negated_significand(out[i]) : unary(operation.op, kind, out[i], expr.at);
  }
}

void Machine::compute(const Expr& expr, const expr::Binary& operation, Word* out) {
  const std::array operands = exact_operands(operation);
  Value values;
  evaluate_all(operands, values);
  const Type& left = *operands[0]->type;
  const Type& right = *operands[1]->type;
  if (operation.op == BinaryOperator::MatrixProduct)
    return multiply_matrices(left, values.data(), right, &values[left.words], expr, out);
  if (holds_bigs(left)) {
    meter_.spend(expr.type->words);
    for (int64_t i = 0; i < expr.type->leaves[0].count(); ++i) {
      put_big(*expr.type, out, i,
              binary(operation.op, big_of(left, values.data(), i), big_of(right, &values[left.words], i), expr.at));
    }
    return;
  }
  map_elements(expr, operands, values.data(), out, [&](std::span<const Word> x) {
    return binary(operation.op, {kind_of(operands[0]), x[0]}, {kind_of(operands[1]), x[1]}, expr.at);
  });
}

void Machine::compute(const Expr& /*expr*/, const expr::Compare& comparison, Word* out) {
  const auto [left, right] = exact_operands(comparison);
  const Type& type = *left->type;
  if (type.is(TypeKind::Big)) {
    Value both;
    evaluate_all(std::array{left, right}, both);
    *out = compare(comparison.op, big_of(type, both.data()), big_of(type, &both[type.words])) ? 1 : 0;
    return;
  }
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
  if (call.builtin == Builtin::Pow && expr.type->is_array()) return raise_matrix(expr, values.data(), out);
  if (holds_bigs(*call.arguments[0]->type) && call.builtin != Builtin::Hash && call.builtin != Builtin::Length) {
    meter_.spend(expr.type->words);
    return apply_to_bigs(expr, call, values.data(), out);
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
    case Builtin::Chance: return map([&](Words x) { return draws_below(store_.random_state, rel::kFixedOne, x[0]); });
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
      for (const Expr* one : call.arguments)
        add_to_hash({std::exchange(values, values + one->type->words)}, *one->type, *out);
      return;
    case Builtin::Log10:
    case Builtin::Ln:
    case Builtin::Exp: std::abort();  // They take bigs alone.
  }
}

/// Takes the scalars in the order in which they are printed, each list after its length and each union after its case.
void Machine::add_to_hash(View value, const Type& type, Word& hash) {
  meter_.spend(1);
  if (type.is_scalar()) {
    hash = hash_word(hash, type.kind, type.is(TypeKind::Reference) ? live(*value.position()) : *value.position());
    return;
  }
  if (type.is(TypeKind::List) || type.is(TypeKind::Union)) hash = hash_word(hash, TypeKind::Int, word_of(value, 0));
  if (type.element != nullptr) {
    for (int64_t i = 0; i < length_of(value, type); ++i) add_to_hash(element_of(value, type, i), *type.element, hash);
    return;
  }
  for (const Member& member : members_in_use(program_, type, value))
    add_to_hash(value.member(member), *member.type, hash);
}

[[gnu::noinline]] bool Machine::are_equal(const Expr& left, const Expr& right) {
  Value both;
  evaluate_all(std::array{&left, &right}, both);
  return are_equal({both.data()}, *left.type, {&both[left.type->words]}, *right.type);
}

/// The types differ only in that one may have ints where the other has fixeds.
bool Machine::are_equal(View a, const Type& type, View b, const Type& other) {
  meter_.spend(1);
  if (type.is(TypeKind::Reference)) return live(*a.position()) == live(*b.position());
  if (type.is_scalar()) return compare(Comparison::Equal, {type.kind, *a.position()}, {other.kind, *b.position()});
  if ((type.is(TypeKind::List) || type.is(TypeKind::Union)) && word_of(a, 0) != word_of(b, 0)) return false;
  if (type.element != nullptr) {
    for (int64_t i = 0; i < length_of(a, type); ++i) {
      if (!are_equal(element_of(a, type, i), *type.element, element_of(b, other, i), *other.element)) return false;
    }
    return true;
  }
  return std::ranges::all_of(members_in_use(program_, type, a), [&](const Member& member) {
    return are_equal(a.member(member), *member.type, b.member(member), *member.type);
  });
}

/// A vector on the left is one row, and on the right one column.
[[gnu::noinline]] void Machine::multiply_matrices(const Type& left_type, const Word* left, const Type& right_type,
                                                  const Word* right, const Expr& expr, Word* out) {
  const TypeKind kind = left_type.innermost()->kind;
  const int64_t terms = right_type.length;
  const int64_t columns = right_type.leaves[0].count() / terms;
  for (int64_t cell = 0; cell < expr.type->leaves[0].count(); ++cell) {
    meter_.spend(terms);
    for (int64_t k = 0; k < terms; ++k) {
      const int64_t i = cell / columns * terms + k;
      const int64_t j = k * columns + cell % columns;
      if (kind == TypeKind::Big) {
        const Big term =
            binary(BinaryOperator::Multiply, big_of(left_type, left, i), big_of(right_type, right, j), expr.at);
        put_big(*expr.type, out, cell,
                k == 0 ? term : binary(BinaryOperator::Add, big_of(*expr.type, out, cell), term, expr.at));
      } else {
        const Word term = binary(BinaryOperator::Multiply, kind, left[i], right[j], expr.at);
        out[cell] = k == 0 ? term : binary(BinaryOperator::Add, kind, out[cell], term, expr.at);
      }
    }
  }
}

/// From the identity, for each bit of the exponent from the lowest: `result @ base` if it is set, and then
/// `base @ base` if bits remain.
[[gnu::noinline]] void Machine::raise_matrix(const Expr& expr, const Word* values, Word* out) {
  const Type& type = *expr.type;
  Word exponent = values[type.words];
  if (exponent < 0) fault(Cause::OutOfRange, expr.at);
  std::vector<Word> base(values, values + type.words);
  std::vector<Word> result(type.words);
  for (int64_t i = 0; i < type.length; ++i) {
    const Big one =
        holds_bigs(type) ? rel::big_from_int(1) : Big{convert_number(TypeKind::Int, *type.innermost(), 1, expr.at)};
    put_big(type, result.data(), i * (type.length + 1), one);
  }
  const auto times_base = [&](std::vector<Word>& matrix) {
    multiply_matrices(type, matrix.data(), type, base.data(), expr, out);
    matrix.assign(out, out + type.words);
  };
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) times_base(result);
    if (exponent > 1) times_base(base);
  }
  std::ranges::copy(result, out);
}

}  // namespace relc::interp

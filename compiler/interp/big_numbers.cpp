// The language's operations on `big`s.
#include "compiler/interp/big_numbers.h"

#include <cstdlib>
#include <utility>
#include <vector>

namespace relc::interp {
namespace {

using rel::BigFunction;

Big checked(Big result, Span at) {
  if (result.scale == rel::kBigOverflow) fault(Cause::Overflow, at);
  if (result.scale == rel::kBigOutOfRange) fault(Cause::OutOfRange, at);
  if (result.scale == rel::kBigDivideByZero) fault(Cause::DivideByZero, at);
  return result;
}

int64_t count_of(const Type& type) { return type.leaves[0].count(); }

Big extreme(Comparison is_better, const std::vector<Big>& numbers) {
  Big best = numbers[0];
  for (const Big next : numbers) best = compare(is_better, next, best) ? next : best;
  return best;
}

Big apply_to_one(Builtin builtin, const std::vector<Big>& x, Span at) {
  const auto call = [&](BigFunction function) { return checked(rel::apply(function, x.front(), x.back()), at); };
  switch (builtin) {
    case Builtin::Min: return extreme(Comparison::Less, x);
    case Builtin::Max: return extreme(Comparison::Greater, x);
    case Builtin::Clamp: return extreme(Comparison::Less, {extreme(Comparison::Greater, {x[0], x[1]}), x[2]});
    case Builtin::Abs: return rel::is_less(x[0], {}) ? -x[0] : x[0];
    case Builtin::Floor: return call(BigFunction::Floor);
    case Builtin::Ceil: return call(BigFunction::Ceil);
    case Builtin::Round: return call(BigFunction::Round);
    case Builtin::Sqrt: return call(BigFunction::SquareRoot);
    case Builtin::Pow: return call(BigFunction::Power);
    case Builtin::Log10: return call(BigFunction::Log10);
    case Builtin::Ln: return call(BigFunction::Ln);
    case Builtin::Exp: return call(BigFunction::Exp);
    case Builtin::Sign: return {Word{rel::is_less({}, x[0])} - Word{rel::is_less(x[0], {})}};
    case Builtin::Popcount:
    case Builtin::Length:
    case Builtin::Chance:
    case Builtin::Near:
    case Builtin::Scale:
    case Builtin::WrappingAdd:
    case Builtin::WrappingMul:
    case Builtin::UnsignedShift:
    case Builtin::Hash: break;
  }
  std::abort();
}

}  // namespace

Big big_of(const Type& type, const Word* words, int64_t index) {
  if (!type.is_array()) index = 0;
  return {words[index], words[count_of(type) + index]};
}

void put_big(const Type& type, Word* words, int64_t index, Big number) {
  words[index] = number.significand;
  if (holds_bigs(type)) words[count_of(type) + index] = number.scale;
}

Big binary(BinaryOperator op, Big a, Big b, Span at) {
  if (op == BinaryOperator::Add) return checked(a + b, at);
  if (op == BinaryOperator::Subtract) return checked(a + -b, at);
  return checked(op == BinaryOperator::Divide ? a / b : a * b, at);
}

bool compare(Comparison op, Big a, Big b) {
  return compare(op, TypeKind::Int, Word{rel::is_less(b, a)}, Word{rel::is_less(a, b)});
}

void convert_bigs(const Type& from, const Word* words, const Type& to, Word* out, Span at) {
  const auto convert = [&](int64_t i) {
    const Type& source = *from.innermost();
    const Type& target = *to.innermost();
    if (source.is(TypeKind::Int)) return rel::big_from_int(words[i]);
    if (source.is(TypeKind::Fixed)) return rel::big_from_fixed(words[i]);
    if (source.is(TypeKind::Float)) return rel::apply(BigFunction::FromFloat, {words[i]});
    const Big number = big_of(from, words, i);
    if (target.is(TypeKind::Big)) return number;
    if (target.is(TypeKind::Float)) return rel::apply(BigFunction::ToFloat, number);
    return rel::apply(target.is(TypeKind::Fixed) ? BigFunction::ToFixed : BigFunction::ToInt, number);
  };
  for (int64_t i = 0; i < count_of(to); ++i) put_big(to, out, i, checked(convert(i), at));
}

void apply_to_bigs(const Expr& expr, const expr::BuiltinCall& call, const Word* values, Word* out) {
  std::vector<Big> numbers;
  for (int64_t i = 0; i < count_of(*expr.type); ++i) {
    numbers.clear();
    const Word* next = values;
    for (const Expr* one : call.arguments)
      numbers.push_back(big_of(*one->type, std::exchange(next, next + one->type->words), i));
    put_big(*expr.type, out, i, apply_to_one(call.builtin, numbers, expr.at));
  }
}

}  // namespace relc::interp

// The language's operations on single numbers, worked out in 128 bits and then checked.
#include "compiler/interp/arithmetic.h"

#include <cmath>
#include <cstdlib>
#include <functional>

namespace relc::interp {
namespace {

using rel::float_from_word;
using rel::kFixedOne;
using rel::word_from_float;

Wide floor_divide(Word a, Word b) {
  if (b == -1) return -Wide{a};
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

/// A whole number as a word, or `out of range`, as for NaN.
Word whole_to_word(double whole, Span at) {
  const bool is_inside = whole >= -0x1p63 && whole < 0x1p63;
  if (!is_inside) fault(Cause::OutOfRange, at);
  return static_cast<Word>(whole);
}

/// The word that stands for 1 in an int or a fixed.
Word unit_of(TypeKind kind) { return kind == TypeKind::Fixed ? kFixedOne : 1; }

template <typename Number>
bool compare_numbers(Comparison op, Number a, Number b) {
  switch (op) {
    case Comparison::Equal: return a == b;
    case Comparison::NotEqual: return a != b;
    case Comparison::Less: return a < b;
    case Comparison::LessEqual: return a <= b;
    case Comparison::Greater: return a > b;
    case Comparison::GreaterEqual: return a >= b;
  }
  std::abort();
}

Word divisor(Word b, Span at) {
  if (b == 0) fault(Cause::DivideByZero, at);
  return b;
}

Word shift_count(Word count, Span at) {
  if (count < 0 || count > 63) fault(Cause::OutOfRange, at);
  return count;
}

Word to_whole(TypeKind from, Word x, Span at) {
  if (from == TypeKind::Float) return whole_to_word(std::trunc(float_from_word(x)), at);
  return from == TypeKind::Fixed ? x / kFixedOne : x;
}

Word to_fixed(TypeKind from, Word x, Span at) {
  if (from == TypeKind::Float) return whole_to_word(std::round(double{float_from_word(x)} * kFixedOne), at);
  return narrow(Wide{x} * kFixedOne, at);
}

float to_float(TypeKind from, Word x) {
  return from == TypeKind::Fixed ? static_cast<float>(static_cast<double>(x) / kFixedOne) : static_cast<float>(x);
}

/// 1 multiplied by `x`, `exponent` times. Once a step leaves the magnitude alone so does every later one, and only the
/// sign is left to settle.
Word exact_power(TypeKind kind, Word x, Word exponent, Span at, Meter& meter) {
  Word product = unit_of(kind);
  for (Word left = exponent; left > 0; --left) {
    meter.spend(1);
    const Word next = binary(BinaryOperator::Multiply, kind, product, x, at);
    if (next == product || Wide{next} == -Wide{product}) return left % 2 == 1 ? next : product;
    product = next;
  }
  return product;
}

/// Between two powers of two, a multiplication adds an amount to the bits of the product that only grows, or only
/// shrinks, with the product. So if two steps add the same amount, so does each step between them, and all are skipped.
Word float_power(float x, Word exponent, Meter& meter) {
  constexpr int kFractionBits = 23;
  const auto step = [&](Word bits) { return word_from_float(float_from_word(bits) * std::fabs(x)); };
  Word bits = word_from_float(1);
  Word stride = 1;
  for (Word left = exponent; left > 0 && step(bits) != bits && !std::isnan(float_from_word(bits));) {
    meter.spend(1);
    const Word amount = step(bits) - bits;
    const Word goal = bits + stride * amount;
    const bool is_even = goal >> kFractionBits == bits >> kFractionBits && step(goal - amount) == goal;
    if (stride == 1 || (stride <= left && is_even)) {
      bits = goal;
      left -= stride;
      stride *= 2;
    } else {
      stride /= 2;
    }
  }
  return std::signbit(x) && exponent % 2 == 1 ? word_from_float(-float_from_word(bits)) : bits;
}

}  // namespace

Word narrow(Wide number, Span at) {
  if (number != static_cast<Word>(number)) fault(Cause::Overflow, at);
  return static_cast<Word>(number);
}

bool fits(const Type& type, Word word) { return word >= type.low && word <= type.high; }

Word unary(UnaryOperator op, TypeKind kind, Word x, Span at) {
  switch (op) {
    case UnaryOperator::Negate:
      return kind == TypeKind::Float ? word_from_float(-float_from_word(x)) : narrow(-Wide{x}, at);
    case UnaryOperator::BitNot: return ~x;
    case UnaryOperator::Not: return x == 0;
  }
  std::abort();
}

Word binary(BinaryOperator op, TypeKind kind, Word a, Word b, Span at) {
  const bool is_float = kind == TypeKind::Float;
  const bool is_fixed = kind == TypeKind::Fixed;
  const auto on_floats = [&](auto operation) {
    return word_from_float(operation(float_from_word(a), float_from_word(b)));
  };
  switch (op) {
    case BinaryOperator::Add: return is_float ? on_floats(std::plus()) : narrow(Wide{a} + b, at);
    case BinaryOperator::Subtract: return is_float ? on_floats(std::minus()) : narrow(Wide{a} - b, at);
    case BinaryOperator::Multiply:
    case BinaryOperator::MatrixProduct:
      if (is_float) return on_floats(std::multiplies());
      return narrow(is_fixed ? Wide{a} * b / kFixedOne : Wide{a} * b, at);
    case BinaryOperator::Divide:
      if (is_float) return on_floats(std::divides());
      return narrow(is_fixed ? Wide{a} * kFixedOne / divisor(b, at) : floor_divide(a, divisor(b, at)), at);
    case BinaryOperator::Modulo: return narrow(a - floor_divide(a, divisor(b, at)) * b, at);
    case BinaryOperator::BitAnd: return a & b;
    case BinaryOperator::BitOr: return a | b;
    case BinaryOperator::BitXor: return a ^ b;
    case BinaryOperator::ShiftLeft: return static_cast<Word>(static_cast<uint64_t>(a) << shift_count(b, at));
    case BinaryOperator::ShiftRight: return a >> shift_count(b, at);
  }
  std::abort();
}

bool compare(Comparison op, TypeKind kind, Word a, Word b) {
  if (kind == TypeKind::Float) return compare_numbers(op, float_from_word(a), float_from_word(b));
  return compare_numbers(op, a, b);
}

Word absolute(TypeKind kind, Word x, Span at) {
  if (kind == TypeKind::Float) return word_from_float(std::fabs(float_from_word(x)));
  return x < 0 ? narrow(-Wide{x}, at) : x;
}

Word round_down(TypeKind kind, Word x, Span at) {
  if (kind == TypeKind::Float) return whole_to_word(std::floor(float_from_word(x)), at);
  return narrow(floor_divide(x, unit_of(kind)), at);
}

Word round_up(TypeKind kind, Word x, Span at) {
  if (kind == TypeKind::Float) return whole_to_word(std::ceil(float_from_word(x)), at);
  return narrow(floor_divide(x, unit_of(kind)) + (x % unit_of(kind) != 0 ? 1 : 0), at);
}

Word round_to_nearest(TypeKind kind, Word x, Span at) {
  if (kind == TypeKind::Float) return whole_to_word(std::round(float_from_word(x)), at);
  const Word one = unit_of(kind);
  return narrow((Wide{x} + (x < 0 ? -one : one) / 2) / one, at);
}

Word square_root(TypeKind kind, Word x, Span at) {
  if (kind == TypeKind::Float) return word_from_float(std::sqrt(float_from_word(x)));
  const Wide square = Wide{x} * unit_of(kind);
  if (square < 0) fault(Cause::OutOfRange, at);
  auto root = static_cast<Wide>(std::sqrt(static_cast<double>(square)));
  while (root * root > square) --root;
  while ((root + 1) * (root + 1) <= square) ++root;
  return static_cast<Word>(root);
}

Word power(TypeKind kind, Word x, Word exponent, Span at, Meter& meter) {
  if (exponent < 0) fault(Cause::OutOfRange, at);
  return kind == TypeKind::Float ? float_power(float_from_word(x), exponent, meter)
                                 : exact_power(kind, x, exponent, at, meter);
}

Word convert_number(TypeKind from, const Type& to, Word x, Span at) {
  if (to.is(TypeKind::Bool)) return x != 0;
  if (to.is(TypeKind::Fixed)) return to.is(from) ? x : to_fixed(from, x, at);
  if (to.is(TypeKind::Float)) return to.is(from) ? x : word_from_float(to_float(from, x));
  const Word whole = to_whole(from, x, at);
  if (!fits(to, whole)) fault(Cause::OutOfRange, at);
  return whole;
}

Wide draw(uint64_t& state, Wide choices) {
  state += 0x9E3779B97F4A7C15;
  uint64_t next = state;
  next = (next ^ next >> 30) * 0xBF58476D1CE4E5B9;
  next = (next ^ next >> 27) * 0x94D049BB133111EB;
  next ^= next >> 31;
  return static_cast<Wide>(next * static_cast<unsigned __int128>(choices) >> 64);
}

}  // namespace relc::interp

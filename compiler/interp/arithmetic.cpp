// The language's operations on single numbers, worked out in 128 bits and then checked.
#include "compiler/interp/arithmetic.h"

#include <cmath>
#include <cstdlib>
#include <functional>
#include <utility>

#include "compiler/base/runtime_text.h"
#include "compiler/base/text.h"
#include "runtime/text/number.h"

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

Wide millionths(Number number) { return Wide{number.word} * (kFixedOne / unit_of(number.kind)); }

template <typename Ordered>
bool compare_numbers(Comparison op, Ordered a, Ordered b) {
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

std::string number_text(TypeKind kind, Word word) {
  rel::TextBuffer text;
  const bool is_whole = kind != TypeKind::Fixed && kind != TypeKind::Float;
  is_whole                  ? static_cast<void>(text << word)
  : kind == TypeKind::Fixed ? rel::write_fixed(text, word)
                            : rel::write_float(text, word);
  return to_string(text);
}

[[noreturn, gnu::noinline]] void overflow(TypeKind kind, Word a, const char* sign, Word b, Span at) {
  fault(Cause::Overflow, at,
        concat(number_text(kind, a), sign, number_text(kind, b), " is outside ", number_text(kind, INT64_MIN),
               "..=", number_text(kind, INT64_MAX)));
}

Word divisor(Word b, Span at) {
  if (b == 0) fault(Cause::DivideByZero, at);
  return b;
}

Word shift_count(Word count, Span at) {
  if (count < 0 || count > 63) fault(Cause::OutOfRange, at, concat("a shift of ", count, " is outside 0..=63"));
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

/// SplitMix64's output for a state.
uint64_t mix(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

constexpr uint64_t kMixStep = 0x9E3779B97F4A7C15;

/// A sum of squares of numbers below 2^84, in digits of 84 bits that are carried only at the end.
class SumOfSquares {
 public:
  void add(Wide number) {
    const Wide magnitude = number < 0 ? -number : number;
    const Wide upper = magnitude >> kHalf;
    const Wide lower = magnitude - (upper << kHalf);
    const Wide middle = 2 * upper * lower;
    high_ += upper * upper + (middle >> kHalf);
    low_ += lower * lower + (middle % (Wide{1} << kHalf) << kHalf);
  }

  std::pair<Wide, Wide> digits() const { return {high_ + (low_ >> 2 * kHalf), low_ % (Wide{1} << 2 * kHalf)}; }

 private:
  static constexpr int kHalf = 42;

  Wide high_ = 0;
  Wide low_ = 0;
};

}  // namespace

std::string misfit_text(const Type& scalar, Word word) {
  const auto [low, high] = scalar.float_range.value_or(std::pair(scalar.low, scalar.high));
  return concat(number_text(scalar.kind, word), " is outside ", number_text(scalar.kind, low),
                "..=", number_text(scalar.kind, high));
}

void fault_at_index(Word index, int64_t length, Span at) {
  fault(Cause::OutOfRange, at, concat("the index ", index, " is outside 0..", length));
}

Word narrow(Wide number, Span at) {
  if (number != static_cast<Word>(number))
    fault(Cause::Overflow, at, number < 0 ? "the result is too far below zero" : "the result is too large");
  return static_cast<Word>(number);
}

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
  const auto fit = [&](Wide result, const char* sign) {
    if (result != static_cast<Word>(result)) overflow(kind, a, sign, b, at);
    return static_cast<Word>(result);
  };
  const bool is_float = kind == TypeKind::Float;
  const bool is_fixed = kind == TypeKind::Fixed;
  const auto on_floats = [&](auto operation) {
    return word_from_float(operation(float_from_word(a), float_from_word(b)));
  };
  switch (op) {
    case BinaryOperator::Add: return is_float ? on_floats(std::plus()) : fit(Wide{a} + b, " + ");
    case BinaryOperator::Subtract: return is_float ? on_floats(std::minus()) : fit(Wide{a} - b, " - ");
    case BinaryOperator::Multiply:
    case BinaryOperator::MatrixProduct:
      if (is_float) return on_floats(std::multiplies());
      return fit(is_fixed ? Wide{a} * b / kFixedOne : Wide{a} * b, " * ");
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
  if (square < 0) fault(Cause::OutOfRange, at, concat(number_text(kind, x), " is negative, and has no square root"));
  auto root = static_cast<Wide>(std::sqrt(static_cast<double>(square)));
  while (root * root > square) --root;
  while ((root + 1) * (root + 1) <= square) ++root;
  return static_cast<Word>(root);
}

Word power(TypeKind kind, Word x, Word exponent, Span at, Meter& meter) {
  if (exponent < 0) fault(Cause::OutOfRange, at, concat("the exponent ", exponent, " is negative"));
  return kind == TypeKind::Float ? float_power(float_from_word(x), exponent, meter)
                                 : exact_power(kind, x, exponent, at, meter);
}

Word sign(TypeKind kind, Word x) {
  return Word{compare(Comparison::Greater, kind, x, 0)} - Word{compare(Comparison::Less, kind, x, 0)};
}

Word scale(Word x, Word numerator, Word denominator, Span at) {
  return narrow(Wide{x} * numerator / divisor(denominator, at), at);
}

Word unsigned_shift(Word x, Word count, Span at) {
  return static_cast<Word>(static_cast<uint64_t>(x) >> shift_count(count, at));
}

Word hash_word(Word before, TypeKind kind, Word word) {
  if (kind == TypeKind::Float) word = float_from_word(word) == 0 ? 0 : rel::canonical_float(word);
  return static_cast<Word>(mix(static_cast<uint64_t>(before) + kMixStep + static_cast<uint64_t>(word)));
}

Word binary(BinaryOperator op, Number a, Number b, Span at) {
  if (a.kind == b.kind) return binary(op, a.kind, a.word, b.word, at);
  if (op == BinaryOperator::Multiply) return narrow(Wide{a.word} * b.word, at);
  divisor(b.word, at);
  return narrow(millionths(a) * kFixedOne / millionths(b), at);
}

bool compare(Comparison op, Number a, Number b) {
  return a.kind == b.kind ? compare(op, a.kind, a.word, b.word) : compare_numbers(op, millionths(a), millionths(b));
}

bool are_near(TypeKind kind, std::span<const Word> a, std::span<const Word> b, Number radius) {
  if (kind == TypeKind::Float) {
    double squares = 0;
    for (size_t i = 0; i < a.size(); ++i) {
      const double gap = double{float_from_word(a[i])} - double{float_from_word(b[i])};
      squares += gap * gap;
    }
    const double reach = float_from_word(radius.word);
    return reach >= 0 && squares <= reach * reach;
  }
  SumOfSquares squares;
  SumOfSquares limit;
  for (size_t i = 0; i < a.size(); ++i) squares.add(millionths({kind, a[i]}) - millionths({kind, b[i]}));
  limit.add(millionths(radius));
  return radius.word >= 0 && squares.digits() <= limit.digits();
}

Word convert_number(TypeKind from, const Type& to, Word x, Span at) {
  if (to.is(TypeKind::Bool)) return x != 0;
  if (!to.is(from)) {
    x = to.is(TypeKind::Fixed)   ? to_fixed(from, x, at)
        : to.is(TypeKind::Float) ? word_from_float(to_float(from, x))
                                 : to_whole(from, x, at);
  }
  if (!to.holds(x)) fault(Cause::OutOfRange, at, misfit_text(to, x));
  return x;
}

Wide draw(uint64_t& state, Wide choices) {
  state += kMixStep;
  return static_cast<Wide>(mix(state) * static_cast<unsigned __int128>(choices) >> 64);
}

}  // namespace relc::interp

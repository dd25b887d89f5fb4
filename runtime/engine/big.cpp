// Roots, powers, logarithms and conversions of `big`s.
#include "runtime/engine/big.h"

#include <math.h>

#include "runtime/engine/big_tables.h"
#include "runtime/engine/long_float.h"

namespace rel {
namespace {

/// An exponent of 2^60 takes 60 of a logarithm's bits, and the result 53 more.
using Long = LongFloat<2>;

constexpr Long kLn2 = {{0xC9E3B39803F2F6AF, 0xB17217F7D1CF79AB}, 0, false};
constexpr Long kLog2OfE = {{0xBE87FED0691D3E88, 0xB8AA3B295C17F0BB}, 1, false};
constexpr Fraction kLog2OfEPastOne = {kLog2OfE.limbs[0] << 1, kLog2OfE.limbs[1] << 1 | kLog2OfE.limbs[0] >> 63};
constexpr Long kLog10Of2 = {{0x8F8959AC0B7C9178, 0x9A209A84FBCFF798}, -1, false};

/// A whole number from 2^53 up has no fraction to round.
bool is_at_least_power_of_two(Big number, Word power) { return Long::of(number).exponent > power; }

/// By Newton's method, from a double's 53 bits.
Long reciprocal(const Long& number) {
  Long fraction = number;
  fraction.exponent = 0;
  Long guess = Long::of(Big{word_from_double(1 / to_double(fraction.to_big())), kBigUnitScale});
  for (int step = 0; step < 2; ++step) guess = guess + guess * (Long::of(1) + -(fraction * guess));
  guess.exponent -= number.exponent;
  return guess;
}

constexpr Fraction one_over(uint64_t divisor) {
  uint64_t digits[4] = {};
  uint64_t rest = 1;
  for (uint64_t& digit : digits) {
    digit = (rest << 32) / divisor;
    rest = (rest << 32) % divisor;
  }
  return {digits[2] << 32 | digits[3], digits[0] << 32 | digits[1]};
}

Fraction product(Fraction a, Fraction b) {
  uint64_t middle = 0;
  uint64_t other = 0;
  multiply_add(a.high, b.low, 0, middle);
  multiply_add(a.low, b.high, 0, other);
  const uint64_t low = multiply_add(a.high, b.high, middle, other);
  return {low, other};
}

Fraction sum(Fraction a, Fraction b) { return {a.low + b.low, a.high + b.high + (a.low + b.low < a.low ? 1 : 0)}; }

/// Of a number from 0 up to 1.
Fraction fraction_of(const Long& number) {
  const Word shift = -number.exponent;
  if (number.is_zero() || shift >= 128) return {0, 0};
  if (shift >= 64) return {number.limbs[1] >> (shift - 64), 0};
  return {number.limbs[0] >> shift | number.limbs[1] << 1 << (63 - shift), number.limbs[1] >> shift};
}

Long one_plus(Fraction fraction) {
  return {{fraction.low >> 1 | fraction.high << 63, fraction.high >> 1 | uint64_t{1} << 63}, 1, false};
}

struct SeriesTerms {
  static constexpr int kCount = 24;
  Fraction odd[kCount] = {};  ///< 1/3, 1/5 and so on.

  constexpr SeriesTerms() {
    for (int term = 0; term < kCount; ++term) odd[term] = one_over(2 * static_cast<uint64_t>(term) + 3);
  }
};

/// Of a positive number, to all but a few of the bits of a `Long`, by the series of atanh.
Long binary_logarithm(Big number) {
  static constexpr SeriesTerms kTerms;
  constexpr uint64_t kHalfRootOfTwo = 0xB504F333F9DE6484;
  Long near_one = Long::of(number);
  const Word whole = near_one.exponent - (near_one.limbs[1] < kHalfRootOfTwo ? 1 : 0);
  near_one.exponent -= whole;
  const Long ratio = (near_one + Long::of(-1)) * reciprocal(near_one + Long::of(1));
  const Fraction square = fraction_of(ratio * ratio);
  Fraction series = {0, 0};
  for (int term = SeriesTerms::kCount - 1; term >= 0; --term) series = product(sum(series, kTerms.odd[term]), square);
  Long part = ratio * one_plus(series) * kLog2OfE;
  ++part.exponent;
  return Long::of(whole) + part;
}

constexpr uint64_t over(uint64_t divisor) { return UINT64_MAX / divisor; }

/// Of a positive number, to within 2^-75. A table takes its significand to just above 1, where the series is short.
Long quick_logarithm(Big number) {
  const auto bits = static_cast<uint64_t>(number.significand);
  const uint64_t entry = bits >> (52 - kBigTableBits) & ((1 << kBigTableBits) - 1);
  const uint64_t r = ((bits << 12 >> 12) | uint64_t{1} << 52) * kReciprocals[entry] << 1;
  const uint64_t square = high_product(r, r);
  uint64_t series = 0;
  for (uint64_t term = 11; term >= 3; term -= 2)
    series = over(term) - high_product(r, over(term + 1)) + high_product(series, square);
  // Each factor has five bits to spare.
  const uint64_t tail = high_product(high_product(high_product(r << 5, r << 5), r << 5), series);
  Fraction half_square = {0, 0};
  half_square.low = multiply_add(r, r >> 1, 0, half_square.high);
  const Fraction natural = sum({tail << 49, r + (tail >> 15)}, sum({~half_square.low, ~half_square.high}, {1, 0}));
  const Fraction binary = sum(sum(kReciprocalLogarithms[entry], natural), product(natural, kLog2OfEPastOne));
  const Word whole = static_cast<Word>(bits >> 52) - 1023 + (number.scale - kBigUnitScale) * 512;
  const Long fraction = Long::of_limbs(binary.low, binary.high);
  return whole == 0 ? fraction : Long::of(whole) + fraction;
}

/// To 60 bits, which a logarithm near 0 has only from the long series.
Long short_logarithm(Big number) {
  const Long quick = quick_logarithm(number);
  return quick.exponent > -12 && !quick.is_zero() ? quick : binary_logarithm(number);
}

/// To 60 bits, so a result that 53 can hold comes out exact.
Big power_of_two(const Long& power) {
  if (!power.is_zero() && power.exponent > 61) return {0, power.is_negative ? 0 : kBigOverflow};
  const auto shift = static_cast<int>(power.exponent > 0 ? power.exponent : 0);
  uint64_t rest = shift > 0 ? power.limbs[1] << shift | power.limbs[0] >> (64 - shift) : fraction_of(power).high;
  Word whole = power.to_int();
  if (power.is_negative && rest != 0) rest = 0 - rest, --whole;
  const uint64_t x = high_product(rest << kBigTableBits >> kBigTableBits, kLn2.limbs[1]);
  const uint64_t square = high_product(x, x);
  uint64_t series = over(720) + high_product(x, over(5040));
  series = over(24) + high_product(x, over(120)) + high_product(series, square);
  series = over(2) + high_product(x, over(6)) + high_product(series, square);
  const uint64_t root = kRootsOfTwo[rest >> (64 - kBigTableBits)];
  const uint64_t result = root + high_product(root, x + high_product(series, square));
  return Long{{0, result < root ? UINT64_MAX : result}, whole + 1, false}.to_big();
}

/// It does without `floor` and its kin, which are not in the C library proper.
Big rounded(Big x, BigFunction how) {
  if (is_at_least_power_of_two(x, 53)) return x;
  // Any tiny number rounds like any other of its sign.
  const double number = double_from_word(x.significand) * (x.scale < kBigUnitScale ? 0x1p-300 : 1);
  const auto whole = static_cast<Word>(number);
  const double rest = number - static_cast<double>(whole);
  const bool goes_up = how == BigFunction::Round ? rest >= 0.5 : how == BigFunction::Ceil && rest > 0;
  const bool goes_down = how == BigFunction::Round ? rest <= -0.5 : how == BigFunction::Floor && rest < 0;
  return big_from_int(whole + (goes_up ? 1 : 0) - (goes_down ? 1 : 0));
}

Big power(Big x, Big y) {
  if (y.significand == 0) return big_from_int(1);
  if (x.significand == 0) return {0, y.significand < 0 ? kBigDivideByZero : 0};
  const Big magnitude = {x.significand & INT64_MAX, x.scale};
  const Long times = Long::of(y);
  // The logarithm's error is multiplied by `y`.
  const Big result =
      power_of_two((times.exponent <= 18 ? quick_logarithm(magnitude) : binary_logarithm(magnitude)) * times);
  if (x.significand > 0) return result;
  if (rounded(y, BigFunction::Floor).significand != y.significand) return {0, kBigOutOfRange};
  return !is_at_least_power_of_two(y, 53) && times.to_int() % 2 != 0 ? -result : result;
}

/// The instruction where it can be named, since `sqrt` may need the maths library to set `errno`.
double double_root(double x) {
#if defined(__clang_major__) && __clang_major__ >= 18
  return __builtin_elementwise_sqrt(x);
#elif defined(__GNUC__) && defined(__SSE2__)
  __asm__("sqrtsd %0, %0" : "+x"(x));
  return x;
#elif defined(__GNUC__) && defined(__aarch64__)
  __asm__("fsqrt %d0, %d0" : "+w"(x));
  return x;
#else
  return sqrt(x);
#endif
}

Big square_root(Big x) {
  if (x.significand <= 0) return {0, x.significand < 0 ? kBigOutOfRange : 0};
  return make_big(word_from_double(double_root(double_from_word(x.significand))), (x.scale - kBigUnitScale) * 256);
}

/// The word for a number that has been cut or rounded, if it fits.
Big to_word(const Long& number, bool rounds) {
  const Long magnitude = (number.is_negative ? -number : number) + Long::of(rounds ? 1 : 0, -1);
  if (magnitude.exponent < 64) return {number.is_negative ? -magnitude.to_int() : magnitude.to_int(), 0};
  const bool is_least = number.is_negative && magnitude.exponent == 64 && magnitude.limbs[1] == uint64_t{1} << 63;
  return {INT64_MIN, is_least ? 0 : kBigOutOfRange};
}

}  // namespace

Big make_big(Word bits, Word exponent) {
  constexpr Word kField = Word{0x7FF} << 52;
  if ((bits & kField) == 0) {
    if ((bits & INT64_MAX) == 0) return {};
    return make_big(word_from_double(double_from_word(bits) * 0x1p64), exponent - 64);
  }
  if (exponent > 2 * kLargestBigExponent || exponent < -2 * kLargestBigExponent)
    return {0, exponent > 0 ? kBigOverflow : 0};
  exponent += ((bits & kField) >> 52) - 1023;
  if (exponent > kLargestBigExponent) return {0, kBigOverflow};
  if (exponent < -kLargestBigExponent) return {};
  const Word shifted = exponent + 256 + kBigUnitScale * 512;
  return {(bits & ~kField) | (shifted % 512 + 1023 - 256) << 52, shifted / 512};
}

Big big_from_fixed(Word millionths) {
  constexpr Word kExact = Word{1} << 53;
  if (millionths < -kExact || millionths > kExact) return (Long::of(millionths) / Long::of(kFixedOne)).to_big();
  return normal_big(word_from_double(static_cast<double>(millionths) / kFixedOne), kBigUnitScale);
}

Big big_from_float(Word bits) {
  if ((bits & 0x7F800000) == 0x7F800000) return {0, kBigOutOfRange};
  return make_big(word_from_double(float_from_word(bits)), 0);
}

Big big_to_int(Big number) { return to_word(Long::of(number), false); }
Big big_to_fixed(Big number) { return to_word(Long::of(number) * Long::of(kFixedOne), true); }
Big big_to_float(Big number) { return {word_from_float(static_cast<float>(to_double(number))), 0}; }

bool is_valid(Big number) {
  if (number.scale < 0 || number.scale > 2 * kBigUnitScale) return false;
  const Big normal = normal_big(number.significand, number.scale);
  return normal.significand == number.significand && normal.scale == number.scale;
}

double to_double(Big number) {
  const Word steps = number.scale - kBigUnitScale;
  double value = double_from_word(number.significand);
  for (Word step = 0; step < 4 && step < (steps < 0 ? -steps : steps); ++step) value *= steps < 0 ? 0x1p-512 : 0x1p512;
  return value;
}

Big apply(BigFunction function, Big x, Big y) {
  const Big no_logarithm = {0, kBigOutOfRange};
  switch (function) {
    case BigFunction::SquareRoot: return square_root(x);
    case BigFunction::Floor:
    case BigFunction::Ceil:
    case BigFunction::Round: return rounded(x, function);
    case BigFunction::Power: return power(x, y);
    case BigFunction::Log10: return x.significand > 0 ? (short_logarithm(x) * kLog10Of2).to_big() : no_logarithm;
    case BigFunction::Ln: return x.significand > 0 ? (short_logarithm(x) * kLn2).to_big() : no_logarithm;
    case BigFunction::Exp: return power_of_two(Long::of(x) * kLog2OfE);
    case BigFunction::FromFixed: return big_from_fixed(x.significand);
    case BigFunction::FromFloat: return big_from_float(x.significand);
    case BigFunction::ToInt: return big_to_int(x);
    case BigFunction::ToFixed: return big_to_fixed(x);
    case BigFunction::ToFloat: break;
  }
  return big_to_float(x);
}

}  // namespace rel

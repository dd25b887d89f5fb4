// The long ways of the awkward pure operations.
#include "runtime/table/arithmetic.h"

#include "runtime/engine/long_float.h"

namespace rel {
namespace {

struct CheckedWord {
  int64_t value;
  bool overflows;
};

uint64_t magnitude_of(int64_t a) { return a < 0 ? 0 - static_cast<uint64_t>(a) : static_cast<uint64_t>(a); }

/// One 32-bit digit of a long division: `rest` and `digit` over a `divisor` whose top bit is set. Updates `rest`.
uint64_t divide_digit(uint64_t& rest, uint64_t digit, uint64_t divisor) {
  // Dividing by the upper half alone overshoots by at most 2.
  uint64_t guess = rest / (divisor >> 32);
  for (uint64_t left = rest % (divisor >> 32); left <= UINT32_MAX; left += divisor >> 32, --guess) {
    if (guess <= UINT32_MAX && guess * (divisor & UINT32_MAX) <= (left << 32 | digit)) break;
  }
  rest = (rest << 32 | digit) - guess * divisor;
  return guess;
}

/// `high` is below `divisor`.
uint64_t divide_wide(uint64_t high, uint64_t low, uint64_t divisor) {
  for (int shift = 32; shift > 0; shift /= 2) {
    if (divisor >> (64 - shift) != 0) continue;
    divisor <<= shift;
    high = high << shift | low >> (64 - shift);
    low <<= shift;
  }
  const uint64_t upper = divide_digit(high, low >> 32, divisor);
  return upper << 32 | divide_digit(high, low & UINT32_MAX, divisor);
}

CheckedWord checked_scale(int64_t a, int64_t b, int64_t divisor) {
  if (divisor == 0) return {0, false};
  const uint64_t high = high_product(magnitude_of(a), magnitude_of(b));
  if (high >= magnitude_of(divisor)) return {0, true};
  const uint64_t quotient = divide_wide(high, magnitude_of(a) * magnitude_of(b), magnitude_of(divisor));
  const bool negative = (a ^ b ^ divisor) < 0;
  return {static_cast<int64_t>(negative ? 0 - quotient : quotient),
          quotient > uint64_t{INT64_MAX} + (negative ? 1 : 0)};
}

/// Of `a * b`, which is below 2^100, rounded down.
uint64_t root_of_product(uint64_t a, uint64_t b) {
  const uint64_t high = high_product(a, b);
  const uint64_t low = a * b;
  if (high == 0 && low == 0) return 0;
  // A float's root is right to 23 bits, and each step of Newton's method doubles that.
  const double square = static_cast<double>(a) * static_cast<double>(b);
  auto guess = static_cast<double>(rel_float_sqrt(static_cast<float>(square)));
  for (int step = 0; step < 2; ++step) guess = (guess + square / guess) / 2;
  const auto is_too_large = [&](uint64_t root) {
    const uint64_t top = high_product(root, root);
    return top != high ? top > high : root * root > low;
  };
  auto root = static_cast<uint64_t>(static_cast<int64_t>(guess));
  while (is_too_large(root)) --root;
  while (!is_too_large(root + 1)) ++root;
  return root;
}

/// Once a step leaves the magnitude as it was, the rest can only flip the sign.
CheckedWord checked_pow(int64_t x, int64_t n, int64_t one) {
  int64_t power = one;
  for (; n > 0; --n) {
    const bool overflows = (one == 1 ? rel_mul_overflows(power, x) : rel_fixed_mul_overflows(power, x)) != 0;
    if (overflows) return {0, true};
    const int64_t next = one == 1 ? power * x : rel_fixed_mul(power, x);
    if (magnitude_of(next) == magnitude_of(power)) return {n % 2 == 1 ? next : power, false};
    power = next;
  }
  return {power, false};
}

}  // namespace

REL_FUNCTION int64_t rel_scale(int64_t a, int64_t b, int64_t divisor) { return checked_scale(a, b, divisor).value; }
REL_FUNCTION int64_t rel_scale_overflows(int64_t a, int64_t b, int64_t divisor) {
  return checked_scale(a, b, divisor).overflows ? 1 : 0;
}

REL_FUNCTION int64_t rel_int_sqrt(int64_t a) {
  return a < 0 ? 0 : static_cast<int64_t>(root_of_product(static_cast<uint64_t>(a), 1));
}
REL_FUNCTION int64_t rel_fixed_sqrt(int64_t a) {
  return a < 0 ? 0 : static_cast<int64_t>(root_of_product(static_cast<uint64_t>(a), kFixedOne));
}

REL_FUNCTION float rel_soft_float_sqrt(float x) {
  constexpr Word kInfinity = 0x7F800000;
  constexpr Word kImplicitBit = Word{1} << 23;
  const Word bits = word_from_float(x);
  if ((bits & INT32_MAX) == 0 || bits == kInfinity) return x;
  if (bits > kInfinity) return float_from_word(kCanonicalNan);

  Word exponent = bits < kImplicitBit ? 1 : bits >> 23;
  Word rest = bits < kImplicitBit ? bits : bits % kImplicitBit + kImplicitBit;
  for (; rest < kImplicitBit; rest *= 2) --exponent;
  exponent += 127;             // Twice the root's biased exponent, or one more.
  rest <<= 25 + exponent % 2;  // The root gets 25 bits: one to round by, and it is never a tie.
  Word root = 0;
  for (Word bit = Word{1} << 48; bit != 0; bit >>= 2) {
    const bool fits = rest >= root + bit;
    if (fits) rest -= root + bit;
    root = root / 2 + (fits ? bit : 0);
  }
  return float_from_word((exponent / 2 - 1) * kImplicitBit + (root + 1) / 2);
}

REL_FUNCTION int64_t rel_int_pow(int64_t x, int64_t n) { return checked_pow(x, n, 1).value; }
REL_FUNCTION int64_t rel_int_pow_overflows(int64_t x, int64_t n) { return checked_pow(x, n, 1).overflows ? 1 : 0; }
REL_FUNCTION int64_t rel_fixed_pow(int64_t x, int64_t n) { return checked_pow(x, n, kFixedOne).value; }
REL_FUNCTION int64_t rel_fixed_pow_overflows(int64_t x, int64_t n) {
  return checked_pow(x, n, kFixedOne).overflows ? 1 : 0;
}

REL_FUNCTION float rel_float_pow(float x, int64_t n) {
  float power = 1;
  for (; n > 0; --n) {
    const float next = power * x;
    const bool settled = ((word_from_float(next) ^ word_from_float(power)) & INT32_MAX) == 0;
    if (settled) return n % 2 == 1 ? next : power;
    power = next;
  }
  return power;
}

}  // namespace rel

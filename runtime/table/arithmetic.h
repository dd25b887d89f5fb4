// The language's awkward pure operations, for generated code.
//
// Each is defined for all operands, so it can run ahead of its check; where the language faults, the result means
// nothing. Tests return 0 or 1.
#pragma once

#include <stdint.h>

#include "runtime/engine/word.h"
#include "runtime/table/linkage.h"

namespace rel {

/// `a * b / divisor`, exact and then rounded toward zero; 0 for a divisor of 0.
REL_FUNCTION int64_t rel_scale(int64_t a, int64_t b, int64_t divisor);
REL_FUNCTION int64_t rel_scale_overflows(int64_t a, int64_t b, int64_t divisor);

/// The index itself if it is in `0..=last`, and otherwise `last`.
REL_INLINE_FUNCTION int64_t rel_safe_index(int64_t index, int64_t last) {
  return static_cast<uint64_t>(index) < static_cast<uint64_t>(last) ? index : last;
}

REL_INLINE_FUNCTION int64_t rel_mul_high(int64_t a, int64_t b) {
  const auto x = static_cast<uint64_t>(a);
  const auto y = static_cast<uint64_t>(b);
#if REL_EXTENSIONS && defined(__SIZEOF_INT128__) && !defined(__wasm__)
  return static_cast<int64_t>(static_cast<__uint128_t>(x) * y >> 64);
#else
  const uint64_t middle = (x >> 32) * (y & UINT32_MAX) + ((x & UINT32_MAX) * (y & UINT32_MAX) >> 32);
  const uint64_t other = (x & UINT32_MAX) * (y >> 32) + (middle & UINT32_MAX);
  return static_cast<int64_t>((x >> 32) * (y >> 32) + (middle >> 32) + (other >> 32));
#endif
}

REL_ALWAYS_INLINE int64_t wrapping_product(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
}

REL_INLINE_FUNCTION int64_t rel_mul_overflows(int64_t a, int64_t b) {
#if REL_EXTENSIONS && defined(__LP64__)
  int64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? 1 : 0;
#else
  const uint64_t high = static_cast<uint64_t>(rel_mul_high(a, b)) - static_cast<uint64_t>(a < 0 ? b : 0) -
                        static_cast<uint64_t>(b < 0 ? a : 0);
  return high != (wrapping_product(a, b) < 0 ? UINT64_MAX : 0) ? 1 : 0;
#endif
}

/// `rel_scale`, with no call while the product fits.
REL_INLINE_FUNCTION int64_t rel_quick_scale(int64_t a, int64_t b, int64_t divisor) {
  const bool is_short = rel_mul_overflows(a, b) == 0 && divisor > 0;
  return REL_LIKELY(is_short) ? wrapping_product(a, b) / divisor : rel_scale(a, b, divisor);
}
REL_INLINE_FUNCTION int64_t rel_quick_scale_overflows(int64_t a, int64_t b, int64_t divisor) {
  const bool is_short = rel_mul_overflows(a, b) == 0 && divisor > 0;
  return REL_LIKELY(is_short) ? 0 : rel_scale_overflows(a, b, divisor);
}

REL_INLINE_FUNCTION int64_t rel_fixed_mul(int64_t a, int64_t b) { return rel_quick_scale(a, b, kFixedOne); }
REL_INLINE_FUNCTION int64_t rel_fixed_mul_overflows(int64_t a, int64_t b) {
  return rel_quick_scale_overflows(a, b, kFixedOne);
}

REL_ALWAYS_INLINE bool widens_to_fixed(int64_t a) { return a >= INT64_MIN / kFixedOne && a <= INT64_MAX / kFixedOne; }

REL_INLINE_FUNCTION int64_t rel_fixed_div(int64_t a, int64_t b) {
  return REL_LIKELY(widens_to_fixed(a) && b != 0) ? a * kFixedOne / b : rel_scale(a, kFixedOne, b);
}
/// Dividing by zero does not count.
REL_INLINE_FUNCTION int64_t rel_fixed_div_overflows(int64_t a, int64_t b) {
  return REL_LIKELY(widens_to_fixed(a)) ? 0 : rel_scale_overflows(a, kFixedOne, b);
}

REL_INLINE_FUNCTION int64_t rel_fixed_ceil(int64_t a) { return a / kFixedOne + (a % kFixedOne > 0 ? 1 : 0); }
REL_INLINE_FUNCTION int64_t rel_fixed_round(int64_t a) { return a / kFixedOne + a % kFixedOne / (kFixedOne / 2); }
REL_INLINE_FUNCTION float rel_fixed_to_float(int64_t a) { return static_cast<float>(static_cast<double>(a) / 1e6); }

REL_ALWAYS_INLINE bool fits_word(double x) { return x >= -0x1p63 && x < 0x1p63; }

/// Halves go away from zero.
REL_ALWAYS_INLINE int64_t round_to_word(double x) {
  if (!fits_word(x)) return 0;
  const auto whole = static_cast<int64_t>(x);
  const double rest = x - static_cast<double>(whole);
  return whole + (rest >= 0.5 ? 1 : 0) - (rest <= -0.5 ? 1 : 0);
}

/// The overflow test for truncating, `floor`, `ceil` and `round` alike: a float near either end is already whole.
REL_INLINE_FUNCTION int64_t rel_float_fits_int(float x) { return x >= -0x1p63F && x < 0x1p63F ? 1 : 0; }
REL_INLINE_FUNCTION int64_t rel_float_to_int(float x) {
  return static_cast<int64_t>(rel_float_fits_int(x) != 0 ? x : 0);
}
REL_INLINE_FUNCTION int64_t rel_float_floor(float x) {
  const int64_t whole = rel_float_to_int(x);
  return whole - (x < static_cast<float>(whole) ? 1 : 0);
}
REL_INLINE_FUNCTION int64_t rel_float_ceil(float x) {
  const int64_t whole = rel_float_to_int(x);
  return whole + (x > static_cast<float>(whole) ? 1 : 0);
}
REL_INLINE_FUNCTION int64_t rel_float_round(float x) { return round_to_word(static_cast<double>(x)); }

REL_INLINE_FUNCTION int64_t rel_float_fits_fixed(float x) { return fits_word(static_cast<double>(x) * 1e6) ? 1 : 0; }
REL_INLINE_FUNCTION int64_t rel_float_to_fixed(float x) { return round_to_word(static_cast<double>(x) * 1e6); }

/// Rounded down; 0 below zero.
REL_FUNCTION int64_t rel_int_sqrt(int64_t a);
REL_FUNCTION int64_t rel_fixed_sqrt(int64_t a);
/// Correctly rounded, with integers alone.
REL_FUNCTION float rel_soft_float_sqrt(float x);

#if REL_EXTENSIONS && defined(__has_builtin)
#if __has_builtin(__builtin_elementwise_sqrt)
#define REL_HAS_SQRT_BUILTIN
#endif
#endif

/// Not `__builtin_sqrtf`, which calls the maths library to set `errno`.
REL_INLINE_FUNCTION float rel_float_sqrt(float x) {
#if defined(REL_HAS_SQRT_BUILTIN)
  return __builtin_elementwise_sqrt(x);
#elif REL_EXTENSIONS && defined(__SSE2__)
  using Lanes = float __attribute__((vector_size(16)));
  return __builtin_ia32_sqrtss(Lanes{x, 0, 0, 0})[0];
#elif REL_EXTENSIONS && defined(__aarch64__)
  __asm__("fsqrt %s0, %s0" : "+w"(x));
  return x;
#else
  return rel_soft_float_sqrt(x);
#endif
}

/// 1 multiplied by `x`, `n` times in turn; 1 for a negative `n`.
REL_FUNCTION int64_t rel_int_pow(int64_t x, int64_t n);
REL_FUNCTION int64_t rel_int_pow_overflows(int64_t x, int64_t n);
REL_FUNCTION int64_t rel_fixed_pow(int64_t x, int64_t n);
REL_FUNCTION int64_t rel_fixed_pow_overflows(int64_t x, int64_t n);
REL_FUNCTION float rel_float_pow(float x, int64_t n);

REL_INLINE_FUNCTION int64_t rel_popcount(int64_t a) {
  auto bits = static_cast<uint64_t>(a);
#if REL_EXTENSIONS && (defined(__clang__) || defined(__POPCNT__))
  return __builtin_popcountll(bits);
#else
  bits -= bits >> 1 & 0x5555555555555555;
  bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
  return static_cast<int64_t>(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
#endif
}

}  // namespace rel

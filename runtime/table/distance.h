// `near`, for generated code: whole for three elements, and in steps for more. Like those of arithmetic.h, each
// function is defined for all operands.
#pragma once

#include <stdint.h>

#include "runtime/table/arithmetic.h"

namespace rel {

/// `squares` and the result are the bits of doubles.
REL_INLINE_FUNCTION int64_t rel_add_squared_gap(int64_t squares, float a, float b) {
  const double gap = static_cast<double>(a) - static_cast<double>(b);
  return word_from_double(double_from_word(squares) + gap * gap);
}

REL_INLINE_FUNCTION int64_t rel_float_reaches(int64_t squares, float radius) {
  const auto reach = static_cast<double>(radius);
  return reach >= 0 && double_from_word(squares) <= reach * reach ? 1 : 0;
}

REL_INLINE_FUNCTION int64_t rel_float_near(float ax, float ay, float az, float bx, float by, float bz, float radius) {
  const int64_t flat = rel_add_squared_gap(rel_add_squared_gap(0, ax, bx), ay, by);
  return rel_float_reaches(rel_add_squared_gap(flat, az, bz), radius);
}

/// `rel_fixed_length` is for elements up to this far from 0.
constexpr int64_t kLongestQuickElement = int64_t{1} << 56;

/// What `length3` of std/math.rel gives. It falls short of the largest element by at most a millionth of it, plus 2.
REL_FUNCTION int64_t rel_fixed_length(int64_t x, int64_t y, int64_t z);

/// Whether the sum of two unsigned words has a 65th bit.
REL_INLINE_FUNCTION int64_t rel_carries(int64_t a, int64_t b) {
  return static_cast<uint64_t>(a) + static_cast<uint64_t>(b) < static_cast<uint64_t>(a) ? 1 : 0;
}

/// What adding the square of the unsigned `gap` to a sum that ends in the word `low` adds to its next word.
REL_INLINE_FUNCTION int64_t rel_square_high(int64_t gap, int64_t low) {
  const auto carry = static_cast<uint64_t>(rel_carries(low, wrapping_product(gap, gap)));
  return static_cast<int64_t>(static_cast<uint64_t>(rel_mul_high(gap, gap)) + carry);
}

/// Whether `radius` is at least the root of a sum of squares that is three unsigned words. Each unit is the word that
/// stands for 1.
REL_FUNCTION int64_t rel_reaches(int64_t top, int64_t high, int64_t low, int64_t unit, int64_t radius,
                                 int64_t radius_unit);

/// `rel_reaches` for three unsigned gaps.
REL_FUNCTION int64_t rel_reaches_gaps(int64_t x, int64_t y, int64_t z, int64_t unit, int64_t radius,
                                      int64_t radius_unit);

REL_ALWAYS_INLINE uint64_t gap_between(int64_t a, int64_t b) {
  return static_cast<uint64_t>(a > b ? a : b) - static_cast<uint64_t>(a > b ? b : a);
}

/// `reach` is the radius in the vectors' words, rounded down, or `INT64_MAX` if it is at least that.
REL_INLINE_FUNCTION int64_t rel_near(int64_t ax, int64_t ay, int64_t az, int64_t bx, int64_t by, int64_t bz,
                                     int64_t reach, int64_t radius, int64_t unit, int64_t radius_unit) {
  constexpr uint64_t kShort = uint64_t{1} << 31;
  const uint64_t x = gap_between(ax, bx);
  const uint64_t y = gap_between(ay, by);
  const uint64_t z = gap_between(az, bz);
  if (REL_LIKELY(static_cast<uint64_t>(reach | radius) < kShort)) {
    const int64_t limit = radius_unit > unit ? radius * radius / (kFixedOne * kFixedOne) : reach * reach;
    return static_cast<int64_t>((x | y | z) < kShort) &
           static_cast<int64_t>(x * x + y * y + z * z <= static_cast<uint64_t>(limit));
  }
  return rel_reaches_gaps(static_cast<int64_t>(x), static_cast<int64_t>(y), static_cast<int64_t>(z), unit, radius,
                          radius_unit);
}

}  // namespace rel

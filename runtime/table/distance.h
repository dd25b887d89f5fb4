// The parts of `near` that do not fit 64-bit integers, for generated code. Like arithmetic.h, each is defined for all
// operands.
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

}  // namespace rel

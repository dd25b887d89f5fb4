// Arithmetic on `big`s, a word at a time, since a function that generated code calls gives one word.
//
// An operation first gives a double and a scale, and `rel_big_significand` and `rel_big_scale` bring those to their
// one form. A scale below 0 is then a fault.
#pragma once

#include <stdint.h>

#include "runtime/engine/big.h"
#include "runtime/table/linkage.h"

namespace rel {

REL_INLINE_FUNCTION int64_t rel_big_sum(int64_t a, int64_t a_scale, int64_t b, int64_t b_scale) {
  return word_from_double(raw_big_sum({a, a_scale}, {b, b_scale}));
}
REL_INLINE_FUNCTION int64_t rel_big_negated(int64_t bits) { return negated_significand(bits); }
REL_INLINE_FUNCTION int64_t rel_big_product(int64_t a, int64_t b) {
  return word_from_double(double_from_word(a) * double_from_word(b));
}
REL_INLINE_FUNCTION int64_t rel_big_quotient(int64_t a, int64_t b) {
  return word_from_double(double_from_word(b) == 0 ? 0 : double_from_word(a) / double_from_word(b));
}
REL_INLINE_FUNCTION int64_t rel_big_of_int(int64_t whole) { return word_from_double(static_cast<double>(whole)); }

/// The two words of `normal_big`. With doubles on every path, a significand can stay in a floating-point register.
REL_FUNCTION double rel_big_new_significand(double raw, int64_t scale);
REL_FUNCTION int64_t rel_big_new_scale(double raw, int64_t scale);

REL_INLINE_FUNCTION int64_t rel_big_significand(int64_t bits, int64_t scale) {
  const double raw = double_from_word(bits);
  return word_from_double(REL_LIKELY(is_normal_big(bits, scale)) ? raw : rel_big_new_significand(raw, scale));
}
REL_INLINE_FUNCTION int64_t rel_big_scale(int64_t bits, int64_t scale) {
  return REL_LIKELY(is_normal_big(bits, scale)) ? scale : rel_big_new_scale(double_from_word(bits), scale);
}

REL_INLINE_FUNCTION int64_t rel_big_less(int64_t a, int64_t a_scale, int64_t b, int64_t b_scale) {
  return is_less({a, a_scale}, {b, b_scale}) ? 1 : 0;
}

struct World;

/// Applies a `BigFunction`, and gives the scale of its result.
REL_FUNCTION int64_t rel_big_apply(World* world, int64_t function, int64_t x, int64_t x_scale, int64_t y,
                                   int64_t y_scale);
/// The significand of the last result of `rel_big_apply`.
REL_FUNCTION int64_t rel_big_applied(World* world);

}  // namespace rel

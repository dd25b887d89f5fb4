// Catches compiler flags that change floats and set no macro. This file is pasted into emitted C++.
#pragma once

#include "runtime/engine/word.h"
#include "runtime/table/float_environment.h"

namespace rel::rules {

/// A number that the compiler cannot see, so that the test runs the instructions it would pick for the rules.
inline float opaque(float value) {
  const volatile float hidden = value;
  return hidden;
}

inline bool has_bits(float value, Word bits) { return word_from_float(opaque(value)) == bits; }

REL_NEVER_INLINE inline bool floats_follow_ieee() {
  const float near_one = opaque(1 + 0x1p-12F);
  const float large = opaque(0x1p30F);
  const float infinity = opaque(1) / opaque(0);
  const float nan = opaque(0) * infinity;
  const bool not_fused = has_bits(near_one * near_one - opaque(1 + 0x1p-11F), 0);
  const bool not_reordered = has_bits(opaque(1) + large - large, 0);
  const bool truly_divided = has_bits(opaque(5) / 3, 0x3FD55555);
  const bool has_signed_zero = has_bits(opaque(-0.0F) + 0, 0);
  const bool has_subnormals = has_bits(opaque(0x1p-126F) / opaque(2), 0x00400000);
  const bool has_nan = !(nan == nan) && !has_bits(infinity * 0, 0);  // NOLINT(misc-redundant-expression)
  return not_fused && not_reordered && truly_divided && has_signed_zero && has_subnormals && has_nan;
}

inline bool passes_float_test() {
  const int64_t host = rel_enter_floats(nullptr);
  const bool passed = floats_follow_ieee();
  rel_leave_floats(nullptr, host);
  return passed;
}

}  // namespace rel::rules

// The one form in which a scalar crosses any interface.
#pragma once

#include <stdint.h>
#include <string.h>

namespace rel {

/// An int itself, a fixed's millionths, a float's bits (zero-extended), 0 or 1, an enum's position, or an ID.
using Word = int64_t;

constexpr Word kFixedOne = 1000000;
constexpr Word kCanonicalNan = 0x7FC00000;

inline float float_from_word(Word word) {
  const uint32_t bits = static_cast<uint32_t>(word);
  float value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

inline Word word_from_float(float value) {
  uint32_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

inline double double_from_word(Word word) {
  double value = 0;
  memcpy(&value, &word, sizeof value);
  return value;
}

inline Word word_from_double(double value) {
  Word word = 0;
  memcpy(&word, &value, sizeof word);
  return word;
}

/// Whether a float is between two others. NaN is not. It compares bits, so the host's float modes have no say.
constexpr bool is_float_within(Word bits, Word low, Word high) {
  const auto rank = [](Word word) { return word > INT32_MAX ? -(word & INT32_MAX) : word; };
  return rank(low) <= rank(bits) && rank(bits) <= rank(high);
}

/// Hashes and saves treat all NaNs as one value.
inline Word canonical_float(Word word) { return (word & 0x7FFFFFFF) > 0x7F800000 ? kCanonicalNan : word; }

}  // namespace rel

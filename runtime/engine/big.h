// The numbers of type `big`: 53 bits, and a binary exponent within 2^60 either way.
//
// One is a double from 2^-256 up to 2^256, times a power of 2^512. So numbers of like size add and multiply as doubles
// do, and each has one form. Arithmetic needs the floating-point unit to round to nearest.
#pragma once

#include <stdint.h>

#include "runtime/engine/word.h"

namespace rel {

struct Big {
  Word significand = 0;  ///< The bits of the double.
  Word scale = 0;        ///< The power of 2^512, plus `kBigUnitScale`. It is 0 for zero, and below 0 for no number.
};

constexpr Word kBigUnitScale = Word{1} << 52;
constexpr Word kLargestBigExponent = Word{1} << 60;
/// In place of a scale, for a result that is a fault.
constexpr Word kBigOverflow = -1;
constexpr Word kBigOutOfRange = -2;
constexpr Word kBigDivideByZero = -3;

/// Rounds nothing: the result is `bits`, a finite double, times 2^`exponent`, unless that is too large or too small.
Big make_big(Word bits, Word exponent);

/// Whether `normal_big` is sure to leave them as they are.
inline bool is_normal_big(Word bits, Word scale) {
  constexpr auto kSafeScales = static_cast<uint64_t>(kLargestBigExponent / 512 - 1);
  return (static_cast<uint64_t>(bits) >> 52 & 0x7FF) - (1023 - 256) < 512 &&
         static_cast<uint64_t>(scale) - kBigUnitScale + kSafeScales <= 2 * kSafeScales;
}

/// A double and a scale that an operation has left, in their one form.
inline Big normal_big(Word bits, Word scale) {
  if (is_normal_big(bits, scale)) return {bits, scale};
  // The operands of a sum may have cancelled, or been zero.
  if (static_cast<uint64_t>(bits) << 1 == 0) return {};
  return make_big(bits, static_cast<Word>((static_cast<uint64_t>(scale) - kBigUnitScale) * 512));
}

/// The double of a sum, whose scale is the greater of the two.
inline double raw_big_sum(Big a, Big b) {
  constexpr double kStep = 0x1p-512;
  const double x = double_from_word(a.significand);
  const double y = double_from_word(b.significand);
  if (a.scale == b.scale) return x + y;
  const auto gap = static_cast<uint64_t>(a.scale) - static_cast<uint64_t>(b.scale);
  if (gap == 1) return x + y * kStep;
  if (gap == UINT64_MAX) return x * kStep + y;
  return a.scale > b.scale ? x : y;
}

/// Unlike a minus sign, this leaves 0 as it is.
inline Word negated_significand(Word bits) { return word_from_double(0 - double_from_word(bits)); }
inline Big operator-(Big a) { return {negated_significand(a.significand), a.scale}; }
inline Big operator+(Big a, Big b) {
  return normal_big(word_from_double(raw_big_sum(a, b)), a.scale > b.scale ? a.scale : b.scale);
}
inline Big operator*(Big a, Big b) {
  return normal_big(word_from_double(double_from_word(a.significand) * double_from_word(b.significand)),
                    a.scale + b.scale - kBigUnitScale);
}
inline Big operator/(Big a, Big b) {
  if (b.significand == 0) return {0, kBigDivideByZero};
  return normal_big(word_from_double(double_from_word(a.significand) / double_from_word(b.significand)),
                    a.scale - b.scale + kBigUnitScale);
}

inline bool is_less(Big a, Big b) {
  const double x = double_from_word(a.significand);
  const double y = double_from_word(b.significand);
  if (a.scale == b.scale) return x < y;
  return a.scale > b.scale ? x < 0 : y > 0;
}

inline Big big_from_int(Word whole) { return normal_big(word_from_double(static_cast<double>(whole)), kBigUnitScale); }
Big big_from_fixed(Word millionths);
Big big_from_float(Word bits);
/// Each gives the word in the significand. Saves call them, and so do not link all of `apply` into every game.
Big big_to_int(Big number);
Big big_to_fixed(Big number);
Big big_to_float(Big number);

/// Whether two words from outside are a number in its one form.
bool is_valid(Big number);
/// Infinite or 0 where a double cannot hold it.
double to_double(Big number);

/// What takes too long to be worth inlining. Only `Power` looks at its second operand.
enum class BigFunction : int32_t {
  SquareRoot,
  Floor,
  Ceil,
  Round,
  Power,
  Log10,
  Ln,
  Exp,
  // Each of these takes a word in the significand.
  FromFixed,
  FromFloat,
  // Each of these gives a word in the significand.
  ToInt,
  ToFixed,
  ToFloat,
};

/// The same bits on every machine.
Big apply(BigFunction function, Big x, Big y = {});

}  // namespace rel

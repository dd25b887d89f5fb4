// Exact conversion between numbers and decimal text. It uses integer arithmetic alone, so neither the locale nor the
// host's rounding mode has a say.
#pragma once

#include "runtime/engine/chars.h"
#include "runtime/engine/schema.h"
#include "runtime/text/text_buffer.h"

namespace rel {

constexpr Word kFloatSign = 0x80000000;
constexpr Word kFloatInfinity = 0x7F800000;

inline bool is_finite_float(Word bits) { return (bits & kFloatInfinity) != kFloatInfinity; }

/// `2.5`, `2.0`, `-0.000001`.
void write_fixed(TextBuffer& out, Word millionths);
/// The shortest digits that read back the same, with a point and no exponent; or `inf`, `-inf`, `nan`.
void write_float(TextBuffer& out, Word bits);

enum class Parsed : uint8_t {
  Ok,
  Malformed,
  TooLarge,
  TooPrecise,  ///< An int with a fraction, or a fixed with more than six places.
};

/// Reads all of `text` as an `Int`, `Fixed` or `Float`: a sign, digits, a fraction and an exponent, each but the digits
/// optional, with `_` allowed among digits. A float is rounded once, to nearest even.
/// `negate` stands for a minus sign that the caller has already taken.
Parsed parse_number(Chars text, ValueKind kind, Word& out, bool negate = false);
/// `inf`, `-inf` or `nan`.
bool parse_special_float(Chars text, Word& out);

/// Reads all of `text` as digits of a base up to 16, with `_` allowed among them.
Parsed parse_unsigned(Chars text, unsigned base, uint64_t& out);

/// Converts among `Int`, `Fixed` and `Float`. False if the result is not the same number; a `Float` result is the
/// nearest all the same. A float and a fixed are the same number if they print alike.
bool convert_number(ValueKind from, Word value, ValueKind to, Word& out);

}  // namespace rel

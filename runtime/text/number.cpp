// Prints and reads ints, fixeds and floats exactly.
#include "runtime/text/number.h"

#include "runtime/text/big_number.h"

namespace rel {
namespace {

constexpr int kFixedPlaces = 6;
constexpr int kFractionBits = 23;
constexpr uint32_t kHiddenBit = uint32_t{1} << kFractionBits;
constexpr int kLeastExponent = -149;

/// `digits` times 10 to the `exponent`. The first digit is not 0, and zero has no digits.
struct Decimal {
  /// The point halfway between two floats never has more digits than this.
  static constexpr int kMostDigits = 120;

  bool negative = false;
  int count = 0;
  int64_t exponent = 0;
  uint8_t digits[kMostDigits + 1] = {};

  /// Appends a digit. All those past the limit shrink to one that says whether any was not 0.
  void push(unsigned digit) {
    if (count == 0 && digit == 0) return;
    if (count <= kMostDigits) {
      digits[count++] = static_cast<uint8_t>(digit);
      return;
    }
    ++exponent;
    if (digit != 0) digits[kMostDigits] = 1;
  }
  void trim() {
    for (; count > 0 && digits[count - 1] == 0; --count) ++exponent;
    if (count == 0) exponent = 0;
  }
};

/// A finite float's magnitude is `mantissa` times 2 to the `exponent`.
struct Binary {
  uint32_t mantissa;
  int exponent;
};

Binary binary_of(Word bits) {
  const int biased = static_cast<int>(bits >> kFractionBits & 0xFF);
  const uint32_t fraction = static_cast<uint32_t>(bits) & (kHiddenBit - 1);
  return biased == 0 ? Binary{fraction, kLeastExponent} : Binary{fraction | kHiddenBit, biased - 1 + kLeastExponent};
}

Decimal decimal_of_integer(Word value, int places) {
  Decimal decimal;
  decimal.negative = value < 0;
  decimal.exponent = -places;
  const uint64_t magnitude = value < 0 ? 0 - static_cast<uint64_t>(value) : static_cast<uint64_t>(value);
  uint64_t unit = 1;
  while (magnitude / unit >= 10) unit *= 10;
  for (; unit != 0; unit /= 10) decimal.push(static_cast<unsigned>(magnitude / unit % 10));
  decimal.trim();
  return decimal;
}

/// Steele and White's method: give digits until they lie nearer to this float than to its neighbours.
Decimal shortest_decimal(Word bits) {
  Decimal decimal;
  decimal.negative = (bits & kFloatSign) != 0;
  const Binary binary = binary_of(bits);
  if (binary.mantissa == 0) return decimal;

  // The value is `rest / unit`, and the halfway points are `below` and `above` away from it.
  BigNumber rest(binary.mantissa * 4);
  BigNumber unit(4);
  BigNumber above(2);
  BigNumber below(binary.mantissa == kHiddenBit && binary.exponent > kLeastExponent ? 1 : 2);
  BigNumber* const scaled[] = {&rest, &above, &below};
  for (BigNumber* number : scaled) number->shift(binary.exponent);
  unit.shift(-binary.exponent);
  const int margin = binary.mantissa % 2 == 0 ? 0 : 1;  // A halfway point reads back as the even neighbour.
  for (; rest.compare_sum(above, unit) >= margin; ++decimal.exponent) unit.multiply_add(10);

  for (bool done = false; !done; --decimal.exponent) {
    for (BigNumber* number : scaled) number->multiply_add(10);
    unsigned digit = 0;
    while (rest.take(unit)) ++digit;
    const bool down_will_do = below.compare(rest) >= margin;
    const bool up_will_do = rest.compare_sum(above, unit) >= margin;
    if (up_will_do && (!down_will_do || rest.compare_sum(rest, unit) >= (digit % 2 == 0 ? 1 : 0))) ++digit;
    decimal.push(digit);
    done = down_will_do || up_will_do;
  }
  return decimal;
}

void write_decimal(TextBuffer& out, const Decimal& decimal) {
  if (decimal.negative) out << '-';
  const int64_t point = decimal.count + decimal.exponent;
  const int64_t end = decimal.count > point ? decimal.count : point + 1;
  for (int64_t place = point > 0 ? 0 : point - 1; place < end; ++place) {
    if (place == point) out << '.';
    out << static_cast<char>('0' + (place >= 0 && place < decimal.count ? decimal.digits[place] : 0));
  }
}

/// Gives each digit of a run to `take`, and says whether there was one.
template <typename Take>
bool scan_digits(Chars text, size_t& at, unsigned base, Take take) {
  if (digit_value(text[at]) >= base) return false;
  for (; digit_value(text[at]) < base || text[at] == '_'; ++at) {
    if (text[at] != '_') take(digit_value(text[at]));
  }
  return true;
}

bool scan_sign(Chars text, size_t& at) {
  const bool negative = text[at] == '-';
  if (negative || text[at] == '+') ++at;
  return negative;
}

bool scan_decimal(Chars text, Decimal& decimal) {
  size_t at = 0;
  decimal.negative = scan_sign(text, at);
  if (!scan_digits(text, at, 10, [&](unsigned digit) { decimal.push(digit); })) return false;
  const auto take_place = [&](unsigned digit) {
    decimal.push(digit);
    --decimal.exponent;
  };
  if (text[at] == '.') {
    ++at;
    if (!scan_digits(text, at, 10, take_place)) return false;
  }
  if (to_lower(text[at]) == 'e') {
    constexpr int64_t kHuge = int64_t{1} << 48;
    const bool negative = scan_sign(text, ++at);
    int64_t power = 0;
    if (!scan_digits(text, at, 10, [&](unsigned digit) { power = power < kHuge ? power * 10 + digit : power; })) {
      return false;
    }
    decimal.exponent += negative ? -power : power;
  }
  decimal.trim();
  return at == text.size;
}

Parsed signed_word(uint64_t magnitude, bool negative, Word& out) {
  if (magnitude > static_cast<uint64_t>(INT64_MAX) + (negative ? 1 : 0)) return Parsed::TooLarge;
  out = static_cast<Word>(negative ? 0 - magnitude : magnitude);
  return Parsed::Ok;
}

Parsed decimal_to_integer(const Decimal& decimal, int places, Word& out) {
  const int64_t length = decimal.count + decimal.exponent + places;
  if (length > 19) return Parsed::TooLarge;
  if (length < decimal.count) return Parsed::TooPrecise;
  uint64_t magnitude = 0;
  for (int place = 0; place < length; ++place) magnitude = magnitude * 10 + decimal.digits[place];
  return signed_word(magnitude, decimal.negative, out);
}

Parsed decimal_to_float(const Decimal& decimal, Word& out) {
  out = decimal.negative ? kFloatSign : 0;
  const int64_t point = decimal.count + decimal.exponent;
  if (decimal.count == 0 || point < -45) return Parsed::Ok;
  if (point > 39) return Parsed::TooLarge;

  BigNumber rest(0);
  BigNumber unit(1);
  for (int place = 0; place < decimal.count; ++place) rest.multiply_add(10, decimal.digits[place]);
  for (int64_t power = decimal.exponent; power > 0; --power) rest.multiply_add(10);
  for (int64_t power = decimal.exponent; power < 0; ++power) unit.multiply_add(10);

  // Long division, from the highest bit that the quotient can have down to the last that a float keeps.
  int exponent = rest.bits() - unit.bits();
  if (exponent < kLeastExponent) exponent = kLeastExponent;
  rest.shift(-exponent);
  unit.shift(exponent);
  uint32_t mantissa = rest.take(unit) ? 1 : 0;
  for (; mantissa < kHiddenBit && exponent > kLeastExponent; --exponent) {
    rest.shift(1);
    mantissa = mantissa * 2 + (rest.take(unit) ? 1 : 0);
  }
  if (rest.compare_sum(rest, unit) >= (mantissa % 2 == 0 ? 1 : 0)) ++mantissa;

  // The hidden bit, and a carry out of the mantissa, add to the exponent field.
  const Word magnitude = (Word{exponent - kLeastExponent} << kFractionBits) + mantissa;
  out |= magnitude;
  return magnitude < kFloatInfinity ? Parsed::Ok : Parsed::TooLarge;
}

int places_of(ValueKind kind) { return kind == ValueKind::Fixed ? kFixedPlaces : 0; }

Parsed decimal_to(ValueKind kind, const Decimal& decimal, Word& out) {
  return kind == ValueKind::Float ? decimal_to_float(decimal, out) : decimal_to_integer(decimal, places_of(kind), out);
}

/// A whole float's exact value, which its shortest digits need not be.
bool float_to_int(Word bits, Word& out) {
  Binary binary = binary_of(bits);
  for (; binary.exponent < 0 && binary.mantissa % 2 == 0; ++binary.exponent) binary.mantissa /= 2;
  if (binary.exponent < 0 || binary.exponent > 63 - kFractionBits) return false;
  return signed_word(uint64_t{binary.mantissa} << binary.exponent, (bits & kFloatSign) != 0, out) == Parsed::Ok;
}

bool float_to(ValueKind kind, Word bits, Word& out) {
  if (!is_finite_float(bits)) return false;
  if (kind == ValueKind::Int) return float_to_int(bits, out);
  return decimal_to(kind, shortest_decimal(bits), out) == Parsed::Ok;
}

}  // namespace

void write_fixed(TextBuffer& out, Word millionths) { write_decimal(out, decimal_of_integer(millionths, kFixedPlaces)); }

void write_float(TextBuffer& out, Word bits) {
  if (is_finite_float(bits)) {
    write_decimal(out, shortest_decimal(bits));
  } else if (canonical_float(bits) == kCanonicalNan) {
    out << "nan";
  } else {
    out << ((bits & kFloatSign) != 0 ? "-inf" : "inf");
  }
}

Parsed parse_number(Chars text, ValueKind kind, Word& out, bool negate) {
  Decimal decimal;
  if (!scan_decimal(text, decimal)) return Parsed::Malformed;
  decimal.negative = decimal.negative != negate;
  return decimal_to(kind, decimal, out);
}

bool parse_special_float(Chars text, Word& out) {
  if (text != "nan" && text != "inf" && text != "-inf") return false;
  out = text == "nan" ? kCanonicalNan : kFloatInfinity | (text == "inf" ? 0 : kFloatSign);
  return true;
}

Parsed parse_unsigned(Chars text, unsigned base, uint64_t& out) {
  size_t at = 0;
  bool fits = true;
  out = 0;
  const auto take = [&](unsigned digit) {
    fits = fits && out <= (UINT64_MAX - digit) / base;
    out = out * base + digit;
  };
  if (!scan_digits(text, at, base, take) || at != text.size) return Parsed::Malformed;
  return fits ? Parsed::Ok : Parsed::TooLarge;
}

bool convert_number(ValueKind from, Word value, ValueKind to, Word& out) {
  out = value;
  if (from == to) return true;
  if (from == ValueKind::Float) return float_to(to, value, out);
  if (decimal_to(to, decimal_of_integer(value, places_of(from)), out) != Parsed::Ok) return false;
  Word back = 0;
  return to != ValueKind::Float || (float_to(from, out, back) && back == value);
}

}  // namespace rel

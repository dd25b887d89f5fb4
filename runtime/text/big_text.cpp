// Converts in 256 bits, which leaves over 130 to spare at the largest exponent.
#include "runtime/text/big_text.h"

#include "runtime/engine/long_float.h"

namespace rel {
namespace {

using Longer = LongFloat<4>;

/// Past this, a power of ten is beyond every `big`.
constexpr Word kLargestDecimalExponent = 400'000'000'000'000'000;

Longer times_power_of_ten(const Longer& number, Word exponent) {
  const Longer power = Longer::of(10).power(static_cast<uint64_t>(exponent < 0 ? -exponent : exponent));
  return exponent < 0 ? number / power : number * power;
}

/// `digits` times 10^`exponent`.
struct BigDecimal {
  Word digits;
  Word exponent;
};

bool reads_as(BigDecimal decimal, Big number) {
  const Big read = times_power_of_ten(Longer::of(decimal.digits), decimal.exponent).to_big();
  return read.significand == number.significand && read.scale == number.scale;
}

/// Of a positive number.
BigDecimal shortest_decimal(Big number) {
  constexpr Word kLeastOfEighteenDigits = 100'000'000'000'000'000;
  const Longer exact = Longer::of(number);
  const Longer log10_of_two = Longer::of(0x4D104D427DE7FBCC, -64) + Longer::of(0x47C4ACD605BE48BC, -128);
  Word exponent = (Longer::of(exact.exponent) * log10_of_two).to_int() - 16;
  Word digits = times_power_of_ten(exact, -exponent).to_int();
  while (digits < kLeastOfEighteenDigits) digits = times_power_of_ten(exact, -(--exponent)).to_int();
  exponent += 17;
  for (Word unit = kLeastOfEighteenDigits; unit > 1; unit /= 10, --exponent) {
    const Word below = digits / unit;
    const Word rest = digits % unit;
    const bool is_tie = 2 * rest == unit && reads_as({digits, exponent - 17}, number) && below % 2 == 0;
    const Word nearest = below + (2 * rest >= unit && !is_tie ? 1 : 0);
    if (reads_as({nearest, exponent}, number)) return {nearest, exponent};
    // The gap below a power of two is the narrower one.
    if (nearest == below && reads_as({below + 1, exponent}, number)) return {below + 1, exponent};
  }
  return {digits, exponent};
}

}  // namespace

void write_big(TextBuffer& out, Big number) {
  if (!is_valid(number)) return static_cast<void>(out << '?');
  if (number.significand == 0) return static_cast<void>(out << "0.0");
  if (number.significand < 0) return write_big(out << '-', -number);
  BigDecimal decimal = shortest_decimal(number);
  for (; decimal.digits % 10 == 0; decimal.digits /= 10) ++decimal.exponent;
  char text[20];
  size_t count = 0;
  for (; decimal.digits != 0; decimal.digits /= 10)
    text[sizeof text - ++count] = static_cast<char>('0' + decimal.digits % 10);
  const Chars digits(text + sizeof text - count, count);
  const Word whole = decimal.exponent + static_cast<Word>(count);  // The digits before the point.
  if (whole > 21 || whole < -5) {
    out << digits[0] << (count > 1 ? "." : "") << digits.from(1) << 'e' << whole - 1;
  } else if (whole <= 0) {
    (out << "0.").repeat('0', static_cast<size_t>(-whole)) << digits;
  } else if (decimal.exponent >= 0) {
    (out << digits).repeat('0', static_cast<size_t>(decimal.exponent)) << ".0";
  } else {
    out << digits.first(static_cast<size_t>(whole)) << '.' << digits.from(static_cast<size_t>(whole));
  }
}

Parsed parse_big(Chars text, Big& out) {
  Word ignored = 0;
  if (parse_number(text, ValueKind::Int, ignored) == Parsed::Malformed) return Parsed::Malformed;
  constexpr Word kMostExactBits = 248;
  Longer digits;
  Word exponent = 0;
  bool is_after_point = false;
  size_t at = 0;
  for (; at < text.size && to_lower(text[at]) != 'e'; ++at) {
    is_after_point = is_after_point || text[at] == '.';
    if (!is_digit(text[at])) continue;
    const bool fits = digits.exponent < kMostExactBits;
    if (fits) digits = digits * Longer::of(10) + Longer::of(text[at] - '0');
    if (!fits && text[at] != '0') digits.limbs[0] |= 1;
    exponent += (fits ? 0 : 1) - (is_after_point ? 1 : 0);
  }
  Word written = 0;
  for (const char c : text.from(at)) {
    if (is_digit(c))
      written = written > kLargestDecimalExponent / 10 ? kLargestDecimalExponent : written * 10 + (c - '0');
  }
  out = times_power_of_ten(digits, exponent + (text[at + 1] == '-' ? -written : written)).to_big();
  if (text[0] == '-') out = -out;
  return out.scale < 0 ? Parsed::TooLarge : Parsed::Ok;
}

}  // namespace rel

// Checks the runtime's own number conversions against the standard library's.
#include "runtime/text/number.h"

#include <gtest/gtest.h>

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

namespace rel {
namespace {

/// Each power of two with its neighbours, where the gaps are uneven, and a seeded sample of the rest.
std::vector<Word> sample_floats() {
  std::vector<Word> floats;
  for (Word power = 0; power < kFloatInfinity; power += 1 << 23) {
    floats.insert(floats.end(), {power, power + 1, power + (1 << 23) - 1});
  }
  std::mt19937 random(1);
  while (floats.size() < 20000) floats.push_back(static_cast<Word>(random() % kFloatInfinity));
  return floats;
}

TEST(Number, PrintsTheShortestDigitsThatReadBack) {
  for (const Word bits : sample_floats()) {
    TextBuffer text;
    write_float(text, bits);
    char expected[32] = {};
    std::to_chars(expected, expected + sizeof expected, float_from_word(bits), std::chars_format::scientific);
    ASSERT_EQ(std::strtod(text.terminated(), nullptr), std::strtod(expected, nullptr)) << expected;
    Word back = -1;
    ASSERT_EQ(parse_number(text.view(), ValueKind::Float, back), Parsed::Ok);
    ASSERT_EQ(back, bits);
  }
}

TEST(Number, RoundsOnceNearTheMiddleOfTwoFloats) {
  int digits = 0;
  for (const Word bits : sample_floats()) {
    if (bits + 1 == kFloatInfinity) continue;
    const double middle = (double{float_from_word(bits)} + float_from_word(bits + 1)) / 2;
    char text[200];
    std::snprintf(text, sizeof text, "%.*e", ++digits % 140, middle);
    Word parsed = 0;
    if (parse_number(text, ValueKind::Float, parsed) == Parsed::TooLarge) parsed = kFloatInfinity;
    ASSERT_EQ(parsed, word_from_float(std::strtof(text, nullptr))) << text;
  }
}

TEST(Number, ADigitFarPastTheMiddleBreaksATie) {
  Word bits = 0;
  ASSERT_EQ(parse_number(("16777217." + std::string(500, '0') + "1").c_str(), ValueKind::Float, bits), Parsed::Ok);
  EXPECT_EQ(float_from_word(bits), 16777218.0F);
}

TEST(Number, ReadsIntsAndFixedsExactlyOrSaysWhyNot) {
  const struct {
    const char* text;
    ValueKind kind;
    Parsed parsed;
    Word value;
  } cases[] = {
      {"-9223372036854775808", ValueKind::Int, Parsed::Ok, INT64_MIN},
      {"9223372036854775808", ValueKind::Int, Parsed::TooLarge, 0},
      {"1.5e1", ValueKind::Int, Parsed::Ok, 15},
      {"0e99999999999999999999", ValueKind::Int, Parsed::Ok, 0},
      {"1e-06", ValueKind::Fixed, Parsed::Ok, 1},
      {"1e-07", ValueKind::Fixed, Parsed::TooPrecise, 0},
      {"9_223_372_036_854.775807", ValueKind::Fixed, Parsed::Ok, INT64_MAX},
      {"1.", ValueKind::Fixed, Parsed::Malformed, 0},
      {"", ValueKind::Int, Parsed::Malformed, 0},
  };
  for (const auto& test : cases) {
    Word value = 0;
    EXPECT_EQ(parse_number(test.text, test.kind, value), test.parsed) << test.text;
    EXPECT_EQ(value, test.value) << test.text;
  }
}

TEST(Number, ConvertsOnlyWhatStaysTheSameNumber) {
  Word out = 0;
  EXPECT_TRUE(convert_number(ValueKind::Int, INT64_MIN, ValueKind::Float, out));
  EXPECT_TRUE(convert_number(ValueKind::Int, Word{1} << 40, ValueKind::Float, out));
  EXPECT_FALSE(convert_number(ValueKind::Int, 100000000000, ValueKind::Float, out));
  EXPECT_FALSE(convert_number(ValueKind::Int, INT64_MAX, ValueKind::Fixed, out));
  EXPECT_FALSE(convert_number(ValueKind::Fixed, 1000000001, ValueKind::Float, out));
  EXPECT_FALSE(convert_number(ValueKind::Float, word_from_float(0.5F), ValueKind::Int, out));
  EXPECT_FALSE(convert_number(ValueKind::Float, kCanonicalNan, ValueKind::Fixed, out));
  EXPECT_TRUE(convert_number(ValueKind::Float, word_from_float(0.1F), ValueKind::Fixed, out));
  EXPECT_EQ(out, 100000);
}

}  // namespace
}  // namespace rel

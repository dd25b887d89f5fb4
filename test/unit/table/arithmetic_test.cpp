// The awkward operations, against 128-bit arithmetic, the maths library and plain loops.
#include "runtime/table/arithmetic.h"

#include <gtest/gtest.h>

#include <cfenv>
#include <cmath>
#include <random>
#include <vector>

#include "runtime/table/float_environment.h"

namespace rel {
namespace {

using Wide = __int128_t;

bool fits(Wide value) { return value >= INT64_MIN && value <= INT64_MAX; }

std::vector<Word> sample_words() {
  std::vector<Word> words = {INT64_MIN, INT64_MIN + 1, INT64_MAX};
  for (const Word near : {Word{0}, Word{500'000}, kFixedOne, Word{3'037'000'499}, INT64_MAX / kFixedOne}) {
    for (Word step = -1; step <= 1; ++step) words.insert(words.end(), {near + step, -near - step});
  }
  std::mt19937_64 random(1);
  for (int i = 0; i < 256; ++i) words.push_back(static_cast<Word>(random()) >> i % 64);
  return words;
}

TEST(TableArithmetic, MultipliesAndDivides) {
  const std::vector<Word> words = sample_words();
  for (const Word a : words) {
    for (const Word b : words) {
      const Wide product = Wide{a} * b;
      ASSERT_EQ(rel_mul_overflows(a, b), !fits(product));
      ASSERT_EQ(rel_mul_high(a, b), static_cast<Word>(__uint128_t{uint64_t(a)} * uint64_t(b) >> 64));
      ASSERT_EQ(rel_fixed_mul_overflows(a, b), !fits(product / kFixedOne));
      if (fits(product / kFixedOne)) ASSERT_EQ(rel_fixed_mul(a, b), static_cast<Word>(product / kFixedOne));
      const Wide quotient = b == 0 ? 0 : Wide{a} * kFixedOne / b;
      ASSERT_EQ(rel_fixed_div_overflows(a, b), !fits(quotient));
      if (fits(quotient)) ASSERT_EQ(rel_fixed_div(a, b), static_cast<Word>(quotient));
    }
  }
}

TEST(TableArithmetic, TakesRootsAndRoundsFixed) {
  for (const Word a : sample_words()) {
    ASSERT_EQ(rel_fixed_ceil(a), static_cast<Word>(ceill(a / 1e6L)));
    ASSERT_EQ(rel_fixed_round(a), static_cast<Word>((Wide{a} + (a < 0 ? -500'000 : 500'000)) / kFixedOne));
    if (a < 0) continue;
    const auto is_root = [](Wide root, Wide square) {
      return root * root <= square && (root + 1) * (root + 1) > square;
    };
    ASSERT_TRUE(is_root(rel_int_sqrt(a), a)) << a;
    ASSERT_TRUE(is_root(rel_fixed_sqrt(a), Wide{a} * kFixedOne)) << a;
  }
}

TEST(TableArithmetic, ConvertsFloatsAndTakesTheirRoots) {
  for (Word step = 0; step < 1 << 17; ++step) {
    const Word bits = step / 2 << 16 | (step % 2 == 0 ? 0 : step * 7919 % 65536);
    const float x = float_from_word(bits);
    ASSERT_EQ(canonical_float(word_from_float(rel_soft_float_sqrt(x))), canonical_float(word_from_float(sqrtf(x))))
        << x;
    ASSERT_EQ(rel_float_fits_int(x), x >= -0x1p63L && x < 0x1p63L);
    if (rel_float_fits_int(x) == 0) continue;
    ASSERT_EQ(rel_float_floor(x), static_cast<Word>(floorf(x)));
    ASSERT_EQ(rel_float_ceil(x), static_cast<Word>(ceilf(x)));
    ASSERT_EQ(rel_float_round(x), llroundf(x));
    ASSERT_EQ(rel_float_fits_fixed(x), fabsl(x * 1e6L) < 0x1p63L);
    if (rel_float_fits_fixed(x) != 0) ASSERT_EQ(rel_float_to_fixed(x), llround(x * 1e6));
  }
}

TEST(TableArithmetic, PowersAreRepeatedProducts) {
  for (const Word x : sample_words()) {
    Wide whole = 1;
    Wide fixed = kFixedOne;
    const float real = rel_fixed_to_float(x);
    float power = 1;
    for (Word n = 0; n < 70; ++n, power *= real) {
      ASSERT_EQ(rel_int_pow_overflows(x, n), !fits(whole));
      ASSERT_EQ(rel_fixed_pow_overflows(x, n), !fits(fixed));
      ASSERT_EQ(word_from_float(rel_float_pow(real, n)), word_from_float(power));
      if (fits(whole)) {
        ASSERT_EQ(rel_int_pow(x, n), static_cast<Word>(whole));
        whole *= x;
      }
      if (fits(fixed)) {
        ASSERT_EQ(rel_fixed_pow(x, n), static_cast<Word>(fixed));
        fixed = fixed * x / kFixedOne;
      }
    }
  }
}

TEST(TableArithmetic, HugePowersEnd) {
  EXPECT_EQ(rel_int_pow(-1, INT64_MAX), -1);
  EXPECT_EQ(rel_fixed_pow(-kFixedOne, INT64_MAX - 1), kFixedOne);
  EXPECT_EQ(rel_fixed_pow(999'000, INT64_MAX), 0);
  EXPECT_EQ(rel_float_pow(-2, INT64_MAX), -INFINITY);
  EXPECT_TRUE(std::isnan(rel_float_pow(NAN, INT64_MAX)));
}

TEST(TableArithmetic, TheHostsRoundingIsSetAsideAndPutBack) {
  volatile float one = 1;
  volatile float tiny = 1e-20F;
  fesetround(FE_UPWARD);
  const int64_t host = rel_enter_floats(nullptr);
  const volatile float inside = one + tiny;
  rel_leave_floats(nullptr, host);
  const volatile float outside = one + tiny;
  fesetround(FE_TONEAREST);
  EXPECT_EQ(float{inside}, 1);
  EXPECT_GT(float{outside}, 1);
}

}  // namespace
}  // namespace rel

// Within a double's range, `big` is a double.
#include "runtime/engine/big.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace rel {
namespace {

Big big_of(double number) { return make_big(word_from_double(number), 0); }

TEST(Big, AgreesWithDoublesBitForBit) {
  std::mt19937_64 random(7);
  const auto draw = [&](int exponent) {
    return std::ldexp(std::uniform_real_distribution(1.0, 2.0)(random), exponent) * (random() % 2 == 0 ? 1 : -1);
  };
  int compared = 0;
  const auto compare = [&](Big result, double wanted) {
    if (!std::isnormal(wanted)) return true;
    ++compared;
    return is_valid(result) && word_from_double(to_double(result)) == word_from_double(wanted);
  };
  for (int round = 0; round < 250'000; ++round) {
    // Half the pairs are close, so that sums round and cancel.
    const int exponent = std::uniform_int_distribution(-960, 960)(random);
    const double x = draw(exponent);
    const double y = draw(round % 2 == 0 ? exponent + std::uniform_int_distribution(-60, 60)(random)
                                         : std::uniform_int_distribution(-1020, 1020)(random));
    const Big a = big_of(x);
    const Big b = big_of(y);
    ASSERT_TRUE(compare(a + b, x + y) && compare(a + -b, x - y) && compare(a * b, x * y) && compare(a / b, x / y) &&
                compare(apply(BigFunction::SquareRoot, big_of(std::abs(x))), std::sqrt(std::abs(x))) &&
                is_less(a, b) == (x < y))
        << std::hexfloat << x << ' ' << y;
  }
  EXPECT_GT(compared, 1'000'000);
}

}  // namespace
}  // namespace rel

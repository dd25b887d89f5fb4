// The null space and the simplex method, against brute force on small random matrices.
#include "compiler/matrix/rows.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace relc::matrix {
namespace {

constexpr int32_t kColumns = 3;

Row row_of(std::initializer_list<int64_t> values) {
  Row row;
  int32_t column = 0;
  for (const int64_t value : values) add_multiple(row, {{column++, Integer(1)}}, Integer(value));
  return row;
}

Row random_row(std::mt19937& dice) {
  const auto value = [&] { return static_cast<int64_t>(dice() % 5) - 2; };
  return row_of({value(), value(), value()});
}

TEST(NullSpace, IsExactPastSixtyFourBits) {
  NullSpace space(kColumns);
  space.exclude(row_of({INT64_MAX, -1, 0}));
  space.exclude(row_of({0, INT64_MAX, -1}));
  const std::vector<Row> basis = space.reduced_basis();
  ASSERT_EQ(basis.size(), 1U);
  EXPECT_EQ(static_cast<int64_t>(basis[0].at(0)), 1);
  EXPECT_TRUE(basis[0].at(2) == Integer(INT64_MAX) * Integer(INT64_MAX));
}

TEST(NullSpace, IgnoresARowThatFollowsFromOthers) {
  NullSpace space(kColumns);
  space.exclude(row_of({-1, -2, 1}));
  space.exclude(row_of({3, 6, -3}));
  EXPECT_TRUE(space.reduced_basis() == (std::vector{row_of({1, 0, 1}), row_of({0, 1, 2})}));
}

// With entries up to 2, a vertex has coordinates up to 8.
TEST(CheapestMix, AgreesWithBruteForce) {
  std::mt19937 dice(1);
  int found = 0;
  for (int trial = 0; trial < 150; ++trial) {
    const std::vector<Row> limits = {random_row(dice), random_row(dice), random_row(dice)};
    const Row target = random_row(dice);
    const auto works = [&](const Row& mix) {
      return dot(target, mix) > 0 &&
             std::all_of(limits.begin(), limits.end(), [&](const Row& limit) { return dot(limit, mix) >= 0; });
    };
    const std::optional<Row> best = cheapest_mix(limits, target, kColumns);
    const Row ones = row_of({1, 1, 1});
    if (best) {
      ++found;
      EXPECT_TRUE(works(*best)) << trial;
      EXPECT_TRUE(std::all_of(best->begin(), best->end(), [](const auto& times) { return times.second > 0; })) << trial;
    }
    for (int64_t code = 0; code < int64_t{9} * 9 * 9; ++code) {
      const Row mix = row_of({code % 9, code / 9 % 9, code / 81});
      if (!works(mix)) continue;
      ASSERT_TRUE(best) << trial;
      EXPECT_TRUE(dot(ones, *best) * dot(target, mix) <= dot(ones, mix) * dot(target, *best)) << trial;
    }
  }
  EXPECT_GT(found, 30);
  EXPECT_LT(found, 120);
}

}  // namespace
}  // namespace relc::matrix

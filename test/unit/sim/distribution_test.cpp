// A distribution against the sorted list of its values.
#include "compiler/tools/sim/distribution.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "runtime/engine/world_hash.h"

namespace relc::play {
namespace {

using rel::ValueKind;
using rel::Word;

Distribution of_floats(std::initializer_list<float> values) {
  Distribution distribution(ValueKind::Float, 16);
  for (const float value : values) distribution.add(rel::word_from_float(value));
  return distribution;
}

TEST(Distribution, PercentilesAreExactWhileValuesAreFew) {
  Distribution distribution(ValueKind::Int, 100);
  for (Word value = 50; value > -50; --value) distribution.add(value);
  EXPECT_EQ(distribution.percentiles({5, 50, 95}), (std::vector<Word>{-45, 0, 45}));
  EXPECT_EQ(distribution.error(), 0);
  EXPECT_EQ(distribution.mean(), 0.5);
}

TEST(Distribution, ManyValuesStayWithinTheStatedErrorInAnyOrder) {
  constexpr int64_t kBuckets = 4096;
  std::vector<Word> values;
  Distribution whole(ValueKind::Int, kBuckets);
  std::vector<Distribution> parts(3, whole);
  for (uint64_t index = 0; index < 20000; ++index) {
    values.push_back(static_cast<Word>(rel::mix_bits(index)) >> index % 60);
    whole.add(values.back());
    parts[index < 100 ? 0 : 1 + index % 2].add(values.back());
  }
  parts[0].merge(parts[2]);
  parts[0].merge(parts[1]);
  std::sort(values.begin(), values.end());

  const std::vector<int> percents = {1, 5, 25, 50, 75, 95, 99};
  EXPECT_EQ(parts[0].percentiles(percents), whole.percentiles(percents));
  EXPECT_EQ(parts[0].mean(), whole.mean());
  EXPECT_LE(whole.buckets().size(), kBuckets);
  EXPECT_LT(whole.error(), 0.04);
  for (size_t index = 0; index < percents.size(); ++index) {
    const auto exact = static_cast<double>(values[200 * percents[index] - 1]);
    EXPECT_NEAR(static_cast<double>(whole.percentiles(percents)[index]), exact, std::abs(exact) * whole.error());
  }
}

TEST(Distribution, SumsNeitherOverflowNorCancel) {
  Distribution ints(ValueKind::Int, 16);
  for (const Word value : {INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN, Word{7}}) ints.add(value);
  EXPECT_EQ(ints.mean(), 1);
  EXPECT_EQ(ints.percentiles({5, 95}), (std::vector<Word>{INT64_MIN, INT64_MAX}));
  EXPECT_EQ(of_floats({3e38f, 1.5f, -3e38f}).mean(), 0.5);
  EXPECT_EQ(of_floats({1e-45f}).mean(), 1e-45f);
}

TEST(Distribution, NansAreCountedApart) {
  const Distribution some = of_floats({NAN, 2, INFINITY});
  EXPECT_EQ(some.nans(), 1);
  EXPECT_EQ(some.min(), rel::word_from_float(2));
  EXPECT_EQ(some.mean(), INFINITY);
  EXPECT_TRUE(std::isnan(of_floats({NAN}).mean()));
  EXPECT_EQ(of_floats({NAN}).percentiles({50})[0], rel::kCanonicalNan);
}

}  // namespace
}  // namespace relc::play

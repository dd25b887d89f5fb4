// The ways are the leaves of a tree of forks, taken depth first.
#include "compiler/tools/solve/every_draw.h"

#include "compiler/base/text.h"
#include "compiler/tools/play/error.h"
#include "compiler/tools/play/layout.h"

namespace relc::play {
namespace {

constexpr int64_t kMostWays = 10'000'000;

PlayError too_many_ways() {
  return {concat("the draws of one step can fall in more than ", grouped(kMostWays), " ways; `relc sim` samples them")};
}

}  // namespace

int64_t EveryDraw::choose(int64_t ways) {
  if (ways == 1) return 0;
  if (passed_ == forks_.size()) forks_.push_back({0, ways});
  return forks_[passed_++].taken;
}

bool EveryDraw::advance() {
  // Each way counts for at least as much as its probability says, so a shuffle of many cards is refused at once.
  double like_this = 1;
  for (const Fork& fork : forks_) like_this *= fork.ways > 2 ? static_cast<double>(fork.ways) : 1;
  if (++ways_ > kMostWays || like_this > 1e3 * kMostWays) throw too_many_ways();
  while (!forks_.empty() && ++forks_.back().taken == forks_.back().ways) forks_.pop_back();
  return !forks_.empty();
}

__int128 EveryDraw::pick(uint64_t state, __int128 choices) {
  if (choices > kMostWays) throw too_many_ways();
  auto& [low, high] = known_[state];
  const __int128 first = low.numerator * choices / low.denominator;
  const __int128 end = (high.numerator * choices + high.denominator - 1) / high.denominator;
  const __int128 picked = first + choose(static_cast<int64_t>(end - first));
  if (picked > first) low = {picked, choices};
  if (picked + 1 < end) high = {picked + 1, choices};
  return picked;
}

bool EveryDraw::picks_below(uint64_t state, __int128 choices, __int128 limit) {
  auto& [low, high] = known_[state];
  const Fraction split = {limit, choices};
  if (!low.is_below(split) || !split.is_below(high)) return low.is_below(split);
  const bool is_below = choose(2) == 0;
  (is_below ? high : low) = split;
  return is_below;
}

double EveryDraw::probability() const {
  double product = 1;
  for (const auto& [state, interval] : known_) {
    const auto& [low, high] = interval;
    product *= static_cast<double>(high.numerator * low.denominator - low.numerator * high.denominator) /
               static_cast<double>(high.denominator * low.denominator);
  }
  return product;
}

}  // namespace relc::play

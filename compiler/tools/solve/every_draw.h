// Makes a call fall every way that its draws can, one after another.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "compiler/interp/draws.h"

namespace relc::play {

/// Each draw is a number from 0 to 1, of which it keeps only what the call has learnt so far.
class EveryDraw final : public DrawSource {
 public:
  /// Calls `play()` once for each way. It must start from the same world each time.
  template <typename Play>
  void for_each_way(Play play) {
    forks_.clear();
    ways_ = 0;
    do {
      known_.clear();
      passed_ = 0;
      play();
    } while (advance());
  }
  /// Of the present way.
  double probability() const;

  __int128 pick(uint64_t state, __int128 choices) override;
  bool picks_below(uint64_t state, __int128 choices, __int128 limit) override;

 private:
  struct Fraction {
    __int128 numerator = 0;
    __int128 denominator = 1;

    bool is_below(const Fraction& other) const { return numerator * other.denominator < other.numerator * denominator; }
  };
  struct Interval {
    Fraction low;
    Fraction high = {1, 1};
  };
  struct Fork {
    int64_t taken = 0;
    int64_t ways = 0;
  };

  int64_t choose(int64_t ways);
  bool advance();

  std::map<uint64_t, Interval> known_;
  std::vector<Fork> forks_;
  size_t passed_ = 0;
  int64_t ways_ = 0;
};

}  // namespace relc::play

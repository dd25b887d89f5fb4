// Follows who plays what in one run, and adds that and the payoffs to a tally.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "compiler/tools/play/play.h"
#include "compiler/tools/sim/tally.h"

namespace relc::play {

class Scorer {
 public:
  explicit Scorer(const Game& game);

  /// `seat` may be `rel::kAnyone`.
  void note(rel::Move move, int32_t seat, Tally& tally);
  void finish_run(Play& play, Tally& tally);

 private:
  const Game& game_;
  /// For each action, where its rows of `Tally::moves` start: its own, and then those of each parameter that has some.
  std::vector<std::vector<std::pair<int32_t, size_t>>> rows_;
  std::vector<bool> is_played_;  ///< By row and seat.
  std::vector<size_t> played_;
  std::vector<Word> payoffs_;
};

}  // namespace relc::play

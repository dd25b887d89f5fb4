// Chooses a player's move from what that player can know.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/bots/strategy.h"
#include "runtime/bots/tree_search.h"
#include "runtime/bots/trial.h"

namespace rel {

/// Keep one and use it again, for any world of the same rules.
class Bot {
 public:
  explicit Bot(Allocator allocator = {}) : trial_(allocator), search_(allocator) {}

  /// Picks one of the seat's `moves`, of which there is at least one. In a game with no players the seat is 0. The
  /// world's own random state has no part in it. If it gives false, `error` says why.
  bool choose(Engine& world, int32_t seat, const SeatMoves& moves, const Strategy& strategy, uint64_t seed,
              size_t& choice);
  TextBuffer& error() { return trial_.error; }

 private:
  bool choose_greedily(int32_t seat, const SeatMoves& moves, Score score, size_t& choice);

  Trial trial_;
  TreeSearch search_;
};

}  // namespace rel

// Explores every reachable world, breadth first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/tools/play/game.h"

namespace relc::play {

struct SearchOptions {
  uint64_t seed = 0;
  int64_t depth = INT64_MAX;
  size_t byte_limit = 0;
  std::optional<Measure> goal;
};

struct SearchResult {
  enum class Stop : uint8_t { Complete, Goal, Depth, Memory };

  Stop stop = Stop::Complete;
  int64_t states = 0;
  int64_t ended = 0;
  std::vector<int64_t> by_depth;
  std::vector<std::string> path;  ///< To the goal, if that is why it stopped.
};

/// Throws a `PlayError`, with a shortest script, at the first fault or broken invariant.
SearchResult search(const Game& game, const SearchOptions& options);

}  // namespace relc::play

// Spreads the runs of a simulation over threads.
#pragma once

#include <cstdint>

#include "compiler/tools/sim/part.h"
#include "compiler/tools/sim/tally.h"

namespace relc::play {

struct Workload {
  Shard shard;
  int64_t jobs = 0;  ///< 0 is one for each core.
  bool takes_samples = false;
};

/// If runs go wrong, it throws the `PlayError` of the earliest, whichever thread met one first.
Tally simulate(const Game& game, const Experiment& experiment, const Workload& workload);

}  // namespace relc::play

// The file that one shard of a simulation writes, and `--merge` reads.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/tools/sim/tally.h"

namespace relc::play {

/// One of `count` equal shares of the runs.
struct Shard {
  int64_t index = 0;
  int64_t count = 1;

  int64_t first_run(int64_t runs) const { return static_cast<int64_t>(__int128{runs} * index / count); }
  int64_t end_run(int64_t runs) const { return Shard{index + 1, count}.first_run(runs); }
};

/// There is a tally for each value of `--set`, or else one.
std::string encode_part(Shard shard, std::vector<Tally> tallies);

/// Throws a `PlayError` unless the files are whole, and are each shard of one experiment once.
std::vector<Tally> merge_parts(const std::vector<std::string>& paths);

}  // namespace relc::play

// The results of a run, as tables and as a chart.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "test/bench/jobs.h"

namespace bench {

struct Measurement {
  double nanoseconds = 0;  ///< Of the median round; 0 if the side did not run.
  double peak_bytes = 0;
  std::vector<int64_t> checksums;  ///< Of every round.
};

struct Result {
  Job job;
  std::vector<Measurement> sides;

  /// One side's time over another's, if both ran.
  std::optional<double> ratio(size_t side, size_t other) const {
    if (sides[side].nanoseconds == 0 || sides[other].nanoseconds == 0) return std::nullopt;
    return sides[side].nanoseconds / sides[other].nanoseconds;
  }
  /// The checksum, if every round of every side gave the same.
  std::optional<int64_t> checksum() const;
};

/// Three significant digits.
std::string figure(double value);

/// Markdown: time, peak memory and scaling, and the machine.
std::string tables(const std::vector<Result>& results);
/// SVG: each side's time over the hand-written time, for the jobs that have a goal.
std::string chart(const std::vector<Result>& results);

}  // namespace bench

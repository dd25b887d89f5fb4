// A tally as text, JSON and CSV.
#pragma once

#include <array>
#include <string>

#include "compiler/tools/sim/tally.h"

namespace relc::play {

constexpr std::array<const char*, 6> kStatisticNames = {"mean", "min", "p5", "p50", "p95", "max"};

/// In the order of `kStatisticNames`. The mean is rounded, for people.
std::array<std::string, 6> statistics_of(const Distribution& distribution);
/// About four significant digits, and all those before the point.
std::string rounded(double number);
/// To one decimal, as in `58.5%`.
std::string percentage(int64_t part, int64_t whole);
/// How many runs ended with each member of an enum.
std::vector<int64_t> member_counts(const Series& series);
/// Such as `1,000 runs of at most 50 steps, with seed 0 and random moves`.
std::string describe(const Experiment& experiment);
/// A sentence for each measure whose statistics are approximate or leave something out.
std::vector<std::string> caveats(const Tally& tally);

/// With `--set`, these compare its values.
std::string summary_text(const std::vector<Tally>& tallies);
std::string summary_json(const std::vector<Tally>& tallies);
std::string summary_csv(const std::vector<Tally>& tallies);
/// A row for each mean, share and payoff, and a column for each value of `--set`.
std::vector<std::vector<std::string>> comparison_table(const std::vector<Tally>& tallies);

}  // namespace relc::play

// The part of a report that says who wins, and with which moves.
#pragma once

#include <string>
#include <vector>

#include "compiler/base/json.h"
#include "compiler/tools/sim/tally.h"

namespace relc::play {

using Table = std::vector<std::vector<std::string>>;

/// Each has a row of headings, or is empty.
Table payoff_table(const Tally& tally);
/// The moves that were played, the most profitable first.
Table move_table(const Tally& tally);
/// The members `payoff` and `moves`, if the game has them.
void write_balance(JsonWriter& json, const Tally& tally);

}  // namespace relc::play

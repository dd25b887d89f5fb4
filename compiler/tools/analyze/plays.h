// Looks for a gain by playing, where prices depend on the world and no one matrix describes a move.
#pragma once

#include "compiler/tools/analyze/economy.h"

namespace relc::analyze {

/// Adds what it finds, and how many plays it tried, to `economy`. Each play has a move of one of its gaps.
void search_plays(const Program& written, Economy& economy);

}  // namespace relc::analyze

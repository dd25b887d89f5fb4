// Finds the mixes of steps that end with no less of anything and more of something.
#pragma once

#include <vector>

#include "compiler/tools/analyze/economy.h"

namespace relc::analyze {

/// Adds the loops to `economy`. A column of an effect past the economy's resources is a flag, which must come out even.
void find_profit_loops(const std::vector<Step>& steps, Economy& economy);

}  // namespace relc::analyze

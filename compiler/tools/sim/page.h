// A tally as one self-contained HTML page.
#pragma once

#include <string>

#include "compiler/tools/sim/tally.h"

namespace relc::play {

std::string summary_page(const std::vector<Tally>& tallies);

}  // namespace relc::play

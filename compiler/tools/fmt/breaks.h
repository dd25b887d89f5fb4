// Decides where lines end. The author's line ends stay, but for those around braces and runs of blank lines.
#pragma once

#include <vector>

#include "compiler/tools/fmt/pieces.h"

namespace relc::formatter {

void settle_line_breaks(std::vector<Piece>& pieces);

/// For each piece, whether it is a bracket whose pair is on several lines.
std::vector<bool> find_tall_brackets(const std::vector<Piece>& pieces);

}  // namespace relc::formatter

// Prints pieces whose line ends are settled: indentation, spaces, and the columns of matrices and comments.
#pragma once

#include <string>
#include <vector>

#include "compiler/tools/fmt/pieces.h"

namespace relc::formatter {

std::string print_pieces(const std::vector<Piece>& pieces);

}  // namespace relc::formatter

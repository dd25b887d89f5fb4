// Symbols as hover and completion show them.
#pragma once

#include <string>

#include "compiler/tools/lsp/analysis.h"

namespace relc::lsp {

/// The declaration with the types spelled out, such as `global score: int`.
std::string describe(const Analysis& analysis, const Symbol& symbol);

}  // namespace relc::lsp

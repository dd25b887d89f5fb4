// Symbols and built-in names as hover and completion show them.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "compiler/tools/lsp/analysis.h"

namespace relc::lsp {

/// Its declaration with the types spelled out, such as `global score: int`.
std::string describe(const Analysis& analysis, const Symbol& symbol);

struct BuiltinHelp {
  std::string_view usage;  ///< It begins with the name.
  std::string_view meaning;

  std::string_view name() const { return usage.substr(0, usage.find('(')); }
};

std::span<const BuiltinHelp> builtin_help();

}  // namespace relc::lsp

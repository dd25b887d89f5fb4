// The words that Tab can finish.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/engine/schema.h"

namespace relc::repl {

/// The names that fit at the end of `line` and begin with its last word, in order and once each. `commands` have no
/// colon.
std::vector<std::string> completions(std::string_view line, const rel::Schema& schema,
                                     const std::vector<std::string_view>& commands);

}  // namespace relc::repl

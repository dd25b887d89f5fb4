// The C++ back end.
#pragma once

#include <string>
#include <string_view>

#include "compiler/backend/game/game.h"

namespace relc {

/// One self-contained C++17 file: the text of `header`, the runtime, the rules and the exports.
std::string cpp_file(const LoweredGame& game, const Interface& interface);

}  // namespace relc

// Compiles a whole game ahead of time.
#pragma once

#include <cstdint>
#include <string>

#include "compiler/backend/game/game.h"
#include "compiler/backend/target/target.h"

namespace relc {

enum class CodeForm : uint8_t {
  // These three hold the rules and the runtime's hot paths. `Platform::object` has the rest of the runtime.
  LlvmText,
  Assembly,
  RulesObject,
  // These have all that they need of the runtime, and define no symbol but the exports.
  WholeObject,
  Archive,
};

std::string compile_game(const LoweredGame& game, const Target& target, CodeForm form);

}  // namespace relc

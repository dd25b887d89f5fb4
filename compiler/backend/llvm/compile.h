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
  WholeObject,  ///< It has all that it needs of the runtime, and defines no symbol but the exports.
};

struct CompiledGame {
  /// One, but for a large game as a `RulesObject`. How it is divided does not depend on the threads.
  std::vector<std::string> files;
  int64_t stack_bytes = 0;  ///< In the frames of the rules' deepest chain of calls.
  int32_t deepest = -1;     ///< The function of the checked program with which that chain starts.
};

/// A static library of one object.
std::string archive_of(const std::string& object);

/// `threads` is 0 for as many as there are cores.
CompiledGame compile_game(const LoweredGame& game, const Target& target, CodeForm form, unsigned threads);

}  // namespace relc

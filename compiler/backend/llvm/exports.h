// The functions by which a host or the system enters a built game.
#pragma once

#include "compiler/backend/game/game.h"
#include "compiler/backend/llvm/translate.h"

namespace relc {

/// Adds the game's `rel::Rules`, its exports, and its `main` if it has one.
void add_exports(const LoweredGame& game, const TranslatedFunctions& functions, llvm::Module& out,
                 RuntimeLibrary& runtime);

}  // namespace relc

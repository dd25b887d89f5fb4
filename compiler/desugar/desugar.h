// From the program as it was written to a simpler one, which is all that the prover and the middle end see.
#pragma once

#include <memory>

#include "compiler/sema/program.h"

namespace relc {

/// The result has no sugar and no compound type: each leaf of a variable is a variable of its own, in the same order,
/// so every value keeps its words. Functions and texts keep their indexes. `written` must outlive it.
std::unique_ptr<const Program> desugar(const Program& written);

}  // namespace relc

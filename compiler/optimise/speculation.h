// Decides when both arms of a branch are evaluated, and the result selected.
#pragma once

#include "compiler/optimise/known_values.h"

namespace relc::optimise {

/// Whether both arms are short, and safe to run whatever the condition is. `known` is what holds outside the branch.
bool can_select(const KnownValues& known, const Node& branch);

}  // namespace relc::optimise

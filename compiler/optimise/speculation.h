// Decides when both arms of a branch are evaluated, and the result selected.
#pragma once

#include "compiler/optimise/known_values.h"

namespace relc::optimise {

/// Whether both arms are short, and safe to run whatever the condition is. `known` is what holds outside the branch.
/// If it `reads_ahead`, they may index small global arrays, and the caller must confine each such load.
bool can_select(const Unit& unit, const KnownValues& known, const Node& branch, bool reads_ahead);

/// Makes an arm's load of a global safe whatever the condition is, and gives the code that must go before it.
Region confine_load(const Unit& unit, const KnownValues& known, const Region& arm, Node& load);

}  // namespace relc::optimise

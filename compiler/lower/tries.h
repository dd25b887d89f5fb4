// The limit on the work of listing moves.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/sema/program.h"

namespace relc::lower {

/// Makes the entry that lists moves count the iterations that the optimiser has left in it, for each action that could
/// have too many. Past the limit that is its argument, it faults with `runaway` at no line, and its result is that
/// action.
void limit_tries(ir::Function& lister, const Program& program);

}  // namespace relc::lower

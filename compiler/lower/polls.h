// Lets the user interrupt a long call.
#pragma once

#include "compiler/ir/ir.h"

namespace relc::lower {

/// Puts a `Poll` in each function that is not an entry and in each iteration of a loop, leaving out innermost loops
/// over rows.
void insert_polls(ir::Function& function);

}  // namespace relc::lower

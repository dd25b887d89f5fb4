// Chooses the functions of a large program that are not worth optimising.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/sema/program.h"

namespace relc::lower {

/// They are those that run once from top to bottom, and the entries that only call a rule, where that call is rare or
/// is slow anyway. It also marks the functions that no loop calls as thrifty.
void mark_cold_functions(ir::Module& module, const Program& program);

}  // namespace relc::lower

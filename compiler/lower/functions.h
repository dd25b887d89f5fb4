// Spells out rows, undo and failure, leaving only what a back end has to print.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/plan/storage_plan.h"

namespace relc::lower {

/// `target` must be empty. It takes over the data of `source`.
void lower_functions(ir::Module& source, const StoragePlan& plan, ir::Module& target);

}  // namespace relc::lower

// From the desugared program to IR.
#pragma once

#include <vector>

#include "compiler/ir/ir.h"
#include "compiler/plan/storage_plan.h"

namespace relc::generate {

/// Arrays become scalars or loops, each failure becomes a check, and calls are inlined within a budget if asked.
void generate(const StoragePlan& plan, const std::vector<ir::EntryPoint>& entries, bool inline_calls,
              ir::Module& module);

}  // namespace relc::generate

// The optimiser.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/optimise/report.h"
#include "compiler/plan/storage_plan.h"

namespace relc::optimise {

/// `report` may be null.
void optimise(ir::Module& module, const StoragePlan& plan, Report* report);

}  // namespace relc::optimise

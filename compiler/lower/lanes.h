// Whether threads can share a loop: see runtime/table/lanes.h.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/plan/storage_plan.h"

namespace relc::lower {

/// Each row must do enough work, and change nothing but fields of its own that no other row reads.
bool can_share_rows(const ir::Node& loop, const StoragePlan& plan);

}  // namespace relc::lower

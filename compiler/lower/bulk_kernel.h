// Makes a bulk loop into a function that vectorises well.
#pragma once

#include <vector>

#include "compiler/ir/ir.h"
#include "compiler/plan/storage_plan.h"

namespace relc::lower {

/// A kernel takes the row count, these columns and these values; and if there are totals, a word to leave each in.
struct KernelInputs {
  std::vector<int32_t> columns;
  std::vector<const ir::Node*> values;
  std::vector<const ir::Node*> totals;  ///< Variables, which still hold their constants when the loop starts.
};

/// Each integer is computed in the narrowest type that its range allows, so that more lanes fit a vector.
KernelInputs write_bulk_kernel(const ir::Node& loop, const StoragePlan& plan, ir::Function& kernel);

/// A kernel for `nodes` of a masked loop. It takes the first and end rows in place of the count, and lastly a flag byte
/// for each row. Where a branch would be taken or a check would fail, it sets the flag and leaves the row alone.
KernelInputs write_sift_kernel(const ir::Node& loop, const ir::Region& nodes, const StoragePlan& plan,
                               ir::Function& kernel);

}  // namespace relc::lower

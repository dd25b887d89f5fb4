// Makes a bulk loop into a function that vectorises well.
#pragma once

#include <vector>

#include "compiler/ir/ir.h"
#include "compiler/plan/storage_plan.h"

namespace relc::lower {

/// A kernel takes the row count or the two ends of its range; these columns, arrays and values; and if there are
/// totals, a word to leave each in.
struct KernelInputs {
  std::vector<int32_t> columns;
  std::vector<ir::Memory> arrays;
  std::vector<const ir::Node*> values;
  std::vector<const ir::Node*> totals;  ///< Variables, which still hold their constants when the loop starts.
};

/// Each integer is computed in the narrowest type that its range allows, so that more lanes fit a vector.
KernelInputs write_bulk_kernel(const ir::Node& loop, const StoragePlan& plan, ir::Function& kernel);

}  // namespace relc::lower

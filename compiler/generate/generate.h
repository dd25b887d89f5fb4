// From the desugared program to IR.
#pragma once

#include <vector>

#include "compiler/ir/ir.h"
#include "compiler/plan/storage_plan.h"

namespace relc::generate {

struct Options {
  bool inline_calls = true;    ///< Within a budget.
  bool shares_bodies = false;  ///< Whether an entry only calls its rule, where a caller would not inline it either.
};

/// Arrays become scalars or loops, and each failure becomes a check.
void generate(const StoragePlan& plan, const std::vector<ir::EntryPoint>& entries, Options options, ir::Module& module);

}  // namespace relc::generate

// The middle end's front door: from entry points of a checked program to their kernel form.
#pragma once

#include <memory>
#include <vector>

#include "compiler/ir/ir.h"
#include "compiler/optimise/report.h"
#include "compiler/plan/storage_plan.h"

namespace relc::lower {

struct Options {
  bool optimise = true;
  bool poll = false;  ///< Whether loops look at the interrupt flag.
  /// Stops after the optimiser, before rows, undo and failures are spelled out. `--emit=ir` shows this form.
  bool stop_before_kernel_form = false;
  optimise::Report* report = nullptr;  ///< Takes the matrices and remarks, if it is given.
};

/// One function with `Role::Entry` for each of `entries`, and all that they call. Modules made from one plan work on
/// the same worlds, so entries can be compiled one at a time. It may run on several threads at once.
std::unique_ptr<ir::Module> lower(const StoragePlan& plan, const std::vector<ir::EntryPoint>& entries,
                                  const Options& options);

}  // namespace relc::lower

// Spells out rows, undo and failure, leaving only what a back end has to print.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/plan/storage_plan.h"

namespace relc::lower {

struct Options {
  /// Whether no other code runs on the same worlds. If some does, it may search any column.
  bool is_whole_program = false;
  bool tracks_changes = false;
  bool lowers_interrupt = false;  ///< Whether each call starts by lowering the world's own flag.
};

/// `target` must be empty. It takes over the data of `source`.
void lower_functions(ir::Module& source, const StoragePlan& plan, Options options, ir::Module& target);

}  // namespace relc::lower

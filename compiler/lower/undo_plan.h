// Finds the cheapest way to make each transaction atomic: only a change that a failure can follow needs undoing.
#pragma once

#include <map>
#include <set>
#include <utility>

#include "compiler/ir/ir.h"
#include "compiler/optimise/effects.h"

namespace relc::lower {

/// The bytes of the small globals that a savepoint keeps a copy of.
struct KeptGlobals {
  int64_t offset = 0;
  int64_t bytes = 0;
};

struct UndoPlan {
  std::map<const ir::Node*, KeptGlobals> savepoints;  ///< For each `Atomic` that needs one.
  std::set<const ir::Node*> journaled;                ///< Stores that first note the old value.
  /// For a loop that writes every row: the columns that are saved whole before it.
  std::map<const ir::Node*, std::set<int32_t>> saved_columns;
};

/// A function that is not an entry has to assume that its caller may fail afterwards.
UndoPlan plan_undo(const ir::Function& function, const StoragePlan& storage, optimise::EffectAnalysis& effects);

}  // namespace relc::lower

// Finds the cheapest way to make each transaction atomic: only a change that a failure can follow needs undoing.
#pragma once

#include <cstdint>
#include <map>

#include "compiler/ir/ir.h"
#include "compiler/optimise/effects.h"

namespace relc::lower {

/// The bytes of the small globals that a savepoint keeps a copy of.
struct KeptGlobals {
  int64_t offset = 0;
  int64_t bytes = 0;
  bool are_all = false;  ///< Nothing else changes, so the runtime need not know of the savepoint.
};

/// Whether a change has to be journaled. A function that is not an entry is told if its caller may undo it.
enum class Need : uint8_t { Never, IfAsked, Always };

struct UndoPlan {
  std::map<const ir::Node*, KeptGlobals> savepoints;  ///< For each `Atomic` that needs one.
  std::map<const ir::Node*, Need> journaled;  ///< Stores that first note the old value, and calls that ask for that.
  /// For a loop that writes every row: the columns that are saved whole before it.
  std::map<const ir::Node*, std::map<int32_t, Need>> saved_columns;
  bool needs_savepoint = false;  ///< Around each call of it, even one that is not asked to journal.

  Need need_of(const ir::Node& node) const { return journaled.contains(&node) ? journaled.at(&node) : Need::Never; }
};

class UndoPlans {
 public:
  /// If changes are tracked, any may be undone after its call has ended.
  UndoPlans(const StoragePlan& storage, optimise::EffectAnalysis& effects, bool tracks_changes = false)
      : storage_(storage), effects_(effects), tracks_changes_(tracks_changes) {}

  const UndoPlan& of(const ir::Function& function);

 private:
  class Planner;

  const StoragePlan& storage_;
  optimise::EffectAnalysis& effects_;
  bool tracks_changes_;
  std::map<const ir::Function*, UndoPlan> plans_;
};

}  // namespace relc::lower

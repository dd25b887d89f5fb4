// A run of stores that have not been made yet, as a product of matrices.
#pragma once

#include <unordered_map>
#include <vector>

#include "compiler/ir/builder.h"
#include "compiler/matrix/affine.h"
#include "compiler/optimise/passes.h"

namespace relc::optimise {

class StoreRun {
 public:
  explicit StoreRun(const Unit& unit) : unit_(unit) {}

  /// The stores that are waiting, oldest first.
  const std::vector<Node*>& pending() const { return pending_; }
  /// Whether the run has read or written any of this memory.
  bool involves(ir::Memory memory) const;
  bool is_full() const;

  /// Notes which entry of the state vector a load reads. Call it after the load has been given any pending value.
  void note_load(Node* load, const ir::Access& access, bool is_exact);
  /// Each load whose slot still holds what it read, with that slot.
  std::vector<std::pair<Node*, ir::Access>> current_loads();
  void add_store(Node* store);
  void note_erasure(const Node& erase);
  /// Emits one store for each slot, reports the matrices, and starts afresh.
  void flush(ir::Builder& ir);

 private:
  struct StateEntry {
    ir::Access access;      ///< Empty for a value that is not a slot.
    Node* value = nullptr;  ///< When the run began. Null for a slot that is stored to before any load.
    int writes = 0;         ///< By the steps that have been multiplied in.
    bool is_erased = false;
    bool is_rewritten = false;  ///< Whether its row of the product differs from that of its last step.
  };
  struct Reading {
    matrix::Entry entry;
    int writes;
    matrix::Affine value;  ///< Its row of the product at the time.
  };
  struct Step {
    Span span;
    int64_t number = 0;
    matrix::AffineMap map;
    std::vector<matrix::Entry> changed;  ///< In the order written, the erased ones included.
  };

  matrix::Entry slot_entry(const ir::Access& access);
  matrix::Entry value_entry(Node* value);
  matrix::Affine row_for(Node* value, int& budget);
  void close_step();
  /// By a waiting store to what may or may not be another slot.
  bool may_be_overwritten(const ir::Access& access) const;
  Node* evaluate(ir::Builder& ir, const matrix::Affine& row);
  std::vector<matrix::Entry> shown_entries(int32_t& slots) const;
  void report() const;

  const Unit& unit_;
  std::vector<StateEntry> state_;
  std::unordered_map<const Node*, Reading> readings_;
  std::vector<Node*> loads_;
  std::vector<Step> steps_;
  bool step_is_open_ = false;
  matrix::AffineMap product_;
  std::vector<Node*> pending_;
};

}  // namespace relc::optimise

// What a piece of IR reads, writes and can fail with.
#pragma once

#include <map>
#include <set>

#include "compiler/ir/ir.h"
#include "compiler/optimise/obstacle.h"
#include "compiler/plan/storage_plan.h"

namespace relc::optimise {

/// Stands for every table: `TypeOf` reads it, and a change to any table writes it.
constexpr ir::Memory kAnyTable{ir::Space::Table, -1};

struct Effects {
  std::set<ir::Memory> reads;
  std::set<ir::Memory> writes;      ///< What a `can` undoes is only read.
  std::set<int32_t> moved;          ///< Tables in which a spawn may drop dead rows, even one that is undone.
  std::set<int32_t> erased;         ///< Tables that lose rows.
  std::set<const ir::Node*> exits;  ///< Blocks outside it that it may leave.
  bool may_refuse = false;
  bool may_fault = false;  ///< With a fault that `expect fault` catches.
  bool may_stop = false;   ///< With a fault that nothing catches.

  bool may_fail() const { return may_refuse || may_fault || may_stop; }
  bool touches(ir::Memory memory) const { return reads.contains(memory) || writes.contains(memory); }
  bool changes_table(int32_t table) const { return writes.contains(ir::table_memory(table)) || moved.contains(table); }
  bool writes_world() const;
};

inline ir::Memory memory_of_variable(const ir::Node* variable) { return {ir::Space::Variable, variable->id}; }

/// What the node does beyond reading and storing, if anything: making or erasing objects, output, or a random draw.
Obstacle side_effect_of(const ir::Node& node);

class EffectAnalysis {
 public:
  explicit EffectAnalysis(const StoragePlan& plan) : plan_(plan) {}

  Effects of(const ir::Region& region);
  Effects of(const ir::Node& node);

 private:
  void add(const ir::Node& node, Effects& effects);
  void add_atomic(const ir::Node& node, Effects& effects);
  void add_call(const ir::Node& node, Effects& effects);
  void add_erasure(int32_t table, Effects& effects) const;

  const StoragePlan& plan_;
  /// A function is finished before anything that calls it is looked at.
  std::map<const ir::Function*, Effects> summaries_;
};

}  // namespace relc::optimise

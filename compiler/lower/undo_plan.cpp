#include "compiler/lower/undo_plan.h"

#include <algorithm>
#include <unordered_map>

#include "compiler/ir/walk.h"

namespace relc::lower {

using ir::Node;
using ir::Op;
using ir::Space;

/// Walks backwards, knowing at each point whether a failure can follow.
class UndoPlans::Planner {
 public:
  explicit Planner(UndoPlans& all) : all_(all), storage_(all.storage_), effects_(all.effects_) {}

  UndoPlan plan(const ir::Function& function) {
    level_.outside = function.role != ir::Role::Entry ? Need::IfAsked
                     : all_.tracks_changes_           ? Need::Always
                                                      : Need::Never;
    find_newborn(function.body);
    region(function.body, false);
    plan_.needs_savepoint = level_.dirty || level_.wants_outermost;
    return std::move(plan_);
  }

 private:
  struct Level {
    std::set<const Node*> newborn;     ///< The rows that this atomic makes itself, and undoes by dropping them.
    Need outside = Need::Never;        ///< Whether what this atomic keeps may be undone later.
    bool changed = false;              ///< Whether it changes the world at all.
    bool dirty = false;                ///< Whether it may have to undo a change itself.
    bool wants_outermost = false;      ///< Whether it does what the runtime allows only inside some savepoint.
    const Node* whole_loop = nullptr;  ///< The loop over all rows whose own region is being walked.
    std::set<int32_t> sifted_columns;  ///< Those that the batch being walked has saved whole.
  };

  void find_newborn(const ir::Region& nodes) {
    for (const Node* node : nodes) {
      if (node->op == Op::Spawn || node->op == Op::Insert) level_.newborn.insert(node);
      if (node->op == Op::Atomic) continue;
      find_newborn(node->body);
      find_newborn(node->otherwise);
    }
  }

  /// `fails_later` is about the end of the region, and the result about its start.
  bool region(const ir::Region& nodes, bool fails_later) {
    const auto batch = std::ranges::find_if(nodes, [](const Node* node) {
      return node->op == Op::Bulk && node->memory.space == Space::Table && !node->operands().empty();
    });
    if (batch != nodes.end()) {
      for (const Node* store : (*batch)->body) {
        if (store->op == Op::Store && store->memory.space == Space::Field)
          level_.sifted_columns.insert(column_of(*store));
      }
    }
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
      if (batch != nodes.end() && *node == *batch) level_.sifted_columns.clear();
      fails_later = step(**node, fails_later);
    }
    return fails_later;
  }

  /// -1 unless the store is to one column that has a scalar in each row.
  int32_t column_of(const Node& store) const {
    const FieldPlan& field = storage_.field(store.memory.id, store.memory.field);
    const Node* element = ir::element_of(store);
    return field.layout.width == 1 && element->is_const() ? field.column + static_cast<int32_t>(element->constant())
                                                          : -1;
  }

  Need need(bool fails_later) const { return fails_later ? Need::Always : level_.outside; }

  bool nested(const ir::Region& nodes, bool fails_later, const Node* whole_loop = nullptr) {
    const Node* outer = std::exchange(level_.whole_loop, whole_loop);
    fails_later = region(nodes, fails_later);
    level_.whole_loop = outer;
    return fails_later;
  }

  bool step(const Node& node, bool fails_later) {
    switch (node.op) {
      case RELC_ROW_LOOP_OPS:
      case Op::For:
      case Op::FastForward: return loop(node, fails_later);
      case Op::If: {
        const bool in_body = nested(node.body, fails_later);
        return nested(node.otherwise, fails_later) || in_body;
      }
      case Op::Block: after_block_[&node] = fails_later; return nested(node.body, fails_later);
      case Op::Break: return after_block_.at(node.target);
      case Op::Atomic: return atomic(node, fails_later);
      case Op::Store:
        if (node.memory.is_world()) store(node, fails_later);
        return fails_later;
      case Op::Call: {
        const optimise::Effects effects = effects_.of(node);
        if (!effects.writes_world()) return fails_later || effects.may_fail();
        if (need(fails_later) != Need::Never) plan_.journaled[&node] = need(fails_later);
        const bool needs_savepoint = all_.of(*node.as<ir::Call>().callee).needs_savepoint;
        change(fails_later || needs_savepoint, needs_savepoint);
        return fails_later || needs_savepoint || effects.may_fail();
      }
      case Op::Spawn: change(fails_later, true); return true;
      case Op::Insert:
      case Op::Erase:
      case Op::EraseAny: change(true, true); return true;
      case Op::Output: change(fails_later, false); return true;
      // These change nothing that has to be undone.
      case RELC_ARITHMETIC_OPS:
      case RELC_UNLOWERED_ARITHMETIC_OPS:
      case RELC_MACHINE_OPS:
      case RELC_TABLE_QUERY_OPS:
      case RELC_BOOKKEEPING_OPS:
      case Op::Var:
      case Op::Get:
      case Op::Set:
      case Op::Load:
      case Op::Address:
      case Op::Check:
      case Op::Fail: break;
    }
    return fails_later || ir::has_trait(node.op, ir::kFails);
  }

  bool loop(const Node& node, bool fails_later) {
    const optimise::Effects effects = effects_.of(node);
    const bool is_whole = (node.op == Op::ForRows || node.op == Op::Bulk) && effects.exits.empty();
    // Any iteration can be followed by another, which can fail or leave.
    fails_later |= effects.may_fail();
    for (const Node* exit : effects.exits) fails_later |= after_block_.at(exit);
    nested(node.body, fails_later, is_whole ? &node : nullptr);
    nested(node.otherwise, fails_later);
    return fails_later;
  }

  void change(bool fails_later, bool wants_outermost) {
    level_.changed = true;
    level_.dirty |= fails_later;
    level_.wants_outermost |= wants_outermost;
  }

  void store(const Node& node, bool fails_later) {
    change(fails_later, false);
    const Need needed = need(fails_later);
    if (needed == Need::Never) return;
    if (node.memory.space == Space::Global && !storage_.global(node.memory.id).is_small)
      plan_.journaled[&node] = needed;
    if (node.memory.space != Space::Field) return;
    const Node* row = ir::row_of(node);
    if (level_.newborn.contains(row) || level_.sifted_columns.contains(column_of(node))) return;
    if (row == level_.whole_loop && column_of(node) >= 0) {
      Need& saved = plan_.saved_columns[row][column_of(node)];
      saved = std::max(saved, needed);
    } else {
      plan_.journaled[&node] = needed;
    }
  }

  bool atomic(const Node& node, bool fails_later) {
    const ir::Scope scope = node.as<ir::Atomic>().scope;
    const bool undoes = scope == ir::Scope::Can || scope == ir::Scope::Dry;
    Level outer = std::exchange(level_, {.outside = undoes ? Need::Never : need(fails_later)});
    find_newborn(node.body);
    region(node.body, undoes);
    const Level inner = std::exchange(level_, std::move(outer));
    const bool is_outermost = scope == ir::Scope::Commit || undoes;
    const bool is_tracked = scope == ir::Scope::Commit && all_.tracks_changes_ && inner.changed;
    const bool has_savepoint = inner.dirty || (is_outermost && inner.wants_outermost) || is_tracked;
    if (has_savepoint) {
      KeptGlobals& kept = plan_.savepoints[&node] = kept_globals(effects_.of(node.body));
      kept.are_all &= !inner.wants_outermost && !is_tracked;
    }
    // An inner commit must not pass for the outermost one, which tidies the tables.
    if (inner.changed && !undoes) change(fails_later, has_savepoint || inner.wants_outermost);
    return fails_later || effects_.of(node).may_fail();
  }

  KeptGlobals kept_globals(const optimise::Effects& effects) const {
    int64_t begin = INT64_MAX;
    int64_t end = 0;
    bool are_all = true;
    for (const ir::Memory memory : effects.writes) {
      const bool is_kept = memory.space == Space::Global && storage_.global(memory.id).is_small;
      are_all &= is_kept || !memory.is_world();
      if (!is_kept) continue;
      begin = std::min(begin, storage_.global(memory.id).offset);
      end = std::max(end, storage_.global(memory.id).offset + storage_.global(memory.id).bytes);
    }
    return end == 0 ? KeptGlobals{} : KeptGlobals{begin, end - begin, are_all};
  }

  UndoPlans& all_;
  const StoragePlan& storage_;
  optimise::EffectAnalysis& effects_;
  UndoPlan plan_;
  Level level_;
  std::unordered_map<const Node*, bool> after_block_;
};

const UndoPlan& UndoPlans::of(const ir::Function& function) {
  const auto known = plans_.find(&function);
  return known != plans_.end() ? known->second : plans_[&function] = Planner(*this).plan(function);
}

}  // namespace relc::lower

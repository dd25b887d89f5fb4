// One walk backwards, knowing at each point which slots are read later.
#include <algorithm>
#include <set>
#include <unordered_map>

#include "compiler/ir/walk.h"
#include "compiler/optimise/passes.h"

namespace relc::optimise {
namespace {

/// Each spawn depends on those before it, through this.
constexpr ir::Slot kNextId{Space::Table, -2};

class Liveness {
 public:
  explicit Liveness(const Unit& unit) : unit_(unit), live_(unit.function.node_count()) {}

  bool is_live(const Node* node) const { return live_[node->id]; }
  bool keeps_initial_value(const Node* variable) const { return initialised_.contains(variable); }

  /// Whether any node in it is live.
  bool region(const Region& nodes) {
    bool any = false;
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) any |= step(**node);
    return any;
  }

 private:
  void mark(const Node* node) {
    if (!live_[node->id]) ++discoveries_;
    live_[node->id] = true;
  }

  void need(ir::Slot slot) {
    if (slot.is_world() && !undone_) return;
    (slot.is_world() ? world_needed_ : needed_).insert(slot);
  }

  bool is_needed(ir::Slot slot) const {
    if (slot.is_world()) return !undone_ || world_needed_.contains(slot);
    return slot.space == Space::Parameter || slot.space == Space::Holes || needed_.contains(slot);
  }

  bool step(Node& node) {
    if (ir::has_trait(node.op, ir::kControl) ? control(node) : matters(node)) mark(&node);
    if (!is_live(&node)) return false;
    ++live_seen_;
    if (node.op == Op::Var && needed_.erase(slot_of_variable(&node)) == 0) return true;
    for (const Node* arg : node.args) mark(arg);
    if (node.target != nullptr) mark(node.target);
    if (node.op == Op::Var) initialised_.insert(&node);
    if (ir::has_trait(node.op, ir::kControl)) {
      if (node.slot.space == Space::Table) need(table_slot(node.slot.id));
    } else if (!ir::has_trait(node.op, ir::kPure)) {
      need_inputs(node);
    }
    return true;
  }

  void need_inputs(const Node& node) {
    const Effects effects = unit_.effects.of(node);
    for (const ir::Slot slot : effects.reads) need(slot);
    for (const ir::Slot slot : effects.writes) {
      if (slot.space == Space::Table && slot != kAnyTable) need(slot);
    }
    if (node.op == Op::Spawn || node.op == Op::Insert || node.op == Op::Call) need(kNextId);
  }

  bool matters(const Node& node) {
    switch (node.op) {
      case Op::Break: return live_seen_ != seen_after_block_.at(node.target);
      case Op::Check:
      case Op::Fail:
      case Op::Poll:
      case Op::Measure: return true;
      case Op::Var: return false;
      case Op::SetBound: return is_needed(node.slot);
      default: break;
    }
    if (!ir::has_trait(node.op, ir::kWrites)) return false;
    const Effects effects = unit_.effects.of(node);
    // The rest can only run out of memory, which nothing promises.
    if (node.op == Op::Call ? effects.may_fail() : node.op == Op::Insert && !effects.erased.empty()) return true;
    if ((node.op == Op::Spawn || node.op == Op::Insert) && is_needed(kNextId)) return true;
    return std::any_of(effects.writes.begin(), effects.writes.end(), [&](ir::Slot slot) { return is_needed(slot); });
  }

  bool control(const Node& node) {
    if (node.op == Op::Block) seen_after_block_[&node] = live_seen_;
    if (node.op == Op::Atomic) return atomic(node);
    bool any = false;
    for (bool again = true; again;) {
      const size_t before = discoveries_ + needed_.size() + world_needed_.size();
      any |= region(node.otherwise);
      any |= region(node.body);
      again = ir::has_trait(node.op, ir::kLoop) && before != discoveries_ + needed_.size() + world_needed_.size();
    }
    return any;
  }

  bool atomic(const Node& node) {
    if (node.scope != ir::Scope::Can && node.scope != ir::Scope::Dry)
      return region(node.body) || node.scope == ir::Scope::Commit;
    std::set<ir::Slot> later = std::exchange(world_needed_, {});
    const bool outer = std::exchange(undone_, true);
    const bool any = region(node.body);
    undone_ = outer;
    if (undone_) later.merge(world_needed_);
    world_needed_ = std::move(later);
    return any;
  }

  const Unit& unit_;
  std::vector<bool> live_;
  std::set<const Node*> initialised_;
  std::set<ir::Slot> needed_;
  std::set<ir::Slot> world_needed_;  ///< Before the end of the innermost `can`.
  bool undone_ = false;
  size_t discoveries_ = 0;
  size_t live_seen_ = 0;  ///< A `Break` matters only if it skips something that does.
  std::unordered_map<const Node*, size_t> seen_after_block_;
};

}  // namespace

void remove_dead_code(const Unit& unit) {
  Liveness liveness(unit);
  liveness.region(unit.function.body);
  ir::each_region(unit.function.body, [&](Region& region) {
    std::erase_if(region, [&](const Node* node) { return !liveness.is_live(node); });
    for (Node* node : region) {
      if (node->op == Op::Var && !liveness.keeps_initial_value(node)) node->args.clear();
    }
  });
}

}  // namespace relc::optimise

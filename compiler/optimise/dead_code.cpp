// One walk backwards, knowing at each point which memory is read later.
#include <algorithm>
#include <set>
#include <unordered_map>

#include "compiler/ir/walk.h"
#include "compiler/optimise/passes.h"

namespace relc::optimise {
namespace {

/// Each spawn depends on those before it, through this.
constexpr ir::Memory kNextId{Space::Table, -2};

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

  void need(ir::Memory memory) {
    if (memory.is_world() && !undone_) return;
    (memory.is_world() ? world_needed_ : needed_).insert(memory);
  }

  bool is_needed(ir::Memory memory) const {
    if (memory.is_world()) return !undone_ || world_needed_.contains(memory);
    return memory.space == Space::Parameter || memory.space == Space::Holes || memory.space == Space::Scratch ||
           needed_.contains(memory);
  }

  bool step(Node& node) {
    if (ir::has_trait(node.op, ir::kControl) ? control(node) : matters(node)) mark(&node);
    if (!is_live(&node)) return false;
    ++live_seen_;
    if (node.op == Op::Var && needed_.erase(memory_of_variable(&node)) == 0) return true;
    for (const Node* operand : node.operands()) mark(operand);
    if (node.target != nullptr) mark(node.target);
    if (node.op == Op::Var) initialised_.insert(&node);
    if (ir::has_trait(node.op, ir::kControl)) {
      if (node.memory.space == Space::Table) need(node.memory);
    } else if (!ir::has_trait(node.op, ir::kPure)) {
      need_inputs(node);
    }
    return true;
  }

  void need_inputs(const Node& node) {
    const Effects effects = unit_.effects.of(node);
    for (const ir::Memory memory : effects.reads) need(memory);
    for (const ir::Memory memory : effects.writes) {
      if (memory.space == Space::Table && memory != kAnyTable) need(memory);
    }
    if (node.op == Op::Spawn || node.op == Op::Insert || node.op == Op::Call) need(kNextId);
  }

  bool matters(const Node& node) {
    if (node.op == Op::Break) return live_seen_ != seen_after_block_.at(node.target);
    if (node.op == Op::SetBound) return is_needed(node.memory);
    if (node.op == Op::Measure) return true;
    if (!ir::has_trait(node.op, ir::kWrites)) return ir::has_trait(node.op, ir::kFails);
    const Effects effects = unit_.effects.of(node);
    // Any other write can only run out of memory, which nothing promises.
    if (node.op == Op::Call ? effects.may_fail() : node.op == Op::Insert && !effects.erased.empty()) return true;
    if ((node.op == Op::Spawn || node.op == Op::Insert) && is_needed(kNextId)) return true;
    return std::any_of(effects.writes.begin(), effects.writes.end(),
                       [&](ir::Memory memory) { return is_needed(memory); });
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
    const ir::Scope scope = node.as<ir::Atomic>().scope;
    if (scope != ir::Scope::Can && scope != ir::Scope::Dry) return region(node.body) || scope == ir::Scope::Commit;
    std::set<ir::Memory> later = std::exchange(world_needed_, {});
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
  std::set<ir::Memory> needed_;
  std::set<ir::Memory> world_needed_;  ///< Before the end of the innermost `can`.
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
      if (node->op == Op::Var && !liveness.keeps_initial_value(node)) node->assign(ir::Var{});
    }
  });
}

}  // namespace relc::optimise

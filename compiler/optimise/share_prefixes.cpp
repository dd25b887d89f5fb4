// A move often changes the world before it looks at its last argument, as when a piece moves and then builds. The loop
// over that argument then goes inside the `can`, after those changes, with a `can` of its own for the rest.
#include <algorithm>

#include "compiler/ir/builder.h"
#include "compiler/ir/walk.h"
#include "compiler/optimise/aftermath.h"

namespace relc::optimise {
namespace {

class SharedPrefix {
 public:
  SharedPrefix(const Unit& unit, Node& loop, Trial trial) : unit_(unit), loop_(loop), trial_(std::move(trial)) {
    steps_ = &trial_.can->body;
    while (steps_->size() == 1 && steps_->front()->op == Op::Block) steps_ = &steps_->front()->body;
    ir::each_node(loop.body, [&](const Node* node) { dependent_.insert(node); });
    ir::each_node(*steps_, [&](const Node* node) { dependent_.erase(node); });
    dependent_.insert(&loop);
    divide();
  }

  bool pays() const {
    const auto refuses = [](const Node& node) {
      return (node.op == Op::Check || node.op == Op::Fail) &&
             rel::status_of(node.site().cause()) == rel::Status::Refused;
    };
    return unit_.effects.of(prefix_).writes_world() && ir::any_node(rest_, refuses) &&
           unit_.effects.of(rest_).moved.empty() && is_blind_outside_can() &&
           is_idle_if_refused(unit_, trial_, loop_.body);
  }

  void write(ir::Builder& ir) {
    ir.set_span(loop_.span);
    *steps_ = rest_;
    // No jump may leave a `can`, so one that left the loop is made again after it.
    std::map<int32_t, std::pair<Node*, Node*>> exits;
    Node* stop = ir.make(Op::Block, Ty::Void, ir::NoOperands{});
    const std::set<const Node*> outside = unit_.effects.of(loop_).exits;
    ir::each_region(loop_.body, [&](Region& region) {
      if (region.empty() || region.back()->op != Op::Break || !outside.contains(region.back()->target)) return;
      Node* block = region.back()->target;
      if (!exits.contains(block->id)) exits[block->id] = {block, ir.variable(Ty::Bool, ir.boolean(false))};
      region.pop_back();
      ir.fill(region, [&] {
        ir.set(exits[block->id].second, ir.boolean(true));
        ir.leave(stop);
      });
    });
    ir.nest(ir.make(ir::Atomic{ir::Scope::Can}), [&](Node*) {
      for (Node* node : prefix_) ir.keep(node);
      ir.nest(stop, [&](Node*) { ir.keep(&loop_); });
    });
    for (const auto& [id, exit] : exits) ir.leave_if(ir.get(exit.second), exit.first);
    unit_.remark(loop_.span, PrefixShared{std::string(loop_.name)});
  }

 private:
  bool depends(Node& step) const {
    return ir::any_node({&step}, [&](const Node& node) {
      return dependent_.contains(node.target) ||
             std::ranges::any_of(node.operands(), [&](const Node* operand) { return dependent_.contains(operand); });
    });
  }

  /// The prefix ends at the first step that depends on the argument, or that leaves something for the rest to change.
  void divide() {
    size_t end = 0;
    for (; end < steps_->size(); ++end) {
      Node& step = *(*steps_)[end];
      const Effects effects = unit_.effects.of(step);
      if (depends(step) && ir::has_trait(step.op, ir::kPure)) {
        dependent_.insert(&step);
      } else if (depends(step) || !effects.exits.empty() || effects.writes.contains({Space::Scratch})) {
        break;
      }
    }
    const auto at = [&](size_t index) { return steps_->begin() + static_cast<ptrdiff_t>(index); };
    Effects rest = unit_.effects.of(Region(at(end), steps_->end()));
    for (size_t index = end; index-- > 0;) {
      const auto is_changed_later = [&](ir::Memory memory) {
        return !memory.is_world() && memory.space != Space::Holes && rest.writes.contains(memory);
      };
      if (std::ranges::none_of(unit_.effects.of(**at(index)).writes, is_changed_later)) continue;
      rest.writes.merge(unit_.effects.of(Region(at(index), at(end))).writes);
      end = index;
    }
    for (size_t index = 0; index < steps_->size(); ++index)
      (index < end && !dependent_.contains(*at(index)) ? prefix_ : rest_).push_back(*at(index));
  }

  /// Whether the rest of the loop can do as well while the world is changed.
  bool is_blind_outside_can() const {
    Region body = std::exchange(trial_.can->body, {});
    const Effects effects = unit_.effects.of(loop_.body);
    trial_.can->body = std::move(body);
    return !effects.may_refuse && !effects.writes_world() && std::ranges::none_of(effects.reads, &ir::Memory::is_world);
  }

  const Unit& unit_;
  Node& loop_;
  Trial trial_;
  Region* steps_;
  std::set<const Node*> dependent_;
  Region prefix_;
  Region rest_;
};

/// The `can` that every iteration of a counted loop begins with.
std::optional<Trial> first_trial(Node& loop) {
  if (loop.op != Op::For || loop.as<ir::For>().first->range.high >= loop.as<ir::For>().end->range.low)
    return std::nullopt;
  Trial trial{.around = {&loop}};
  for (Node* node = &loop; !node->body.empty(); trial.around.push_back(node)) {
    node = node->body.front();
    if (node->op == Op::Atomic && node->as<ir::Atomic>().scope == ir::Scope::Can) return trial.can = node, trial;
    if (node->op != Op::Block) break;
  }
  return std::nullopt;
}

}  // namespace

void share_prefixes(const Unit& unit) {
  ir::each_region(unit.function.body, [&](Region& region) {
    ir::Builder ir(unit.function, region);
    for (Node* node : std::exchange(region, {})) {
      std::optional<Trial> trial = first_trial(*node);
      std::optional<SharedPrefix> prefix;
      if (trial) prefix.emplace(unit, *node, std::move(*trial));
      prefix && prefix->pays() ? prefix->write(ir) : ir.keep(node);
    }
  });
}

}  // namespace relc::optimise

// Copies what can be known of the code, and turns its checks into jumps.
#include "compiler/optimise/screen.h"

#include <algorithm>
#include <utility>

#include "compiler/ir/walk.h"

namespace relc::optimise {

Screen::Screen(const Unit& unit, const Trial& trial, std::set<const Node*>& tested)
    : unit_(unit),
      trial_(trial),
      tested_(tested),
      ir_(unit.function, test_),
      skip_(ir_.make(Op::Block, Ty::Void, ir::NoOperands{})),
      run_(ir_.make(Op::Block, Ty::Void, ir::NoOperands{})) {}

bool Screen::write(const Region& code) {
  ir::each_node(code, [&](const Node* node) { inside_.insert(node); });
  const auto next = std::ranges::find_if(
      trial_.around, [&](const Node* node) { return inside_.contains(node) && has_trait(node->op, ir::kLoop); });
  if (next != trial_.around.end()) next_loop_ = *next;
  ir_.nest(run_, [&](Node*) {
    follow(code);
    if (!ir::ends(run_->body)) ir_.leave(skip_);
  });
  return !guards_.empty();
}

void Screen::install(Region& code) {
  if (!settled_.empty() && can_settle()) {
    ir::each_region(code, [&](Region& region) {
      for (Node* node : std::exchange(region, {})) {
        const auto found = settled_.find(node);
        found == settled_.end()
            ? region.push_back(node)
            : static_cast<void>(region.insert(region.end(), found->second.begin(), found->second.end()));
      }
    });
  }
  skip_->body = std::move(kept_);
  skip_->body.insert(skip_->body.end(), test_.begin(), test_.end());
  skip_->body.insert(skip_->body.end(), code.begin(), code.end());
  code = {skip_};
}

/// The outcomes are found once, so no iteration may change what they were found from.
bool Screen::can_settle() const {
  const Effects effects = unit_.effects.of(*next_loop_);
  return !effects.writes_world() &&
         std::ranges::none_of(effects.writes, [&](ir::Memory memory) { return read_.contains(memory); });
}

Screen::Known Screen::known(Node* value) const {
  if (!inside_.contains(value)) return {value, true};
  const auto found = values_.find(value);
  return found == values_.end() ? Known{} : found->second;
}

void Screen::follow(const Region& region) {
  for (Node* node : region) {
    if (is_past_can_ || !follow_and_settle(*node)) return;
  }
}

int64_t Screen::inexact_twins() const {
  return std::ranges::count_if(twins_, [](const auto& entry) { return !entry.second.is_exact; });
}

bool Screen::follow_and_settle(Node& node) {
  if (!is_certain_ || doubts_at_can_ < 0 || next_loop_ == nullptr || loops_ > 0 ||
      (node.op != Op::If && node.op != Op::Block))
    return follow(node);
  std::set<const Node*> own;
  std::vector<Node*> results;
  bool has_loop = false;
  bool is_closed = true;
  ir::each_node({&node}, [&](const Node* inner) {
    own.insert(inner);
    has_loop |= ir::has_trait(inner->op, ir::kLoop);
    if (inner->op == Op::Set && own.insert(inner->target).second) results.push_back(inner->target);
    is_closed &= inner->op == Op::Break ? own.contains(inner->target)
                                        : inner->op == Op::Set || !ir::has_trait(inner->op, ir::kWrites);
  });
  const int64_t inexact = inexact_twins();
  if (!follow(node)) return false;
  const auto is_exact = [&](const Node* variable) { return twins_.contains(variable) && twins_[variable].is_exact; };
  if (!has_loop || !is_closed || !is_certain_ || inexact != inexact_twins() || !std::ranges::all_of(results, is_exact))
    return true;
  ir::Builder declaring(unit_.function, kept_);
  ir::Builder standing_in(unit_.function, settled_[&node]);
  for (Node* variable : results) {
    Node* kept = declaring.variable(variable->type, unit_.function.constant(variable->type, 0));
    ir_.set(kept, ir_.get(twins_[variable].node));
    standing_in.set(variable, standing_in.get(kept));
  }
  return true;
}

bool Screen::give_up(const Node& node) {
  if (!obstacle_.valid() && next_loop_ != nullptr) obstacle_ = node.span;
  ir_.leave(run_);
  is_certain_ = false;
  has_given_up_ = true;
  return false;
}

bool Screen::follow(Node& node) {
  switch (node.op) {
    case RELC_ARITHMETIC_OPS:
    case RELC_UNLOWERED_ARITHMETIC_OPS:
    case RELC_TABLE_QUERY_OPS:
    case Op::Load: follow_value(node); return true;
    case Op::Var: {
      twins_[&node] = {ir_.variable(node.type, unit_.function.constant(node.type, 0)), doubts_};
      variables_.push_back(&node);
      if (Node* initial = node.as<ir::Var>().initial) follow_set(node, known(initial));
      return true;
    }
    case Op::Get: {
      const auto twin = twins_.find(node.target);
      if (twin == twins_.end()) read_.insert(memory_of_variable(node.target));
      if (twin == twins_.end() || twin->second.is_exact) {
        values_[&node] = {ir_.get(twin == twins_.end() ? node.target : twin->second.node), true};
      } else if (node.type == Ty::Bool) {
        values_[&node] = {ir_.get(twin->second.node)};
      }
      return true;
    }
    case Op::Set:
      if (!twins_.contains(node.target)) return give_up(node);
      follow_set(*node.target, known(ir::stored_value(node)));
      return true;
    case Op::Store:
      if (doubts_at_can_ < 0 || next_loop_ == nullptr) return give_up(node);
      changed_.insert(node.memory);
      return true;
    case Op::Service:
    case Op::Output: return doubts_at_can_ >= 0 || give_up(node);
    case Op::If: follow_if(node); return true;
    case Op::Block: {
      const Node* made = ir_.block([&](Node* block) {
        twins_[&node] = {block, doubts_};
        follow(node.body);
      });
      doubts_ -= twins_[&node].leaves_in_doubt;
      return !ir::ends(made->body) || ir::any_node(made->body, [&](const Node& inner) { return inner.target == made; });
    }
    case Op::Break: return follow_break(node);
    case Op::For:
    case Op::ForRows:
    case Op::ForMatches: return follow_loop(node);
    case Op::Check: return follow_check(node, ir::condition_of(node));
    case Op::Fail: follow_check(node, ir_.boolean(false)); return false;
    case Op::Atomic: {
      if (&node != trial_.can) return give_up(node);
      doubts_at_can_ = doubts_;
      Node* inside = ir_.block([&](Node*) { follow(node.body); });
      trim(inside->body);
      ir_.leave(run_);
      is_past_can_ = true;
      return false;
    }
    case RELC_MACHINE_OPS:
    case RELC_TABLE_CHANGE_OPS:
    case Op::Call:
    case Op::Address:
    case Op::Bulk:
    case Op::TotalSoFar:
    case Op::FastForward:
    case Op::StartHoles:
    case Op::Hole:
    case Op::Bound:
    case Op::SetBound:
    case Op::Measure:
    case Op::Zeroed:
    case RELC_SHORTCUT_OPS:
    case Op::Poll: break;
  }
  return give_up(node);
}

void Screen::follow_value(Node& node) {
  const bool is_exact = std::ranges::all_of(node.operands(), [&](Node* operand) { return known(operand).is_exact; });
  if (is_exact && !(node.op == Op::Load && changed_.contains(node.memory))) {
    Node* copy = ir_.make_like(node, node.type);
    copy->declared = node.declared;
    for (Node*& operand : copy->operands()) operand = known(operand).node;
    if (node.op == Op::Load) read_.insert(node.memory);
    values_[&node] = {ir_.append(copy), true};
  } else if (node.type == Ty::Bool && (node.op == Op::And || node.op == Op::Or)) {
    const auto bound = [&](Node* side) { return known(side).node != nullptr ? known(side).node : ir_.boolean(true); };
    values_[&node] = {ir_.binary(node.op, bound(node.left()), bound(node.right()))};
  }
}

void Screen::follow_set(Node& variable, Known value) {
  Twin& twin = twins_[&variable];
  if (doubts_ != twin.doubts) value = {};
  // One flag serves every path, so a variable that was ever unknown stays so.
  twin.is_exact = twin.is_exact && value.is_exact;
  if (value.is_exact || variable.type == Ty::Bool)
    ir_.set(twin.node, value.node != nullptr ? value.node : ir_.boolean(true));
}

void Screen::follow_if(Node& node) {
  const Known condition = known(ir::condition_of(node));
  if (condition.is_exact) {
    ir_.if_else(condition.node, [&] { follow(node.body); }, [&] { follow(node.otherwise); });
    return;
  }
  // Each side is in an `if` of its own, so that a jump may end it.
  ++doubts_;
  is_certain_ = false;
  ir_.if_then(condition.node != nullptr ? condition.node : ir_.boolean(true), [&] { follow(node.body); });
  ir_.if_then(ir_.boolean(true), [&] { follow(node.otherwise); });
  --doubts_;
}

bool Screen::follow_break(const Node& node) {
  const auto twin = twins_.find(node.target);
  if (twin == twins_.end()) return give_up(node);
  if (doubts_ == twin->second.doubts) {
    ir_.leave(twin->second.node);
  } else {
    ++doubts_;
    ++twin->second.leaves_in_doubt;
  }
  return false;
}

bool Screen::follow_loop(Node& node) {
  if (std::ranges::count(trial_.around, &node) > 0) {
    // Iterations that do nothing are all alike, so one stands for them, unless it leaves something for the next.
    const Effects effects = unit_.effects.of(node);
    is_certain_ &= node.op == Op::For && node.as<ir::For>().first->range.high < node.as<ir::For>().end->range.low;
    for (Node* variable : variables_) {
      if (effects.writes.contains(memory_of_variable(variable))) follow_set(*variable, {});
    }
    ir_.block([&](Node*) { follow(node.body); });
    return true;
  }
  const bool has_exact_bounds =
      std::ranges::all_of(node.operands(), [&](Node* operand) { return known(operand).is_exact; });
  if (next_loop_ == nullptr || !has_exact_bounds) return give_up(node);
  // A loop is followed only if nothing in it is unknown, since its end could then change what its start knows.
  const auto before = std::tuple(inexact_twins(), changed_.size(), doubts_);
  const auto guards = std::pair(guards_, tested_);
  Node* copy = ir_.make_like(node, node.type);
  for (Node*& operand : copy->operands()) operand = known(operand).node;
  copy->range = node.range;
  values_[&node] = {copy, true};
  ++loops_;
  ir_.fill(copy->body, [&] { follow(node.body); });
  --loops_;
  if (before == std::tuple(inexact_twins(), changed_.size(), doubts_)) {
    ir_.append(copy);
    return true;
  }
  std::tie(guards_, tested_) = guards;
  return give_up(node);
}

bool Screen::follow_check(const Node& node, Node* condition) {
  const Known holds = known(condition);
  const rel::Cause cause = node.site().cause();
  const auto leave_unless = [&](Node* block) {
    if (!holds.node->is_const(1)) ir_.leave_if(ir_.negation(holds.node), block);
  };
  is_certain_ &= holds.is_exact;
  if (rel::status_of(cause) == rel::Status::Fault || doubts_at_can_ < 0) {
    if (is_certain_ && node.op == Op::Check && rel::status_of(cause) == rel::Status::Fault) {
      Node* copy = ir_.make_like(node, node.type);
      *copy->operands().begin() = holds.node;
      ir_.append(copy);
      return true;
    }
    is_certain_ = false;
    if (holds.is_exact) leave_unless(run_);
    return holds.is_exact || cause == rel::Cause::OutOfMemory || give_up(node);
  }
  if (doubts_ != doubts_at_can_) return true;
  // An outer screen that stopped short of it may have let it through.
  if (tested_.contains(&node) && !is_certain_) return true;
  if (tested_.contains(&node)) return leave_unless(skip_), true;
  if (holds.node != nullptr) leave_unless(skip_);
  if (holds.is_exact && !has_given_up_) tested_.insert(&node);
  const bool is_useful = holds.node != nullptr && !holds.node->is_const(1);
  if (is_useful && cause != rel::Cause::BadArgument) guards_.push_back(node.span);
  return true;
}

void Screen::trim(Region& region) const {
  const auto decides = [&](Node* node) {
    bool found = false;
    ir::each_node({node}, [&](const Node* inner) {
      found = found || inner->target == skip_ || inner->op == Op::Check ||
              (inner->op == Op::Set && std::ranges::count(kept_, inner->target) > 0);
    });
    return found;
  };
  while (!region.empty() && !decides(region.back())) region.pop_back();
  if (region.empty() || (region.back()->op != Op::If && region.back()->op != Op::Block)) return;
  trim(region.back()->body);
  trim(region.back()->otherwise);
}

}  // namespace relc::optimise

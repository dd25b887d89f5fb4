#include "compiler/optimise/idle_iterations.h"

#include "compiler/ir/infer_range.h"
#include "compiler/ir/walk.h"

namespace relc::optimise {
namespace {

constexpr int64_t kMostInnerIterations = 64;

}  // namespace

IdleIterations::IdleIterations(const Unit& unit, const Node& loop)
    : unit_(unit),
      loop_(loop),
      values_(unit.function.node_count()),
      is_assumed_(values_.size()),
      is_inside_(values_.size()),
      worked_out_in_(values_.size()),
      slots_(values_.size(), -1) {
  ir::each_node(loop.body, [&](const Node* node) {
    is_inside_[node->id] = true;
    if (node->op != Op::Block) return;
    slots_[node->id] = static_cast<int32_t>(exits_.size());
    exits_.emplace_back();
  });
}

void IdleIterations::assume(const Node& node, int64_t value) {
  is_assumed_[node.id] = true;
  values_[node.id] = {value, value};
}

bool IdleIterations::is_idle() {
  ++iteration_;
  State state(1);
  return run(loop_.body, state);
}

ir::Range IdleIterations::range_of(const Node* node) {
  if (node->is_const()) return node->range;
  if (is_inside_[node->id] || is_assumed_[node->id]) return values_[node->id];
  if (!ir::has_trait(node->op, ir::kPure) || node->op == Op::Param) return node->range;
  if (std::exchange(worked_out_in_[node->id], iteration_) != iteration_) {
    values_[node->id] = ir::infer_range(*node, [&](const Node* operand) { return range_of(operand); });
  }
  return values_[node->id];
}

void IdleIterations::join(State& into, const State& other) {
  if (into.empty() || other.empty()) {
    if (into.empty()) into = other;
    return;
  }
  // A variable that only one of them has is out of sight by now.
  for (size_t slot = 0; slot < std::min(into.size(), other.size()); ++slot) into[slot] = into[slot].join(other[slot]);
}

bool IdleIterations::run(const Region& region, State& state) {
  for (const Node* node : region) {
    if (state.empty()) break;
    if (!run(*node, state)) return false;
  }
  return true;
}

bool IdleIterations::keeps_value(const Node* value, const Node& variable) {
  if (!is_inside_[value->id]) return false;
  if (value->op == Op::Get) return value->target == &variable;
  if (value->op == Op::Select) {
    const auto [condition, if_true, if_false] = value->as<ir::Select>();
    return range_of(condition).is_point() && keeps_value(range_of(condition).low != 0 ? if_true : if_false, variable);
  }
  if ((value->op != Op::Add && value->op != Op::Or) || value->type == Ty::F32) return false;
  const auto adds_nothing = [&](const Node* old, const Node* term) {
    return range_of(term) == ir::Range{0, 0} && keeps_value(old, variable);
  };
  return adds_nothing(value->left(), value->right()) || adds_nothing(value->right(), value->left());
}

bool IdleIterations::run(const Node& node, State& state) {
  ++work_;
  ir::Range& result = values_[node.id];
  if (ir::has_trait(node.op, ir::kPure)) {
    result = ir::infer_range(node, [&](const Node* operand) { return range_of(operand); });
  } else if (node.op == Op::Get) {
    result = is_inside_[node.target->id] ? state[slots_[node.target->id]] : node.target->range;
  } else if (node.op == Op::Var) {
    if (slots_[node.id] < 0) slots_[node.id] = static_cast<int32_t>(variables_++);
    state.resize(std::max(state.size(), variables_));
    state[slots_[node.id]] = node.operands().empty() ? ir::Range{} : range_of(node.as<ir::Var>().initial);
  } else if (node.op == Op::Set) {
    if (!is_inside_[node.target->id]) return keeps_value(ir::stored_value(node), *node.target);
    state[slots_[node.target->id]] = range_of(ir::stored_value(node));
  } else if (node.op == Op::If) {
    const ir::Range condition = range_of(ir::condition_of(node));
    if (condition.is_point()) return run(condition.low != 0 ? node.body : node.otherwise, state);
    State other = state;
    if (!run(node.body, state) || !run(node.otherwise, other)) return false;
    join(state, other);
  } else if (node.op == Op::Block) {
    exits_[slots_[node.id]].clear();
    if (!run(node.body, state)) return false;
    join(state, exits_[slots_[node.id]]);
  } else if (node.op == Op::Break) {
    if (!is_inside_[node.target->id]) return false;
    join(exits_[slots_[node.target->id]], state);
    state.clear();
  } else if (node.op == Op::For) {
    return run_loop(node, state);
  } else if (node.op == Op::Check) {
    return range_of(ir::condition_of(node)) == ir::Range{1, 1};
  } else if (ir::has_trait(node.op, ir::kWrites | ir::kFails | ir::kControl)) {
    return false;
  } else if (!is_assumed_[node.id]) {
    result = node.range;
    if (node.op != Op::Load || node.memory.space != Space::Data || node.type == Ty::F32) return true;
    const std::vector<rel::Word>& words = unit_.module.data[node.memory.id];
    const ir::Range element = range_of(ir::element_of(node));
    if (element.is_point() && element.within({0, std::ssize(words) - 1}))
      result = {words[element.low], words[element.low]};
  }
  return true;
}

bool IdleIterations::run_loop(const Node& node, State& state) {
  const ir::Range first = range_of(node.as<ir::For>().first);
  const ir::Range end = range_of(node.as<ir::For>().end);
  if (!first.is_point() || __int128_t{end.high} - first.low > kMostInnerIterations) return false;
  State finished;
  for (int64_t counter = first.low; counter < end.high && !state.empty(); ++counter) {
    if (counter >= end.low) join(finished, state);
    values_[node.id] = {counter, counter};
    if (!run(node.body, state)) return false;
  }
  join(state, finished);
  return true;
}

}  // namespace relc::optimise

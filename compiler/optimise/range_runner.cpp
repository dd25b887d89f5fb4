#include "compiler/optimise/range_runner.h"

#include "compiler/ir/infer_range.h"
#include "compiler/ir/walk.h"

namespace relc::optimise {

RangeRunner::RangeRunner(const Unit& unit, const Node& loop, Limits limits)
    : unit_(unit),
      loop_(loop),
      limits_(limits),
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

void RangeRunner::assume(const Node& node, int64_t value) {
  is_assumed_[node.id] = true;
  values_[node.id] = {value, value};
}

bool RangeRunner::run_iteration() {
  ++iteration_;
  State state(1);
  return run(loop_.body, state);
}

ir::Range RangeRunner::range_of(const Node* node) {
  if (node->is_const()) return node->range;
  if (is_inside_[node->id] || is_assumed_[node->id]) return values_[node->id];
  if (!ir::has_trait(node->op, ir::kPure) || node->op == Op::Param) return node->range;
  if (std::exchange(worked_out_in_[node->id], iteration_) != iteration_) {
    values_[node->id] = ir::infer_range(*node, [&](const Node* operand) { return range_of(operand); });
  }
  return values_[node->id];
}

void RangeRunner::join(State& into, const State& other) {
  if (into.empty() || other.empty()) {
    if (into.empty()) into = other;
    return;
  }
  // A variable that only one of them has is out of sight by now.
  for (size_t slot = 0; slot < std::min(into.size(), other.size()); ++slot) into[slot] = into[slot].join(other[slot]);
}

bool RangeRunner::run(const Region& region, State& state) {
  for (const Node* node : region) {
    if (state.empty()) break;
    if (!run(*node, state)) return false;
  }
  return true;
}

bool RangeRunner::keeps_value(const Node* value, const Node& variable) {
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

bool RangeRunner::run(const Node& node, State& state) {
  if (++work_ > limits_.work) return false;
  ir::Range& result = values_[node.id];
  if (ir::has_trait(node.op, ir::kPure)) {
    result = ir::infer_range(node, [&](const Node* operand) { return range_of(operand); });
  } else if (node.op == Op::Get) {
    result = is_inside_[node.target->id] ? state[slots_[node.target->id]] : node.target->range;
  } else if (node.op == Op::Var) {
    if (slots_[node.id] < 0) slots_[node.id] = static_cast<int32_t>(variables_++);
    state.resize(std::max(state.size(), variables_));
    state[slots_[node.id]] = node.operands().empty() ? node.range : range_of(node.as<ir::Var>().initial);
  } else if (node.op == Op::Set) {
    if (!is_inside_[node.target->id]) return keeps_value(ir::stored_value(node), *node.target) || goes_past(node);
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
    if (is_inside_[node.target->id]) join(exits_[slots_[node.target->id]], state);
    state.clear();
    return is_inside_[node.target->id] || goes_past(node);
  } else if (node.op == Op::For) {
    return run_loop(node, state);
  } else if (node.op == Op::Check) {
    const ir::Range condition = range_of(ir::condition_of(node));
    if (condition.high == 0) state.clear();
    return condition.low == 1 || goes_past(node);
  } else if (ir::has_trait(node.op, ir::kWrites | ir::kFails | ir::kControl)) {
    return run_in_general(node, state);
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

bool RangeRunner::run_loop(const Node& node, State& state) {
  const ir::Range first = range_of(node.as<ir::For>().first);
  const ir::Range end = range_of(node.as<ir::For>().end);
  // A long loop may still stop soon, as a `while` along a board does.
  constexpr int64_t kMostSteps = 32;
  const bool is_long = __int128_t{end.high} - first.low > limits_.iterations;
  const auto leaves = [](const Node& inner) { return inner.op == Op::Break; };
  if (!first.is_point() || (is_long && (endless_.contains(&node) || !ir::any_node(node.body, leaves))))
    return run_in_general(node, state);
  State finished;
  for (int64_t counter = first.low; counter < end.high && !state.empty(); ++counter) {
    if (is_long && counter - first.low == kMostSteps) {
      endless_.insert(&node);
      join(state, finished);
      return run_in_general(node, state);
    }
    if (counter >= end.low) join(finished, state);
    values_[node.id] = {counter, counter};
    if (!run(node.body, state)) return false;
  }
  join(state, finished);
  return true;
}

/// Whatever it sets may hold anything, so one run of its regions stands for any number, whole or cut short.
bool RangeRunner::run_in_general(const Node& node, State& state) {
  if (!goes_past(node)) return false;
  values_[node.id] = node.range;
  const auto forget = [&](const Node* set) {
    ++work_;
    if (set->op != Op::Set || !is_inside_[set->target->id]) return;
    const int32_t slot = slots_[set->target->id];
    if (slot >= 0 && slot < std::ssize(state)) state[slot] = set->target->range;
  };
  ir::each_node(node.body, forget);
  ir::each_node(node.otherwise, forget);
  State first = state;
  State second = state;
  return run(node.body, first) && run(node.otherwise, second);
}

}  // namespace relc::optimise

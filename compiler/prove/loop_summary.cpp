// Works out the state after a loop from one general iteration.
#include "compiler/prove/loop_summary.h"

#include "compiler/prove/algebra.h"

namespace relc::prove {

LoopSummary::LoopSummary(Executor& executor, const Executor::Loop& loop)
    : executor_(executor),
      loop_(loop),
      world_(executor.world_),
      terms_(executor.terms_),
      variable_(loop.traversal.extent.variable),
      before_(executor.state_),
      effects_(executor.session_.effects().of_statement(loop.stmt)),
      iterations_(loop.traversal.extent) {
  for (const unsigned cell : effects_.cells.set_bits()) written_.push_back(static_cast<int32_t>(cell));
  for (const int32_t local : effects_.locals) {
    if (!executor.local(local).is_null()) written_.push_back(executor.frame_ + local);
  }
}

void LoopSummary::run() {
  const size_t first_change = executor_.changes_.size();
  take_general_iteration();
  executor_.state_ = before_;
  find_last_iteration();
  for (const int32_t cell : written_) relate_iterations(cell);

  Cells& cells = executor_.state_.cells;
  world_.forget(cells, effects_.cells, executor_.scope_);
  for (const int32_t cell : written_) cells[cell] = final_value(cell, cells[cell]);
  for (size_t i = 0; i < executor_.quantities_.size(); ++i) {
    const Term amount = total_gain(i);
    cells[executor_.gain_cell(i)] = before_.cells[executor_.gain_cell(i)] + amount;
    if (i == 0) executor_.merge_changes(first_change, amount);
  }
  executor_.assume(always(iterations_, refined(assumptions_)));
  take_exits();
}

void LoopSummary::take_general_iteration() {
  Executor::State& state = executor_.state_;
  const bool is_caught = !executor_.exits_.refused.is_null();
  const Override<Executor::Exits> exits(executor_.exits_, {.refused = is_caught ? terms_.truth(false) : Term()});
  const size_t first_assumption = executor_.assumptions_.size();
  executor_.scope_.push_back(variable_);

  world_.forget(state.cells, effects_.cells, executor_.scope_);
  for (const int32_t cell : written_) {
    if (cell >= world_.size())
      state.cells[cell] = executor_.unknown(*executor_.function_->locals[cell - executor_.frame_].type);
    cell_of_start_[state.cells[cell]->index] = cell;
  }
  for (size_t i = 0; i < executor_.quantities_.size(); ++i) state.cells[executor_.gain_cell(i)] = terms_.number(0);
  state.guard = both(state.guard, iterations_.condition);
  start_ = state.cells;
  executor_.iterate(loop_, variable_);

  executor_.scope_.pop_back();
  assumptions_ = executor_.take_assumptions(first_assumption);
  exits_ = executor_.exits_;
  next_ = state;
  end_ = state;
  for (const auto& [target, jumped] : exits_.jumps) executor_.join(end_, jumped);
  if (!end_.is_reached()) end_.cells = start_;
}

void LoopSummary::find_last_iteration() {
  leaves_ = exits_.refused.is_null() ? terms_.truth(false) : exits_.refused;
  for (const auto& [target, jumped] : exits_.jumps) {
    if (jumped.is_reached()) leaves_ = either(leaves_, jumped.guard);
  }
  is_left_ = leaves_.equals(0) ? leaves_ : executor_.unknown_truth();
  last_ = executor_.unknown_number();
  if (leaves_.equals(0)) return;
  iterations_.condition = both(iterations_.condition, implies(is_left_, at_most(variable_, last_)));
  iterations_.size = Term();
  assumptions_ = both(assumptions_, implies(leaves_, both(is_left_, same(variable_, last_))));
}

void LoopSummary::relate_iterations(int32_t cell) {
  if (!is_column(cell) || changes_only_when_leaving(cell)) return;
  Term is_other = terms_.truth(true);
  Term after = end_.cells[cell];
  if (is_own_column(cell)) {
    const Term is_own = same(terms_.row(), variable_);
    is_other = negation(is_own);
    after = substitute(after, is_own, terms_.truth(false));
  }
  const Term changes = both(both(iterations_.condition, is_other), negation(same(after, start_[cell])));
  disturbed_[cell] = substitute(changes, variable_, pick_iteration(cell));
}

/// Puts in what is known about the cells at the start of the iteration.
Term LoopSummary::refined(Term term) const {
  const auto refine = [&](Term application) {
    const auto found = cell_of_start_.find(application->index);
    if (found == cell_of_start_.end()) return application;
    const int32_t cell = found->second;
    const Term original = before_.cells[cell];
    if (changes_only_when_leaving(cell)) return with_operands_of(application, original);
    const size_t row = executor_.scope_.size() + 1;
    if (!is_own_column(cell) || application.operand(row) != application.operand(row - 1)) return application;
    return with_operands_of(application, choose(disturbed_.at(cell), start_[cell], original));
  };
  return replace_applications(term, refine, variable_);
}

/// An unknown iteration for each slot of the cell.
Term LoopSummary::pick_iteration(int32_t cell) const {
  std::vector<Term> parameters = start_[cell]->operands;
  std::erase(parameters, variable_);
  return terms_.new_symbol(parameters);
}

/// Where no iteration changes a zero, a row that any of them leaves at zero ends so.
Term LoopSummary::is_emptied(int32_t cell) const {
  const Term end = end_.cells[cell];
  if (!substitute(end, start_[cell], terms_.number(0)).equals(0)) return terms_.truth(false);
  return exists(iterations_, refined(is_zero(end)));
}

Term LoopSummary::final_value(int32_t cell, Term forgotten) const {
  const Term original = before_.cells[cell];
  const Term end = end_.cells[cell];
  if (changes_only_when_leaving(cell)) return choose(is_left_, at(end, last_), original);
  if (is_number(cell)) return original + sum(iterations_, refined(end - start_[cell]));
  if (is_column(cell)) {
    const Term row = terms_.row();
    const Term undisturbed =
        is_own_column(cell) ? choose(at(iterations_.condition, row), at(end, row), original) : original;
    const Term value = choose(disturbed_.at(cell), forgotten, undisturbed);
    const bool is_reached_by_key = world_.cell(cell).kind == CellKind::Field && !is_own_column(cell);
    return is_reached_by_key ? gate(negation(is_emptied(cell)), value) : value;
  }
  if (cell < world_.size() && world_.cell(cell).kind != CellKind::Global) return forgotten;
  const Term last_writer = pick_iteration(cell);
  const Term writes = both(iterations_.condition, negation(same(end, start_[cell])));
  return choose(at(writes, last_writer), at(end, last_writer), original);
}

Term LoopSummary::total_gain(size_t quantity) {
  const Term gain = refined(end_.cells[executor_.gain_cell(quantity)]);
  if (executor_.strategy_.is_modular && !gain.equals(0)) {
    const Term in_iteration = both(iterations_.condition, refined(both(assumptions_, end_.guard)));
    if (executor_.session_.is_balanced(both(executor_.assumptions_from(0), in_iteration), gain))
      return terms_.number(0);
  }
  return sum(iterations_, gain);
}

void LoopSummary::take_exits() {
  if (leaves_.equals(0)) return;
  executor_.assume(implies(is_left_, at(both(leaves_, assumptions_), last_)));
  if (!exits_.refused.is_null()) executor_.refuse_unless(negation(both(is_left_, at(exits_.refused, last_))));
  for (const auto& [target, jumped] : exits_.jumps) {
    if (target == Executor::kAfterLoop || !jumped.is_reached()) continue;
    const Term result = target == Executor::kCaller ? jumped.cells[executor_.result_cell()] : Term();
    executor_.state_.cells[executor_.result_cell()] = result.is_null() ? result : at(result, last_);
    executor_.jump(target, both(is_left_, at(jumped.guard, last_)));
  }
}

bool LoopSummary::is_column(int32_t cell) const {
  return cell < world_.size() &&
         (world_.cell(cell).kind == CellKind::Field || world_.cell(cell).kind == CellKind::Alive);
}

bool LoopSummary::is_own_column(int32_t cell) const {
  return is_column(cell) && world_.cell(cell).owner == iterations_.domain;
}

/// Whether it is a global or local that holds ints or fixed numbers.
bool LoopSummary::is_number(int32_t cell) const {
  if (cell < world_.size() && world_.cell(cell).kind != CellKind::Global) return false;
  const Type* type =
      cell < world_.size() ? world_.cell(cell).type : executor_.function_->locals[cell - executor_.frame_].type;
  return type->innermost()->is(TypeKind::Int) || type->innermost()->is(TypeKind::Fixed);
}

bool LoopSummary::changes_only_when_leaving(int32_t cell) const {
  return !next_.is_reached() || next_.cells[cell] == start_[cell];
}

}  // namespace relc::prove

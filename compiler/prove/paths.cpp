// The executor's paths: what is known on them, and how they fork and join.
#include <algorithm>
#include <iterator>

#include "compiler/prove/algebra.h"
#include "compiler/prove/executor.h"

namespace relc::prove {
namespace {

/// The conjuncts of `guard` that `other` lacks.
Term beyond(Term guard, Term other) {
  const std::vector<Term> own = conjuncts(guard);
  const std::vector<Term> others = conjuncts(other);
  std::vector<Term> rest;
  std::set_difference(own.begin(), own.end(), others.begin(), others.end(), std::back_inserter(rest), ByAge());
  return conjunction(guard.terms(), rest);
}

bool entails(Term guard, Term truth) { return truth == guard || truth.equals(1) || beyond(truth, guard).equals(1); }

Term guard_of_both(Term left, Term right) {
  const Term only_left = beyond(left, right);
  return both(beyond(left, only_left), either(only_left, beyond(right, left)));
}

}  // namespace

/// Whether all that was known under `guard` is known here.
bool Executor::is_on_path(Term guard) const { return entails(state_.guard, guard); }

/// `truth`, or its value if the assumptions so far state it outright.
Term Executor::decide(Term truth) const {
  if (truth.is_number() || truth.has_placeholder()) return truth;
  const auto is_known = [&](Term claim) {
    return entails(state_.guard, claim) ||
           std::any_of(assumptions_.begin(), assumptions_.end(),
                       [&](const Assumption& known) { return known.truth == claim && is_on_path(known.guard); });
  };
  if (is_known(negation(truth))) return terms_.truth(false);
  const std::vector<Term> claims = conjuncts(truth);
  return std::all_of(claims.begin(), claims.end(), is_known) ? terms_.truth(true) : truth;
}

void Executor::assume(Term truth) {
  for (const Term claim : conjuncts(truth)) {
    if (!decide(claim).equals(1)) assumptions_.push_back({state_.guard, claim});
  }
}

void Executor::refuse_unless(Term truth) {
  if (exits_.refused.is_null()) return assume(truth);
  truth = decide(truth);
  exits_.refused = either(exits_.refused, both(state_.guard, negation(truth)));
  state_.guard = both(state_.guard, truth);
}

Term Executor::assumptions_from(size_t first) const {
  std::vector<Term> truths;
  for (size_t i = first; i < assumptions_.size(); ++i)
    truths.push_back(implies(assumptions_[i].guard, assumptions_[i].truth));
  return conjunction(terms_, truths);
}

Term Executor::take_assumptions(size_t first) {
  const Term assumptions = assumptions_from(first);
  assumptions_.resize(first);
  return assumptions;
}

/// Whether the present point is reached, given that an earlier one with this guard was.
Term Executor::relative_guard(Term outer) const { return beyond(state_.guard, outer); }

/// A local that one side lacks has gone out of scope.
void Executor::merge_cells(Term condition, Cells& then, const Cells& otherwise) {
  for (size_t i = 0; i < then.size(); ++i) {
    if (then[i] == otherwise[i]) continue;
    then[i] = then[i].is_null() || otherwise[i].is_null() ? Term() : choose(condition, then[i], otherwise[i]);
  }
}

void Executor::branch(Term condition, Action then, Action otherwise) {
  condition = decide(condition);
  if (condition.is_number()) return condition.equals(1) ? then() : otherwise();
  terms_.spend(state_.cells.size() / 16);
  const Term guard = state_.guard;
  State other{both(guard, negation(condition)), state_.cells};
  const auto runs_to_its_end = [&](Action action) {
    const Term entry = state_.guard;
    action();
    return state_.guard == entry;
  };
  state_.guard = both(guard, condition);
  bool is_whole = runs_to_its_end(then);
  std::swap(state_, other);
  is_whole = runs_to_its_end(otherwise) && is_whole;
  if (!state_.is_reached() || !other.is_reached()) {
    join(state_, std::move(other));
  } else {
    merge_cells(negation(condition), state_.cells, other.cells);
    state_.guard = guard_of_both(state_.guard, other.guard);
  }
  if (is_whole) state_.guard = guard;
}

Term Executor::select(Term condition, Computation then, Computation otherwise) {
  Term first;
  Term second;
  branch(condition, [&] { first = then(); }, [&] { second = otherwise(); });
  if (first.is_null() || second.is_null()) return first.is_null() ? second : first;
  return choose(condition, first, second);
}

/// Sends the paths on which `condition` holds to `target`.
void Executor::jump(Target target, Term condition) {
  condition = decide(condition);
  if (condition.equals(0)) return;
  join(exits_.jumps[target], {both(state_.guard, condition), state_.cells});
  state_.guard = both(state_.guard, negation(condition));
}

/// No path is in both. Returns what tells the paths of `into` from those of `other`.
Term Executor::join(State& into, State other) const {
  if (!other.is_reached()) return terms_.truth(true);
  if (!into.is_reached()) {
    into = std::move(other);
    return terms_.truth(false);
  }
  const Term own = beyond(into.guard, other.guard);
  const Term others = beyond(other.guard, into.guard);
  const Term is_own = conjuncts(own).size() <= conjuncts(others).size() ? own : negation(others);
  merge_cells(is_own, into.cells, other.cells);
  into.guard = guard_of_both(into.guard, other.guard);
  return is_own;
}

/// Runs `action`, and returns the paths that it sent to `target`.
Executor::State Executor::divert(Target target, Action action) {
  State outer = std::exchange(exits_.jumps[target], {});
  action();
  return std::exchange(exits_.jumps[target], std::move(outer));
}

/// Runs `action`, and then goes on with the paths that it sent to `target` as well.
void Executor::rejoin(Target target, Action action) {
  const auto waiting = [&] {
    std::vector<Term> guards = {exits_.refused};
    for (const auto& [other, jumped] : exits_.jumps) {
      if (jumped.is_reached()) guards.push_back(jumped.guard);
    }
    return guards;
  };
  const Term guard = state_.guard;
  const std::vector<Term> before = waiting();
  State jumped = divert(target, action);
  join(state_, std::move(jumped));
  if (waiting() == before) state_.guard = guard;
}

Term Executor::random_draw(bool is_truth) const {
  const Term draw = terms_.new_symbol(scope_, is_truth);
  terms_.symbol(draw).is_drawn = true;
  return draw;
}

Term Executor::unknown(const Type& type) const { return world_.unknown(type, state_.cells, scope_); }

}  // namespace relc::prove

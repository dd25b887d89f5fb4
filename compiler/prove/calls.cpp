// The executor's calls: followed where they are small, and known by their summary otherwise.
#include <algorithm>

#include "compiler/prove/algebra.h"
#include "compiler/prove/executor.h"
#include "compiler/prove/values.h"

namespace relc::prove {

Executor::Executor(Session& session, const Strategy& strategy)
    : session_(session),
      program_(session.program()),
      world_(session.world()),
      terms_(session.terms()),
      quantities_(session.quantities()),
      strategy_(strategy),
      state_{terms_.truth(true), world_.initial()} {
  state_.cells.resize(result_cell(), terms_.number(0));
  state_.cells.emplace_back();
}

Run Executor::run(int32_t function, std::vector<Term> arguments) {
  const Function& declared = program_.functions[function];
  arguments.resize(declared.parameters.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].is_null()) arguments[i] = unknown(*declared.locals[i].type);
  }
  for (size_t i = 0; i < arguments.size(); ++i) assume(is_good_argument(declared, i, arguments[i]));
  if (declared.kind == FunctionKind::Action) assume(negation(has_ended()));
  const Term result = follow(function, arguments);
  std::vector<Term> gains(state_.cells.begin() + gain_cell(0), state_.cells.begin() + result_cell());
  return {std::move(arguments), take_facts(0), std::move(gains), result, std::move(changes_)};
}

Term Executor::call(const Expr& expr, bool in_chain) {
  const std::vector<Term> arguments = expr.kind == ExprKind::FieldFormula
                                          ? std::vector{evaluate_object(*expr.operands[0], in_chain)}
                                          : evaluate_all(expr.operands);
  const Function& callee = program_.functions[expr.index];
  for (size_t i = 0; i < arguments.size(); ++i) assume(is_good_argument(callee, i, arguments[i]));
  return invoke(expr, arguments);
}

Term Executor::attempt(const Expr& expr) {
  const std::vector<Term> arguments = evaluate_all(expr.operands);
  const bool is_large = session_.effects().of_function(expr.index).size > strategy_.largest_call;
  if (expr.kind == ExprKind::Can && is_large) return unknown_truth();

  const State before = state_;
  const size_t first_change = changes_.size();
  const Override<Term> refused(exits_.refused, terms_.truth(false));
  const Function& callee = program_.functions[expr.index];
  for (size_t i = 0; i < arguments.size(); ++i) refuse_unless(is_good_argument(callee, i, arguments[i]));
  invoke(expr, arguments);

  const Term is_ok = relative_guard(before.guard);
  if (expr.kind == ExprKind::Can) {
    state_ = before;
  } else {
    merge_cells(is_ok, state_.cells, before.cells);
    state_.guard = before.guard;
  }
  if (!quantities_.empty()) merge_changes(first_change, state_.cells[gain_cell(0)] - before.cells[gain_cell(0)]);
  return is_ok;
}

Term Executor::is_good_argument(const Function& function, size_t position, Term argument) const {
  const Type& type = *function.locals[position].type;
  if (!function.parameters[position].takes_none) return is_alive(type.declaration, argument);
  return throughout(fits(argument, type), type);
}

/// The arguments have been checked.
Term Executor::invoke(const Expr& call, const std::vector<Term>& arguments) {
  const Function& callee = program_.functions[call.index];
  if (callee.kind == FunctionKind::Action && !call.skips_ended_check) refuse_unless(negation(has_ended()));
  const Effects& effects = session_.effects().of_function(call.index);
  if (strategy_.is_measuring && effects.reads_world) return follow(call.index, arguments);
  const auto is_changed = [&](const Quantity& quantity) { return session_.may_change(call.index, quantity); };
  const bool is_settled = strategy_.is_modular && std::any_of(quantities_.begin(), quantities_.end(), is_changed) &&
                          session_.summary(call.index).is_complete();
  return is_settled || effects.size > strategy_.largest_call ? skip(call.index, arguments)
                                                             : follow(call.index, arguments);
}

Term Executor::has_ended() {
  const bool is_large = session_.effects().of_function(program_.ended).size > strategy_.largest_call;
  return is_large ? unknown_truth() : follow(program_.ended, {});
}

Term Executor::follow(int32_t function, const std::vector<Term>& arguments) {
  const Function& callee = program_.functions[function];
  const Override<const Function*> running(function_, &callee);
  const Override<int32_t> frame(frame_, static_cast<int32_t>(state_.cells.size()));
  const Override<int32_t> calls(calls_, calls_ + 1);
  state_.cells.insert(state_.cells.end(), arguments.begin(), arguments.end());
  state_.cells.resize(frame_ + callee.locals.size());
  rejoin(&Exits::returned, [&] { execute(callee.body); });
  state_.cells.resize(frame_);
  const Term result = std::exchange(state_.cells[result_cell()], Term());
  return result.is_null() ? terms_.number(0) : result;
}

Term Executor::skip(int32_t function, const std::vector<Term>& arguments) {
  const Function& callee = program_.functions[function];
  const Effects& effects = session_.effects().of_function(function);
  if (!callee.changes_world()) {
    const auto is_array = [](Term argument) { return argument.has_placeholder(); };
    const bool is_plain = !effects.reads_world && !callee.result->is_array() &&
                          std::none_of(arguments.begin(), arguments.end(), is_array);
    if (!is_plain) return unknown(*callee.result);
    const Term result = terms_.opaque("call " + std::to_string(function), arguments, callee.result->is(TypeKind::Bool));
    assume_fits(result, *callee.result);
    return result;
  }
  if (!exits_.refused.is_null()) refuse_unless(unknown_truth());
  const Summary& summary = session_.summary(function);
  Substitution given;
  for (size_t i = 0; i < summary.parameters.size(); ++i) given.emplace_back(summary.parameters[i], arguments[i]);
  for (size_t i = 0; i < quantities_.size(); ++i) {
    gain(i, summary.gains[i].is_null() ? unknown_number() : substitute(summary.gains[i], given));
  }
  world_.forget(state_.cells, effects.cells, scope_);
  return unknown(*callee.result);
}

}  // namespace relc::prove

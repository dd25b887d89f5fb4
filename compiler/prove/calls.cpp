// The executor's calls: followed where they are small, and known by their summary otherwise.
#include <llvm/Support/ErrorHandling.h>

#include <algorithm>

#include "compiler/base/text.h"
#include "compiler/prove/algebra.h"
#include "compiler/prove/executor.h"
#include "compiler/prove/values.h"

namespace relc::prove {
namespace {

bool is_result(const Function& function, size_t parameter) {
  switch (function.parameters[parameter].passing) {
    case Passing::Value:
    case Passing::InOut: return false;
    case Passing::Result: return true;
  }
  llvm_unreachable("a way of passing has no case");
}

bool is_var(const Function& function, size_t parameter) {
  return function.parameters[parameter].passing == Passing::InOut;
}

}  // namespace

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
  if (declared.is_answer()) answer_ = terms_.number(function);
  std::vector<Term> passed = arguments;
  const Term result = follow(function, passed);
  std::vector<Term> gains(state_.cells.begin() + gain_cell(0), state_.cells.begin() + result_cell());
  return {std::move(arguments), take_assumptions(0), std::move(gains), result, std::move(changes_)};
}

Executor::Invocation Executor::prepare(int32_t function, const Exprs& arguments) {
  const Function& callee = program_.functions[function];
  Invocation call{function, arguments};
  for (size_t i = 0; i < arguments.size(); ++i) {
    call.places.push_back(is_var(callee, i) ? find_place(*arguments[i]) : Place());
    if (is_var(callee, i)) {
      call.arguments.push_back(read(call.places[i]));
      continue;
    }
    // What a result's local holds beforehand need not fit the parameter, so nothing may be assumed of it.
    call.arguments.push_back(is_result(callee, i) ? terms_.number(callee.locals[i].type->zero())
                                                  : evaluate(*arguments[i]));
  }
  return call;
}

Term Executor::call(Invocation call) {
  const Function& callee = program_.functions[call.function];
  for (size_t i = 0; i < call.arguments.size(); ++i) assume(is_good_argument(callee, i, call.arguments[i]));
  return invoke(call, true);
}

Term Executor::attempt(const expr::Attempt& attempt) {
  Invocation call = prepare(attempt.function, attempt.arguments);
  const bool is_large = session_.effects().of_function(call.function).size > strategy_.largest_call;
  if (attempt.is_dry_run && is_large) return unknown_truth();

  const State before = state_;
  const size_t first_change = changes_.size();
  const Override<Term> refused(exits_.refused, terms_.truth(false));
  const Function& callee = program_.functions[call.function];
  for (size_t i = 0; i < call.arguments.size(); ++i) refuse_unless(is_good_argument(callee, i, call.arguments[i]));
  invoke(call, !attempt.skips_ended_check);

  const Term is_ok = relative_guard(before.guard);
  if (attempt.is_dry_run) {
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
  if (is_result(function, position) || is_var(function, position)) return terms_.truth(true);
  if (!function.parameters[position].takes_none) return is_alive(type.declaration, argument);
  return throughout(fits(argument, type), type);
}

/// Runs a call whose arguments have been checked.
Term Executor::invoke(Invocation& call, bool checks_ended) {
  const Function& callee = program_.functions[call.function];
  if (callee.kind == FunctionKind::Action && checks_ended) refuse_unless(negation(has_ended()));
  const Effects& effects = session_.effects().of_function(call.function);
  const auto is_changed = [&](const Quantity& quantity) { return session_.may_change(call.function, quantity); };
  const bool is_settled = strategy_.is_modular && std::any_of(quantities_.begin(), quantities_.end(), is_changed) &&
                          session_.summary(call.function).is_complete();
  const bool is_followed =
      (strategy_.is_measuring && effects.reads_world) || (!is_settled && effects.size <= strategy_.largest_call);
  const Term result = is_followed ? follow(call.function, call.arguments) : skip(call.function, call.arguments);
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    if (is_result(callee, i)) local(call.written[i]->as<expr::Local>()->local) = call.arguments[i];
    if (is_var(callee, i)) store(call.places[i], call.arguments[i]);
  }
  return result;
}

Term Executor::has_ended() {
  const bool is_large = session_.effects().of_function(program_.ended).size > strategy_.largest_call;
  std::vector<Term> no_arguments;
  return is_large ? unknown_truth() : follow(program_.ended, no_arguments);
}

/// Runs the function's body, and leaves the last value of each parameter in `arguments`.
Term Executor::follow(int32_t function, std::vector<Term>& arguments) {
  const Function& callee = program_.functions[function];
  const Override<const Function*> running(function_, &callee);
  const Override<int32_t> frame(frame_, static_cast<int32_t>(state_.cells.size()));
  const Override<int32_t> calls(calls_, calls_ + 1);
  state_.cells.insert(state_.cells.end(), arguments.begin(), arguments.end());
  state_.cells.resize(frame_ + callee.locals.size());
  rejoin(kCaller, [&] { execute(callee.body); });
  std::copy_n(state_.cells.begin() + frame_, arguments.size(), arguments.begin());
  state_.cells.resize(frame_);
  const Term result = std::exchange(state_.cells[result_cell()], Term());
  return result.is_null() ? terms_.number(0) : result;
}

/// Stands in for `follow` without running the body, so the results are unknowns.
Term Executor::skip(int32_t function, std::vector<Term>& arguments) {
  const Function& callee = program_.functions[function];
  if (callee.changes_world()) skip_changes(function, arguments);
  const bool depends_on_scalars_alone = !callee.changes_world() &&
                                        !session_.effects().of_function(function).reads_world &&
                                        std::ranges::none_of(arguments, &Term::has_placeholder);
  const std::vector<Term> given = arguments;
  const auto result = [&](size_t position, const Type& type) {
    if (!depends_on_scalars_alone || type.is_array()) return unknown(type);
    const Term value = terms_.opaque(concat("call ", function, ' ', position), given, type.is(TypeKind::Bool));
    assume_fits(value, type);
    return value;
  };
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (is_result(callee, i) || is_var(callee, i)) arguments[i] = result(i, *callee.locals[i].type);
  }
  return callee.result->is(TypeKind::Void) ? terms_.number(0) : result(arguments.size(), *callee.result);
}

/// Counts the gains that the function's summary gives, and forgets all that it may write.
void Executor::skip_changes(int32_t function, const std::vector<Term>& arguments) {
  if (!exits_.refused.is_null()) refuse_unless(unknown_truth());
  const Summary& summary = session_.summary(function);
  Substitution given;
  for (size_t i = 0; i < summary.parameters.size(); ++i) given.emplace_back(summary.parameters[i], arguments[i]);
  for (size_t i = 0; i < quantities_.size(); ++i) {
    gain(i, summary.gains[i].is_null() ? unknown_number() : substitute(summary.gains[i], given));
  }
  world_.forget(state_.cells, session_.effects().of_function(function).cells, scope_);
}

}  // namespace relc::prove

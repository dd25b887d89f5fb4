// A `var` argument is worked on in place where nothing could tell, and is otherwise copied in and back.
#include <algorithm>
#include <utility>

#include "compiler/desugar/expander.h"
#include "compiler/sema/walk.h"

namespace relc::desugaring {
namespace {

/// Whether two places may overlap.
bool may_share(const Expr& a, const Expr& b) {
  const Expr& first = root_of(a);
  const Expr& second = root_of(b);
  if (first.index() != second.index()) return false;
  if (const auto* local = first.as<expr::Local>()) return local->local == second.as<expr::Local>()->local;
  if (const auto* global = first.as<expr::Global>()) return global->global == second.as<expr::Global>()->global;
  const auto* field = first.as<expr::Field>();
  return field->field == second.as<expr::Field>()->field &&
         field->object->type == second.as<expr::Field>()->object->type;
}

}  // namespace

const Footprint& CallExpander::footprint_of(int32_t function) {
  if (const auto known = footprints_.find(function); known != footprints_.end()) return known->second;
  Footprint found;
  for_each_effect(program_, program_.functions[function].body, [&](const Effect& effect) {
    if (const auto* global = effect.as<effect::ReadGlobal>()) found.globals.insert(global->global);
    if (const auto* field = effect.as<effect::ReadField>()) found.fields.emplace(field->object_type, field->field);
    found.moves_rows = found.moves_rows || effect.is<effect::Create, effect::Erase>();
    if (const auto* call = effect.as<effect::Call>()) {
      const Footprint& theirs = footprint_of(call->function);
      found.globals.insert(theirs.globals.begin(), theirs.globals.end());
      found.fields.insert(theirs.fields.begin(), theirs.fields.end());
      found.moves_rows = found.moves_rows || theirs.moves_rows;
    }
  });
  return footprints_[function] = std::move(found);
}

/// If a failure `is_caught`, the world is put back, but a local is not.
bool CallExpander::can_work_in_place(const Rewriter& write, int32_t callee, const Exprs& arguments, size_t which,
                                     bool is_caught) {
  const Function& function = program_.functions[callee];
  const Expr& place = *arguments[which];
  if (place.type->is_scalar() || declared_type(program_, write.function(), place) != function.locals[which].type)
    return false;
  Writes later(program_);
  for (size_t other = 0; other < arguments.size(); ++other) {
    if (other > which) later.add(*arguments[other]);
    if (other != which && function.parameters[other].passing == Passing::InOut && may_share(place, *arguments[other]))
      return false;
  }
  if (later.reaches(place)) return false;
  const Expr& root = root_of(place);
  if (root.is<expr::Local>()) return !is_caught;
  const Footprint& touched = footprint_of(callee);
  if (const auto* global = root.as<expr::Global>()) return !touched.globals.contains(global->global);
  const auto* field = root.as<expr::Field>();
  return !touched.moves_rows && !touched.fields.contains({field->object->type->declaration, field->field});
}

const Expr* CallExpander::expand(Rewriter& write, const Expr& expr, bool is_expected_to_fault) {
  const int32_t callee = callee_of(expr);
  const Function& function = program_.functions[callee];
  const auto* attempt = expr.as<expr::Attempt>();
  const bool is_undone = attempt != nullptr && attempt->is_dry_run;
  const bool checks_invariants = write.function().kind == FunctionKind::Test && function.is_transaction() &&
                                 !is_undone && !is_expected_to_fault &&
                                 !program_.functions[program_.check_invariants].body.empty();
  if (finished_.contains(&expr) || (!function.has_var_parameter() && !checks_invariants)) return nullptr;

  const Span at = expr.at;
  const Exprs& written = attempt != nullptr ? attempt->arguments : expr.as<expr::Call>()->arguments;
  Writes by_call(program_);
  by_call.add(expr);
  Block steps;
  Block afterwards;
  Exprs arguments;
  for (const Expr* argument : written) {
    if (function.parameters[arguments.size()].passing == Passing::Value) {
      arguments.push_back(write.holder.hold(argument, by_call, steps));
      continue;
    }
    const Expr* place = write.holder.locate(argument, at, steps);
    if (can_work_in_place(write, callee, written, arguments.size(), attempt != nullptr || is_expected_to_fault)) {
      arguments.push_back(place);
    } else {
      write.assign(place, arguments.emplace_back(write.let(place, steps, true)), at, afterwards);
    }
  }
  if (checks_invariants) write.add(stmt::Evaluate{write.call(program_.check_invariants, {}, at)}, at, afterwards);

  Expr copy = expr;
  auto next = arguments.begin();
  replace_parts(copy, {.expression = [&](const Expr&) { return *next++; }});
  const Expr* result = write.remake(expr, std::move(copy));
  finished_.insert(result);
  if (expr.type->is(TypeKind::Void)) {
    write.add(stmt::Evaluate{std::exchange(result, write.integer(0, at))}, at, steps);
  } else {
    result = write.let(result, steps);
  }
  if (attempt == nullptr) append(steps, afterwards);
  if (attempt != nullptr && !is_undone) write.when(result, std::move(afterwards), steps);
  return write.sequence(std::move(steps), result);
}

}  // namespace relc::desugaring

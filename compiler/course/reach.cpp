// Follows calls and events, and refuses a question or a `resolve` where it cannot work.
#include "compiler/course/reach.h"

#include <algorithm>
#include <span>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/effects.h"
#include "compiler/sema/walk.h"

namespace relc::course {
namespace {

void add_all(Indexes& to, const Indexes& more) { to.insert(more.begin(), more.end()); }

class CycleFinder {
 public:
  CycleFinder(const Program& program, Diagnostics& diagnostics)
      : program_(program), diagnostics_(diagnostics), is_seen_(program.functions.size()), is_open_(is_seen_) {}

  void visit(int32_t function) {
    if (diagnostics_.has_errors()) return;
    if (is_open_[function]) return report(function);
    if (is_seen_[function]) return;
    is_seen_[function] = is_open_[function] = true;
    open_.push_back(function);
    for_each_effect(program_, program_.functions[function].body, [&](const Effect& effect) {
      if (const auto* call = effect.as<effect::Call>()) visit(call->function);
    });
    open_.pop_back();
    is_open_[function] = false;
  }

 private:
  void report(int32_t function) {
    const Function& first = program_.functions[function];
    std::string route = first.name;
    std::string last = first.name;
    for (const int32_t step : std::span(std::ranges::find(open_, function), open_.end())) {
      if (program_.functions[step].name != last) route += concat(" → ", last = program_.functions[step].name);
    }
    diagnostics_
        .report(diag::kCycle, first.name_span, first.name,
                last == first.name ? route : concat(route, " → ", first.name))
        .note("an answer goes on with the calls that wait for it");
  }

  const Program& program_;
  Diagnostics& diagnostics_;
  std::vector<bool> is_seen_;
  std::vector<bool> is_open_;
  std::vector<int32_t> open_;
};

}  // namespace

CallGraph::CallGraph(const Program& program) : program_(program), reaches_(program.functions.size()) {
  for (const Handler& handler : program.course.handlers) handled_.insert(handler.event);
  for (int32_t function = 0; function < std::ssize(reaches_); ++function) has_questions_ |= find(function).asks;
  for (const Handler& handler : program.course.handlers) handlers_ask_ |= of(handler.function).asks;
  std::ranges::reverse(order_);
}

const Reach& CallGraph::find(int32_t function) {
  if (reaches_[function]) return *reaches_[function];
  const Function& declared = program_.functions[function];
  Reach reach{.sees_questions = function == program_.ended};
  const auto see_statement = [&](const Stmt& stmt) {
    if (stmt.is<stmt::Resolve>()) reach.resolves = reach.runs_handlers = !handled_.empty();
    const auto* emit = stmt.as<stmt::Emit>();
    if (emit != nullptr && handled_.contains(emit->event)) reach.events.insert(emit->event);
    if (const auto* question = stmt.as<stmt::Ask>()) {
      reach.asks = true;
      for (const stmt::Ask::Arm& arm : question->arms) reach.answers.insert(arm.answer);
    }
  };
  const auto see_expression = [&](const Expr& expr) {
    for_each_own_effect(program_, expr, [&](const Effect& effect) {
      if (const auto* call = effect.as<effect::Call>()) add_call(expr, call->function, call->is_undone, reach);
    });
  };
  // Each call in a test's body is one from outside.
  walk(declared.body, {see_statement, declared.kind == FunctionKind::Test ? ExprVisitor() : see_expression});
  order_.push_back(function);
  return reaches_[function].emplace(std::move(reach));
}

void CallGraph::add_call(const Expr& expr, int32_t callee, bool is_undone, Reach& reach) {
  const Reach& theirs = find(callee);
  reach.callees.push_back(callee);
  reach.sees_questions |= is_undone || theirs.sees_questions;
  reach.runs_handlers |= theirs.runs_handlers;
  if (is_undone) {
    const Function& move = program_.functions[callee];
    reach.runs_handlers |=
        move.is_answer() ? !handled_.empty() : move.kind == FunctionKind::Action && !theirs.events.empty();
    return;
  }
  add_all(reach.events, theirs.events);
  if (expr.is<expr::Attempt>()) return;
  reach.asks |= theirs.asks;
  reach.resolves |= theirs.resolves;
  add_all(reach.answers, theirs.answers);
}

Indexes CallGraph::closure(Indexes events) const {
  for (size_t known = 0; known != events.size();) {
    known = events.size();
    for (const Handler& handler : program_.course.handlers) {
      if (events.contains(handler.event)) add_all(events, of(handler.function).events);
    }
  }
  return events;
}

Indexes CallGraph::answers_of_call(int32_t function) const {
  Indexes answers = of(function).answers;
  // A `resolve` also handles what its callers emitted, and they find those answers themselves.
  const Indexes events = closure(of(function).events);
  for (const Handler& handler : program_.course.handlers) {
    if (events.contains(handler.event)) add_all(answers, of(handler.function).answers);
  }
  return answers;
}

bool CallGraph::can_wait(int32_t function) const {
  const bool can_be_resumed = program_.functions[function].is_transaction() || function == program_.course.flow;
  return can_be_resumed && (of(function).asks || (of(function).resolves && handlers_ask_));
}

std::string CallGraph::path(int32_t function, bool Reach::* leads) const {
  const std::vector<int32_t>& callees = of(function).callees;
  const auto next = std::ranges::find_if(callees, [&](int32_t callee) { return of(callee).*leads; });
  const std::string& name = program_.functions[function].name;
  return next == callees.end() ? name : concat(name, " → ", path(*next, leads));
}

std::optional<std::string> CallGraph::path_to_question(int32_t function, bool handles) const {
  if (of(function).asks) return path(function, &Reach::asks);
  if (!handles && !of(function).resolves) return std::nullopt;
  const Indexes events = program_.functions[function].has_var_parameter() ? handled_ : closure(of(function).events);
  for (const Handler& handler : program_.course.handlers) {
    if (events.contains(handler.event) && of(handler.function).asks) {
      return concat(path(function, &Reach::resolves), " → ", path(handler.function, &Reach::asks));
    }
  }
  return std::nullopt;
}

void CallGraph::report_bad_uses(Diagnostics& diagnostics) const {
  const auto forbid = [&](int32_t function, bool handles, Span at, std::string_view where) {
    if (const auto route = path_to_question(function, handles))
      diagnostics.report(diag::kMisplacedQuestion, at, where, *route);
  };
  for (int32_t index = 0; index < std::ssize(reaches_); ++index) {
    const Function& function = program_.functions[index];
    const Span at = function.name_span;
    if (function.kind == FunctionKind::Test) {
      forbid(index, false, at, "in a test's own body");
      continue;
    }
    if (function.kind == FunctionKind::Initialiser && index != program_.setup && index != program_.course.flow) {
      forbid(index, true, at, "while the world is made");
    } else if (index == program_.course.imagine) {
      forbid(index, true, at, "from `imagine`");
    } else if (function.has_var_parameter()) {
      forbid(index, false, at, "in a call that has a `var` argument");
    } else if (function.is_transaction() && !function.is_private && !function.result->is(TypeKind::Void)) {
      forbid(index, true, at, "from a public transaction that has a result");
    }
    walk_expressions(function.body, [&](const Expr& expr) {
      const auto* attempt = expr.as<expr::Attempt>();
      if (attempt != nullptr && !attempt->is_dry_run) forbid(attempt->function, false, expr.span, "under `try`");
    });
  }
  for (const Handler& handler : program_.course.handlers) {
    const Reach& reach = of(handler.function);
    if (!reach.runs_handlers) continue;
    diagnostics
        .report(diag::kHandlerResolves, program_.functions[handler.function].name_span,
                reach.resolves ? "`resolve`" : "a `try` or `can` that runs handlers",
                path(handler.function, reach.resolves ? &Reach::resolves : &Reach::runs_handlers))
        .note("the events that a handler emits are handled after it, in their turn");
  }
}

void report_cycle(const Program& program, Diagnostics& diagnostics) {
  CycleFinder finder(program, diagnostics);
  for (int32_t function = 0; function < std::ssize(program.functions); ++function) finder.visit(function);
}

}  // namespace relc::course

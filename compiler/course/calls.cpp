// Points each call at the way in that it needs, and keeps the queue of events in step with what is undone.
#include <utility>
#include <variant>

#include "compiler/course/entries.h"
#include "compiler/sema/walk.h"

namespace relc::course {

Block Entries::redirect(Rewriter& write, const Block& block) {
  Block out;
  for (const Stmt* written : block) {
    const Span span = written->span;
    const auto* expected = written->as<stmt::ExpectFault>();
    if (expected != nullptr && !graph_.handled_events().empty()) {
      const Queue::Mark mark = queue_->mark(write, true, span, out);
      write.add(
          stmt::ExpectFault{write.remake(*expected->call, redirect_call(write, *expected->call).first), expected->text},
          span, out);
      queue_->release(write, mark, nullptr, span, out);
      continue;
    }
    Stmt stmt = *written;
    replace_parts(stmt, {[&](const Expr& part) { return redirect(write, part); },
                         [&](const Block& inner) { return redirect(write, inner); }});
    const auto* emit = stmt.as<stmt::Emit>();
    if (emit != nullptr && graph_.handled_events().contains(emit->event)) {
      queue_->emit(write, *emit, span, out);
    } else if (!stmt.is<stmt::Resolve>()) {
      write.add(std::move(stmt), span, out);
    } else if (!graph_.handled_events().empty()) {
      write.add(stmt::Evaluate{write.call(queue_->drain(graph_.handled_events()), {}, span)}, span, out);
    }
  }
  return out;
}

std::pair<Expr, bool> Entries::redirect_call(Rewriter& write, const Expr& expr) {
  Expr copy = expr;
  replace_parts(copy, {[&](const Expr& part) { return redirect(write, part); },
                       [&](const Block& inner) { return redirect(write, inner); }});
  auto* attempt = std::get_if<expr::Attempt>(&copy.variant());
  auto* call = std::get_if<expr::Call>(&copy.variant());
  if ((attempt == nullptr && call == nullptr) || !program_.functions[callee_of(expr)].is_transaction())
    return {copy, false};
  int32_t& function = attempt != nullptr ? attempt->function : call->function;
  const bool is_move =
      attempt != nullptr && attempt->is_dry_run && program_.functions[function].kind == FunctionKind::Action;
  const Way way = write.function().kind == FunctionKind::Test ? Way::FromTest : is_move ? Way::Whole : Way::Inner;
  function = entry(function, way);
  return {copy, way != Way::Inner};
}

const Expr* Entries::redirect(Rewriter& write, const Expr& expr) {
  auto [copy, is_whole] = redirect_call(write, expr);
  const auto* attempt = expr.as<expr::Attempt>();
  const int32_t callee = callee_of(expr);
  if ((attempt == nullptr && !is_whole) || !uses_queue(callee)) return write.remake(expr, std::move(copy));

  // The events of the arguments are the caller's.
  const Span at = expr.at;
  Block steps;
  auto parameter = program_.functions[callee].parameters.begin();
  replace_parts(copy, {[&](const Expr& argument) {
                  return parameter++->passing == Passing::Value ? write.holder.freeze(&argument, steps)
                                                                : write.holder.locate(&argument, at, steps);
                }});
  const Queue::Mark mark = queue_->mark(write, is_whole || graph_.of(callee).resolves, at, steps);
  const Expr* result = write.remake(expr, std::move(copy));
  if (expr.type->is(TypeKind::Void)) {
    write.add(stmt::Evaluate{std::exchange(result, write.integer(0, at))}, at, steps);
  } else {
    result = write.let(result, steps);
  }
  queue_->release(write, mark, is_whole || attempt->is_dry_run ? nullptr : result, at, steps);
  return write.sequence(std::move(steps), result);
}

}  // namespace relc::course

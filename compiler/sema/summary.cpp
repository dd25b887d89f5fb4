// Follows calls from each function: finds cycles, depth, and whether the world is read.
#include "compiler/sema/summary.h"

#include <algorithm>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/walk.h"
#include "compiler/sema/warnings.h"

namespace relc::sema {
namespace {

bool runs_over_objects(const Clause& clause) {
  return clause.kind == SourceKind::Objects || clause.kind == SourceKind::Pattern;
}

}  // namespace

bool reads_world(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::Global:
    case ExprKind::Field:
    case ExprKind::FieldFormula:
    case ExprKind::Lookup:
    case ExprKind::Can: return true;
    case ExprKind::Convert:
      return expr.type->innermost()->is(TypeKind::Reference) && expr.operands[0]->type->innermost()->is(TypeKind::Int);
    default: return std::any_of(expr.clauses.begin(), expr.clauses.end(), runs_over_objects);
  }
}

void summarise(Session& session, int32_t index) {
  const Program& program = session.program;
  const Function& function = program.functions[index];
  Summary& summary = session.summaries[index];
  const auto follow = [&](int32_t callee, Span where) {
    const Summary& theirs = session.summaries[callee];
    if (!session.need(theirs.task, where)) return;
    summary.depth = std::max(summary.depth, theirs.depth + 1);
    summary.reads_world = summary.reads_world || theirs.reads_world;
  };
  summary.reads_world = index == program.ended;
  walk_statements(function.body, [&](const Stmt& stmt) {
    summary.reads_world = summary.reads_world || runs_over_objects(stmt.clause);
  });
  walk_expressions(function.body, [&](const Expr& expr) {
    summary.reads_world = summary.reads_world || reads_world(expr);
    if (!is_call(expr)) return;
    follow(expr.index, expr.at);
    if (program.functions[expr.index].kind == FunctionKind::Action && !expr.skips_ended_check) {
      follow(program.ended, expr.at);
    }
  });
  if (session.agenda.is_waiting()) return;

  if (summary.depth > kMaxCallDepth && function.span.end > 0) {
    session.diagnostics.report(diag::kCallsTooDeep, function.name_span, function.name, kMaxCallDepth);
  }
  if (!function.changes_world()) return;
  summary.random = follow_random_draws(
      function, [&](int32_t callee) -> const RandomEffects& { return session.summaries[callee].random; },
      session.diagnostics);
  warn_of_uses_after_erase(program, function, session.diagnostics);
}

}  // namespace relc::sema

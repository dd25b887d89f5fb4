#include "compiler/driver/unindexed.h"

#include <algorithm>

#include "compiler/backend/game/game.h"
#include "compiler/base/diagnostics/sema.def"
#include "compiler/driver/pipeline.h"
#include "compiler/sema/walk.h"

namespace relc {
namespace {

/// Each `near` in the `where` of a loop over a kind that has a field of that loop's object as one side.
std::vector<Span> promised_searches(const Program& program) {
  std::vector<Span> found;
  const auto look_at = [&](const Clause& clause) {
    if (clause.filter == nullptr || clause.source.as<source::Objects>() == nullptr) return;
    const auto is_own_field = [&](const Expr* side) {
      const auto* field = side->as<expr::Field>();
      const auto* owner = field != nullptr ? field->object->as<expr::Local>() : nullptr;
      return owner != nullptr && owner->local == clause.local;
    };
    walk_expressions(*clause.filter, [&](const Expr& expr) {
      const auto* call = expr.as<expr::BuiltinCall>();
      if (call != nullptr && call->builtin == Builtin::Near && std::ranges::any_of(call->arguments, is_own_field))
        found.push_back(expr.at);
    });
  };
  for (const Function& function : program.functions) {
    walk_statements(function.body, [&](const Stmt& stmt) {
      if (const auto* loop = stmt.as<stmt::For>()) look_at(loop->clause);
    });
    walk_expressions(function.body, [&](const Expr& expr) {
      if (const auto* aggregate = expr.as<expr::Aggregate>()) std::ranges::for_each(aggregate->clauses, look_at);
    });
  }
  return found;
}

}  // namespace

void warn_of_unindexed_nearness(const Program& program, Diagnostics& diagnostics) {
  std::vector<Span> promised = promised_searches(program);
  if (promised.empty()) return;
  const Pipeline pipeline(program, /*with_tests=*/false);
  std::vector<ir::EntryPoint> entries = outside_entries(pipeline.plan().schema());
  std::erase_if(entries, [](ir::EntryPoint entry) { return entry.mode != rel::CallMode::Commit; });
  optimise::Report report;
  pipeline.optimised(entries, {.report = &report});
  for (const optimise::FunctionReport& function : report.functions) {
    for (const optimise::Remark& remark : function.remarks) {
      const auto* declined = std::get_if<optimise::Declined>(&remark.finding);
      if (declined == nullptr || declined->attempt != optimise::Attempt::Search) continue;
      std::erase_if(promised, [&](Span call) {
        const auto searches_for_it = [&](const optimise::Remark& inner) {
          return std::holds_alternative<optimise::Searched>(inner.finding) && inner.span.contains(call) &&
                 remark.span.contains(inner.span);
        };
        if (!remark.span.contains(call) || std::ranges::any_of(function.remarks, searches_for_it)) return false;
        Diagnostic& warning = diagnostics.report(diag::kUnindexedNear, call);
        if (declined->obstacle == optimise::Obstacle::MovesRows) {
          warning.note("the loop spawns the kind that it goes through");
        } else {
          warning.note("an index needs vectors of up to three elements, and no test ahead of `near` that could fault");
          if (remark.cause.valid() && remark.cause != remark.span)
            warning.label(remark.cause, "this may matter for a far object too");
        }
        return true;
      });
    }
  }
}

}  // namespace relc

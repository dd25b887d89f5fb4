// Follows calls from each function: finds cycles, depth, and whether the world is read.
#include "compiler/sema/summary.h"

#include <algorithm>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/effects.h"
#include "compiler/sema/warnings.h"

namespace relc::sema {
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
  for_each_effect(program, function.body, [&](const Effect& effect) {
    summary.reads_world = summary.reads_world || reads_world(effect);
    if (const auto* call = effect.as<effect::Call>()) follow(call->function, call->at);
  });
  if (session.agenda.is_waiting()) return;

  if (summary.depth > kMaxCallDepth && function.span.end > 0) {
    session.diagnostics.report(diag::kCallsTooDeep, function.name_span, function.name, kMaxCallDepth);
  }
  if (!function.changes_world()) return;
  summary.random = follow_random_draws(
      program, function, [&](int32_t callee) -> const RandomEffects& { return session.summaries[callee].random; },
      session.diagnostics);
  warn_of_uses_after_erase(program, function, session.diagnostics);
}

}  // namespace relc::sema

// The steps, in order.
#include "compiler/course/course.h"

#include <algorithm>

#include "compiler/course/entries.h"
#include "compiler/course/reach.h"
#include "compiler/course/secrets.h"
#include "compiler/sema/walk.h"

namespace relc {
namespace {

bool has_course(const Program& program) {
  bool found = program.course.flow >= 0 || !program.course.handlers.empty();
  for (const Function& function : program.functions) {
    walk_statements(function.body, [&](const Stmt& stmt) { found = found || stmt.is<stmt::Ask, stmt::Resolve>(); });
  }
  return found;
}

}  // namespace

void lay_out_course(Program& program, Diagnostics& diagnostics) {
  course::Secrets secrets(program, course::Hidden::Sometimes);
  course::find_unseen_formulas(program, secrets);
  course::warn_of_secret_legality(program, diagnostics);
  if (!has_course(program)) return;
  const course::CallGraph graph(program);
  graph.report_bad_uses(diagnostics);
  if (diagnostics.has_errors()) return;
  course::Entries(program, graph, secrets, diagnostics).write();
  course::report_cycle(program, diagnostics);
}

}  // namespace relc

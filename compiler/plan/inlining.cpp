#include "compiler/plan/inlining.h"

#include "compiler/sema/walk.h"

namespace relc {
namespace {

// In expressions of the checked program.
constexpr int64_t kSmallFunction = 300;
constexpr int64_t kLargeFunction = 1500;

}  // namespace

Inlining::Inlining(const Program& program) : sizes_(program.functions.size()), uses_(program.functions.size()) {
  for (const Function& function : program.functions) {
    if (function.kind == FunctionKind::Test) continue;
    walk_expressions(function.body, [&](const Expr& expr) {
      if (is_call(expr)) ++uses_[expr.index];
    });
  }
  uses_[program.ended] = INT32_MAX;
  uses_[program.check_invariants] = INT32_MAX;
  for (int32_t function = 0; function < std::ssize(program.functions); ++function) measure(program, function);
}

void Inlining::measure(const Program& program, int32_t function) {
  if (sizes_[function] > 0) return;
  int64_t size = 1;
  const auto add_call = [&](int32_t callee) {
    measure(program, callee);
    if (inlines(callee, false)) size += sizes_[callee];
  };
  walk_expressions(program.functions[function].body, [&](const Expr& expr) {
    ++size;
    if (!is_call(expr)) return;
    add_call(expr.index);
    if (program.functions[expr.index].kind == FunctionKind::Action && !expr.skips_ended_check) add_call(program.ended);
  });
  sizes_[function] = size;
}

bool Inlining::inlines(int32_t function, bool in_repeat) const {
  return sizes_[function] <= (in_repeat || uses_[function] == 1 ? kLargeFunction : kSmallFunction);
}

}  // namespace relc

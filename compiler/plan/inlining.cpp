#include "compiler/plan/inlining.h"

#include "compiler/sema/effects.h"
#include "compiler/sema/walk.h"

namespace relc {
namespace {

// In expressions of the checked program.
constexpr int64_t kSmallFunction = 300;
constexpr int64_t kLargeFunction = 1500;

}  // namespace

Inlining::Inlining(const Program& program) : sizes_(program.functions.size()), uses_(program.functions.size()) {
  for (const Function& function : program.functions) {
    if (function.kind == FunctionKind::Test || function.serves_tests ||
        &function == &program.functions[program.move_lister])
      continue;
    walk_expressions(function.body, [&](const Expr& expr) {
      if (const int32_t callee = callee_of(expr); callee >= 0) ++uses_[callee];
    });
  }
  uses_[program.ended] = INT32_MAX;
  uses_[program.check_invariants] = INT32_MAX;
  for (int32_t function = 0; function < std::ssize(program.functions); ++function) measure(program, function);
}

void Inlining::measure(const Program& program, int32_t function) {
  if (sizes_[function] > 0) return;
  int64_t size = 1;
  const Block& body = program.functions[function].body;
  walk_expressions(body, [&](const Expr&) { ++size; });
  for_each_effect(program, body, [&](const Effect& effect) {
    const auto* call = effect.as<effect::Call>();
    if (call == nullptr) return;
    measure(program, call->function);
    if (inlines(call->function, false)) size += sizes_[call->function];
  });
  sizes_[function] = size;
}

bool Inlining::inlines(int32_t function, bool in_repeat) const {
  return sizes_[function] <= (in_repeat || uses_[function] == 1 ? kLargeFunction : kSmallFunction);
}

}  // namespace relc

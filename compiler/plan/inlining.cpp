#include "compiler/plan/inlining.h"

#include "compiler/sema/effects.h"
#include "compiler/sema/walk.h"

namespace relc {
namespace {

// In expressions of the checked program.
constexpr int64_t kSmallFunction = 300;
constexpr int64_t kLargeFunction = 1500;
constexpr int64_t kLargeProgram = 16000;
// For a large program.
constexpr int64_t kTinyFunction = 40;
constexpr int64_t kMostInAllCopies = 2400;

bool is_standard(const Program& program, const Function& function) {
  return function.span.valid() && program.sources->file(function.span.file).is_standard_library;
}

}  // namespace

Inlining::Inlining(const Program& program) : program_(program), uses_(program.functions.size()) {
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
  for (int32_t index = 0; index < std::ssize(program.functions); ++index) {
    const Function& function = program.functions[index];
    if (function.name == "length3" && is_standard(program, function)) standard_length_ = index;
  }
  measure_all();

  // A transaction has an entry for each of three modes.
  int64_t total = 0;
  for (size_t index = 0; index < sizes_.size(); ++index) {
    const Function& function = program.functions[index];
    if (function.kind == FunctionKind::Test || function.serves_tests || is_standard(program, function)) continue;
    total += sizes_[index] * (function.is_transaction() && !function.is_private ? 3 : 1);
  }
  is_large_ = total > kLargeProgram;
  if (is_large_) measure_all();
}

void Inlining::measure_all() {
  sizes_.assign(program_.functions.size(), 0);
  for (int32_t function = 0; function < std::ssize(sizes_); ++function) measure(function);
}

void Inlining::measure(int32_t function) {
  if (sizes_[function] > 0) return;
  int64_t size = 1;
  const Block& body = program_.functions[function].body;
  walk_expressions(body, [&](const Expr&) { ++size; });
  for_each_effect(program_, body, [&](const Effect& effect) {
    // These take few words to write, and much code to do.
    const bool is_heavy = effect.as<effect::VisitObjects>() != nullptr || effect.as<effect::Create>() != nullptr;
    if (is_heavy && is_large_ && program_.functions[function].is_transaction()) size += kTinyFunction;
    const auto* call = effect.as<effect::Call>();
    if (call == nullptr) return;
    measure(call->function);
    if (inlines(call->function, false)) size += sizes_[call->function];
  });
  sizes_[function] = size;
}

bool Inlining::inlines(int32_t function, bool in_repeat) const {
  const int64_t size = sizes_[function];
  if (function == standard_length_) return false;
  if (!is_large_) return size <= (in_repeat || uses_[function] == 1 ? kLargeFunction : kSmallFunction);
  const Function& callee = program_.functions[function];
  if (size <= kTinyFunction || (callee.is_transaction() && !callee.is_private)) return size <= kTinyFunction;
  return uses_[function] == 1 ? size <= kLargeFunction
                              : size <= kSmallFunction && size * uses_[function] <= kMostInAllCopies;
}

}  // namespace relc

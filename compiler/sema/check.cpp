// The checker, from top to bottom.
#include "compiler/sema/check.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "compiler/sema/declarations.h"
#include "compiler/sema/session.h"
#include "compiler/sema/warnings.h"

namespace relc {
namespace {

/// Some names are looked at more than once, such as those in a formula entry of an `apply`.
void drop_repeated_uses(std::vector<Use>& uses) {
  const auto key = [](const Use& use) { return std::tuple(use.span.file, use.span.begin, use.symbol); };
  std::sort(uses.begin(), uses.end(), [&](const Use& a, const Use& b) { return key(a) < key(b); });
  uses.erase(std::unique(uses.begin(), uses.end(), [](const Use& a, const Use& b) { return a.span == b.span; }),
             uses.end());
}

}  // namespace

SymbolTable check(const syntax::Module& module, const ConstantEvaluator& evaluate, Program& program,
                  Diagnostics& diagnostics) {
  program.sources = module.sources;
  sema::Session session(module, evaluate, program, diagnostics);
  sema::Declarer declarer(session);
  declarer.declare_all();
  session.run();
  // Code with an error may hold the very use that is missing.
  if (!diagnostics.has_errors()) sema::warn_of_unused_names(session, diagnostics);
  drop_repeated_uses(session.table.uses);
  return std::move(session.table);
}

}  // namespace relc

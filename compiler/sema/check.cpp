// The checker, from top to bottom.
#include "compiler/sema/check.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "compiler/sema/declarations.h"
#include "compiler/sema/session.h"
#include "compiler/sema/warnings.h"

namespace relc {
namespace {

/// A move's `by` and a secret's `unless` declare its parameters again. This gives all the uses to the first symbol, and
/// returns the others.
std::vector<sema::SymbolId> merge_copied_parameters(SymbolTable& table) {
  std::map<std::pair<int32_t, uint32_t>, sema::SymbolId> firsts;
  std::vector<sema::SymbolId> first_of;
  std::vector<sema::SymbolId> copies;
  for (const Symbol& symbol : table.symbols) {
    const auto id = static_cast<sema::SymbolId>(first_of.size());
    const bool may_be_copied = symbol.kind == SymbolKind::Parameter || symbol.kind == SymbolKind::EventField;
    first_of.push_back(
        may_be_copied ? firsts.try_emplace({symbol.name_span.file, symbol.name_span.begin}, id).first->second : id);
    if (first_of.back() != id) copies.push_back(id);
  }
  for (Use& use : table.uses) use.symbol = first_of[use.symbol];
  return copies;
}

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
  const std::vector<sema::SymbolId> copies = merge_copied_parameters(session.table);
  if (!diagnostics.has_errors()) sema::warn_of_unused_names(session, copies, diagnostics);
  std::erase_if(session.table.uses, [](const Use& use) { return !use.span.valid(); });
  drop_repeated_uses(session.table.uses);
  return std::move(session.table);
}

}  // namespace relc

#include "compiler/tools/explain/explanation.h"

#include <algorithm>
#include <set>

#include "compiler/base/text.h"
#include "compiler/ir/print.h"
#include "compiler/ir/walk.h"
#include "compiler/lower/undo_plan.h"

namespace relc::explain {
namespace {

std::vector<std::string> undo_strategy(const StoragePlan& plan, const ir::Function& entry, const lower::UndoPlan& undo,
                                       const optimise::Effects& all) {
  if (!all.writes_world() && undo.savepoints.empty()) return {"none: it changes nothing"};
  if (undo.savepoints.empty()) {
    return {all.may_fail() ? "none: every guard comes before the first store" : "none: it cannot fail"};
  }
  int64_t kept_bytes = 0;
  for (const auto& savepoint : undo.savepoints) kept_bytes = std::max(kept_bytes, savepoint.second.bytes);
  std::vector<std::string> lines = {"a savepoint"};
  if (kept_bytes > 0) append(lines[0], ", which copies ", counted(kept_bytes, "byte"), " of globals");
  std::set<std::string> journaled;
  std::set<std::string> saved;
  std::set<const ir::Node*> in_fallback;
  ir::each_node(entry.body, [&](const ir::Node* node) {
    if (ir::is_fallback(*node)) {
      ir::each_node(node->body, [&](const ir::Node* inner) { in_fallback.insert(inner); });
    }
    if (node->op != ir::Op::Store || in_fallback.contains(node)) return;
    if (undo.journaled.contains(node)) {
      journaled.insert(ir::memory_name(node->memory, plan.program()));
    } else if (undo.saved_columns.contains(ir::row_of(*node))) {
      saved.insert(ir::memory_name(node->memory, plan.program()));
    }
  });
  if (!journaled.empty()) lines.push_back(concat("old values are journaled for ", join(journaled, ", ")));
  if (!saved.empty()) lines.push_back(concat("whole columns are saved for ", join(saved, ", ")));
  if (all.writes.contains(optimise::kAnyTable)) lines.emplace_back("new objects are dropped, and erased ones revived");
  if (!in_fallback.empty())
    lines.emplace_back("a bulk loop that might fail gives way to the loops as written, which keep their own undo");
  return lines;
}

/// The moves of all actions are listed by one entry, of which this takes the remarks on one action's lines.
void note_move_generator(const Pipeline& pipeline, int32_t function, const PassOptions& passes,
                         std::vector<optimise::Remark>& remarks) {
  const Program& program = pipeline.plan().program();
  const Span own = program.functions[function].span;
  optimise::Report report;
  pipeline.optimised({{program.ended, rel::CallMode::Moves}}, {.passes = passes, .report = &report});
  for (const optimise::Remark& remark : report.functions.back().remarks) {
    const bool is_on_guards = std::holds_alternative<optimise::GuardHoisted>(remark.finding) ||
                              std::holds_alternative<optimise::Tabulated>(remark.finding) ||
                              std::holds_alternative<optimise::Narrowed>(remark.finding) ||
                              std::holds_alternative<optimise::Reused>(remark.finding) ||
                              std::holds_alternative<optimise::PrefixShared>(remark.finding) ||
                              std::holds_alternative<optimise::Searched>(remark.finding) ||
                              std::holds_alternative<optimise::Joined>(remark.finding) ||
                              std::holds_alternative<optimise::PassesForEveryArgument>(remark.finding) ||
                              std::holds_alternative<optimise::HoistingStopped>(remark.finding);
    if (is_on_guards && own.contains(remark.span) && std::ranges::count(remarks, remark) == 0)
      remarks.push_back(remark);
  }
}

}  // namespace

Explanation explain_function(const Pipeline& pipeline, int32_t function, const PassOptions& passes) {
  const StoragePlan& plan = pipeline.plan();
  optimise::Report report;
  const auto module = pipeline.optimised({{function}}, {.passes = passes, .report = &report});
  const ir::Function& entry = *module->functions.back();
  optimise::FunctionReport& found = report.functions.back();
  if (plan.program().functions[function].kind == FunctionKind::Action)
    note_move_generator(pipeline, function, passes, found.remarks);
  optimise::EffectAnalysis effects(plan);
  lower::UndoPlans plans(plan, effects);
  const lower::UndoPlan& undo = plans.of(entry);
  std::vector<int32_t> callees;
  ir::each_node(entry.body, [&](const ir::Node* node) {
    if (node->op != ir::Op::Call) return;
    const int32_t callee = node->as<ir::Call>().callee->source;
    if (std::ranges::count(callees, callee) == 0) callees.push_back(callee);
  });
  return {.function = function,
          .products = std::move(found.products),
          .code = code_lines(entry, plan),
          .undo = undo_strategy(plan, entry, undo, effects.of(entry.body)),
          .remarks = word_remarks(plan.program(), found.remarks),
          .callees = std::move(callees)};
}

std::vector<int32_t> transactions_of(const Program& program) {
  std::vector<int32_t> functions;
  for (int32_t index = 0; index < std::ssize(program.functions); ++index) {
    const Function& function = program.functions[index];
    if (function.is_transaction() && function.copy_of < 0 && !(function.is_wrapper && function.is_private))
      functions.push_back(index);
  }
  return functions;
}

}  // namespace relc::explain

#include "compiler/lower/explanation.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "compiler/base/text.h"
#include "compiler/ir/print.h"
#include "compiler/ir/walk.h"
#include "compiler/lower/lower.h"
#include "compiler/lower/sift.h"
#include "compiler/optimise/describe.h"

namespace relc::lower {
namespace {

class CodeLister {
 public:
  CodeLister(const StoragePlan& plan, std::vector<CodeLine>& lines)
      : plan_(plan), program_(plan.program()), lines_(lines) {}

  void list(const ir::Region& region) {
    for (const ir::Node* node : region) list_node(*node);
  }

 private:
  using Kind = CodeLine::Kind;

  std::string text(const ir::Node* value) const { return optimise::describe(*value, program_); }
  std::string table(const ir::Node& node) const { return program_.object_types[node.slot.id].name; }
  static std::string_view index_name(const ir::Node& loop) { return loop.name.empty() ? "_" : loop.name; }
  void add(Kind kind, const ir::Node& node, std::string line) {
    lines_.push_back({kind, depth_, std::move(line), {}, node.span});
  }

  std::string given_keys(const ir::Node& loop) const {
    auto value = loop.args.begin();
    return join(plan_.table(loop.slot.id).indexes[loop.number].keys, " and ", [&](int32_t key) {
      return concat(program_.object_types[loop.slot.id].fields[key].name, " is ", text(*value++));
    });
  }

  void guard(const ir::Node& failing, std::string condition) {
    add(Kind::Guard, failing, std::move(condition));
    lines_.back().outcome = ir::site_name(ir::site_of(failing), program_);
  }

  /// A heading with nothing under it is left out.
  void nested(const ir::Node& node, std::string heading, const ir::Region& region) {
    const size_t before = lines_.size();
    add(Kind::Control, node, std::move(heading));
    ++depth_;
    list(region);
    --depth_;
    if (lines_.size() == before + 1) lines_.pop_back();
  }

  void branch(const ir::Node& node) {
    const std::string condition = text(node.args[0]);
    if (!node.body.empty() && node.body.back()->op == ir::Op::Fail && (node.number & ir::kRare) != 0) {
      return guard(*node.body.back(), concat("not (", condition, ")"));
    }
    const size_t before = lines_.size();
    nested(node, concat("if ", condition), node.body);
    nested(node, lines_.size() == before ? concat("if not (", condition, ")") : "else", node.otherwise);
  }

  void list_node(const ir::Node& node) {
    using ir::Op;
    switch (node.op) {
      case Op::Check: return guard(node, text(node.args[0]));
      case Op::Fail: return guard(node, "false");
      case Op::Store:
        if (node.slot.space != ir::Space::Global && node.slot.space != ir::Space::Field) return;
        return add(Kind::Update, node, concat(optimise::describe_place(node, program_), " = ", text(node.args.back())));
      case Op::Spawn: return add(Kind::Update, node, concat("spawn ", table(node)));
      case Op::Insert: return add(Kind::Update, node, concat("link ", text(&node)));
      case Op::Erase:
      case Op::EraseAny: return add(Kind::Update, node, concat("erase ", text(node.args[0])));
      case Op::Call: return add(Kind::Control, node, concat("call ", program_.functions[node.callee->source].name));
      case Op::Break:
        if (!node.target->name.empty()) add(Kind::Control, node, std::string(node.target->name));
        return;
      case Op::If: return branch(node);
      case Op::For:
        return nested(node, concat("for ", index_name(node), " in ", text(node.args[0]), "..", text(node.args[1])),
                      node.body);
      case Op::FastForward: return nested(node, concat("repeat ", text(node.args[0]), ", skipping turns"), node.body);
      case Op::Bulk: return nested(node, concat("for ", index_name(node), " in ", table(node), ", in bulk"), node.body);
      case Op::ForRows:
        if (node.number == ir::kFallback) return;
        return nested(node, concat("for ", index_name(node), " in ", table(node)), node.body);
      case Op::ForMatches:
        return nested(node, concat("for ", index_name(node), " in ", table(node), " whose ", given_keys(node)),
                      node.body);
      case Op::Atomic:
        if (node.scope == ir::Scope::Commit) break;
        return nested(node, node.scope == ir::Scope::Can ? "can" : "try", node.body);
      default: break;
    }
    list(node.body);
  }

  const StoragePlan& plan_;
  const Program& program_;
  std::vector<CodeLine>& lines_;
  int depth_ = 0;
};

std::vector<std::string> undo_strategy(const StoragePlan& plan, const ir::Function& entry, const UndoPlan& undo,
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
    if (node->op == ir::Op::ForRows && node->number == ir::kFallback) {
      ir::each_node(node->body, [&](const ir::Node* inner) { in_fallback.insert(inner); });
    }
    if (node->op != ir::Op::Store || in_fallback.contains(node)) return;
    if (undo.journaled.contains(node)) {
      journaled.insert(ir::slot_name(node->slot, plan.program()));
    } else if (undo.saved_columns.contains(ir::row_of(*node))) {
      saved.insert(ir::slot_name(node->slot, plan.program()));
    }
  });
  if (!journaled.empty()) lines.push_back(concat("old values are journaled for ", join(journaled, ", ")));
  if (!saved.empty()) lines.push_back(concat("whole columns are saved for ", join(saved, ", ")));
  if (all.writes.contains(optimise::kAnyTable)) lines.emplace_back("new objects are dropped, and erased ones revived");
  if (!in_fallback.empty())
    lines.emplace_back("a bulk loop that might fail gives way to the loops as written, which keep their own undo");
  return lines;
}

/// Sifting is decided after the optimiser has said that the loop as a whole is not vectorised.
void note_sifting(const ir::Node& loop, std::vector<optimise::Remark>& remarks) {
  for (optimise::Remark& remark : remarks) {
    if (remark.kind != optimise::RemarkKind::Vectorised || remark.span != loop.span) continue;
    remark.applied = true;
    remark.message = "a vector pass finishes the rows that skip its branch, and the others go one at a time";
  }
}

}  // namespace

Explanation explain(const StoragePlan& plan, int32_t function) {
  optimise::Report report;
  const auto module = lower(plan, {{function}}, {.stop_before_kernel_form = true, .report = &report});
  const ir::Function& entry = *module->functions.back();
  optimise::EffectAnalysis effects(plan);
  const UndoPlan undo = plan_undo(entry, plan, effects);
  Explanation explanation{.function = function,
                          .products = std::move(report.functions.back().products),
                          .undo = undo_strategy(plan, entry, undo, effects.of(entry.body)),
                          .remarks = std::move(report.functions.back().remarks)};
  CodeLister(plan, explanation.code).list(entry.body);
  ir::each_node(entry.body, [&](const ir::Node* node) {
    if (can_sift(*node, plan, undo, effects)) note_sifting(*node, explanation.remarks);
    std::vector<int32_t>& callees = explanation.callees;
    if (node->op == ir::Op::Call && std::count(callees.begin(), callees.end(), node->callee->source) == 0) {
      callees.push_back(node->callee->source);
    }
  });
  std::sort(explanation.remarks.begin(), explanation.remarks.end(), [](const auto& a, const auto& b) {
    return std::tie(a.span.file, a.span.begin, a.kind, a.message) <
           std::tie(b.span.file, b.span.begin, b.kind, b.message);
  });
  return explanation;
}

std::vector<int32_t> transactions_of(const Program& program) {
  std::vector<int32_t> functions;
  for (int32_t index = 0; index < std::ssize(program.functions); ++index) {
    if (program.functions[index].is_transaction()) functions.push_back(index);
  }
  return functions;
}

}  // namespace relc::lower

// Following each object's chain of facts jumps all over memory. One pass down the relation meets the same facts in
// the same order, so it can do every object's fold at once, with the fold's variables in a tally for each row.
#include <algorithm>
#include <map>

#include "compiler/optimise/invariants.h"

namespace relc::optimise {
namespace {

constexpr ir::Memory kTally{Space::Tally};

class Scanner {
 public:
  Scanner(const Unit& unit, Node& outer)
      : unit_(unit), outer_(outer), effects_(unit.effects.of(outer.body)), invariants_(unit, outer, effects_) {}

  void rewrite(ir::Builder& ir) {
    if (!effects_.exits.empty() || effects_.changes_table(outer_.table()) || !has_tally_to_itself()) return;
    std::vector<Node*> folds;
    for (Node* node : outer_.body) {
      if (node->op == Op::ForMatches && is_fold(*node)) folds.push_back(node);
    }
    if (folds.empty()) return;
    ir.set_span(outer_.span);
    Node* words = ir.binary(Op::Mul, ir.add(Op::Extent, ir::TableSize{outer_.memory}), std::ssize(tallies_));
    ir.add(ir::Zeroed{words, unit_.plan.site(rel::Cause::OutOfMemory, outer_.span)});
    for (Node* fold : folds) scan(ir, *fold);
    ir.fill(outer_.body, [&] {
      for (Node* node : std::exchange(outer_.body, {})) {
        if (std::count(folds.begin(), folds.end(), node) == 0) {
          ir.keep(node);
          continue;
        }
        for (Node* variable : variables_[node]) ir.set(variable, tally_of(ir, variable, &outer_));
      }
    });
  }

 private:
  int32_t key_of(const Node& fold) const {
    return unit_.plan.table(fold.table()).indexes[fold.as<ir::ForMatches>().index].keys[0];
  }

  bool has_tally_to_itself() const {
    bool is_alone = true;
    ir::each_node(outer_.body, [&](const Node* node) { is_alone &= node->op != Op::Call && node->op != Op::Zeroed; });
    return is_alone;
  }

  /// Whether the variable is made as zero at each iteration of the outer loop, and this fold is the first to change it.
  bool starts_at_zero(const Node* variable, const Node& fold) const {
    bool is_zero = false;
    bool is_declared = false;
    for (Node* node : outer_.body) {
      if (node == &fold) break;
      is_declared |= node == variable;
      if (node == variable || (node->op == Op::Set && node->target == variable)) {
        const Node* value = node == variable ? node->as<ir::Var>().initial.node : ir::stored_value(*node);
        is_zero = value != nullptr && value->is_const(0);
      } else if (ir::uses({node}, variable)) {
        return false;
      }
    }
    return is_declared && is_zero;
  }

  bool is_fold(Node& fold) {
    const ir::OperandList keys = fold.as<ir::ForMatches>().keys;
    const Effects effects = unit_.effects.of(fold);
    if (keys.size() != 1 || !ir::is_id_of(*keys.front(), &outer_)) return false;
    if (effects.may_fail() || !effects.exits.empty()) return false;
    const Type* key_type = unit_.plan.program().object_types[fold.table()].fields[key_of(fold)].type;
    const auto is_changed = [&](ir::Memory memory) {
      return memory.space != Space::Variable && effects_.writes.contains(memory);
    };
    if (!key_type->is(TypeKind::Reference) || !effects_.moved.empty() ||
        std::any_of(effects.reads.begin(), effects.reads.end(), is_changed) ||
        std::any_of(effects.writes.begin(), effects.writes.end(), is_changed)) {
      return false;
    }
    std::set<const Node*> own{&fold};
    std::vector<Node*> variables;
    bool is_independent = true;
    ir::each_node(fold.body, [&](const Node* node) {
      own.insert(node);
      for (const Node* operand : node->operands()) is_independent &= own.contains(operand) || invariants_.has(operand);
      if (node->target == nullptr || !own.insert(node->target).second) return;
      is_independent &= starts_at_zero(node->target, fold) && !tallies_.contains(node->target);
      variables.push_back(node->target);
    });
    if (!is_independent || variables.empty()) return false;
    for (const Node* variable : variables) tallies_.emplace(variable, tallies_.size());
    variables_[&fold] = std::move(variables);
    return true;
  }

  Node* tally_index(ir::Builder& ir, const Node* variable, Node* row) {
    return ir.binary(Op::Add, ir.binary(Op::Mul, row, std::ssize(tallies_)), tallies_.at(variable));
  }

  Node* tally_of(ir::Builder& ir, const Node* variable, Node* row) {
    return ir.load(variable->type, kTally, tally_index(ir, variable, row), nullptr, variable->range);
  }

  void scan(ir::Builder& ir, Node& fold) {
    ir::Renaming renaming;
    std::set<const Node*> own{&fold};
    ir::each_node(fold.body, [&](const Node* node) {
      own.insert(node);
      for (Node* operand : node->operands()) {
        if (!own.contains(operand)) renaming.add(operand, invariants_.hoist(ir, operand));
      }
    });
    Node* loop = ir.make(ir::ForRows{fold.memory});
    loop->name = fold.name;
    loop->span = {};  // The author wrote no such loop, and needs no remarks on it.
    ir.nest(loop, [&](Node* fact) {
      renaming.add(&fold, fact);
      Node* key = ir.load(Ty::I64, {Space::Field, fold.table(), key_of(fold)}, ir.integer(0), fact);
      Node* row = ir.add(ir::Row{outer_.memory, key});
      ir.if_then(ir.not_negative(row), [&] {
        for (Node* variable : variables_[&fold])
          renaming.add(variable, ir.variable(variable->type, tally_of(ir, variable, row)));
        for (Node* node : ir::clone(unit_.function, fold.body, renaming)) ir.keep(node);
        for (Node* variable : variables_[&fold]) {
          Node* index = tally_index(ir, variable, row);
          ir.store(kTally, index, nullptr, ir.get(renaming(variable)));
        }
      });
    });
    unit_.remark(fold.span, Scanned{fold.table()});
  }

  const Unit& unit_;
  Node& outer_;
  Effects effects_;
  Invariants invariants_;
  std::map<const Node*, int64_t> tallies_;
  std::map<const Node*, std::vector<Node*>> variables_;
};

void scan_in(const Unit& unit, Region& region) {
  ir::Builder ir(unit.function, region);
  for (Node* node : std::exchange(region, {})) {
    scan_in(unit, node->body);
    if (node->op != Op::FastForward) scan_in(unit, node->otherwise);
    if (node->op == Op::ForRows) Scanner(unit, *node).rewrite(ir);
    region.push_back(node);
  }
}

}  // namespace

void matches_to_scans(const Unit& unit) { scan_in(unit, unit.function.body); }

}  // namespace relc::optimise

// Following each object's chain of facts jumps all over memory, and looking for each group's members reads them all
// again and again. One pass down their table meets the same rows in the same order, so it can do every object's fold at
// once, with the fold's variables in a tally for each.
#include <algorithm>
#include <optional>

#include "compiler/optimise/assuming.h"
#include "compiler/optimise/invariants.h"

namespace relc::optimise {
namespace {

constexpr ir::Memory kTally{Space::Tally};

/// Chains are followed if the table has so many facts for each object, since most may be of other kinds of object.
constexpr int64_t kMostFactsForEach = 16;

/// The test without which the region leaves a variable as it was, as in an `argmax` or a sum's carry; or null.
Node* condition_of_change(const Region& region, const Node* variable) {
  const auto sets = [&](const Node* node) { return node->op == Op::Set && node->target == variable; };
  const auto reads = [&](const Node* node) { return node->op == Op::Get && node->target == variable; };
  const auto set = std::ranges::find_if(region, sets);
  if (set == region.end() || ir::any_node(region, [&](const Node& other) { return sets(&other) && &other != *set; }))
    return nullptr;
  const Node* value = ir::stored_value(**set);
  if (value->op == Op::Or && value->type == Ty::Bool) return reads(value->right()) ? value->left() : nullptr;
  const Node* term = value->op == Op::Add && value->type == Ty::I64 && reads(value->left()) ? value->right() : nullptr;
  if (term != nullptr && term->op == Op::Select && term->as<ir::Select>().if_false->is_const(0)) {
    Node* condition = term->as<ir::Select>().condition;
    return ir::is_overflow_test(condition->op) ? condition : nullptr;
  }
  return value->op == Op::Select && reads(value->as<ir::Select>().if_false) ? value->as<ir::Select>().condition
                                                                            : nullptr;
}

class Scanner {
 public:
  Scanner(const Unit& unit, Node& outer)
      : unit_(unit), outer_(outer), effects_(unit.effects.of(outer.body)), invariants_(unit, outer, effects_) {}

  void rewrite(ir::Builder& ir) {
    const auto takes_tally = [](const Node& node) { return node.op == Op::Call || node.op == Op::Zeroed; };
    if (!effects_.exits.empty() || effects_.changes_table(outer_.table()) || ir::any_node(outer_.body, takes_tally))
      return;
    for (Node* node : outer_.body) {
      std::optional<Fold> fold = node->op == Op::ForMatches ? of_matches(*node)
                                 : node->op == Op::ForRows  ? of_members(*node)
                                                            : std::nullopt;
      if (fold && can_scan(*fold)) folds_.push_back(std::move(*fold));
    }
    if (folds_.empty()) return;

    ir.set_span(outer_.span);
    Node* words = ir.binary(Op::Mul, ir.add(Op::Extent, ir::TableSize{outer_.memory}), std::ssize(tallies_));
    ir.add(ir::Zeroed{words, unit_.plan.site(rel::Cause::OutOfMemory, outer_.span)});
    std::map<std::pair<ir::Memory, int64_t>, std::vector<const Fold*>> passes;
    for (Fold& fold : folds_) {
      fold.pays = pays(ir, fold);
      if (!fold.pays->is_const()) {
        ir.if_then(fold.pays, [&] { scan(ir, {&fold}); });
        continue;
      }
      passes[{fold.key, fold.element}].push_back(&fold);
    }
    for (const auto& [key, folds] : passes) scan(ir, folds);
    ir.fill(outer_.body, [&] {
      for (Node* node : std::exchange(outer_.body, {})) {
        const auto fold = std::ranges::find(folds_, node, &Fold::loop);
        fold == folds_.end() ? ir.keep(node) : take_tallies(ir, *fold);
      }
    });
  }

 private:
  struct Fold {
    Node* loop;
    Region body;  ///< For a row whose key is the outer loop's object.
    ir::Memory key;
    int64_t element = 0;
    std::vector<Node*> variables;
    Node* pays = nullptr;
  };

  struct Tally {
    int64_t position;
    int64_t start;  ///< It holds the difference from this in bits, since it starts as 0.
  };

  const Type& type_of_key(const Fold& fold) const {
    return *unit_.plan.program().object_types[fold.key.id].fields[fold.key.field].type->innermost();
  }

  std::optional<Fold> of_matches(Node& loop) const {
    const auto [table, index, keys] = loop.as<ir::ForMatches>();
    if (keys.size() != 1 || !ir::is_id_of(*keys.front(), &outer_)) return std::nullopt;
    return Fold{&loop, loop.body, {Space::Field, table.id, unit_.plan.table(table.id).indexes[index].keys[0]}};
  }

  /// The load of the loop's own field that a test compares with the outer loop's object, or null.
  const Node* compared_field(const Node& test, const Node& loop) const {
    if (test.op != Op::Eq || ir::is_id_of(*test.left(), &outer_) == ir::is_id_of(*test.right(), &outer_))
      return nullptr;
    const Node* key = ir::is_id_of(*test.left(), &outer_) ? test.right() : test.left();
    if (key->op == Op::IdOf && key->as<ir::IdOf>().row->op == Op::Row) key = key->as<ir::IdOf>().row->as<ir::Row>().id;
    return key->op == Op::Load && ir::row_of(*key) == &loop && ir::element_of(*key)->is_const() ? key : nullptr;
  }

  std::optional<Fold> of_members(Node& loop) const {
    const Node* key = nullptr;
    ir::any_node(loop.body, [&](const Node& test) { return (key = compared_field(test, loop)) != nullptr; });
    const auto is_its_test = [&](const Node& test) { return compared_field(test, loop) == key; };
    if (key == nullptr || !is_idle_unless(unit_, loop, is_its_test)) return std::nullopt;
    Region body = body_assuming(unit_, loop, is_its_test, true, &loop);
    simplify_copy({unit_.function, unit_.module, unit_.plan, unit_.effects, nullptr}, body);
    return Fold{&loop, std::move(body), key->memory, ir::element_of(*key)->constant()};
  }

  /// The bits that a variable is made with at each iteration of the outer loop, if this fold is the first to change it.
  std::optional<int64_t> start_of(const Node* variable, const Node& fold) const {
    std::optional<int64_t> start;
    bool is_declared = false;
    for (Node* node : outer_.body) {
      if (node == &fold) break;
      is_declared |= node == variable;
      if (node == variable || (node->op == Op::Set && node->target == variable)) {
        const Node* value = node == variable ? node->as<ir::Var>().initial.node : ir::stored_value(*node);
        start = value == nullptr    ? std::max<int64_t>(variable->range.low, 0)
                : value->is_const() ? std::optional(value->constant())
                                    : std::nullopt;
      } else if (ir::uses({node}, variable)) {
        return std::nullopt;
      }
    }
    return is_declared && (variable->type != Ty::F32 || start == 0) ? start : std::nullopt;
  }

  bool is_outer_object(const Node* value) const { return value == &outer_ || ir::is_id_of(*value, &outer_); }

  bool can_scan(Fold& fold) {
    const Effects effects = unit_.effects.of(*fold.loop);
    const auto is_changed = [&](ir::Memory memory) {
      return memory.space != Space::Variable && effects_.writes.contains(memory);
    };
    if (effects.may_fail() || !effects.exits.empty() || !type_of_key(fold).is(TypeKind::Reference) ||
        !effects_.moved.empty() || effects_.writes.contains(fold.key) ||
        std::ranges::any_of(effects.reads, is_changed) || std::ranges::any_of(effects.writes, is_changed)) {
      return false;
    }
    std::set<const Node*> own{fold.loop};
    std::vector<int64_t> starts;
    bool is_independent = true;
    ir::each_node(fold.body, [&](const Node* node) {
      own.insert(node);
      for (const Node* operand : node->operands()) {
        is_independent &= own.contains(operand) || is_outer_object(operand) || invariants_.has(operand);
      }
      if (node->target == nullptr || !own.insert(node->target).second) return;
      const std::optional<int64_t> start = start_of(node->target, *fold.loop);
      is_independent &= start && !tallies_.contains(node->target);
      fold.variables.push_back(node->target);
      starts.push_back(start.value_or(0));
    });
    if (!is_independent || fold.variables.empty()) return false;
    for (size_t i = 0; i < starts.size(); ++i)
      tallies_.emplace(fold.variables[i], Tally{std::ssize(tallies_), starts[i]});
    return true;
  }

  Node* pays(ir::Builder& ir, const Fold& fold) const {
    if (fold.loop->op == Op::ForRows || type_of_key(fold).declaration >= 0) return ir.boolean(true);
    Node* most = ir.binary(Op::Mul, ir.add(Op::Count, ir::TableSize{outer_.memory}), kMostFactsForEach);
    return ir.test(Op::Le, ir.add(Op::Count, ir::TableSize{fold.loop->memory}), most);
  }

  Node* tally_index(ir::Builder& ir, const Node* variable, Node* row) const {
    return ir.binary(Op::Add, ir.binary(Op::Mul, row, std::ssize(tallies_)), tallies_.at(variable).position);
  }

  Node* flipped(ir::Builder& ir, const Node* variable, Node* value) const {
    return tallies_.at(variable).start == 0 ? value : ir.binary(Op::Xor, value, tallies_.at(variable).start);
  }

  Node* tally_of(ir::Builder& ir, const Node* variable, Node* row) const {
    const ir::Range range = tallies_.at(variable).start == 0 ? variable->range.join({0, 0}) : ir::Range{};
    return flipped(ir, variable, ir.load(variable->type, kTally, tally_index(ir, variable, row), nullptr, range));
  }

  void take_tallies(ir::Builder& ir, const Fold& fold) const {
    const auto take = [&] {
      for (Node* variable : fold.variables) ir.set(variable, tally_of(ir, variable, &outer_));
    };
    if (fold.pays->is_const()) return take();
    ir.if_else(fold.pays, take, [&] { ir.keep(fold.loop); });
  }

  /// The folds all have one key.
  void scan(ir::Builder& ir, const std::vector<const Fold*>& folds) {
    ir::Renaming renaming;
    std::set<const Node*> own;
    std::set<Node*> outer_ids;
    Invariants invariants(unit_, outer_, effects_);
    Region body;
    std::vector<Node*> variables;
    for (const Fold* each : folds) {
      own.insert(each->loop);
      body.insert(body.end(), each->body.begin(), each->body.end());
      variables.insert(variables.end(), each->variables.begin(), each->variables.end());
    }
    const Fold& fold = *folds[0];
    ir::each_node(body, [&](const Node* node) {
      own.insert(node);
      for (Node* operand : node->operands()) {
        if (own.contains(operand) || operand == &outer_) continue;
        is_outer_object(operand) ? static_cast<void>(outer_ids.insert(operand))
                                 : renaming.add(operand, invariants.hoist(ir, operand));
      }
    });
    Node* loop = ir.make(ir::ForRows{fold.loop->memory});
    loop->name = fold.loop->name;
    loop->span = {};  // The author wrote no such loop, and needs no remarks on it.
    ir.nest(loop, [&](Node* member) {
      Node* key = ir.load(Ty::I64, fold.key, ir.integer(fold.element), member);
      Node* row = ir.add(ir::Row{outer_.memory, key});
      for (const Fold* each : folds) renaming.add(each->loop, member);
      renaming.add(&outer_, row);
      for (const Node* id : outer_ids) renaming.add(id, key);
      ir.if_then(ir.not_negative(row), [&] { fold_row(ir, body, variables, row, renaming); });
    });
    for (const Fold* each : folds) unit_.remark(each->loop->span, Scanned{each->loop->table()});
  }

  /// A sum changes at every row. A least or greatest soon stops changing, and is cheaper to test than to store.
  void fold_row(ir::Builder& ir, const Region& body, const std::vector<Node*>& variables, Node* row,
                ir::Renaming& renaming) {
    for (Node* variable : variables) renaming.add(variable, ir.variable(variable->type, tally_of(ir, variable, row)));
    for (Node* node : ir::clone(unit_.function, body, renaming)) ir.keep(node);
    std::vector<std::pair<Node*, Node*>> rare;
    const auto store = [&](Node* variable) {
      ir.store(kTally, tally_index(ir, variable, row), nullptr, flipped(ir, variable, ir.get(renaming(variable))));
    };
    for (Node* variable : variables) {
      Node* condition = condition_of_change(body, variable);
      condition == nullptr ? store(variable) : static_cast<void>(rare.emplace_back(renaming(condition), variable));
    }
    for (const auto& [condition, variable] : rare) ir.if_rarely(condition, [&] { store(variable); });
  }

  const Unit& unit_;
  Node& outer_;
  Effects effects_;
  Invariants invariants_;
  std::vector<Fold> folds_;
  std::map<const Node*, Tally> tallies_;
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

#include "compiler/optimise/row_filter.h"

#include <algorithm>

#include "compiler/optimise/control.h"
#include "compiler/optimise/linearizer.h"
#include "compiler/optimise/magnitudes.h"

namespace relc::optimise {
namespace {

class FilterFinder final : public Linearizer {
 public:
  FilterFinder(const Unit& unit, const std::vector<Node*>& loops, bool follows_changes)
      : Linearizer(unit, loops), follows_changes_(follows_changes) {
    // What a row stores in itself, or in a new row, is nothing to the rows after it.
    ir::each_node(loops[0]->body, [&](const Node* node) {
      const Node* row = node->op == Op::Store ? ir::row_of(*node) : nullptr;
      if (row == loops[0] || (row != nullptr && row->op == Op::Spawn) || ir::has_trait(node->op, ir::kControl)) return;
      changed_in_other_rows_.merge(unit.effects.of(*node).writes);
    });
  }

  RowFilter run() {
    path_.reached = liveness();
    region(loops_[0]->body);
    return {std::move(flat_), std::move(found_)};
  }

 private:
  bool is_unknown(ir::Memory memory) const { return !follows_changes_ && effects_.writes.contains(memory); }

  bool has_unknown_operand(const Node& node) const {
    return std::ranges::any_of(node.operands(), [&](const Node* operand) { return is_running(operand); });
  }

  bool counts() const { return loops_[0]->op == Op::For; }

  Node* unknown_within(Ty type, ir::Range range) {
    Node* value = running_value(type);
    value->range = value->declared = value->range.meet(range);
    return value;
  }

  /// It cannot be worked out ahead, but what it is made of still tells something.
  Node* add_running(Node* node) {
    flat_.running.insert(node);
    return add(node);
  }

  Node* read(const Node& old) override {
    if (old.op == Op::Get) {
      const Key key{memory_of_variable(old.target), 0};
      if (cells_.contains(key)) return held(path_, key);
      return is_unknown(key.first) ? running_value(old.type) : once_.append(copy(old));
    }
    Node* load = copy(old);
    const Space space = old.memory.space;
    const bool is_column = space == Space::Field && ir::element_of(*load)->is_const() &&
                           unit_.plan.field(old.memory.id, old.memory.field).layout.width == 1;
    if (is_column && inner_rows_.contains(ir::row_of(*load)) && !is_unknown(old.memory)) return add(load);
    if (has_unknown_operand(*load) || space == Space::Tally || space == Space::Found)
      return unknown_within(old.type, old.declared);
    if (ir::row_of(*load) == flat_.row) {
      const bool is_known =
          is_column && !counts() && (follows_changes_ || !changed_in_other_rows_.contains(old.memory));
      return is_known ? add(load) : unknown_within(old.type, old.declared);
    }
    const bool is_known = !is_unknown(old.memory) && (!has_varying_operand(*load) || space == Space::Data);
    Node* loaded = is_known ? load_ahead(load) : nullptr;
    return loaded != nullptr ? loaded : unknown_within(old.type, old.declared);
  }

  /// Up to its first change, a `can` or `try` is just its guards.
  Node* follow_attempt(const Node& old) {
    ir::Renaming renaming;
    Node* attempt = ir::shallow_copy(unit_.function, old, renaming);
    attempt->body = ir::clone(unit_.function, old.body, renaming);
    Node* passed = nullptr;
    region(guards_as_branches(unit_.function, *attempt, passed));
    return path_.reached != nullptr ? values_(passed) : each_.boolean(false);
  }

  /// One iteration, in which all that the loop sets is unknown, stands for any.
  Node* follow_inner_loop(const Node& old) {
    const Effects effects = unit_.effects.of(old);
    const auto forget = [&] {
      for (const auto& [key, cell] : cells_) {
        if (effects.writes.contains(key.first)) path_.values[key] = running_value(cell.before->type);
      }
    };
    const auto perhaps = [&] { path_.reached = both(path_.reached, running_value(Ty::Bool)); };
    const Path before = path_;
    Node* counter = unknown_within(Ty::I64, old.range);
    values_.add(&old, counter);
    if (old.op != Op::For && !effects_.changes_table(old.table())) inner_rows_.insert(counter);
    forget();
    perhaps();
    region(old.body);
    path_ = before;
    forget();
    if (!effects.exits.empty()) perhaps();
    return counter;
  }

  Node* value(const Node& old) override {
    if (ir::has_trait(old.op, ir::kPure)) return add(copy(old));
    if (old.op == Op::Atomic) {
      const ir::Scope scope = old.as<ir::Atomic>().scope;
      return scope == ir::Scope::Can || scope == ir::Scope::Try ? follow_attempt(old) : nullptr;
    }
    if (old.op == Op::For || old.op == Op::ForMatches || ir::is_row_loop(old, ir::RowLoopRole::Plain))
      return counts() ? follow_inner_loop(old) : nullptr;
    if (old.op == Op::IsLive) return running_value(old.type);
    if (!is_lookup(old)) return nullptr;
    Node* node = copy(old);
    const bool may_change = old.op != Op::IdOf && is_unknown(old.op == Op::TypeOf ? kAnyTable : old.memory);
    if (may_change || has_unknown_operand(*node)) return running_value(old.type);
    if (old.op == Op::Find && has_varying_operand(*node)) return add_running(node);
    if (node->op == Op::Row) node->set(&ir::Row::is_known_live, false);
    return add(node);
  }

  void write(const Node& old) override {
    if (old.op == Op::Set && cells_.contains({memory_of_variable(old.target), 0})) {
      path_.values[{memory_of_variable(old.target), 0}] = values_(ir::stored_value(old));
      return;
    }
    Node* changes = differs(ir::stored_value(old), old, 0);
    if (changes->is_const(1)) return stop_at(old);
    found_.push_back({nullptr, both(path_.reached, changes), old.span});
  }

  void stop_at(const Node& old) override { found_.push_back({nullptr, std::exchange(path_, {}).reached, old.span}); }

  bool leaves_out(const Node& branch, const Region& arm, Node* reached_before) override {
    if (&arm != &branch.body || !branch.as<ir::If>().hints.is_rare) return false;
    path_.reached = reached_before;
    guard(negation(values_(ir::condition_of(branch))), branch.span);
    return true;
  }

  /// Whether it was read in this iteration from where `store` writes.
  bool is_old_value(const Node& value, const Node& store) const {
    if (!values_.has(&value)) return false;
    if (store.op == Op::Set) return value.op == Op::Get && value.target == store.target;
    return value.op == Op::Load && value.memory == store.memory && ir::element_of(value) == ir::element_of(store) &&
           ir::row_of(value) == ir::row_of(store);
  }

  static constexpr int kDeepestValue = 6;

  /// A bool that is true if storing `value` changes anything. A short branch has become a select by now.
  Node* differs(Node* value, const Node& store, int depth) {
    if (is_old_value(*value, store)) return each_.boolean(false);
    if (!values_.has(value) || depth == kDeepestValue) return each_.boolean(true);
    if (value->op == Op::Select) {
      const auto [condition, if_true, if_false] = value->as<ir::Select>();
      Node* first = differs(if_true, store, depth + 1);
      return select(values_(condition), first, differs(if_false, store, depth + 1));
    }
    const bool has_unit = value->op == Op::Add || value->op == Op::Or || value->op == Op::Xor || value->op == Op::Sub ||
                          (value->op == Op::And && value->type == Ty::Bool);
    if (!has_unit || value->type == Ty::F32) return each_.boolean(true);
    const bool is_swapped = value->op != Op::Sub && is_old_value(*value->right(), store);
    Node* term = is_swapped ? value->left() : value->right();
    Node* so_far = differs(is_swapped ? value->right() : value->left(), store, depth + 1);
    return binary(Op::Or, so_far, value->op == Op::And ? negation(values_(term)) : is_not_zero(term));
  }

  Node* is_not_zero(Node* value) {
    if (value->is_const()) return each_.boolean(!value->is_const(0));
    if (value->type == Ty::Bool) return values_(value);
    if (values_.has(value) && value->op == Op::Resize) return is_not_zero(value->operand());
    // The carry of an exact sum.
    if (values_.has(value) && value->op == Op::Select && value->as<ir::Select>().if_false->is_const(0) &&
        values_.has(value->as<ir::Select>().condition) && value->as<ir::Select>().condition->op == Op::AddOverflows) {
      const Node& overflows = *value->as<ir::Select>().condition;
      Node* first = is_not_zero(overflows.left());
      return both(values_(value->as<ir::Select>().condition), both(first, is_not_zero(overflows.right())));
    }
    if (values_.has(value) && value->op == Op::Mul && value->right()->is_const()) return is_not_zero(value->left());
    const bool is_masked =
        values_.has(value) && value->op == Op::Select && value->as<ir::Select>().if_false->is_const(0);
    return is_masked ? values_(value->as<ir::Select>().condition) : each_.boolean(true);
  }

  bool follows_changes_;
  std::set<ir::Memory> changed_in_other_rows_;
  std::set<const Node*> inner_rows_;  ///< Each stands for any live row of an inner loop.
  std::vector<FlatLoop::Guard> found_;
};

class Knowable {
 public:
  Knowable(ir::Function& function, FlatLoop& flat) : flat_(flat), ir_(function, flat.body) {}

  Node* may_be(Node* condition, bool holds) {
    if (!flat_.running.contains(condition) && !(holds && has_fixed_squares(*condition, 0)))
      return holds ? condition : ir_.negation(condition);
    Node*& known = known_[{condition, holds}];
    return known = known != nullptr ? known : of_parts(*condition, holds);
  }

 private:
  static bool is_fixed_square(const Node& value) { return value.calls(ir::Intrinsic::FixedMul) && is_natural(value); }

  /// Whether it is, or is an `and` or an `or` with, an upper bound on a sum of them.
  bool has_fixed_squares(const Node& node, int depth) const {
    constexpr int kDeepest = 8;
    if (depth == kDeepest || !flat_.varying.contains(&node)) return false;
    if (node.op == Op::Le || node.op == Op::Lt)
      return is_natural(*node.left()) && has_fixed_squares(*node.left(), depth + 1);
    const bool joins = node.op == Op::Add || (node.type == Ty::Bool && (node.op == Op::And || node.op == Op::Or));
    return joins ? has_fixed_squares(*node.left(), depth + 1) || has_fixed_squares(*node.right(), depth + 1)
                 : is_fixed_square(node);
  }

  /// A twentieth less at most, with a shift in place of each division by a million.
  Node* underestimate(Node* sum) {
    if (!has_fixed_squares(*sum, 0)) return sum;
    if (sum->op == Op::Add) {
      Node* left = underestimate(sum->left());
      return ir_.binary(Op::Add, left, underestimate(sum->right()));
    }
    // If the product wraps, its low 64 bits are still less than it.
    Node* side = sum->as<ir::IntrinsicCall>().arguments.front();
    return ir_.binary(Op::ShrUnsigned, ir_.binary(Op::Mul, side, side), 20);
  }

  Node* of_parts(const Node& condition, bool holds) {
    if ((condition.op == Op::Le || condition.op == Op::Lt) && !flat_.running.contains(&condition))
      return ir_.test(condition.op, underestimate(condition.left()), condition.right());
    if (condition.op == Op::Not) return may_be(condition.operand(), !holds);
    if (condition.op == Op::And || condition.op == Op::Or) {
      Node* left = may_be(condition.left(), holds);
      return ir_.binary((condition.op == Op::And) == holds ? Op::And : Op::Or, left, may_be(condition.right(), holds));
    }
    if (condition.op != Op::Select) return ir_.boolean(true);
    const auto select = condition.as<ir::Select>();
    const auto arm = [&](bool is_chosen, Node* value) {
      Node* chosen = may_be(select.condition, is_chosen);
      return ir_.binary(Op::And, chosen, may_be(value, holds));
    };
    Node* first = arm(true, select.if_true);
    return ir_.binary(Op::Or, first, arm(false, select.if_false));
  }

  FlatLoop& flat_;
  ir::Builder ir_;
  std::map<std::pair<const Node*, bool>, Node*> known_;
};

}  // namespace

RowFilter find_row_filter(const Unit& unit, Node& loop, bool follows_changes) {
  const std::vector<Node*> loops = {&loop};
  return FilterFinder(unit, loops, follows_changes).run();
}

Node* knowable_part(ir::Function& function, FlatLoop& flat, Node* condition) {
  return Knowable(function, flat).may_be(condition, true);
}

}  // namespace relc::optimise

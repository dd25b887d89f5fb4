// Chooses the loops whose iterations may be skipped. Whether they are is decided when they run: runtime/table/trace.h.
#include <algorithm>

#include "compiler/base/text.h"
#include "compiler/ir/walk.h"
#include "compiler/optimise/describe.h"
#include "compiler/optimise/linear.h"
#include "compiler/optimise/passes.h"
#include "compiler/optimise/row_by_row.h"
#include "runtime/table/polynomial.h"
#include "runtime/table/trace.h"

namespace relc::optimise {
namespace {

/// Each level more than doubles the code inside it.
constexpr int kDeepestMarks = 2;

struct Culprit {
  Obstacle reason = Obstacle::None;
  Span span;
};

Obstacle why_not_affine(const Node& node) {
  // Such a loop was a plain one over rows, and traced code takes it for that.
  if (node.memory.space == Space::Found) return Obstacle::None;
  if (const Obstacle effect = side_effect_of(node); effect != Obstacle::None || node.op != Op::Store) return effect;
  const Node& value = *ir::stored_value(node);
  if (value.type != Ty::F32 || (value.op != Op::Add && value.op != Op::Sub)) return Obstacle::None;
  return value.left()->op == Op::Load && value.left()->memory == node.memory ? Obstacle::SumsFloats : Obstacle::None;
}

/// An access whose index moves on at every iteration, so that no two are alike; or null.
const Node* steps_along_array(const Region& body) {
  const auto read_variable = [](const Node* value) -> const Node* {
    while ((value->op == Op::Add || value->op == Op::Mul) && value->right()->is_const() && !value->right()->is_const(0))
      value = value->left();
    return value->op == Op::Get ? value->target : nullptr;
  };
  const auto counts = [&](const Node* variable) {
    int sets = 0;
    ir::each_node(body, [&](const Node* node) {
      sets += node == variable ? 2 : node->op == Op::Set && node->target == variable ? 1 : 0;
    });
    return sets == 1 && std::ranges::any_of(body, [&](const Node* node) {
             if (node->op != Op::Set || node->target != variable) return false;
             const Node* value = ir::stored_value(*node);
             return value->op == Op::Add && value->left()->op == Op::Get && read_variable(value) == variable;
           });
  };
  for (const Node* node : body) {
    if (node->op != Op::Load && node->op != Op::Store) continue;
    if (const Node* variable = read_variable(ir::element_of(*node)); variable != nullptr && counts(variable))
      return node;
  }
  return nullptr;
}

/// `3 × rate - 1`.
std::string row_text(const matrix::Affine& row, const std::function<std::string(matrix::Entry)>& name) {
  std::string text;
  const auto add = [&](int64_t factor, const std::string& what) {
    const std::string size = concat(factor).substr(factor < 0 ? 1 : 0);
    append(text,
           factor < 0     ? (text.empty() ? "-" : " - ")
           : text.empty() ? ""
                          : " + ",
           what.empty()  ? size
           : size == "1" ? what
                         : concat(size, " × ", what));
  };
  for (const auto& [entry, factor] : row.terms()) add(factor, name(entry));
  if (row.constant() != 0) add(row.constant(), "");
  return text;
}

/// What each slot holds after `n` iterations, if an iteration is one matrix whose powers are polynomials.
std::vector<std::string> closed_forms(const Node& loop, const Program& program) {
  using Slot = std::tuple<ir::Memory, const Node*, const Node*>;
  const auto slot_of = [](const Node& access) {
    return Slot(access.memory, ir::element_of(access), ir::row_of(access));
  };
  // The loops over one table make a step of each row.
  const bool is_of_rows = std::ranges::count(loop.body, Op::ForRows, &Node::op) == 1;
  LinearForms forms;
  matrix::AffineMap step;
  std::map<Slot, Node*> loads;
  std::set<const Node*> varying;
  std::vector<std::pair<const Node*, matrix::Affine>> stores;
  bool is_affine = true;
  ir::each_node(loop.body, [&](Node* node) {
    is_affine &= !ir::has_trait(node->op, ir::kControl) || (is_of_rows && node->op == Op::ForRows);
    is_affine &= node->op != Op::Call && node->op != Op::Set;
    if (node->op == Op::Load) is_affine &= loads.emplace(slot_of(*node), node).second;
    if (node->op == Op::Store) stores.emplace_back(node, forms.of(ir::stored_value(*node)));
  });
  for (const auto& [store, row] : stores) {
    if (!is_affine || !loads.contains(slot_of(*store)) || ir::stored_value(*store)->type != Ty::I64) return {};
    // Every row would add to a global.
    if (is_of_rows && ir::row_of(*store) == nullptr && std::ranges::count(loop.body, store) == 0) return {};
    forms.of(loads[slot_of(*store)]);
    step.set_row(loads[slot_of(*store)]->id, row);
    varying.insert(loads[slot_of(*store)]);
  }
  ir::each_node(loop.body, [&](const Node* node) {
    if (std::ranges::any_of(node->operands(), [&](const Node* operand) { return varying.contains(operand); }))
      varying.insert(node);
  });
  std::vector<std::string> lines;
  for (const auto& [store, row] : stores) {
    const auto is_curved = [&](const auto& term) {
      return varying.contains(forms.node(term.first)) && !step.rows().contains(term.first);
    };
    const std::optional<std::vector<matrix::Affine>> terms =
        step.power(loads[slot_of(*store)]->id, rel::kHighestDegree + 1);
    if (!terms || std::ranges::any_of(row.terms(), is_curved)) return {};
    const std::string place = describe_place(ir::access_of(*store), program);
    std::string& line = lines.emplace_back(concat(place, " = ", place));
    for (size_t k = 1; k < terms->size(); ++k) {
      append(line, k == 1 ? " + n" : concat(" + C(n, ", k, ')'), " × (",
             row_text((*terms)[k], [&](matrix::Entry entry) { return describe(*forms.node(entry), program); }), ')');
    }
  }
  return lines;
}

class Marker {
 public:
  explicit Marker(const Unit& unit) : unit_(unit) {}

  /// Gives how deeply marked loops nest in it.
  int mark_in(Region& region) {
    int deepest = 0;
    for (Node* node : std::exchange(region, {})) {
      const int inside = std::max(mark_in(node->body), mark_in(node->otherwise));
      if (node->op == Op::For && node->as<ir::For>().first->is_const(0) && !ir::uses(node->body, node))
        mark(*node, inside, region);
      region.push_back(node);
      deepest = std::max(deepest, inside + (node->op == Op::FastForward ? 1 : 0));
    }
    return deepest;
  }

 private:
  Culprit obstacle_in(const Region& region) {
    Culprit first;
    ir::each_node(region, [&](const Node* node) {
      if (first.reason != Obstacle::None) return;
      if (node->op != Op::Call) {
        first = {why_not_affine(*node), node->span};
        return;
      }
      const ir::Function* callee = node->as<ir::Call>().callee;
      if (!in_callees_.contains(callee)) in_callees_[callee] = obstacle_in(callee->body);
      first = in_callees_[callee];
    });
    return first;
  }

  /// `before` is the code ahead of the loop.
  void mark(Node& loop, int marked_inside, Region& before) {
    Culprit obstacle = obstacle_in(loop.body);
    // A trace takes a callee's stores through its parameters for those of a result, which the iteration outlasts.
    ir::each_node(loop.body, [&](const Node* node) {
      const bool lends = node->op == Op::Address && node->as<ir::Address>().lending == ir::Lending::Changes;
      if (lends || (node->op == Op::Store && node->memory.space == Space::Parameter))
        obstacle = {Obstacle::ChangesVar, node->span};
    });
    if (const Node* access = steps_along_array(loop.body)) obstacle = {Obstacle::StepsAlongArray, access->span};
    if (marked_inside == kDeepestMarks) obstacle = {Obstacle::InnerFastForwards, loop.span};
    if (obstacle.reason == Obstacle::None && loop.range.high < rel::kFewestTracedIterations - 1)
      obstacle = {Obstacle::TooShort, loop.span};
    if (obstacle.reason != Obstacle::None) {
      if (loop.as<ir::For>().role != ir::CountRole::Repeat) return;
      return unit_.decline(Attempt::FastForward, loop.span, obstacle.reason, obstacle.span);
    }
    Region by_rows;
    ir::Builder ir(unit_.function, by_rows);
    const FastForwarded remark = {closed_forms(loop, unit_.plan.program()),
                                  marked_inside == 0 && repeat_row_by_row(unit_, ir, loop)};
    mark_in(by_rows);
    before.insert(before.end(), by_rows.begin(), by_rows.end());
    ir::Renaming renaming;
    loop.otherwise = ir::clone(unit_.function, loop.body, renaming);
    loop.assign(ir::FastForward{loop.as<ir::For>().end});
    loop.type = Ty::Void;
    if (loop.span.valid()) unit_.remark(loop.span, remark);
  }

  const Unit& unit_;
  std::map<const ir::Function*, Culprit> in_callees_;
};

}  // namespace

void mark_fast_forwards(const Unit& unit) { Marker(unit).mark_in(unit.function.body); }

}  // namespace relc::optimise

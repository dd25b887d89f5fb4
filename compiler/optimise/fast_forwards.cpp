// Chooses the loops whose iterations may be skipped. Whether they are is decided when they run: runtime/table/trace.h.
#include <algorithm>

#include "compiler/ir/walk.h"
#include "compiler/optimise/passes.h"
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

class Marker {
 public:
  explicit Marker(const Unit& unit) : unit_(unit) {}

  /// Gives how deeply marked loops nest in it.
  int mark_in(const Region& region) {
    int deepest = 0;
    for (Node* node : region) {
      const int inside = std::max(mark_in(node->body), mark_in(node->otherwise));
      if (node->op == Op::For && node->as<ir::For>().first->is_const(0) && !ir::uses(node->body, node))
        mark(*node, inside);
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

  void mark(Node& loop, int marked_inside) {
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
    ir::Renaming renaming;
    loop.otherwise = ir::clone(unit_.function, loop.body, renaming);
    loop.assign(ir::FastForward{loop.as<ir::For>().end});
    loop.type = Ty::Void;
    unit_.remark(loop.span, FastForwarded{});
  }

  const Unit& unit_;
  std::map<const ir::Function*, Culprit> in_callees_;
};

}  // namespace

void mark_fast_forwards(const Unit& unit) { Marker(unit).mark_in(unit.function.body); }

}  // namespace relc::optimise

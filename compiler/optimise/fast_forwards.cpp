// Chooses the loops whose turns may be skipped. Whether they are is decided when they run: runtime/table/trace.h.
#include <algorithm>

#include "compiler/base/text.h"
#include "compiler/ir/walk.h"
#include "compiler/optimise/passes.h"
#include "runtime/table/trace.h"

namespace relc::optimise {
namespace {

/// Each level more than doubles the code inside it.
constexpr int kDeepestMarks = 2;

struct Obstacle {
  std::string_view reason;
  Span span;
};

std::string_view why_not_affine(const Node& node) {
  if (const std::string_view effect = describe_side_effect(node); !effect.empty() || node.op != Op::Store)
    return effect;
  const Node& value = *node.args.back();
  if (value.type != Ty::F32 || (value.op != Op::Add && value.op != Op::Sub)) return {};
  return value.args[0]->op == Op::Load && value.args[0]->slot == node.slot ? "it sums floats, which round at each step"
                                                                           : "";
}

class Marker {
 public:
  explicit Marker(const Unit& unit) : unit_(unit) {}

  /// Gives how deeply marked loops nest in it.
  int mark_in(const Region& region) {
    int deepest = 0;
    for (Node* node : region) {
      const int inside = std::max(mark_in(node->body), mark_in(node->otherwise));
      if (node->op == Op::For && node->args[0]->is_const(0) && !ir::uses(node->body, node)) mark(*node, inside);
      deepest = std::max(deepest, inside + (node->op == Op::FastForward ? 1 : 0));
    }
    return deepest;
  }

 private:
  Obstacle obstacle_in(const Region& region) {
    Obstacle first;
    ir::each_node(region, [&](const Node* node) {
      if (!first.reason.empty()) return;
      if (node->op != Op::Call) {
        first = {why_not_affine(*node), node->span};
        return;
      }
      if (!in_callees_.contains(node->callee)) in_callees_[node->callee] = obstacle_in(node->callee->body);
      first = in_callees_[node->callee];
    });
    return first;
  }

  void mark(Node& loop, int marked_inside) {
    Obstacle obstacle = obstacle_in(loop.body);
    if (marked_inside == kDeepestMarks) obstacle = {"the loops inside it are fast-forwarded instead", loop.span};
    if (obstacle.reason.empty() && loop.range.high < rel::kFewestTracedTurns - 1)
      obstacle = {"it is too short to gain", loop.span};
    if (!obstacle.reason.empty()) {
      if (loop.number != ir::kRepeat) return;
      return unit_.decline(RemarkKind::FastForward, loop.span, concat(obstacle.reason, ", so it runs step by step"),
                           obstacle.span);
    }
    ir::Renaming renaming;
    loop.otherwise = ir::clone(unit_.function, loop.body, renaming);
    loop.op = Op::FastForward;
    loop.type = Ty::Void;
    loop.args.erase(loop.args.begin());
    unit_.remark(
        RemarkKind::FastForward, loop.span,
        "turns are skipped by powers of its matrix while each slot grows as a polynomial or goes round a short "
        "cycle, and run step by step while one does not");
  }

  const Unit& unit_;
  std::map<const ir::Function*, Obstacle> in_callees_;
};

}  // namespace

void mark_fast_forwards(const Unit& unit) { Marker(unit).mark_in(unit.function.body); }

}  // namespace relc::optimise

// A counted loop may do nothing outside some bounds, as one over the sums that a player could pay or the squares that a
// unit could reach. Those are worked out ahead of it, in the way that a search's box is.
#include "compiler/ir/walk.h"
#include "compiler/optimise/boxes.h"
#include "compiler/optimise/control.h"
#include "compiler/optimise/row_filter.h"

namespace relc::optimise {
namespace {

constexpr int64_t kShortestArgumentLoop = 8;
constexpr int64_t kShortestNarrowedLoop = 32;
constexpr int64_t kLargestNarrowedBody = 2000;

class LoopBounds {
 public:
  LoopBounds(const Unit& unit, Node& loop)
      : unit_(unit),
        loop_(loop),
        filter_(find_row_filter(unit, loop, /*follows_changes=*/false)),
        once_(unit.function, filter_.flat.prelude),
        magnitudes_(unit, filter_.flat, loop.memory, once_, Magnitudes::Source::Peaks),
        boxes_(filter_.flat, magnitudes_, once_, /*takes_conditions=*/true) {
    once_.set_span(loop.span);
    Box box{.is_empty = true};
    for (const FlatLoop::Guard& effect : filter_.effects) box = boxes_.hull(box, boxes_.of(effect.reached));
    // A guard that nothing rules out could fault for values that have no effect.
    for (const FlatLoop::Guard& guard : filter_.flat.guards) {
      if (!is_useful(box)) return;
      const Box wider = boxes_.hull(box, boxes_.meet(boxes_.of(guard.reached), boxes_.of(guard.condition, false)));
      if (bounds_of(wider) == bounds_of(box)) continue;
      Node* proof = magnitudes_.proof_of(guard.condition);
      box = proof == nullptr ? wider : boxes_.hull(box, boxes_.meet(wider, {.only_if = once_.negation(proof)}));
    }
    if (is_useful(box)) bounds_ = bounds_of(box);
  }

  void write(ir::Builder& ir) {
    if (bounds_ == Interval{}) return;
    ir.set_span(loop_.span);
    ir::For range = loop_.as<ir::For>();
    Node* first = ir.variable(Ty::I64, range.first);
    Node* end = ir.variable(Ty::I64, range.end);
    ir.nest(filter_.flat.give_up, [&](Node*) {
      for (Node* node : filter_.flat.prelude) ir.keep(node);
      if (bounds_.low != nullptr) ir.set(first, bounds_.low);
      if (bounds_.high != nullptr)
        ir.set(end, ir.binary(Op::Add, ir.binary(Op::Min, bounds_.high, ir::kMaxInt - 1), 1));
    });
    range.first = ir.binary(Op::Max, range.first, ir.get(first));
    range.end = ir.binary(Op::Min, range.end, ir.get(end));
    loop_.assign(range);
    unit_.remark(loop_.span, Narrowed{std::string(loop_.name)});
  }

 private:
  static Interval bounds_of(const Box& box) {
    const auto found = box.columns.find(Box::kCounter);
    return found == box.columns.end() ? Interval{} : Interval{found->second.low, found->second.high};
  }

  /// Leaving out the edges of a grid would gain nothing, and would hide the loop's length.
  bool is_useful(const Box& box) const {
    const ir::Range all = loop_.range;
    const auto quarter = static_cast<int64_t>((__int128_t{all.high} - all.low) / 4);
    const auto [low, high, is_point] = bounds_of(box);
    return (low != nullptr && low->range.high > all.low + quarter) ||
           (high != nullptr && high->range.low < all.high - quarter);
  }

  const Unit& unit_;
  Node& loop_;
  RowFilter filter_;
  ir::Builder once_;
  Magnitudes magnitudes_;
  BoxFinder boxes_;
  Interval bounds_;
};

bool may_narrow(const Node& node) {
  if (node.op != Op::For || node.as<ir::For>().role == ir::CountRole::Repeat) return false;
  const int64_t fewest =
      node.as<ir::For>().role == ir::CountRole::Arguments ? kShortestArgumentLoop : kShortestNarrowedLoop;
  return __int128_t{node.range.high} - node.range.low >= fewest && ir::size_of(node.body) <= kLargestNarrowedBody &&
         ir::any_node(node.body, [](const Node& inner) { return ir::is_comparison(inner.op); });
}

}  // namespace

void narrow_loops(const Unit& unit) {
  write_ahead_of_each(unit.function, unit.function.body, [&](Node& node, ir::Builder& ir) {
    if (may_narrow(node)) LoopBounds(unit, node).write(ir);
  });
}

}  // namespace relc::optimise

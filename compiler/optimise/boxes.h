// Works backwards from a test on a row to the values that its columns can have if it passes.
#pragma once

#include <map>

#include "compiler/optimise/magnitudes.h"

namespace relc::optimise {

/// Its ends are the same for every row, and are included. One that is null is open. A NaN says nothing.
struct Interval {
  Node* low = nullptr;
  Node* high = nullptr;
  bool is_point = false;  ///< It comes from an equality.
};

struct Box {
  using Column = std::pair<ir::Memory, int64_t>;
  bool is_empty = false;
  std::map<Column, Interval> columns;
};

class BoxFinder {
 public:
  /// The ends of the boxes are worked out with `ir`.
  BoxFinder(const FlatLoop& flat, Magnitudes& magnitudes, ir::Builder& ir)
      : flat_(flat), magnitudes_(magnitudes), ir_(ir) {}

  /// It holds every row for which `condition` is `holds`.
  const Box& of(Node* condition, bool holds = true);

  Box hull(const Box& a, const Box& b);

 private:
  Box find(const Node& condition, bool holds);
  Box meet(Box a, const Box& b);
  Box of_order(Node* less, Node* more, bool is_negated);
  Box of_equality(Node* value, Node* wanted);
  Box of_nearness(const Node& call);
  Box within(Node* value, Interval interval, int depth = 0);
  Box within_sum(Node* value, Interval interval, int depth);
  Box within_call(const Node& call, Node* high, int depth);
  Interval unless_inexact(Node* value, Interval interval);

  bool varies(const Node* node) const { return flat_.varying.contains(node); }
  /// Each of these gives null for null. A result that is not exact errs `upward`, or downward.
  Node* combine(Op op, Node* a, Node* b, bool upward);
  Node* loosened(Node* value, bool upward);
  Node* root(ir::Intrinsic kind, Node* square);
  Interval around_zero(Node* high);

  const FlatLoop& flat_;
  Magnitudes& magnitudes_;
  ir::Builder& ir_;
  std::map<std::pair<const Node*, bool>, Box> known_;
  std::map<std::pair<ir::Intrinsic, const Node*>, Node*> roots_;
};

}  // namespace relc::optimise

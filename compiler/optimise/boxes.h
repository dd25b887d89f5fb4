// Works backwards from a test in a loop to the values that the row's columns, or the counter, can have if it passes.
#pragma once

#include <map>

#include "compiler/optimise/magnitudes.h"

namespace relc::optimise {

/// Its ends are the same for every row, and are included. One that is null is open. A NaN says nothing.
struct Interval {
  Node* low = nullptr;
  Node* high = nullptr;
  bool is_point = false;  ///< It comes from an equality.

  bool operator==(const Interval&) const = default;
};

struct Box {
  using Column = std::pair<ir::Memory, int64_t>;
  /// In place of a column, for a loop that counts.
  static constexpr Column kCounter = {};

  bool is_empty = false;
  std::map<Column, Interval> columns;
  std::map<int32_t, Node*> facts;  ///< The `Find`s that must give a row, by their numbers.
  Node* only_if = nullptr;         ///< A bool that is the same for every row. Without it, the box is empty.
};

class BoxFinder {
 public:
  /// The ends of the boxes are worked out with `ir`. If it `takes_conditions`, a test that is the same for every row
  /// can decide whether a box is open.
  BoxFinder(const FlatLoop& flat, Magnitudes& magnitudes, ir::Builder& ir, bool takes_conditions)
      : flat_(flat), magnitudes_(magnitudes), ir_(ir), takes_conditions_(takes_conditions) {}

  /// It holds every row for which `condition` is `holds`.
  const Box& of(Node* condition, bool holds = true);

  Box hull(const Box& a, const Box& b);
  Box meet(Box a, const Box& b);

 private:
  Box find(Node& condition, bool holds);
  Box of_order(Node* less, Node* more, bool is_strict, bool is_negated);
  Box of_equality(Node* value, Node* wanted);
  Box of_nearness(const Node& call);
  Box within(Node* value, Interval interval, int depth = 0);
  Box within_choice(const ir::Select& choice, Interval interval, int depth);
  Box within_sum(Node* value, Interval interval, int depth);
  Box within_multiple(Node* value, Interval interval, int depth);
  Box within_natural_product(Node* value, Node* high, int depth);
  Box within_call(const Node& call, Node* high, int depth);
  Box unless_inexact(Node* value, Box parts);
  /// Open on every side where `condition` does not hold.
  Box provided(Node* condition, Box box);

  bool varies(const Node* node) const { return flat_.varying.contains(node); }
  /// Each of these gives null for null. A result that is not exact errs `upward`, or downward.
  Node* combine(Op op, Node* a, Node* b, bool upward);
  Node* loosened(Node* value, bool upward);
  Node* root(ir::Intrinsic kind, Node* square);
  Node* looser(Op op, Node* first, Node* second);
  Node* open_end(Op op, Ty type);
  Interval around_zero(Node* high);

  const FlatLoop& flat_;
  Magnitudes& magnitudes_;
  ir::Builder& ir_;
  bool takes_conditions_;
  std::map<std::pair<const Node*, bool>, Box> known_;
  std::map<std::pair<ir::Intrinsic, const Node*>, Node*> roots_;
};

}  // namespace relc::optimise

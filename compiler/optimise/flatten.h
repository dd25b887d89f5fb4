// Runs the bodies of some loops over one table symbolically, for one row, leaving straight-line code with no stores.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "compiler/optimise/passes.h"

namespace relc::optimise {

struct FlatLoop {
  /// A field of the loop's own row; or a total, which is a global or outer variable that every row folds a value into.
  struct Cell {
    ir::Memory memory;
    int64_t element = 0;
    Node* variable = nullptr;
    Node* index = nullptr;   ///< For an element of an array, in place of `element`.
    Node* before = nullptr;  ///< At the start of the row's iteration. For a total, a `TotalSoFar`.
    Node* after = nullptr;
    Node* start = nullptr;    ///< For a total: its value before the loop.
    Node* gain = nullptr;     ///< For a total: what one row folds in.
    Op fold = Op::Add;        ///< For a total: `Add`, `Min`, `Max`, `Or` or `And`.
    Node* no_gain = nullptr;  ///< For a total: the gain that leaves it as it is.
    Span span;
  };
  /// A check, which applies to the rows for which `reached` holds.
  struct Guard {
    Node* condition;
    Node* reached;
    Span span;
  };

  Node* row = nullptr;
  Node* iterations = nullptr;  ///< For a loop along arrays. It is in the prelude.
  Node* give_up = nullptr;     ///< A block that `prelude` leaves if the plain loops have to run instead.
  Region prelude;              ///< What is the same for every row.
  Region body;
  std::set<const Node*> varying;  ///< The values that depend on the row.
  std::set<const Node*> running;  ///< The varying values that depend on a total so far.
  std::vector<Cell> fields;       ///< The fields that are stored to.
  std::vector<Cell> totals;
  std::vector<Guard> guards;

  /// For a sifted loop: whether the row takes a branch that was left out, and the most that one adds to a total.
  Node* escapes = nullptr;
  int64_t escaped_gain = 0;

  /// The nodes of `body` that these values need, in order.
  Region slice(const std::vector<Node*>& roots) const;

  /// Why the loops cannot be flattened, if they cannot.
  Obstacle obstacle = Obstacle::None;
  Span obstacle_span;
};

/// Running all the loops for one row before going on to the next is exact, since rows share nothing but totals.
FlatLoop flatten(const Unit& unit, const std::vector<Node*>& loops);

/// Leaves out the branches that make or erase objects, draw or emit. They must be independent of all the rest.
FlatLoop flatten_to_sift(const Unit& unit, Node& loop);

/// For a `For` whose iterations each have elements of their own in the arrays that it changes. It stands for the
/// iterations `first..end`, and gives up unless what its indexes assume holds at both ends of those.
FlatLoop flatten_along_arrays(const Unit& unit, Node& loop, Node* first, Node* end);

}  // namespace relc::optimise

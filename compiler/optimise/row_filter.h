// Finds out for which rows, or which values of its counter, the body of a loop can do anything at all.
#pragma once

#include "compiler/optimise/flatten.h"

namespace relc::optimise {

struct RowFilter {
  /// Its running values are those that cannot be known ahead of the loop.
  FlatLoop flat;
  /// The places where the body first changes something, leaves, or can no longer be followed. Only `reached` is set.
  std::vector<FlatLoop::Guard> effects;
};

/// If it `follows_changes`, it takes what the loop changes to be as it is now, and so holds only until a row has an
/// effect.
RowFilter find_row_filter(const Unit& unit, Node& loop, bool follows_changes);

/// A bool with no running value in it, that is true wherever `condition` is. It adds what it needs to `flat.body`.
Node* knowable_part(ir::Function& function, FlatLoop& flat, Node* condition);

}  // namespace relc::optimise

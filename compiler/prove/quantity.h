// A quantity as a row vector: a weight for each slot of the world.
#pragma once

#include <map>
#include <optional>

#include "compiler/prove/world.h"

namespace relc::prove {

struct Quantity {
  /// By cell, over its placeholders and the row's keys. The weight of an `Alive` cell counts objects.
  std::map<int32_t, Term> weights;
  /// By owner, over `row` and the initial cells: the products with a `fixed` weight, which round and so are not linear.
  std::map<int32_t, Term> rounded;
  /// The cells whose change can change it.
  CellSet cells;

  void depend_on(const World& world, int32_t cell);
  /// Its rounded part, for the globals or for one object.
  Term rounded_part(const World& world, const Cells& now, int32_t owner, Term row) const;
  /// What one object adds to it.
  Term worth(const World& world, const Cells& now, int32_t object_type, Term row) const;
};

/// The quantity that has this `value` in the initial world, if that is linear in the slots.
std::optional<Quantity> quantity_of(const World& world, Term value);

}  // namespace relc::prove

// Bounds on the values of a flattened loop, worked out before it runs from the bounds that the runtime keeps on its
// columns. They show that no row can overflow without looking at any.
#pragma once

#include <unordered_map>

#include "compiler/ir/builder.h"
#include "compiler/optimise/flatten.h"

namespace relc::optimise {

/// Its arithmetic saturates, with `MAX_INT` for too large to tell.
class Magnitudes {
 public:
  /// A column's peak is exact, and is known of floats too, but only a search keeps it.
  enum class Source : uint8_t { Bounds, Peaks };

  Magnitudes(const Unit& unit, const FlatLoop& flat, ir::Memory table, ir::Builder& ir, Source source = Source::Bounds)
      : unit_(unit), flat_(flat), table_(table), ir_(ir), source_(source) {}

  /// No less than the absolute value of `value` in any live row, or null if nothing is known.
  Node* of(Node* value);
  /// A bool that implies that no step of `value` wraps, or is infinite or NaN; or null.
  Node* is_exact(Node* value);

  /// A bool that implies `condition` for every live row, or null if bounds cannot show it.
  Node* proof_of(Node* condition);
  /// The loads whose columns' bounds were taken as stores have kept them. Any other column is measured first.
  const std::vector<const Node*>& columns() const { return columns_; }

 private:
  Node* compute(Node* value);
  Node* of_both(Op op, Node* a, Node* b);
  Node* of_float(Node* value);
  Node* of_fixed_product(ir::OperandList factors);
  Node* of_column(const Node* load);
  Node* of_total(const Node* stand_in);
  Node* saturating(Op op, Node* a, Node* b);
  Node* at_most(Node* magnitude, int64_t limit);

  const Unit& unit_;
  const FlatLoop& flat_;
  ir::Memory table_;
  ir::Builder& ir_;
  Source source_;
  std::unordered_map<const Node*, Node*> known_;
  std::vector<const Node*> columns_;
};

/// Whether it is never below 0, so long as it is exact.
bool is_natural(const Node& value);

/// The float of which it is the absolute value, or null.
Node* float_under_abs(const Node& value);

Node* float_abs(ir::Builder& ir, Node* value);

}  // namespace relc::optimise

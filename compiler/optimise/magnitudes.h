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
  Magnitudes(const Unit& unit, const FlatLoop& flat, ir::Memory table, ir::Builder& ir)
      : unit_(unit), flat_(flat), table_(table), ir_(ir) {}

  /// No less than the absolute value of `value` in any live row, or null if nothing is known.
  Node* of(Node* value);
  /// A bool that implies `condition` for every live row, or null if bounds cannot show it.
  Node* proof_of(Node* condition);
  /// The loads whose columns' bounds were taken as stores have kept them. Any other column is measured first.
  const std::vector<const Node*>& columns() const { return columns_; }

 private:
  Node* compute(Node* value);
  Node* of_both(Op op, Node* a, Node* b);
  Node* of_product(ir::OperandList factors) { return of_both(Op::Mul, factors.front(), factors.back()); }
  Node* of_column(const Node* load);
  Node* of_total(const Node* stand_in);
  Node* saturating(Op op, Node* a, Node* b);
  Node* at_most(Node* magnitude, int64_t limit);

  const Unit& unit_;
  const FlatLoop& flat_;
  ir::Memory table_;
  ir::Builder& ir_;
  std::unordered_map<const Node*, Node*> known_;
  std::vector<const Node*> columns_;
};

}  // namespace relc::optimise

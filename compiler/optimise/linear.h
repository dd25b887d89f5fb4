// An integer of the IR as a row of a matrix.
#pragma once

#include <map>

#include "compiler/ir/builder.h"
#include "compiler/matrix/affine.h"

namespace relc::optimise {

/// The entries are the nodes at which sums and constant multiples end.
class LinearForms {
 public:
  matrix::Affine of(ir::Node* value, int depth = 0);

  ir::Node* node(matrix::Entry entry) const { return entries_.at(entry); }

  /// Leaves out the term of `without`.
  ir::Node* evaluate(ir::Builder& ir, const matrix::Affine& row, const ir::Node* without) const;

 private:
  std::map<matrix::Entry, ir::Node*> entries_;
};

}  // namespace relc::optimise

#include "compiler/optimise/linear.h"

namespace relc::optimise {

matrix::Affine LinearForms::of(ir::Node* value, int depth) {
  using ir::Op;
  constexpr int kDeepestSum = 8;
  if (value->is_const()) return matrix::Affine::of_constant(value->constant());
  const bool is_sum = value->op == Op::Add || value->op == Op::Sub;
  if (depth == kDeepestSum || !(is_sum || (value->op == Op::Mul && value->right()->is_const()))) {
    entries_[value->id] = value;
    return matrix::Affine::of_entry(value->id);
  }
  matrix::Affine row;
  row.add(of(value->left(), depth + 1), is_sum ? 1 : value->right()->constant());
  if (is_sum) row.add(of(value->right(), depth + 1), value->op == Op::Add ? 1 : -1);
  return row;
}

ir::Node* LinearForms::evaluate(ir::Builder& ir, const matrix::Affine& row, const ir::Node* without) const {
  ir::Node* sum = ir.integer(0);
  for (const auto& [entry, coefficient] : row.terms()) {
    if (node(entry) != without) sum = ir.binary(ir::Op::Add, sum, ir.binary(ir::Op::Mul, node(entry), coefficient));
  }
  return ir.binary(ir::Op::Add, sum, row.constant());
}

}  // namespace relc::optimise

// Interval arithmetic on the operations of the IR. It is exact on constants, so it is the constant folder too.
#pragma once

#include "compiler/ir/ir.h"

namespace relc::ir {

/// Of `Add`, `Sub` or `Mul`, or of the arithmetic that their overflow tests look at.
ExactRange exact_range(Op op, Range a, Range b);

inline Op overflow_test_of(Op op) {
  if (op == Op::Mul) return Op::MulOverflows;
  return op == Op::Add ? Op::AddOverflows : Op::SubOverflows;
}

/// The range of `node`, given the ranges of its first three arguments.
Range infer_range(const Node& node, Range a, Range b, Range c);

}  // namespace relc::ir

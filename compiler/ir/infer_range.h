// Interval arithmetic on the operations of the IR. It is exact on constants, so it is the constant folder too.
#pragma once

#include <functional>

#include "compiler/ir/ir.h"

namespace relc::ir {

/// Of `Add`, `Sub` or `Mul`, or of the arithmetic that their overflow tests look at.
ExactRange exact_range(Op op, Range a, Range b);

inline Op overflow_test_of(Op op) {
  if (op == Op::Mul) return Op::MulOverflows;
  return op == Op::Add ? Op::AddOverflows : Op::SubOverflows;
}

/// The range of `node`, given what `range_of` knows of its operands.
Range infer_range(const Node& node, const std::function<Range(const Node*)>& range_of);

}  // namespace relc::ir

// The test of `near`.
#pragma once

#include <functional>

#include "compiler/ir/builder.h"
#include "compiler/sema/type.h"

namespace relc::generate {

/// Writes what is done with the two vectors' elements on one axis.
using AxisVisitor = std::function<void(ir::Node* a, ir::Node* b)>;

struct Nearness {
  const Type* vector = nullptr;
  std::function<void(const AxisVisitor&)> each_axis;  ///< It writes a loop only for a long vector.
  const Type* radius_type = nullptr;
  ir::Node* radius = nullptr;
};

/// Gives a bool, and has no check.
ir::Node* write_nearness(ir::Builder& ir, const Nearness& test);

}  // namespace relc::generate

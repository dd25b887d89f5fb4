// The language's division, in terms of C's.
#pragma once

#include "compiler/ir/builder.h"

namespace relc::lower {

/// `old` is the `FloorDiv` or `FloorMod`, and `a` and `b` its operands in the function being written.
ir::Node* write_division(ir::Builder& ir, const ir::Node& old, ir::Node* a, ir::Node* b);

}  // namespace relc::lower

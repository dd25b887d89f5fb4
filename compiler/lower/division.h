// The language's division, in terms of C's.
#pragma once

#include "compiler/ir/builder.h"

namespace relc::lower {

/// `op` is `FloorDiv` or `FloorMod`.
ir::Node* write_division(ir::Builder& ir, ir::Op op, const ir::Division& division);

}  // namespace relc::lower

// Checks the rules of the IR that passes rely on.
#pragma once

#include <string>

#include "compiler/ir/ir.h"

namespace relc::ir {

/// What is wrong with the function, or nothing. Every value must be visible where it is used, and every operation must
/// have operands of the right types. If `lowered`, it may have only the operations that a back end knows.
std::string verify(const Function& function, bool lowered);

}  // namespace relc::ir

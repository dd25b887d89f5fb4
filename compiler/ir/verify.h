// Checks the rules of the IR that passes rely on.
#pragma once

#include <string>

#include "compiler/ir/ir.h"

namespace relc::ir {

/// What is wrong with the function, or nothing. Every value must be visible where it is used, and every operation must
/// have operands of the right types.
std::string verify(const Function& function, bool kernel_form);

}  // namespace relc::ir

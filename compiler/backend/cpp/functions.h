// Spells out a function of the lowered IR as C++.
#pragma once

#include <string>

#include "compiler/ir/ir.h"
#include "compiler/sema/program.h"

namespace relc {

std::string cpp_function(const ir::Function& function, const Program& program, bool has_lines);

}  // namespace relc

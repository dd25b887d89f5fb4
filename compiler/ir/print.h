// The IR as text.
#pragma once

#include <string>

#include "compiler/ir/ir.h"
#include "compiler/sema/program.h"

namespace relc::ir {

std::string print(const Function& function, const Program& program);
std::string print(const Module& module, const Program& program);

/// `score`, `Frog.health` or `Frog`; the compiler's own memory is numbered.
std::string memory_name(Memory memory, const Program& program);
/// Such as `refused (game.rel:12)` or `overflow`.
std::string site_name(rel::Site site, const Program& program);
/// As the console prints it, with the `f` of a literal.
std::string float_name(rel::Word bits);

}  // namespace relc::ir

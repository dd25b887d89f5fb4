// Types and signatures as a program would write them.
#pragma once

#include <string>

#include "compiler/sema/program.h"

namespace relc {

/// Such as `int`, `0..=9`, `Frog` or `[[Mark; 3]; Row]`.
std::string type_name(const Program& program, const Type* type);

/// An int, fixed or float.
std::string number_literal(TypeKind kind, Word word);

/// Such as `pay(from: Trader, to: Trader?, amount: 1..=10) -> int`.
std::string signature(const Program& program, const Function& function);

}  // namespace relc

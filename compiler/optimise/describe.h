// Values of the IR, written as a Rel programmer would read them.
#pragma once

#include <string>

#include "compiler/ir/ir.h"
#include "compiler/sema/program.h"

namespace relc::optimise {

/// Stands for the rows that a vector pass has left to a loop's body.
inline constexpr std::string_view kFlaggedName = "flagged";

/// Such as `energy(p).value + 1`. What lies too deep is left as `…`.
std::string describe(const ir::Node& value, const Program& program);
/// The slot that a `Load` or `Store` is about, such as `c.pos[0]`.
std::string describe_place(const ir::Access& access, const Program& program);

}  // namespace relc::optimise

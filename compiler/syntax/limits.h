// What the parser refuses, so that no later stage runs out of stack or time. The language promises less than each.
#pragma once

#include <cstddef>

namespace relc::syntax {

inline constexpr size_t kMaxSourceBytes = size_t{16} << 20;
/// Brackets, blocks and types inside one another. It leaves room for 200 levels of each of two sorts.
inline constexpr int kMaxNesting = 500;
inline constexpr int kMaxElseIfs = 2500;
/// A file with this many syntax errors is not Rel, and the rest of it is skipped.
inline constexpr int kMaxSyntaxErrors = 200;

}  // namespace relc::syntax

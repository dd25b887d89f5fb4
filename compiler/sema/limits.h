// The largest things that the checker accepts. The parser has its own limits, on the text.
#pragma once

#include <cstdint>

namespace relc {

/// Scalars in one array, record, object or event.
inline constexpr int64_t kMaxTypeWords = int64_t{1} << 24;
/// Scalars in all the globals, in one function's parameters, or in one field of all an enum's members.
inline constexpr int64_t kMaxRowWords = int64_t{1} << 28;
/// Arrays and records inside one another.
inline constexpr int kMaxTypeDepth = 256;
/// Leaves of one record. Each becomes a variable, a column or a parameter of its own.
inline constexpr int64_t kMaxLeaves = 4096;
/// Non-zero coefficients in one row of an `apply`, which becomes one chain of additions.
inline constexpr int64_t kMaxRowTerms = 4000;
/// Iterations of one `while`, and events handled in one call, before the fault `runaway`.
inline constexpr int64_t kMaxIterations = 100'000'000;
inline constexpr int64_t kMaxHandledEvents = 1'000'000;
/// What can wait beside an open question: events yet to be handled, or the objects of one ordered loop.
inline constexpr int64_t kMaxWaitingItems = 1024;
inline constexpr int64_t kMaxPlayers = 4096;
/// How many calls and formula reads may be under way at once. Later passes recurse along them.
inline constexpr int32_t kMaxCallDepth = 20'000;

}  // namespace relc

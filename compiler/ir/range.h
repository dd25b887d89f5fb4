// What is known of an integer: the interval that it lies in.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>

namespace relc::ir {

constexpr int64_t kMinInt = std::numeric_limits<int64_t>::min();
constexpr int64_t kMaxInt = std::numeric_limits<int64_t>::max();

/// Both ends are included. A bool is 0 or 1.
struct Range {
  int64_t low = kMinInt;
  int64_t high = kMaxInt;

  bool operator==(const Range&) const = default;
  bool is_empty() const { return low > high; }
  bool is_point() const { return low == high; }
  bool is_full() const { return *this == Range{}; }
  bool has(int64_t value) const { return low <= value && value <= high; }
  bool within(Range other) const { return other.low <= low && high <= other.high; }
  Range meet(Range other) const { return {std::max(low, other.low), std::min(high, other.high)}; }
  Range join(Range other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
  /// How many values it has, or 0 for more than `most`.
  int64_t count(int64_t most) const { return __int128_t{high} - low < most ? high - low + 1 : 0; }
  /// The greatest absolute value, with `kMaxInt` standing for that or more.
  int64_t magnitude() const { return low == kMinInt ? kMaxInt : std::max(high, -low); }
};

/// The results of an operation in unbounded arithmetic.
struct ExactRange {
  __int128_t low = 0;
  __int128_t high = 0;

  bool fits() const { return low >= kMinInt && high <= kMaxInt; }
  /// The results that do not overflow.
  Range clamped() const {
    return {static_cast<int64_t>(std::clamp<__int128_t>(low, kMinInt, kMaxInt)),
            static_cast<int64_t>(std::clamp<__int128_t>(high, kMinInt, kMaxInt))};
  }
  Range wrapped() const { return fits() ? clamped() : Range{}; }
};

}  // namespace relc::ir

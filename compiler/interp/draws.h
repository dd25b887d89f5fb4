// A stand-in for the random generator, with which a tool decides how each draw falls.
#pragma once

#include <cstdint>

namespace relc {

/// `state` names the draw. One that is undone and made again has the same, and must fall in step with the first.
class DrawSource {
 public:
  virtual ~DrawSource() = default;

  /// A number below `choices`.
  virtual __int128 pick(uint64_t state, __int128 choices) = 0;
  /// Whether `pick` would give less than `limit`.
  virtual bool picks_below(uint64_t state, __int128 choices, __int128 limit) = 0;
};

}  // namespace relc

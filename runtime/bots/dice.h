// A player's own random numbers, which have nothing to do with the world's.
#pragma once

#include <stdint.h>

#include "runtime/engine/world_hash.h"

namespace rel {

class Dice {
 public:
  explicit Dice(uint64_t seed = 0) : state_(seed + kGoldenGamma), next_(mix_bits(state_)) {}

  uint64_t draw() {
    const uint64_t drawn = next_;
    next_ = mix_bits(state_ += kGoldenGamma);
    return drawn;
  }
  uint64_t below(uint64_t count) {
    const uint64_t drawn = draw();
#ifdef __SIZEOF_INT128__
    __extension__ using Wide = unsigned __int128;
    return static_cast<uint64_t>(Wide{drawn} * count >> 64);
#else
    const uint64_t cross = (drawn >> 32) * (count & UINT32_MAX) + ((drawn & UINT32_MAX) * (count & UINT32_MAX) >> 32);
    return (drawn >> 32) * (count >> 32) + (cross >> 32) +
           (((cross & UINT32_MAX) + (drawn & UINT32_MAX) * (count >> 32)) >> 32);
#endif
  }

 private:
  uint64_t state_;
  uint64_t next_;  ///< Mixed while the rules run, so that the next move does not wait for it.
};

}  // namespace rel

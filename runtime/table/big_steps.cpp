// The functions of `big`s that are not inlined.
#include "runtime/table/big_steps.h"

#include "runtime/table/world.h"

namespace rel {

REL_FUNCTION int64_t rel_big_rescaled(int64_t bits, int64_t scale, int32_t word) {
  const Big number = normal_big(bits, scale);
  return word == 0 ? number.significand : number.scale;
}

REL_FUNCTION int64_t rel_big_apply(World* world, int64_t function, int64_t x, int64_t x_scale, int64_t y,
                                   int64_t y_scale) {
  const Big result = apply(static_cast<BigFunction>(function), {x, x_scale}, {y, y_scale});
  world->big_significand = result.significand;
  return result.scale;
}

REL_FUNCTION int64_t rel_big_applied(World* world) { return world->big_significand; }

}  // namespace rel

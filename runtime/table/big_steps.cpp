// The functions of `big`s that are not inlined.
#include "runtime/table/big_steps.h"

#include "runtime/table/world.h"

namespace rel {

REL_FUNCTION double rel_big_new_significand(double raw, int64_t scale) {
  return double_from_word(normal_big(word_from_double(raw), scale).significand);
}

REL_FUNCTION int64_t rel_big_new_scale(double raw, int64_t scale) {
  return normal_big(word_from_double(raw), scale).scale;
}

REL_FUNCTION int64_t rel_big_apply(World* world, int64_t function, int64_t x, int64_t x_scale, int64_t y,
                                   int64_t y_scale) {
  const Big result = apply(static_cast<BigFunction>(function), {x, x_scale}, {y, y_scale});
  world->big_significand = result.significand;
  return result.scale;
}

REL_FUNCTION int64_t rel_big_applied(World* world) { return world->big_significand; }

}  // namespace rel

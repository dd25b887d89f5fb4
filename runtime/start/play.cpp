// The body of a built game's `main`.
#include "runtime/console/main.h"
#include "runtime/table/linkage.h"
#include "runtime/table/table_engine.h"

namespace rel {

REL_FUNCTION int rel_play(const Rules* rules, int argc, char** argv) {
  World* world = make_world(*rules, {});
  return console_main(world != nullptr ? &engine_of(world) : nullptr, argc, argv);
}

}  // namespace rel

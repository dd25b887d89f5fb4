// Shares a loop whose rows are independent among threads, each of which is a lane.
#pragma once

#include <stdint.h>

#include "runtime/table/linkage.h"

namespace rel {

struct World;

/// Runs the loop's body for some rows, and gives the `Site` of the first failure or 0. Lane 0 has the world to itself.
using RowsFunction = int64_t (*)(World* world, int64_t* captured, int64_t first, int64_t end, int64_t lane);

/// `body` is a `RowsFunction`. Gives the failure of the lowest row, or 0. Later rows may have run all the same.
REL_FUNCTION int64_t rel_for_rows(World* world, void* body, int64_t* captured, int64_t rows);

}  // namespace rel

// Measures how large a column's live values are.
#include "runtime/table/intrinsics.h"

namespace rel {

REL_FUNCTION int64_t rel_measure_bound(World* world, int64_t column) {
  Column& measured = column_at(world, column);
  const Table& table = table_at(world, measured.table);
  const int64_t width = measured.width;
  measured.bound = with_storage(measured.storage, measured.values.data, [&](auto* values) {
    int64_t bound = 0;
    if (table.dead == 0) {
      for (int64_t i = 0; i < table.rows * width; ++i) bound |= magnitude_bits(values[i]);
      return bound;
    }
    for (int64_t row = 0; row < table.rows; ++row) {
      for (int64_t i = 0; i < width; ++i) bound |= magnitude_bits(values[row * width + i]) & -int64_t{table.live[row]};
    }
    return bound;
  });
  return measured.bound;
}

}  // namespace rel

// A grid over one to three columns of a table, with the rows of each cell side by side.
#pragma once

#include "runtime/table/search.h"

namespace rel {

/// Cells are numbered from `low` on if the grid is dense, and otherwise hashed.
struct GridAxis {
  int32_t column = -1;
  int32_t shift = 0;  ///< A cell is 2^shift wide. For floats that may be less than 1.
  int64_t low = 0;
  int64_t cells = 1;
};

/// A row that has come into a bucket since the index was built. It is still listed where it was, too.
struct LateRow {
  int32_t row;
  int32_t next;
};

struct RowIndex {
  RowIndex* next = nullptr;  ///< Of the same table.
  GridAxis axes[kMostAxes];
  int32_t axis_count = 0;
  bool is_built = false;
  bool is_dense = false;
  int64_t demand = 0;       ///< The searches since it was last dropped.
  int64_t last_demand = 0;  ///< Those before that.
  int64_t waste = 0;        ///< At most so many rows were looked at for being listed twice.
  int64_t built_rows = 0;
  int64_t rows = 0;
  uint32_t buckets = 0;
  Block memory;  ///< Holds all that follows.
  uint32_t* starts = nullptr;
  int32_t* sorted = nullptr;
  uint32_t* homes = nullptr;      ///< The bucket to which each row was last added.
  int32_t* late_heads = nullptr;  ///< Valid once there is a late row.
  LateRow* late = nullptr;
  int32_t late_count = 0;
  int32_t late_room = 0;
};

/// The cells at the two ends of a box.
struct CellBox {
  int64_t low[kMostAxes] = {};
  int64_t high[kMostAxes] = {};
};

/// `value` is a word of the column.
int64_t cell_along(const Column& column, int32_t shift, Word value);

/// False without memory.
bool build_index(World* world, RowIndex& index, int64_t rows);

inline void drop_index(RowIndex& index) {
  if (index.is_built || index.demand != 0) index.last_demand = index.demand;
  index.demand = 0;
  index.is_built = false;
}

/// Lists a row where its values now put it, or drops the index if it has no room for that.
void place_row(World* world, RowIndex& index, int64_t row);

/// Writes the rows of the box's cells, and gives how many. If that is more than `most`, what it wrote means nothing.
int64_t gather_rows(const RowIndex& index, const CellBox& box, int32_t* out, int64_t most);

/// So many rows past `most` may be written.
constexpr int64_t kGatherSlack = 16;

}  // namespace rel

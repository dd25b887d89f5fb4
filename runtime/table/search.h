// Finds the rows whose columns lie in a box, so that a loop need not look at the others.
//
// An index is a grid of cells about half as wide as the boxes that are asked for. It is built once searches have cost
// as much as that will, follows single stores, and is dropped by anything else that changes its columns. It is no part
// of the world. Whatever a search cannot do, for want of memory or because too many rows match, is left to a scan.
#pragma once

#include "runtime/table/world.h"

namespace rel {

constexpr int64_t kMostAxes = 3;
/// A smaller table is always scanned.
constexpr int64_t kFewestSearchedRows = 32;

/// A box has a column, a least value and a greatest for each axis. Those of a column of floats are bits.
constexpr int64_t kAxisWords = 3;

enum class SearchKind : int64_t {
  Whole,    ///< The loop will visit all that is found.
  Early,    ///< It may stop at the first match, so it gathers no more rows than it has just passed.
  Renewed,  ///< As `Early`, and it searched before with a box that a row has since changed.
  Every,    ///< It wants all the rows of the first axis's table, whatever the box.
};

/// Fills a list with rows in `first..end`, in any order and perhaps twice, among which are all in the box. Gives how
/// many; or else minus the number of rows that the loop should scan from `first` on. The loop has got through `passed`
/// rows since it last asked.
REL_FUNCTION int64_t rel_search(World* world, int64_t list, int64_t lane, const int64_t* box, int64_t axes,
                                int64_t first, int64_t end, int64_t kind, int64_t passed);

REL_ALWAYS_INLINE Block& found_list(World* world, int64_t list, int64_t lane) {
  return world->found.data[list * (world->threads.count + 1) + lane];
}

/// A list's rows, 32 bits each.
REL_INLINE_FUNCTION void* rel_found(World* world, int64_t list, int64_t lane) {
  return found_list(world, list, lane).data;
}

REL_FUNCTION int64_t rel_sort_found(World* world, int64_t list, int64_t lane, int64_t count);

/// Sorts the first `count` rows of a list and drops repeats. Gives how many are left.
REL_INLINE_FUNCTION int64_t rel_order_found(World* world, int64_t list, int64_t lane, int64_t count) {
  return count < 2 ? count : rel_sort_found(world, list, lane, count);
}

REL_FUNCTION int64_t rel_measure_peak(World* world, int64_t column, int64_t lane);

/// No less than the magnitude of any live value in a column. For floats it is bits, and a NaN if any value is.
REL_INLINE_FUNCTION int64_t rel_peak(World* world, int64_t table, int64_t column, int64_t lane) {
  const Table& rows = table_at(world, table);
  const Watch& watch = column_at(world, column).watch;
  const bool is_known = watch.is_on && watch.peak_rows == rows.rows && rows.searched_rows == INT64_MAX;
  return REL_LIKELY(is_known) ? watch.peak : rel_measure_peak(world, column, lane);
}

REL_FUNCTION void rel_follow_store(World* world, int64_t column, int64_t row);

/// After a store to one row of a column that some loop searches.
REL_INLINE_FUNCTION void rel_stored(World* world, int64_t column, int64_t row) {
  if (REL_UNLIKELY(column_at(world, column).watch.is_on)) rel_follow_store(world, column, row);
}

/// Before or after stores to many rows.
REL_INLINE_FUNCTION void rel_stored_column(World* world, int64_t column) {
  column_at(world, column).watch.is_on = false;
}

/// Gives each lane lists as long as those of lane 0, as far as there is memory.
void prepare_lanes(World* world);

/// Whether a lane has wanted an index that it could not build.
bool has_missed(const World* world, int64_t lane);

}  // namespace rel

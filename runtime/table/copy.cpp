// Copying one world over another, for snapshots. It finds all the memory first, so a failure changes nothing.
#include "runtime/table/hash_table.h"
#include "runtime/table/rows.h"

namespace rel {
namespace {

bool reserve_table_copy(World* to, World* from, int32_t number) {
  Table& table = table_at(to, number);
  const Table& source = table_at(from, number);
  // The same slack as the source, so that a snapshot stays warm for as long as its source does not grow.
  if (table.capacity < source.rows && !grow_rows(to, table, source.capacity) && !grow_rows(to, table, source.rows)) {
    return false;
  }
  const Column* original = source.first_index;
  for (Column* index = table.first_index; index != nullptr;
       index = index->next_index, original = original->next_index) {
    if (!reserve_copy(to, index->chains, original->chains)) return false;
  }
  return reserve_copy(to, table.by_keys, source.by_keys);
}

/// How many of the first rows are known to be equal in a column of two tables, without reading them all.
int64_t equal_rows(const Table& a, const Table& b, int32_t column) {
  const bool same_ids = column == kIdColumn && has_no_gap(a) && has_no_gap(b) && a.ids[0] == b.ids[0];
  const bool all_live = column == kLiveColumn && a.dead == 0 && b.dead == 0;
  return same_ids || all_live ? least_of(a.rows, b.rows) : 0;
}

void copy_table(World* to, World* from, int32_t number) {
  Table& table = table_at(to, number);
  const Table& source = table_at(from, number);
  for (int32_t i = table.first_column; i < table.first_column + table.columns; ++i) {
    Column& column = column_at(to, i);
    const Column& original = column_at(from, i);
    column.bound = original.bound;
    column.unlinked = original.unlinked;
    if (column.indexed) copy_buckets(column.chains, original.chains);
    if (source.rows == 0) continue;
    const size_t equal = column_bytes(column, equal_rows(table, source, i - table.first_column));
    memcpy(static_cast<char*>(column.values.data) + equal, static_cast<char*>(original.values.data) + equal,
           column_bytes(column, source.rows) - equal);
    if (column.indexed)
      memcpy(links_of(column), links_of(original), static_cast<size_t>(source.rows) * sizeof(ChainLink));
  }
  copy_buckets(table.by_keys, source.by_keys);
  forget_ids_from(table, 0);
  table.first_id = source.first_id;
  table.dense_rows = source.dense_rows;
  table.rows = source.rows;
  table.dead = source.dead;
  table.next_compaction = 0;
}

}  // namespace

bool copy_world(World* to, World* from) {
  if (to == from) return true;
  for (int32_t table = 0; table < to->tables; ++table) {
    if (!reserve_table_copy(to, from, table)) return false;
  }
  if (to->history != nullptr) to->extras.forget_history(to);
  for (int32_t table = 0; table < to->tables; ++table) copy_table(to, from, table);
  to->goes_on = from->goes_on;
  to->next_id = from->next_id;
  to->random_state = from->random_state;
  to->spawned_from = kNoId;
  memcpy(to->globals, from->globals, static_cast<size_t>(to->global_bytes));
  return true;
}

}  // namespace rel

// From an ID to its row: the dense prefix, then a map of the recent IDs, then a search of the ID column.
#include "runtime/table/rows.h"

namespace rel {
namespace {

/// The map covers at most this many IDs for each row of its table, so its size follows the rows.
constexpr int64_t kMappedIdsPerRow = 64;
/// So few rows past the map's end are searched instead.
constexpr int64_t kUnmappedRows = 8;

int64_t search_ids(const Word* ids, int64_t low, int64_t high, Word id) {
  if (low == high) return low;
  for (int64_t count = high - low; count > 1; count -= count / 2) low += ids[low + count / 2 - 1] < id ? count / 2 : 0;
  return low + (ids[low] < id ? 1 : 0);
}

void extend_dense_prefix(Table& table) {
  if (table.dense_rows == 0) table.first_id = table.ids[0];
  int64_t rows = table.dense_rows;
  if (has_no_gap(table)) rows = table.rows;
  while (rows < table.rows && table.ids[rows] - table.first_id == rows) ++rows;
  table.dense_rows = rows;
}

uint64_t page_of(const IdMap& map, Word id) {
  return (static_cast<uint64_t>(id) - static_cast<uint64_t>(map.first_id)) / IdPage::kIds;
}
uint64_t shift_of(const IdMap& map, Word id) {
  return (static_cast<uint64_t>(id) - static_cast<uint64_t>(map.first_id)) % IdPage::kIds * 4;
}

/// Starts the map afresh, at the oldest row that is recent enough, with room to go on for a while.
bool restart_id_map(World* world, Table& table) {
  IdMap& map = table.id_map;
  const Word last = table.ids[table.rows - 1];
  map.pages.size = 0;
  map.from_row = search_ids(table.ids, table.dense_rows, table.rows, last - table.rows * kMappedIdsPerRow);
  map.to_row = map.from_row;
  map.first_id = table.ids[map.from_row];
  const uint64_t pages = page_of(map, last) * 3 / 2 + static_cast<uint64_t>(table.rows) / IdPage::kIds + 2;
  return map.pages.capacity >= pages || resize_stack(world, map.pages, pages);
}

void extend_id_map(World* world, Table& table) {
  IdMap& map = table.id_map;
  const bool fits = map.pages.size != 0 && page_of(map, table.ids[table.rows - 1]) < map.pages.capacity;
  if (!fits && !restart_id_map(world, table)) return;
  for (int64_t row = map.to_row; row < table.rows; ++row) {
    const uint64_t page = page_of(map, table.ids[row]);
    while (map.pages.size <= page) map.pages.data[map.pages.size++] = {0, static_cast<int32_t>(row - 1)};
    IdPage& last = map.pages.data[page];
    last.steps |= static_cast<uint32_t>(row - last.row_before) << shift_of(map, table.ids[row]);
  }
  map.to_row = table.rows;
}

/// For an ID within the table's span that the map does not cover.
REL_NEVER_INLINE int64_t search_unmapped(World* world, Table& table, Word id) {
  if (!world->is_shared) extend_dense_prefix(table);
  if (table.dense_rows != 0 && id - table.first_id < table.dense_rows) return id - table.first_id;
  const int64_t unmapped = table.id_map.pages.size != 0 ? table.id_map.to_row : table.dense_rows;
  const bool is_recent = unmapped < table.rows && id >= table.ids[unmapped];
  if (is_recent && table.rows - unmapped > kUnmappedRows && !world->is_shared) extend_id_map(world, table);
  const int64_t row = search_ids(table.ids, is_recent ? unmapped : table.dense_rows, table.rows, id);
  return table.ids[row] == id ? row : kNoRow;
}

int64_t row_live_or_dead(World* world, Table& table, Word id) {
  const IdMap& map = table.id_map;
  if (page_of(map, id) < map.pages.size && id <= table.ids[map.to_row - 1]) return mapped_row(map, id);
  if (table.rows == 0 || id < table.ids[0] || id > table.ids[table.rows - 1]) return kNoRow;
  return search_unmapped(world, table, id);
}

}  // namespace

REL_FUNCTION int64_t rel_search_row(World* world, int64_t table, int64_t id) {
  Table& rows = table_at(world, table);
  const int64_t row = row_live_or_dead(world, rows, id);
  return row >= 0 && rows.live[row] != 0 ? row : kNoRow;
}

REL_FUNCTION int64_t rel_gapless_from(World* world, int64_t table) {
  return has_no_gap(table_at(world, table)) ? table_at(world, table).ids[0] : 0;
}

REL_FUNCTION int64_t rel_type_of(World* world, int64_t id) {
  if (id <= 0) return -1;
  for (int32_t table = 0; table < world->tables; ++table) {
    const Table& rows = table_at(world, table);
    if (rows.rows != 0 && id >= rows.ids[0] && id <= rows.ids[rows.rows - 1] && rel_row(world, table, id, 1) >= 0) {
      return table;
    }
  }
  return -1;
}

Word live_or_none(World* world, int32_t target, Word id) {
  return (target < 0 ? rel_type_of(world, id) : rel_row(world, target, id, 1)) >= 0 ? id : 0;
}

int64_t row_from_id(const Table& table, Word id) { return search_ids(table.ids, 0, table.rows, id); }

void forget_ids_from(Table& table, int64_t row) {
  table.dense_rows = least_of(table.dense_rows, row);
  table.first_live = least_of(table.first_live, row);
  table.searched_rows = least_of(table.searched_rows, row);
  table.hashed_rows = least_of(table.hashed_rows, row);
  IdMap& map = table.id_map;
  if (map.pages.size == 0 || row >= map.to_row) return;
  map.to_row = row;
  map.pages.size = 0;
  if (row <= map.from_row) return;
  const Word last = table.ids[row - 1];
  map.pages.size = static_cast<size_t>(page_of(map, last)) + 1;
  map.pages.data[map.pages.size - 1].steps &= (uint32_t{16} << shift_of(map, last)) - 1;
}

void release_id_map(World* world, Table& table) { release_stack(world, table.id_map.pages); }

}  // namespace rel

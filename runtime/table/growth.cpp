// The capacity of a table.
#include "runtime/table/hash_table.h"
#include "runtime/table/rows.h"

namespace rel {
namespace {

constexpr int64_t kSmallTable = 256;

/// Large kinds grow by under a third, to waste little. A relation's indexes double anyway.
int64_t next_capacity(const Table& table, int64_t rows) {
  const int64_t step = rows < kSmallTable || table.keys != 0 ? greatest_of<int64_t>(rows, 4) : rows * 5 / 16;
  return least_of(rows + step, kMostRows);
}

/// Moves one column at a time, so only one is ever held twice. If that stops half way, each has room for the lesser of
/// the two capacities.
bool set_capacity(World* world, Table& table, int64_t capacity) {
  const bool shrinks = capacity <= table.capacity;
  const auto resize = [&](Block& block, uint64_t bytes, size_t keep, int64_t colour) {
    return (!shrinks && block.bytes >= bytes) || resize_block(world, block, bytes, keep, colour);
  };
  const auto rows = static_cast<uint64_t>(capacity);
  bool ok = true;
  for (int32_t number = table.first_column; ok && number < table.first_column + table.columns; ++number) {
    Column& column = column_at(world, number);
    ok = capacity * column.width < Undo::kMostIndexes &&
         resize(column.values, rows * row_bytes(column), column_bytes(column, table.rows), number);
    if (ok && column.indexed) {
      ok = resize(column.links, rows * sizeof(ChainLink), static_cast<size_t>(table.rows) * sizeof(ChainLink),
                  number + 16);
    }
  }
  ok = ok && resize(table.kept, (rows / kPageSpan + 1) * sizeof(RankPage), 0, 0);
  table.ids = static_cast<Word*>(rel_column(world, table.first_column + kIdColumn));
  table.live = static_cast<uint8_t*>(rel_column(world, table.first_column + kLiveColumn));
  if (ok || shrinks) table.capacity = capacity;
  return ok;
}

uint64_t bytes_per_row(World* world, const Table& table) {
  uint64_t bytes = 0;
  for_each_column(world, table, [&](const Column& column) { bytes += row_bytes(column); });
  return bytes;
}

/// The next step toward the expected rows, or 0.
int64_t hinted_capacity(World* world, const Table& table) {
  int64_t rows = least_of(table.expected_rows, kMostRows);
  while (rows > (table.rows + kSmallTable) * kLargestLeap) rows /= kLargestLeap;
  return is_spare(world, static_cast<uint64_t>(rows) * bytes_per_row(world, table)) ? rows : 0;
}

}  // namespace

bool grow_rows(World* world, Table& table, int64_t rows) {
  if (rows <= table.capacity) return true;
  return rows <= kMostRows && set_capacity(world, table, greatest_of(rows, next_capacity(table, table.capacity)));
}

REL_FUNCTION int64_t rel_reserve_row(World* world, int64_t table) {
  Table& rows = table_at(world, table);
  if (world->next_id == kNoId) return 0;
  compact(world, rows, worth_compacting(rows));
  if (rows.rows < rows.capacity) return 1;
  mark_dirty(world, rows);  // A rollback may leave it much too large.
  const int64_t hinted = hinted_capacity(world, rows);
  if ((hinted > rows.rows && grow_rows(world, rows, hinted)) || grow_rows(world, rows, rows.rows + 1)) return 1;
  compact(world, rows, rows.rows / 64 + 1);
  return rows.rows < rows.capacity ? 1 : starve(world);
}

bool shrink_table(World* world, Table& table) {
  if (is_oversized(table.by_keys)) rehash(world, table.by_keys, table.by_keys.used * 2);
  for_each_index(table, [&](Column& key) { shrink_chains(world, key); });
  // The ID column is the first to grow, so it also shows a growth that failed half way.
  const auto held = static_cast<int64_t>(column_at(world, table.first_column).values.bytes / sizeof(Word));
  if (table.rows * 4 >= held || static_cast<uint64_t>(held) * bytes_per_row(world, table) <= kSmallAllocation) {
    return false;
  }
  release_id_map(world, table);
  if (table.rows == 0) {
    release_table(world, table);
  } else {
    set_capacity(world, table, least_of(table.capacity, next_capacity(table, table.rows)));
  }
  return true;
}

void release_table(World* world, Table& table) {
  for_each_column(world, table, [&](Column& column) {
    release_block(world, column.values);
    release_block(world, column.links);
    release_buckets(world, column.chains);
  });
  release_block(world, table.kept);
  release_buckets(world, table.by_keys);
  release_id_map(world, table);
  table.ids = nullptr;
  table.live = nullptr;
  table.capacity = 0;
}

}  // namespace rel

// Erasing an object with all that it takes along. A work list finds everything first, and only then is any of it
// removed.
#include "runtime/table/rows.h"

namespace rel {
namespace {

/// The row reads as dead from now on, but stays in its chains.
bool doom(World* world, int64_t table, int64_t row) {
  uint8_t& live = table_at(world, table).live[row];
  if (live == 0) return true;
  if (!reserve_stack(world, world->doomed, 1)) return false;
  world->doomed.data[world->doomed.size++] = {static_cast<int32_t>(table), static_cast<int32_t>(row)};
  live = 0;
  // Unlinking will need these, and fetching them now overlaps with the search.
  for_each_index(table_at(world, table), [row](const Column& key) {
    REL_PREFETCH(links_of(key) + row);
    REL_PREFETCH(static_cast<char*>(key.values.data) + row * size_of(key.storage));
  });
  return true;
}

/// The object in the fact's key `erased` is going, so what the fact owns through its other keys goes too.
bool doom_owned(World* world, const Column& erased, int64_t fact) {
  const Table& table = table_at(world, erased.table);
  for (int32_t i = 0; i < table.keys; ++i) {
    const Column& key = column_at(world, key_column(table, i));
    if (key.mark != KeyMark::Owned || &key == &erased) continue;
    const Word id = key_at(key, fact);
    const int64_t type = key.target >= 0 ? key.target : rel_type_of(world, id);
    const int64_t row = type >= 0 ? rel_row(world, type, id, 1) : kNoRow;
    if (row >= 0 && !doom(world, type, row)) return false;
  }
  return true;
}

/// Goes through the list of indexed keys that starts at `column`.
bool doom_facts(World* world, int32_t column, Word id) {
  for (; column >= 0; column = column_at(world, column).next_referrer) {
    const Column& key = column_at(world, column);
    const bool may_own = table_at(world, key.table).has_unique_key;
    for (int64_t fact = rel_first(world, column, id); fact >= 0; fact = rel_next(world, column, fact)) {
      if (!doom(world, key.table, fact) || (may_own && !doom_owned(world, key, fact))) return false;
    }
  }
  return true;
}

/// Following a chain misses the cache at each step, so the fetches for both ends of all of them start first.
void prefetch_facts(World* world, int32_t column, Word id) {
  for (; column >= 0; column = column_at(world, column).next_referrer) {
    const Column& key = column_at(world, column);
    if (!may_have_chain(key, id)) continue;
    const Chain& chain = chain_of(key, id);
    if (chain.row < 0) continue;
    REL_PREFETCH(links_of(key) + chain.row);
    REL_PREFETCH(links_of(key) + chain.last);
  }
}

bool find_doomed(World* world, int64_t table, int64_t row) {
  world->doomed.size = 0;
  if (!doom(world, table, row)) return false;
  for (size_t i = 0; i < world->doomed.size; ++i) {
    const RowOfTable object = world->doomed.data[i];
    const Table& rows = table_at(world, object.table);
    prefetch_neighbours(rows, object.row);
    if (rows.first_referrer < 0 && world->first_referrer < 0) continue;
    const Word id = rows.ids[object.row];
    prefetch_facts(world, rows.first_referrer, id);
    if (!doom_facts(world, rows.first_referrer, id) || !doom_facts(world, world->first_referrer, id)) return false;
  }
  return true;
}

}  // namespace

REL_FUNCTION int64_t rel_erase_cascading(World* world, int64_t table, int64_t row) {
  const Stack<RowOfTable>& doomed = world->doomed;
  Stack<Undo>& journal = world->journal;
  const bool ok = find_doomed(world, table, row) && (journal.capacity - journal.size >= doomed.size ||
                                                     rel_grow_journal(world, static_cast<int64_t>(doomed.size)) != 0);
  for (size_t i = 0; i < doomed.size; ++i) {
    const RowOfTable object = doomed.data[i];
    Table& rows = table_at(world, object.table);
    if (!ok) {
      rows.live[object.row] = 1;
      continue;
    }
    if (!is_newborn(world, rows, object.row)) {
      journal.data[journal.size++] = {Undo::target_of(UndoKind::Erasure, object.table, object.row), 0};
    }
    if (rows.keys != 0) unlink_fact(world, rows, object.row);
    ++rows.dead;
    mark_dirty(world, rows);
  }
  return ok ? 1 : starve(world);
}

REL_FUNCTION int64_t rel_erase_id(World* world, int64_t id) {
  const int64_t table = rel_type_of(world, id);
  return table < 0 ? 1 : rel_erase_cascading(world, table, rel_row(world, table, id, 0));
}

}  // namespace rel

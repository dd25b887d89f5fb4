// The functions through which generated code works on a world.
//
// Parameters named `table`, `column`, `size`, `count`, `shape`, `from` and the flags are meant to be constants. A row
// of -1 is none. A result called "ok" is 1, or 0 when memory ran out; the caller then faults, and rolls back.
//
// Only `rel_spawn`, `rel_insert` and `rel_pin` move a table's columns or its unpinned rows, and only
// those of their own table. The outermost commit may move anything, and so may the outermost rollback after
// memory ran out.
#pragma once

#include <stdint.h>
#include <string.h>

#include "runtime/table/chains.h"
#include "runtime/table/float_environment.h"
#include "runtime/table/trace.h"
#include "runtime/table/world.h"

namespace rel {

// The slow halves of the inline functions below.
REL_FUNCTION int64_t rel_search_row(World* world, int64_t table, int64_t id);
REL_FUNCTION void rel_link_waiting(World* world, Column* index);
REL_FUNCTION int64_t rel_reserve_row(World* world, int64_t table);
REL_FUNCTION int64_t rel_erase_cascading(World* world, int64_t table, int64_t row);
REL_FUNCTION int64_t rel_grow_journal(World* world, int64_t entries);
REL_FUNCTION int64_t rel_grow_words(World* world, Stack<Word>* words);
REL_FUNCTION void rel_clean_up(World* world);
REL_FUNCTION void rel_undo(World* world, Savepoint* savepoint);

// ---- Reading

/// Takes the world's column count and `GlobalsLayout::bytes`. The result is 64-byte aligned.
REL_INLINE_FUNCTION void* rel_globals(World* world, int64_t count, int64_t size) {
  return reinterpret_cast<char*>(world) - (count * static_cast<int64_t>(sizeof(Column)) + size);
}
/// May be null while the table has no row.
REL_INLINE_FUNCTION void* rel_column(World* world, int64_t column) { return column_at(world, column).values.data; }
/// Counts dead rows too.
REL_INLINE_FUNCTION int64_t rel_rows(World* world, int64_t table) { return table_at(world, table).rows; }
/// The lowest row that may be live, so that a queue which is erased from its front does not get slower.
REL_INLINE_FUNCTION int64_t rel_first_row(World* world, int64_t table) {
  Table& rows = table_at(world, table);
  while (rows.first_live < rows.rows && rows.live[rows.first_live] == 0) ++rows.first_live;
  return rows.first_live;
}

REL_INLINE_FUNCTION int64_t rel_count(World* world, int64_t table) {
  return table_at(world, table).rows - table_at(world, table).dead;
}

/// The row that the table's map has for an ID, dead or alive. It may lack one that exists.
REL_ALWAYS_INLINE int64_t mapped_row(const IdMap& map, Word id) {
  const uint64_t distance = static_cast<uint64_t>(id) - static_cast<uint64_t>(map.first_id);
  if (REL_UNLIKELY(distance / IdPage::kIds >= map.pages.size)) return kNoRow;
  const IdPage page = map.pages.data[distance / IdPage::kIds];
  const uint32_t step = page.steps >> distance % IdPage::kIds * 4 & 15;
  return REL_LIKELY(step != 0) ? int64_t{page.row_before} + step : kNoRow;
}

/// The row of a live object of this table. Any number may be given as `id`.
REL_INLINE_FUNCTION int64_t rel_row(World* world, int64_t table, int64_t id, int64_t erasable) {
  const Table& rows = table_at(world, table);
  const uint64_t distance = static_cast<uint64_t>(id) - static_cast<uint64_t>(rows.first_id);
  auto row = static_cast<int64_t>(distance);
  if (REL_UNLIKELY(distance >= static_cast<uint64_t>(rows.dense_rows))) {
    row = mapped_row(rows.id_map, id);
    if (REL_UNLIKELY(row < 0)) return rel_search_row(world, table, id);
  }
#if REL_EXTENSIONS
  if (row < 0) __builtin_unreachable();  // Lets the caller's test for none fold away.
#endif
  // With no dead row to find, reading the live column would only risk a cache miss.
  return erasable == 0 || rows.dead == 0 || rows.live[row] != 0 ? row : kNoRow;
}

/// The ID of row 0 if the table's IDs have no gap, so that each object's row is its distance from that; else 0.
REL_FUNCTION int64_t rel_gapless_from(World* world, int64_t table);

/// The table of a live object, or -1.
REL_FUNCTION int64_t rel_type_of(World* world, int64_t id);

/// What an index by several keys holds for these. Facts with other keys may share it.
REL_INLINE_FUNCTION int64_t rel_hash_keys(World* /*world*/, int64_t count, const int64_t* keys) {
  return hash_of_keys(keys, count);
}

REL_ALWAYS_INLINE int64_t first_on_chain(World* world, Column& index, Word value) {
  if (REL_UNLIKELY(index.unlinked != 0)) rel_link_waiting(world, &index);
  return may_have_chain(index, value) ? chain_of(index, value).row : kNoRow;
}

/// The lowest live row that has `value` in this indexed column.
REL_INLINE_FUNCTION int64_t rel_first(World* world, int64_t column, int64_t value) {
  return first_on_chain(world, column_at(world, column), value);
}
/// `row` may have been erased since. The result may then be dead too, or at or above the row count with which the loop
/// began, which ends the loop.
REL_INLINE_FUNCTION int64_t rel_next(World* world, int64_t column, int64_t row) {
  return links_of(column_at(world, column))[row].next;
}

REL_ALWAYS_INLINE bool has_keys(World* world, int64_t column, int64_t from, int64_t count, int64_t shape,
                                const Word* keys, int64_t row) {
  for (int64_t i = from; i < count; ++i) {
    const Column& key = column_at(world, column + i);
    const Storage storage = i < kShapedKeys ? static_cast<Storage>(shape >> 3 * i & 7) : key.storage;
    if (load_word(storage, key.values.data, row) != keys[i]) return false;
  }
  return true;
}

/// The row of the live fact with these keys. `column` is the first key's, and `shape` is from `key_shape`.
REL_INLINE_FUNCTION int64_t rel_find(World* world, int64_t table, int64_t column, int64_t count, int64_t shape,
                                     const int64_t* keys) {
  if (count == 1) return rel_first(world, column, keys[0]);
  const Column& first = column_at(world, column);
  if (first.indexed) {
    if (!may_have_chain(first, keys[0])) return kNoRow;
    const Chain& chain = chain_of(first, keys[0]);
    if (chain.row < 0 || chain.length <= kShortChain) {
      int64_t row = chain.row;
      while (row >= 0 && !has_keys(world, column, 1, count, shape, keys, row)) row = links_of(first)[row].next;
      return row;
    }
  }
  const HashTable<FactBucket>& facts = table_at(world, table).by_keys;
  if (facts.used == 0) return kNoRow;
  const uint32_t hash = hash_of_keys(keys, count);
  uint32_t at = hash >> facts.shift;
  while (facts.buckets[at].row >= 0 &&
         (facts.buckets[at].hash != hash || !has_keys(world, column, 0, count, shape, keys, facts.buckets[at].row))) {
    at = (at + 1) & facts.mask;
  }
  return facts.buckets[at].row;
}

// ---- The journal. All of it, and all that spawns, inserts or erases, needs an open savepoint.

REL_ALWAYS_INLINE bool is_newborn(World* world, const Table& table, int64_t row) {
  return world->next_id != world->born_from && table.ids[row] >= world->born_from;
}

REL_ALWAYS_INLINE bool push_undo(World* world, uint64_t target, uint64_t old) {
  Stack<Undo>& journal = world->journal;
  if (REL_UNLIKELY(journal.size == journal.capacity) && rel_grow_journal(world, 1) == 0) return false;
  journal.data[journal.size++] = {target, old};
  return true;
}

/// Before a store to element `index` (`row * width + i`) of a column of `size`-byte values. Returns ok.
REL_INLINE_FUNCTION int64_t rel_journal(World* world, int64_t table, int64_t column, int64_t size, int64_t row,
                                        int64_t index) {
  if (is_newborn(world, table_at(world, table), row)) return 1;
  uint64_t old = 0;
  memcpy(&old, static_cast<char*>(rel_column(world, column)) + index * size, static_cast<size_t>(size));
  return push_undo(world, Undo::target_of(UndoKind::Element, column, index), old) ? 1 : 0;
}
/// Covers every store to the column until another savepoint begins, and again once that has ended. Returns ok.
REL_FUNCTION int64_t rel_journal_column(World* world, int64_t column);
REL_FUNCTION int64_t rel_journal_bytes(World* world, int64_t leaf, int64_t offset, int64_t bytes);

/// Before stores to `bytes` bytes of a large leaf of a global, at `offset` from `rel_globals`. Once that has been done
/// for enough of the leaf, one copy covers it all. Returns ok.
REL_INLINE_FUNCTION int64_t rel_journal_global(World* world, int64_t leaf, int64_t offset, int64_t bytes) {
  const bool is_saved = world->global_leaves[leaf].saved_in >= world->savepoint->serial;
  return is_saved ? 1 : rel_journal_bytes(world, leaf, offset, bytes);
}

// ---- Spawning and erasing

REL_ALWAYS_INLINE int64_t append_row(Table& table, Word id) {
  const int64_t row = table.rows++;
  table.ids[row] = id;
  table.live[row] = 1;
  return row;
}

REL_ALWAYS_INLINE bool has_room_for_row(World* world, int64_t table) {
  const Table& rows = table_at(world, table);
  return REL_LIKELY(rows.rows != rows.capacity && world->next_id != kNoId) || rel_reserve_row(world, table) != 0;
}

/// A new row of a kind, or -1 without memory. The caller fills every field, with no journal.
REL_INLINE_FUNCTION int64_t rel_spawn(World* world, int64_t table) {
  return has_room_for_row(world, table) ? append_row(table_at(world, table), world->next_id++) : kNoRow;
}
/// A hint that `rows` spawns or inserts follow, so that the table can grow in fewer steps. It allocates and moves
/// nothing.
REL_INLINE_FUNCTION void rel_expect_rows(World* world, int64_t table, int64_t rows) {
  Table& target = table_at(world, table);
  if (rows <= target.capacity - target.rows || rows > INT32_MAX) return;
  target.expected_rows = target.rows + rows;
  mark_dirty(world, target);
}

constexpr int64_t kInsertOutOfMemory = -1;
constexpr int64_t kInsertLostKey = -2;  ///< Replacing a unique fact erased one of the keys: the `none` fault.
/// A new row for a fact that `rel_find` did not find, whose keys are live and in range. It writes the keys; the caller
/// fills every field, with no journal.
REL_FUNCTION int64_t rel_insert(World* world, int64_t table, const int64_t* keys);

/// Erases a live row. `plain` says that the table is a kind, and that no indexed key can refer to it. Returns ok.
REL_INLINE_FUNCTION int64_t rel_erase(World* world, int64_t table, int64_t row, int64_t plain) {
  if (plain == 0) return rel_erase_cascading(world, table, row);
  Table& rows = table_at(world, table);
  if (!is_newborn(world, rows, row) && !push_undo(world, Undo::target_of(UndoKind::Erasure, table, row), 0)) return 0;
  ++rows.dead;
  mark_dirty(world, rows);
  rows.live[row] = 0;
  return 1;
}
/// Does nothing unless the ID is live. Returns ok.
REL_FUNCTION int64_t rel_erase_id(World* world, int64_t id);

/// Keeps the table's present rows in place, and returns what `rel_unpin` takes. It first drops dead rows as a spawn
/// would, so call it before reading the loop's row count, first row or columns.
REL_FUNCTION int64_t rel_pin(World* world, int64_t table);
/// A path that fails may leave this out.
REL_INLINE_FUNCTION void rel_unpin(World* world, int64_t table, int64_t old) { table_at(world, table).pin = old; }

// ---- Transactions

/// Starts a call in `Commit` or `Repeat` mode that could change the world. A dry run or pure call leaves it out.
REL_INLINE_FUNCTION void rel_enter(World* world) {
  world->output.size = 0;
  world->spawned_from = kNoId;
}

/// Whether the moves have been listed since the last change, and there were some. A call that `changes` forgets that.
REL_INLINE_FUNCTION int64_t rel_goes_on(World* world, int64_t changes) {
  const bool goes_on = world->goes_on;
  if (changes != 0) world->goes_on = false;
  return goes_on ? 1 : 0;
}

/// A savepoint's buffer is 8-byte aligned, and has this many bytes plus the `size` of the small globals that it keeps.
constexpr int64_t kSavepointBytes = 64;
static_assert(sizeof(Savepoint) <= kSavepointBytes);

/// All that a savepoint needs where only small globals change.
REL_INLINE_FUNCTION void rel_copy_globals(World* /*world*/, void* to, const void* from, int64_t size) {
  constexpr int64_t kLongestInline = 128;  // Compilers call the C library for more.
  const int64_t first = size > kLongestInline && size <= 2 * kLongestInline ? kLongestInline : 0;
  memcpy(to, from, static_cast<size_t>(first));
  memcpy(static_cast<char*>(to) + first, static_cast<const char*>(from) + first, static_cast<size_t>(size - first));
}

/// `from` points to the first small global to keep: `rel_globals` plus an offset.
REL_INLINE_FUNCTION void rel_begin(World* world, void* buffer, const void* from, int64_t size) {
  const Savepoint savepoint = {world->savepoint,  world->next_id,      world->random_state,
                               ++world->serial,   world->journal.size, world->saved_columns.size,
                               world->output.size};
  memcpy(buffer, &savepoint, sizeof savepoint);
  memcpy(static_cast<char*>(buffer) + kSavepointBytes, from, static_cast<size_t>(size));
  world->savepoint = static_cast<Savepoint*>(buffer);
  world->born_from = world->next_id;
}

REL_ALWAYS_INLINE void close_savepoint(World* world, const Savepoint& savepoint) {
  world->savepoint = savepoint.outer;
  world->born_from = savepoint.outer != nullptr ? savepoint.outer->next_id : kNoId;
}

/// Ends this savepoint and any inside it, keeping their changes. It cannot fail.
REL_INLINE_FUNCTION void rel_commit(World* world, void* buffer) {
  const Savepoint& savepoint = *static_cast<Savepoint*>(buffer);
  close_savepoint(world, savepoint);
  if (savepoint.outer != nullptr) return;
  world->spawned_from = savepoint.next_id;
  world->erased.size = 0;
  if (world->first_dirty != nullptr || world->starved) rel_clean_up(world);
  world->journal.size = 0;
  world->saved_columns.size = 0;
}

/// Ends this savepoint and any inside it, undoing their changes. `from` and `size` are those given to `rel_begin`. The
/// failure's site and holes stay.
REL_INLINE_FUNCTION void rel_rollback(World* world, void* buffer, void* from, int64_t size) {
  auto* savepoint = static_cast<Savepoint*>(buffer);
  if (world->journal.size != savepoint->journal_size || world->next_id != savepoint->next_id || world->starved) {
    rel_undo(world, savepoint);
  }
  memcpy(from, static_cast<char*>(buffer) + kSavepointBytes, static_cast<size_t>(size));
  world->random_state = savepoint->random_state;
  world->output.size = savepoint->output_size;
  close_savepoint(world, *savepoint);
}

// ---- Failures and output

REL_INLINE_FUNCTION void rel_fail(World* world, int64_t site) { world->site.bits = static_cast<uint64_t>(site); }
REL_INLINE_FUNCTION int64_t rel_site(World* world) { return static_cast<int64_t>(world->site.bits); }

REL_ALWAYS_INLINE int64_t push_word(World* world, Stack<Word>& words, Word word) {
  if (REL_UNLIKELY(words.size == words.capacity) && rel_grow_words(world, &words) == 0) return 0;
  words.data[words.size++] = word;
  return 1;
}

/// `rel_output` and `rel_hole` return ok.
REL_INLINE_FUNCTION int64_t rel_output(World* world, int64_t word) { return push_word(world, world->output, word); }
REL_INLINE_FUNCTION int64_t rel_hole(World* world, int64_t word) { return push_word(world, world->holes, word); }
/// Keeps the first `words` words of the failure's holes.
REL_INLINE_FUNCTION void rel_truncate_holes(World* world, int64_t words) {
  world->holes.size = static_cast<size_t>(words);
}

// ---- Bounds. Each live value `v` of an integer column has `-bound - 1 <= v <= bound`, provided that generated code
// widens or sets the bound for all that it stores there. The runtime does so for what it stores itself.

REL_ALWAYS_INLINE int64_t magnitude_bits(int64_t value) { return value < 0 ? ~value : value; }

REL_INLINE_FUNCTION int64_t rel_bound(World* world, int64_t column) { return column_at(world, column).bound; }
REL_INLINE_FUNCTION void rel_set_bound(World* world, int64_t column, int64_t bound) {
  column_at(world, column).bound = bound;
}
REL_INLINE_FUNCTION void rel_widen_bound(World* world, int64_t column, int64_t value) {
  column_at(world, column).bound |= magnitude_bits(value);
}
/// Sets the bound from the live rows, and returns it.
REL_FUNCTION int64_t rel_measure_bound(World* world, int64_t column);

// ---- The rest

REL_INLINE_FUNCTION int64_t rel_random_state(World* world) { return static_cast<int64_t>(world->random_state); }
REL_INLINE_FUNCTION void rel_set_random_state(World* world, int64_t state) {
  world->random_state = static_cast<uint64_t>(state);
}

/// The world's block for big locals, 64-byte aligned, or null without memory. Asking for more moves it and loses its
/// contents, so an entry asks once.
REL_FUNCTION void* rel_scratch(World* world, int64_t bytes);
/// A block of `words` zeros, apart from that of `rel_scratch`, or null without memory.
REL_FUNCTION void* rel_zeroed_scratch(World* world, int64_t words);

constexpr int64_t kSiftRows = 1024;
/// Lists the flags that are 1 among up to `kSiftRows` bytes, as 16-bit indexes, and returns how many. `out` has room
/// for `kSiftRows + 4`.
REL_FUNCTION int64_t rel_list_flagged(World* world, const void* flags, int64_t rows, void* out);

#ifdef __wasm__
/// No other thread can write a module's memory, so the flag is JavaScript's.
extern "C" __attribute__((import_module("rel"), import_name("is_interrupted"))) int rel_is_interrupted(World* world);
#endif

/// Not 0 once the host wants the call to stop.
REL_INLINE_FUNCTION int64_t rel_poll(World* world) {
#ifdef __wasm__
  constexpr uint32_t kPollsPerLook = 64;
  if (++world->polls % kPollsPerLook == 0 && rel_is_interrupted(world) != 0) world->own_interrupt = 1;
#endif
#if REL_EXTENSIONS
  return __atomic_load_n(world->interrupt, __ATOMIC_RELAXED);
#else
  return *world->interrupt;
#endif
}

/// Any thread may raise the world's own flag. A call lowers it as it starts.
REL_INLINE_FUNCTION void rel_set_interrupt(World* world, int64_t is_raised) {
#if REL_EXTENSIONS
  __atomic_store_n(&world->own_interrupt, static_cast<int>(is_raised), __ATOMIC_RELAXED);
#else
  world->own_interrupt = static_cast<int>(is_raised);
#endif
}

/// In rules that track changes, follows the commit of each call from outside.
REL_FUNCTION void rel_settle(World* world, void* buffer);

}  // namespace rel

// What the files that track changes share.
#pragma once

#include "runtime/table/history.h"
#include "runtime/table/rows.h"

namespace rel {

/// A copy of the small globals follows it.
struct Mark {
  Savepoint savepoint;
  Mark* older;
  int64_t number;
  /// An abandoned mark's savepoint is where the world went back to, and `undone` is the way from there to the mark.
  bool is_abandoned;
  bool is_lost;  ///< There was no memory for `undone`.
  Stack<Change> undone;

  char* small_globals() { return reinterpret_cast<char*>(this + 1); }
};

/// A table or a large global, whose share of the hash is kept for each chunk of its rows or words.
struct HashSection {
  Stack<uint64_t> sums;  ///< Empty while only the total is kept.
  uint64_t total = 0;
  int64_t units = 0;
  bool is_stale = true;
  bool is_touched = false;
  bool lost_rows = false;       ///< Of a table: some were erased or brought back.
  int64_t next_compaction = 0;  ///< Of a table: so many dead rows are worth another try.
};

struct TouchedChunk {
  int32_t section;
  int32_t chunk;
};

struct History {
  Savepoint root = {};
  Mark* newest = nullptr;
  int64_t marks_made = 0;
  int64_t small_bytes = 0;
  Stack<HashSection> sections;  ///< The tables, and then the globals.
  Stack<TouchedChunk> touched;
};

/// Starts tracking if need be. Null without memory.
History* history_of(World* world);
/// Null if the world has no such mark.
Mark* find_mark(World* world, int64_t number);

/// Calls `visit(global, first, count)` for the words of the globals that an entry of the kind `Bytes` restores.
template <typename Visit>
void for_each_restored_run(World* world, int64_t offset, int64_t bytes, Visit visit) {
  const Schema& schema = *world->rules->schema;
  for (int32_t global = 0; global < schema.globals.size; ++global) {
    const StoredLeaf* leaf = world->global_leaves + schema.globals[global].first_leaf;
    for (int64_t word = 0; word < schema.types[schema.globals[global].type].words; word += leaf++->count) {
      const int64_t from = greatest_of(offset, leaf->offset) - leaf->offset;
      const int64_t to = least_of(offset + bytes - leaf->offset, leaf->bytes);
      if (from >= to) continue;
      const int64_t size = leaf->bytes / leaf->count;
      visit(global, word + from / size, (to + size - 1) / size - from / size);
    }
  }
}

template <typename Visit>
void for_each_restored_run(World* world, const Undo& undo, Visit visit) {
  if (!is_whole_leaf(undo)) return for_each_restored_run(world, undo.index() * 8, 8, visit);
  const StoredLeaf& leaf = world->global_leaves[undo.number() - 1];
  for_each_restored_run(world, leaf.offset, leaf.bytes, visit);
}

/// Notes what the journal's entries from `first` on are about, for the next hash.
void touch_hash(World* world, size_t first);

/// Appends what has changed since the mark's savepoint, in no order. A write with the ID 0 is to every row.
void collect_changes(World* world, Mark& mark, Buffer<Change>& out);

}  // namespace rel

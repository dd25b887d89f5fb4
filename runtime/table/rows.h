// What the parts of the table's implementation do for one another.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/engine/lookup.h"
#include "runtime/table/arithmetic.h"
#include "runtime/table/intrinsics.h"
#include "runtime/table/memory.h"
#include "runtime/table/table_engine.h"

namespace rel {

/// Links between rows are 32-bit.
constexpr int64_t kMostRows = INT32_MAX;
constexpr int64_t kPageSpan = 32;
/// A hint makes a table at most this many times larger at once, in case it is wrong.
constexpr int64_t kLargestLeap = 16;

/// Which of `kPageSpan` rows stay when a table is compacted, and where the first of those goes.
struct RankPage {
  uint32_t present;
  int32_t row;
};

inline size_t row_bytes(const Column& column) {
  return static_cast<size_t>(size_of(column.storage)) * static_cast<size_t>(column.width);
}
inline size_t column_bytes(const Column& column, int64_t rows) { return row_bytes(column) * static_cast<size_t>(rows); }

inline int32_t key_column(const Table& table, int32_t key) { return table.first_column + kFirstFieldColumn + key; }

template <typename Visit>
REL_ALWAYS_INLINE void for_each_column(World* world, const Table& table, Visit visit) {
  for (int32_t i = 0; i < table.columns; ++i) visit(column_at(world, table.first_column + i));
}

template <typename Visit>
REL_ALWAYS_INLINE void for_each_index(const Table& table, Visit visit) {
  for (Column* index = table.first_index; index != nullptr; index = index->next_index) visit(*index);
}

/// What an indexed column holds for a fact with these keys.
REL_ALWAYS_INLINE Word value_in(const Column& index, const Table& table, const Word* keys) {
  if (REL_LIKELY(index.members == nullptr)) return keys[index.key];
  uint64_t hash = 0;
  for (int32_t i = 0; i < table.keys; ++i) hash = index.members[i] != 0 ? hash_key(hash, keys[i]) : hash;
  return static_cast<Word>(hash >> 32);
}

inline bool has_no_gap(const Table& table) {
  return table.rows != 0 && table.ids[table.rows - 1] - table.ids[0] == table.rows - 1;
}

inline bool is_whole_leaf(const Undo& undo) { return undo.kind() == UndoKind::Bytes && undo.number() != 0; }

/// The table that an entry of any kind but `Bytes` is about.
inline Table& table_of(World* world, const Undo& undo) {
  return table_at(world, undo.kind() == UndoKind::Erasure ? undo.number() : column_at(world, undo.number()).table);
}

/// Of an `Element` or `Erasure`.
inline int64_t row_of(World* world, const Undo& undo) {
  const int32_t width = undo.kind() == UndoKind::Element ? column_at(world, undo.number()).width : 1;
  return width == 1 ? undo.index() : undo.index() / width;
}

/// Whether an `Element` or `Erasure` under `savepoint` is about a row that is older. Any other such entry is never
/// applied, so its row may have moved or gone.
inline bool outlives(World* world, const Undo& undo, const Savepoint& savepoint) {
  if (world->next_id == savepoint.next_id) return true;
  const Table& table = table_of(world, undo);
  const int64_t row = row_of(world, undo);
  return row < table.rows && table.ids[row] < savepoint.next_id;
}

/// Reads the words of one row's keys and fields, fastest when each is near the last.
class RowReader {
 public:
  RowReader(World* world, const Table& table, int64_t row)
      : world_(world), row_(row), number_(table.first_column + kFirstFieldColumn) {}

  Word operator()(size_t position) {
    const auto word = static_cast<int64_t>(position);
    while (word < first_word_) first_word_ -= column_at(world_, --number_).width;
    while (word >= first_word_ + column().width) first_word_ += column_at(world_, number_++).width;
    return load_word(column().storage, column().values.data, row_ * column().width + word - first_word_);
  }
  /// That of the last word.
  const Column& column() const { return column_at(world_, number_); }

 private:
  World* world_;
  int64_t row_;
  int32_t number_;
  int64_t first_word_ = 0;
};

// id_map.cpp
/// The first row whose ID is not below `id`.
int64_t row_from_id(const Table& table, Word id);
/// The rows from `row` on are about to move or go.
void forget_ids_from(Table& table, int64_t row);
void release_id_map(World* world, Table& table);
/// `id` if it is a live object of `target` (-1 for any type), else 0.
Word live_or_none(World* world, int32_t target, Word id);

/// Calls `visit(scalar type, values, count)` for each leaf of a global, with `values` as a pointer to their type.
template <typename Visit>
void for_each_stored_leaf(World* world, int32_t global, Visit visit) {
  const Schema& schema = *world->rules->schema;
  const VariableInfo& info = schema.globals[global];
  const StoredLeaf* leaf = world->global_leaves + info.first_leaf;
  for (const StoredLeaf* end = leaf + schema.types[info.type].leaves; leaf != end; ++leaf) {
    const TypeInfo& scalar = schema.types[leaf->scalar];
    with_storage(storage_of(scalar), world->globals + leaf->offset,
                 [&](auto* values) { visit(scalar, values, leaf->count); });
  }
}

/// Calls `visit(scalar type, word)`. A dead reference comes as 0.
template <typename Visit>
void for_each_global_word(World* world, int32_t global, Visit visit) {
  for_each_stored_leaf(world, global, [&](const TypeInfo& scalar, auto* values, int32_t count) {
    for (int32_t i = 0; i < count; ++i) {
      const auto word = Word{load_as(values + i)};
      visit(scalar, scalar.kind == ValueKind::Reference ? live_or_none(world, scalar.declaration, word) : word);
    }
  });
}

// growth.cpp
/// Makes room for so many rows in all, with some slack.
bool grow_rows(World* world, Table& table, int64_t rows);
/// Gives back what a table that has become much smaller no longer needs, and says whether it had.
bool shrink_table(World* world, Table& table);
void release_table(World* world, Table& table);

// compaction.cpp
/// Drops the dead rows that nothing can bring back or stand on, if there are at least `least`.
void compact(World* world, Table& table, int64_t least);
/// How many dead rows pay for compacting.
inline int64_t worth_compacting(const Table& table) { return table.rows / 4 + 1; }

// relation.cpp
/// Adds a row with these keys to a table that has room for it. False if its indexes find no memory.
bool append_fact(World* world, Table& table, Word id, const Word* keys);
/// Starts to fetch what `unlink_fact` will write.
void prefetch_neighbours(const Table& table, int64_t row);
/// The row keeps its own links.
void unlink_fact(World* world, Table& table, int64_t row);
/// Undoes the latest `unlink_fact` of a row that is still there.
void relink_fact(World* world, Table& table, int64_t row);

// chain_map.cpp
/// The slow half of making room for a chain of `value`.
bool widen_chains(World* world, Column& key, Word value);
/// Only between transactions.
void shrink_chains(World* world, Column& key);

// hash.cpp

/// What some rows, or some elements of a leaf that is no part of a list, add to the world's hash.
uint64_t hash_rows(World* world, int32_t table, int64_t first, int64_t end);
uint64_t hash_elements(World* world, const StoredLeaf& leaf, int64_t position, int64_t first, int64_t end);
uint64_t hash_global(World* world, int32_t global);

/// Whether erasing another object can turn one of the column's values into `none`.
bool is_weak(World* world, const Column& column);

// transaction.cpp

/// Lists what the journal has erased from entry `first` on.
void note_erased(World* world, size_t first);

// journal.cpp
void release_large_journal(World* world);

// world.cpp
void store_global(World* world, int32_t global, const Word* value);
/// A blank world that has no engine yet, or null without memory.
World* allocate_world(const Rules& rules, const WorldOptions& options);
void release_world(World* world);

}  // namespace rel

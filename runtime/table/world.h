// The data of a world under compiled rules.
//
// One block holds, in this order: the globals, the columns' descriptors from last to first, the `World`, and
// the tables' descriptors. So whatever has a constant number lies at a constant distance from the `World`.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "runtime/engine/allocator.h"
#include "runtime/engine/outcome.h"
#include "runtime/table/layout.h"
#include "runtime/table/linkage.h"
#include "runtime/table/threads.h"

namespace rel {

class Engine;
struct History;
struct RowIndex;

constexpr int64_t kNoRow = -1;
constexpr int64_t kUnknownBound = INT64_MAX;
constexpr Word kNoId = INT64_MAX;  ///< Above every ID.

/// Unlike a `Buffer` it has no allocator of its own, and generated code pushes onto it inline.
template <typename T>
struct Stack {
  T* data = nullptr;
  size_t size = 0;
  size_t capacity = 0;
};

/// Aligned memory inside an allocation.
struct Block {
  void* data = nullptr;
  size_t bytes = 0;
  uint32_t padding = 0;  ///< What was allocated beyond `bytes`.
  uint32_t lead = 0;     ///< How much of that lies before `data`.
};

/// Open addressing with linear probing. A bucket whose `row` is negative is empty.
template <typename Bucket>
struct HashTable {
  Bucket* buckets = nullptr;
  uint32_t mask = 0;
  uint32_t shift = 0;  ///< Takes a 32-bit hash to its first bucket.
  size_t used = 0;
  size_t allocated = 0;
};

/// The live facts that have one value in an indexed column, as a list in ascending row.
struct Chain {
  uint32_t hash;  ///< Unused in a direct map.
  int32_t row;
  int32_t last;
  int32_t length;
};

/// While a key's values lie close together, as IDs often do, each has the bucket of its low bits and none is hashed.
struct ChainMap : HashTable<Chain> {
  Word low = 0;
  uint64_t span = 0;  ///< From `low` to the greatest value, counting those that a rollback could bring back.
  size_t peak = 0;    ///< The most chains that there were before a removal, which a rollback could bring back.
  bool is_direct = false;
};

/// A fact is found by walking the chain of its first key, if that is no longer than this.
constexpr int32_t kShortChain = 8;

struct ChainLink {
  int32_t next;
  int32_t previous;
};

struct FactBucket {
  uint32_t hash;
  int32_t row;
};

/// What searches know of a column: see search.h. Clearing `is_on` makes them forget it all.
struct Watch {
  int64_t peak = 0;  ///< The greatest magnitude in the first `peak_rows` rows; of floats, its bits.
  int64_t peak_rows = 0;
  uint64_t read_in = 0;  ///< The serial of the latest savepoint when a search last read the values.
  int32_t stores = 0;    ///< Since the last search.
  bool is_on = false;
};

struct alignas(8) Column {
  Block values;
  int64_t bound = 0;      ///< Each live value is in `-bound - 1..=bound`, where generated code keeps it up.
  uint64_t saved_in = 0;  ///< The serial of the savepoint under which the journal last took the whole column.
  Block links;            ///< Of an indexed column: a `ChainLink` for each row.
  ChainMap chains;
  Column* next_index = nullptr;      ///< The next indexed column of the same table.
  const uint8_t* members = nullptr;  ///< For a hash of several keys: a byte for each key, 1 if it is among them.
  int32_t key = -1;                  ///< Which of its table's keys this is.
  int32_t unlinked = 0;  ///< So many of the last rows are yet to join their chains. It is 0 for a first key.
  int32_t table = 0;
  int32_t width = 1;
  int32_t target = -1;         ///< Of a reference: the table, or -1 for any.
  int32_t next_referrer = -1;  ///< The next indexed key with the same target.
  Storage storage = Storage::I64;
  KeyMark mark = KeyMark::Plain;
  bool is_reference = false;
  bool indexed = false;
  Watch watch;
};

/// The rows of a run of IDs.
struct IdPage {
  static constexpr uint64_t kIds = 8;

  uint32_t steps;      ///< Four bits for each ID: how far its row is past `row_before`, or 0 if it has none.
  int32_t row_before;  ///< Just ahead of the first that has one.
};

/// Covers the rows `from_row..to_row`, and is brought up to date only by a lookup that needs it.
struct IdMap {
  Stack<IdPage> pages;
  Word first_id = 0;
  int64_t from_row = 0;
  int64_t to_row = 0;
};

struct alignas(8) Table {
  Word first_id = 0;
  int64_t dense_rows = 0;  ///< Row `i` below this has the ID `first_id + i`.
  Word* ids = nullptr;     ///< The values of the ID column; `live` has those of the live column.
  uint8_t* live = nullptr;
  int64_t rows = 0;
  int64_t capacity = 0;
  int64_t dead = 0;
  int64_t pin = 0;                ///< Rows below this stay where they are.
  int64_t next_compaction = 0;    ///< A pin looks for dead rows to drop only once the table has this many rows.
  int64_t expected_rows = 0;      ///< What generated code last said the table is about to reach.
  HashTable<FactBucket> by_keys;  ///< The facts that are not on a short chain of the first key.
  IdMap id_map;
  Block kept;  ///< Room for a `RankPage` for each 32 rows, so that compacting needs no memory.
  Column* first_index = nullptr;
  Table* next_dirty = nullptr;
  int32_t first_column = 0;
  int32_t value_columns = 0;  ///< How many columns hold IDs, live flags, keys and fields. Index hashes follow.
  int32_t columns = 0;
  int32_t keys = 0;
  int32_t first_referrer = -1;  ///< The first indexed key that refers to this type.
  bool has_unique_key = false;
  bool is_dirty = false;
  int64_t first_live = 0;  ///< The rows below this are dead.
  /// The rows below these have stayed in place since the last search, and since the last tracked hash.
  int64_t searched_rows = 0;
  int64_t hashed_rows = 0;
  RowIndex* first_search = nullptr;
};

enum class UndoKind : uint8_t {
  Element,  ///< Restores element `index` of a column to `old`.
  Erasure,  ///< Brings back row `index` of a table.
  Saved,    ///< Restores a column's first `index` rows from word `old` of `World::saved_columns`.
  /// With number 0, restores the 8 bytes at word `index` of the world's block to `old`. Any other number is one more
  /// than a leaf of a global, which it restores whole from word `old` of `World::saved_columns`.
  Bytes,
};

struct Undo {
  uint64_t target;  ///< A kind, a number and an index, packed by `target_of`.
  uint64_t old;

  static constexpr int64_t kMostNumbers = int64_t{1} << 22;
  static constexpr int64_t kMostIndexes = int64_t{1} << 40;

  static constexpr uint64_t target_of(UndoKind kind, int64_t number, int64_t index) {
    return static_cast<uint64_t>(index) << 24 | static_cast<uint64_t>(number) << 2 | static_cast<uint64_t>(kind);
  }
  UndoKind kind() const { return static_cast<UndoKind>(target & 3); }
  int64_t number() const { return static_cast<int64_t>(target >> 2) & (kMostNumbers - 1); }
  int64_t index() const { return static_cast<int64_t>(target >> 24); }
};

/// Lies on the stack of generated code, and is followed by its copy of the small globals.
struct Savepoint {
  Savepoint* outer;
  Word next_id;
  uint64_t random_state;
  uint64_t serial;
  size_t journal_size;
  size_t saved_size;
  size_t output_size;
};

struct RowOfTable {
  int32_t table;
  int32_t row;
};

struct TracedNote {
  Word kind;  ///< A `TraceNote`, with a store's `Storage` from bit 8.
  Word a;
  Word b;
};

struct TracedIteration {
  size_t end;      ///< Where its notes end in `Trace::notes`.
  uint64_t shape;  ///< A hash of the path that it took.
};

/// The latest iterations of the loop that is being fast-forwarded.
struct Trace {
  Stack<TracedNote> notes;
  Stack<TracedIteration> iterations;
  const int64_t* owner = nullptr;  ///< That loop's state, or null if the notes are no good.
  size_t room = 0;                 ///< For so many notes.
};

/// One leaf of a global.
struct StoredLeaf {
  int64_t offset;  ///< In bytes.
  int32_t count;
  int32_t scalar;  ///< In `Schema::types`.
  int64_t bytes;
  uint64_t saved_in;    ///< As in `Column`.
  uint64_t written_in;  ///< The serial of the savepoint under which the journal has taken `written` of its words.
  int64_t written;
};

/// What a world gets only once it is needed. It is reached through pointers, so that other games link none of it.
struct Extras {
  void (*release_searches)(World*) = nullptr;
  void (*forget_history)(World*) = nullptr;  ///< The whole world is about to be replaced.
  void (*release_history)(World*) = nullptr;
};

struct alignas(8) World {
  Word next_id = 1;
  uint64_t random_state = 0;
  Site site;
  Stack<Word> output;
  Word spawned_from = kNoId;  ///< The first ID that the last commit could give out, or `kNoId` if it had no savepoint.

  Savepoint* savepoint = nullptr;  ///< The innermost one that is open.
  Word born_from = kNoId;          ///< The first ID given out under that savepoint, or `kNoId` if none is open.
  uint64_t serial = 0;             ///< Of the latest savepoint.
  Stack<Undo> journal;
  Stack<Word> saved_columns;
  Table* first_dirty =
      nullptr;           ///< Heads the list of tables that lost rows, grew or were pinned since the last commit.
  bool starved = false;  ///< The open transaction ran out of memory.
  bool records_changes = false;
  bool goes_on = false;    ///< `ended` is known to be false.
  bool is_shared = false;  ///< Several threads are reading it, so nothing may be brought up to date.
  volatile int own_interrupt = 0;
  uint32_t polls = 0;  ///< In WebAssembly: how often loops have looked at the flag.
  const volatile int* interrupt = nullptr;

  Stack<Word> holes;
  Stack<Word>
      erased;  ///< The IDs that the last commit erased, if `records_changes`. It never has less room than the journal.
  Stack<RowOfTable> doomed;    ///< The work list of a cascading erasure.
  Stack<Stack<Word>> vectors;  ///< See vectors.h.
  Word big_significand = 0;    ///< See `rel_big_apply`.
  Block scratch;
  Block zeroed;
  Block seen;  ///< The set with which the journal finds repeats.
  Trace trace;
  Stack<Block> found;  ///< The lists of rows that searches fill, with one for each lane side by side.
  uint64_t lanes_that_missed = 0;
  Threads threads;
  History* history = nullptr;
  Extras extras;

  Engine* engine = nullptr;
  void* host = nullptr;  ///< What the C interface keeps beside the world.
  const Rules* rules = nullptr;
  char* globals = nullptr;
  int64_t global_bytes = 0;
  StoredLeaf* global_leaves = nullptr;
  int32_t tables = 0;
  int32_t columns = 0;
  int32_t first_referrer = -1;  ///< The first indexed key of type `object`.

  Allocator allocator;
  size_t memory_used = 0;
  size_t memory_cap = SIZE_MAX;
  Block block;  ///< The allocation that holds the globals, this struct and the descriptors.
};

REL_ALWAYS_INLINE Table& table_at(World* world, int64_t table) { return reinterpret_cast<Table*>(world + 1)[table]; }
REL_ALWAYS_INLINE Column& column_at(World* world, int64_t column) {
  return reinterpret_cast<Column*>(world)[-1 - column];
}
REL_ALWAYS_INLINE ChainLink* links_of(const Column& column) { return static_cast<ChainLink*>(column.links.data); }

inline size_t whole_words(const StoredLeaf& leaf) { return static_cast<size_t>(leaf.bytes + 7) / sizeof(Word); }

REL_ALWAYS_INLINE void mark_dirty(World* world, Table& table) {
  if (REL_LIKELY(table.is_dirty)) return;
  table.is_dirty = true;
  table.next_dirty = world->first_dirty;
  world->first_dirty = &table;
}

/// Calls `visit` with `values` as a pointer to their type. Floats come as their bits.
template <typename Visit>
REL_ALWAYS_INLINE auto with_storage(Storage storage, void* values, Visit visit) {
  switch (storage) {
    case Storage::U8: return visit(static_cast<uint8_t*>(values));
    case Storage::I8: return visit(static_cast<int8_t*>(values));
    case Storage::U16: return visit(static_cast<uint16_t*>(values));
    case Storage::I16: return visit(static_cast<int16_t*>(values));
    case Storage::I32: return visit(static_cast<int32_t*>(values));
    case Storage::I64: return visit(static_cast<int64_t*>(values));
    case Storage::U32:
    case Storage::F32: break;
  }
  return visit(static_cast<uint32_t*>(values));
}

/// Goes through `memcpy`, since generated code reads the same bytes as floats.
template <typename T>
REL_ALWAYS_INLINE T load_as(const T* address) {
  T value;
  memcpy(&value, address, sizeof value);
  return value;
}

template <typename T>
REL_ALWAYS_INLINE void store_as(T* address, Word word) {
  const auto value = static_cast<T>(word);
  memcpy(address, &value, sizeof value);
}

REL_ALWAYS_INLINE Word load_word(Storage storage, void* values, int64_t index) {
  if (REL_LIKELY(storage == Storage::I64)) return static_cast<Word*>(values)[index];
  return with_storage(storage, values, [index](auto* typed) { return Word{load_as(typed + index)}; });
}

REL_ALWAYS_INLINE void store_word(Storage storage, void* values, int64_t index, Word word) {
  if (REL_LIKELY(storage == Storage::I64)) return store_as(static_cast<Word*>(values) + index, word);
  with_storage(storage, values, [index, word](auto* typed) { store_as(typed + index, word); });
}

}  // namespace rel

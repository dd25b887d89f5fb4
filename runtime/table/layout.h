// Where each value of a world is stored. The compiler and the runtime both work it out from the schema, with this code.
#pragma once

#include <stdint.h>

#include "runtime/engine/schema.h"
#include "runtime/engine/value.h"

namespace rel {

struct World;

/// Runs one function in one `CallMode`, and returns a `Status`.
using Entry = int32_t (*)(World* world, const Word* arguments, Word* result);

/// Compiled rules: five pointers, which must outlive their worlds.
struct Rules {
  const Schema* schema;
  /// The indexes of each object type in turn, and a 0 after each type's. An index is a 1, and then a byte for each key:
  /// 1 if it is by that key. A unique key has one of its own, as do a relation's only key and any that can be erased.
  const uint8_t* indexes;
  /// A byte for each object type: 1 if the rules can erase such an object.
  const uint8_t* erasable;
  /// May compile on first use. `mode` is a `CallMode`.
  Entry (*entry)(void* context, int32_t function, int32_t mode);
  void* context;
};

/// Values are stored as they are, with no bias. A reference is its ID.
enum class Storage : uint8_t { U8, I8, U16, I16, U32, I32, I64, F32 };

constexpr int32_t size_of(Storage storage) {
  if (storage <= Storage::I8) return 1;
  if (storage <= Storage::I16) return 2;
  return storage == Storage::I64 ? 8 : 4;
}

inline Storage storage_of(const TypeInfo& scalar) {
  if (scalar.kind == ValueKind::Float) return Storage::F32;
  if (scalar.kind == ValueKind::Reference) return Storage::I64;
  const Word low = scalar.low.get();
  const Word high = scalar.high.get();
  if (low >= 0 && high <= UINT8_MAX) return Storage::U8;
  if (low >= INT8_MIN && high <= INT8_MAX) return Storage::I8;
  if (low >= 0 && high <= UINT16_MAX) return Storage::U16;
  if (low >= INT16_MIN && high <= INT16_MAX) return Storage::I16;
  if (low >= 0 && high <= Word{UINT32_MAX}) return Storage::U32;
  return low >= INT32_MIN && high <= INT32_MAX ? Storage::I32 : Storage::I64;
}

/// Of the scalars in a type that has one leaf.
inline Storage storage_of(const Schema& schema, int32_t type) {
  return storage_of(scalar_of(schema, schema.types[type]));
}

// Each object type is a table of the same number. Columns are numbered across the world: a table has these two, then
// those of each leaf of its keys and fields, and then one for each index by several keys, which holds their hash.
constexpr int32_t kIdColumn = 0;    ///< I64, ascending.
constexpr int32_t kLiveColumn = 1;  ///< U8: 1, or 0 for an erased row.
constexpr int32_t kFirstFieldColumn = 2;

/// A leaf of more words than this is one column; any other has a column for each scalar.
constexpr int32_t kMostSplitWords = 16;

struct FieldLayout {
  Storage storage;
  int32_t columns;
  int32_t width;  ///< Elements for each row of a column: element `i` of a row is at `row * width + i`.
};

inline FieldLayout field_layout(Storage storage, int32_t words) {
  return words > kMostSplitWords ? FieldLayout{storage, 1, words} : FieldLayout{storage, words, 1};
}

/// The columns of one leaf of a key or field.
struct LeafColumns {
  int32_t table;
  int32_t leaf;  ///< Counts through the table's leaves, so it is the field's index in the desugared program.
  const TypeInfo& scalar;
  int32_t column;  ///< The first.
  FieldLayout layout;
};

struct IndexColumn {
  int32_t table;
  int32_t index;           ///< Counts through the table's indexes.
  const uint8_t* members;  ///< A byte for each key: 1 if the index is by that key.
  int32_t key;             ///< Its only key, whose column it shares; or -1 if it has several, and a column of its own.
  int32_t column;
};

/// Numbers every column of a world, and returns how many there are. `indexes` is as in `Rules`. For each table in turn
/// it calls `on_table(table, first column)`, then `on_leaf(LeafColumns)` and `on_index(IndexColumn)` for each of those.
template <typename OnTable, typename OnLeaf, typename OnIndex>
int64_t lay_out_columns(const Schema& schema, const uint8_t* indexes, OnTable on_table, OnLeaf on_leaf,
                        OnIndex on_index) {
  int64_t next = 0;
  for (int32_t table = 0; table < schema.object_types.size; ++table) {
    const StructInfo& type = schema.object_types[table];
    on_table(table, static_cast<int32_t>(next));
    next += kFirstFieldColumn;
    const int64_t first_key = next;
    int32_t leaves = 0;
    for_each_leaf(schema, type.fields, [&](const Leaf& leaf) {
      const FieldLayout layout = field_layout(storage_of(leaf.scalar), leaf.count);
      on_leaf(LeafColumns{table, leaves++, leaf.scalar, static_cast<int32_t>(next), layout});
      next += layout.columns;
    });
    for (int32_t index = 0; *indexes++ != 0; indexes += type.keys) {
      int32_t members = 0;
      int32_t last = -1;
      for (int32_t key = 0; key < type.keys; ++key) {
        members += indexes[key];
        last = indexes[key] != 0 ? key : last;
      }
      const auto column = static_cast<int32_t>(members == 1 ? first_key + last : next++);
      on_index(IndexColumn{table, index++, indexes, members == 1 ? last : -1, column});
    }
  }
  return next;
}

/// So many keys have their storage in a relation's shape, three bits each.
constexpr int32_t kShapedKeys = 20;

/// For `rel_find`.
inline int64_t key_shape(const Schema& schema, int32_t relation) {
  const StructInfo& type = schema.object_types[relation];
  int64_t shape = 0;
  for (int32_t key = 0; key < type.keys && key < kShapedKeys; ++key) {
    shape |= static_cast<int64_t>(storage_of(schema, type.fields[key].type)) << 3 * key;
  }
  return shape;
}

constexpr int64_t kLargestSmallGlobal = 256;
constexpr int64_t kMostSmallGlobalBytes = 1024;

constexpr int64_t round_up(int64_t value, int64_t unit) { return (value + unit - 1) / unit * unit; }

struct GlobalsLayout {
  int64_t small_bytes;  ///< The globals below this offset are never journaled: a savepoint keeps a copy instead.
  int64_t bytes;
};

/// Where one leaf of a global is stored. Its scalars lie side by side.
struct GlobalLeaf {
  int32_t leaf;  ///< Counts through the leaves of all globals, so it is the global's index in the desugared program.
  Storage storage;
  int64_t offset;  ///< In bytes.
  int64_t bytes;
  bool is_small;
};

/// Calls `visit(GlobalLeaf)` for each leaf of each global, in declared order. The small ones are stored first.
template <typename Visit>
GlobalsLayout lay_out_globals(const Schema& schema, Visit visit) {
  GlobalsLayout layout = {0, 0};
  for (int pass = 0; pass < 2; ++pass) {  // The first pass finds where the large ones start.
    int64_t small_end = 0;
    int64_t large_end = layout.small_bytes;
    int32_t leaves = 0;
    for_each_leaf(schema, schema.globals, [&](const Leaf& leaf) {
      const Storage storage = storage_of(leaf.scalar);
      const int64_t unit = size_of(storage);
      const int64_t bytes = unit * leaf.count;
      const bool is_small = bytes <= kLargestSmallGlobal && round_up(small_end, unit) + bytes <= kMostSmallGlobalBytes;
      int64_t& end = is_small ? small_end : large_end;
      end = round_up(end, unit);
      if (pass == 1) visit(GlobalLeaf{leaves++, storage, end, bytes, is_small});
      end += bytes;
    });
    layout = {round_up(small_end, 8), round_up(large_end, 8)};
  }
  return layout;
}

}  // namespace rel

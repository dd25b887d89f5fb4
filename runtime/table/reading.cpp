// What a host reads from a world: columns, fields, matches and the last commit's changes.
#include "runtime/engine/sort.h"
#include "runtime/table/rows.h"

namespace rel {
namespace {

/// A word of a row.
struct Cell {
  int32_t column;
  int32_t element;
};

Cell cell_of(World* world, const Table& table, int32_t word) {
  Cell cell = {table.first_column + kFirstFieldColumn, word};
  while (cell.element >= column_at(world, cell.column).width) cell.element -= column_at(world, cell.column++).width;
  return cell;
}

/// Counts every ID, and writes those that fit.
struct IdWriter {
  Word* out;
  int64_t capacity;
  int64_t count = 0;

  void add(Word id) {
    if (count < capacity) out[count] = id;
    ++count;
  }
};

bool fact_matches(World* world, const Table& table, int64_t row, const Word* keys, const uint8_t* given) {
  for (int32_t i = 0; i < table.keys; ++i) {
    if (given[i] != 0 && key_at(column_at(world, key_column(table, i)), row) != keys[i]) return false;
  }
  return table.live[row] != 0;
}

/// The index by the most keys that are all given, or null.
Column* best_index(const Table& table, const uint8_t* given) {
  Column* best = nullptr;
  int32_t most = 0;
  for_each_index(table, [&](Column& index) {
    int32_t members = 0;
    for (int32_t key = 0; key < table.keys; ++key) {
      if (index.members == nullptr ? key != index.key : index.members[key] == 0) continue;
      if (given[key] == 0) return;
      ++members;
    }
    if (members > most) best = &index;
    most = greatest_of(most, members);
  });
  return best;
}

/// The least ID from `id` on that still has a row, or `kNoId`.
Word first_row_id_from(World* world, Word id) {
  Word least = kNoId;
  for (int32_t number = 0; number < world->tables; ++number) {
    const Table& table = table_at(world, number);
    const int64_t row = row_from_id(table, id);
    if (row < table.rows) least = least_of(least, table.ids[row]);
  }
  return least;
}

}  // namespace

ColumnView view_column(World* world, int32_t object_type, int32_t word) {
  const Table& table = table_at(world, object_type);
  const Cell cell = word < 0 ? Cell{table.first_column + kIdColumn, 0} : cell_of(world, table, word);
  const Column& column = column_at(world, cell.column);
  const char* data = static_cast<const char*>(column.values.data);
  if (data != nullptr) data += cell.element * size_of(column.storage);
  return {data, column.storage, row_bytes(column), table.rows, table.ids, table.live};
}

ColumnView view_global(World* world, int32_t global, int32_t leaf) {
  const Schema& schema = *world->rules->schema;
  const StoredLeaf& stored = world->global_leaves[schema.globals[global].first_leaf + leaf];
  const Storage storage = storage_of(schema.types[stored.scalar]);
  return {
      world->globals + stored.offset, storage, static_cast<size_t>(size_of(storage)), stored.count, nullptr, nullptr};
}

bool read_fields(World* world, int32_t object_type, Word id, int32_t first, int32_t end, Word* out) {
  const int64_t row = rel_row(world, object_type, id, 1);
  if (row < 0) return false;
  const Schema& schema = *world->rules->schema;
  RowReader read(world, table_at(world, object_type), row);
  for (int32_t index = first; index < end; ++index) {
    const VariableInfo& field = schema.object_types[object_type].fields[index];
    const TypeInfo& type = schema.types[field.type];
    for (size_t word = 0; word < words_of(type); ++word) {
      const Word value = read(static_cast<size_t>(field.offset) + word);
      out[word] = read.column().is_reference ? live_or_none(world, read.column().target, value) : value;
    }
    if (has_list(type)) tidy(schema, {&type}, out);
    out += type.words;
  }
  return true;
}

int64_t list_matches(World* world, int32_t relation, const Word* keys, const uint8_t* given, Word* out,
                     int64_t capacity) {
  const Table& table = table_at(world, relation);
  IdWriter ids = {out, capacity};
  Column* index = best_index(table, given);
  int64_t row = index != nullptr ? first_on_chain(world, *index, value_in(*index, table, keys)) : 0;
  for (; row >= 0 && row < table.rows; row = index != nullptr ? links_of(*index)[row].next : row + 1) {
    if (fact_matches(world, table, row, keys, given)) ids.add(table.ids[row]);
  }
  return ids.count;
}

int64_t list_spawned(World* world, Word* out, int64_t capacity) {
  IdWriter ids = {out, capacity};
  if (!world->records_changes) return 0;
  for (Word id = world->spawned_from; id < world->next_id;) {
    if (rel_type_of(world, id) >= 0) {
      ids.add(id++);
    } else {
      id = first_row_id_from(world, id + 1);
    }
  }
  return ids.count;
}

int64_t list_erased(World* world, Word* out, int64_t capacity) {
  IdWriter ids = {out, capacity};
  if (world->spawned_from == kNoId) return 0;
  sort(world->erased.data, world->erased.size, [](Word a, Word b) { return a < b; });
  for (size_t i = 0; i < world->erased.size; ++i) ids.add(world->erased.data[i]);
  return ids.count;
}

void record_changes(World* world, bool on) {
  if (on == world->records_changes) return;
  world->records_changes = on;
  world->spawned_from = kNoId;
  release_stack(world, world->erased);
  // The two grow together from here on. Only marks keep a journal between calls.
  if (world->journal.size == 0) return release_stack(world, world->journal);
  if (on) world->records_changes = resize_stack(world, world->erased, world->journal.capacity);
}

}  // namespace rel

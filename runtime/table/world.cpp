// Laying out and freeing a world.
#include <new>

#include "runtime/engine/lookup.h"
#include "runtime/table/rows.h"

namespace rel {
namespace {

constexpr int kNeverInterrupted = 0;

void fill_zero_values(World* world, const Schema& schema) {
  memset(world->globals, 0, static_cast<size_t>(world->global_bytes));
  place_globals(schema, [&](int32_t global, int64_t offset) {
    world->global_offsets[global] = offset;
    const int32_t type = schema.globals[global].type;
    const Word zero = zero_of(scalar_of(schema, schema.types[type]));
    for (int32_t i = 0; zero != 0 && i < schema.types[type].words; ++i) {
      store_word(storage_of(schema, type), world->globals + offset, i, zero);
    }
  });
}

Column& add_column(World* world, int32_t table, Storage storage) {
  Column& column = *new (&column_at(world, world->columns++)) Column;
  column.table = table;
  column.storage = storage;
  ++table_at(world, table).columns;
  return column;
}

void add_value_columns(World* world, const Schema& schema, int32_t number) {
  const StructInfo& record = schema.object_types[number];
  Table& table = table_at(world, number);
  table.first_column = world->columns;
  table.keys = record.keys;
  add_column(world, number, Storage::I64).bound = kUnknownBound;
  add_column(world, number, Storage::U8).bound = 1;
  for (int32_t index = 0; index < record.fields.size; ++index) {
    const VariableInfo& field = record.fields[index];
    const TypeInfo& scalar = scalar_of(schema, schema.types[field.type]);
    const FieldLayout layout = field_layout(schema, field);
    for (int32_t i = 0; i < layout.columns; ++i) {
      Column& column = add_column(world, number, layout.storage);
      column.key = index < record.keys ? index : -1;
      column.width = layout.width;
      column.is_reference = scalar.kind == ValueKind::Reference;
      column.target = column.is_reference ? scalar.declaration : -1;
      column.mark = field.mark;
      table.has_unique_key = table.has_unique_key || field.mark != KeyMark::Plain;
    }
  }
  table.value_columns = table.columns;
}

/// Calls `visit(members, key)` for one table's part of `Rules::indexes`. `key` is -1 if there are several.
template <typename Visit>
void read_indexes(const uint8_t*& at, int32_t keys, Visit visit) {
  for (; *at++ != 0; at += keys) {
    int32_t members = 0;
    int32_t last = -1;
    for (int32_t key = 0; key < keys; ++key) {
      members += at[key];
      last = at[key] != 0 ? key : last;
    }
    visit(at, members == 1 ? last : -1);
  }
}

void add_index(World* world, Table& table, int32_t number) {
  Column& index = column_at(world, number);
  index.indexed = true;
  index.next_index = table.first_index;
  table.first_index = &index;
  if (!index.is_reference) return;
  int32_t& first = index.target < 0 ? world->first_referrer : table_at(world, index.target).first_referrer;
  index.next_referrer = first;
  first = number;
}

void add_tables(World* world, const Schema& schema) {
  for (int32_t number = 0; number < world->tables; ++number) new (&table_at(world, number)) Table;
  const uint8_t* indexes = world->rules->indexes;
  for (int32_t number = 0; number < world->tables; ++number) {
    Table& table = table_at(world, number);
    add_value_columns(world, schema, number);
    read_indexes(indexes, table.keys, [&](const uint8_t* members, int32_t key) {
      if (key < 0) add_column(world, number, Storage::U32).members = members;
      add_index(world, table, key < 0 ? world->columns - 1 : key_column(table, key));
    });
  }
}

int64_t count_columns(const Rules& rules) {
  int64_t columns = 0;
  const uint8_t* indexes = rules.indexes;
  for (const StructInfo& record : rules.schema->object_types) {
    columns += kFirstFieldColumn;
    for (const VariableInfo& field : record.fields) columns += field_layout(*rules.schema, field).columns;
    read_indexes(indexes, record.keys, [&](const uint8_t* /*members*/, int32_t key) { columns += key < 0 ? 1 : 0; });
  }
  return columns;
}

}  // namespace

World* allocate_world(const Rules& rules, const WorldOptions& options) {
  const Schema& schema = *rules.schema;
  World header;
  header.rules = &rules;
  header.allocator = options.allocator;
  header.memory_cap = options.memory_cap != 0 ? options.memory_cap : SIZE_MAX;
  header.interrupt = options.interrupt != nullptr ? options.interrupt : &kNeverInterrupted;
  header.tables = schema.object_types.size;
  header.global_bytes = place_globals(schema, [](int32_t, int64_t) {}).bytes;

  const int64_t columns = count_columns(rules);
  const uint64_t before = static_cast<uint64_t>(header.global_bytes) + static_cast<uint64_t>(columns) * sizeof(Column);
  const uint64_t after = sizeof(World) + static_cast<uint64_t>(header.tables) * sizeof(Table) +
                         static_cast<uint64_t>(schema.globals.size) * sizeof(int64_t);
  if (columns >= Undo::kMostNumbers || !resize_block(&header, header.block, kGlobalsMargin + before + after))
    return nullptr;
  header.globals = static_cast<char*>(memset(header.block.data, 0, kGlobalsMargin)) + kGlobalsMargin;
  auto* world = new (header.globals + before) World(header);
  world->global_offsets = reinterpret_cast<int64_t*>(reinterpret_cast<Table*>(world + 1) + world->tables);

  fill_zero_values(world, schema);
  add_tables(world, schema);
  return world;
}

void release_world(World* world) {
  for (int32_t table = 0; table < world->tables; ++table) release_table(world, table_at(world, table));
  World header = *world;
  release_stack(&header, header.output);
  release_stack(&header, header.holes);
  release_stack(&header, header.trace.notes);
  release_stack(&header, header.trace.turns);
  release_stack(&header, header.journal);
  release_stack(&header, header.saved_columns);
  release_stack(&header, header.erased);
  release_stack(&header, header.doomed);
  release_block(&header, header.scratch);
  release_block(&header, header.zeroed);
  release_block(&header, header.seen);
  release_block(&header, header.block);
}

size_t memory_used(const World* world) { return world->memory_used; }

}  // namespace rel

// Laying out and freeing a world.
#include <new>

#include "runtime/engine/lookup.h"
#include "runtime/table/rows.h"

namespace rel {
namespace {

int32_t count_global_leaves(const Schema& schema) {
  if (schema.globals.size == 0) return 0;
  const VariableInfo& last = schema.globals[schema.globals.size - 1];
  return last.first_leaf + schema.types[last.type].leaves;
}

/// Gives each leaf the initial value of its scalar type.
void add_globals(World* world, const Schema& schema) {
  memset(world->globals, 0, static_cast<size_t>(world->global_bytes));
  lay_out_globals(schema, [&](const GlobalLeaf& leaf) {
    world->global_leaves[leaf.leaf] = {leaf.offset, 0, 0, leaf.bytes, 0, 0, 0};
  });
  StoredLeaf* stored = world->global_leaves;
  for_each_leaf(schema, schema.globals, [&](const Leaf& leaf) {
    stored->count = leaf.count;
    stored->scalar = static_cast<int32_t>(&leaf.scalar - schema.types.begin());
    const Word zero = zero_of(leaf.scalar);
    for (int32_t i = 0; zero != 0 && i < leaf.count; ++i) {
      store_word(storage_of(leaf.scalar), world->globals + stored->offset, i, zero);
    }
    ++stored;
  });
}

/// Gives the records among the globals their defaults. False without memory.
bool store_defaults(World* world, const Schema& schema) {
  for (int32_t global = 0; global < schema.globals.size; ++global) {
    const TypeInfo& type = schema.types[schema.globals[global].type];
    if (!has_members(scalar_of(schema, type)) || scalar_of(schema, type).kind == ValueKind::List) continue;
    auto* value = static_cast<Word*>(allocate_in(world, uint64_t{words_of(type)} * sizeof(Word)));
    if (value == nullptr) return false;
    write_initial(schema, {&type}, value);
    store_global(world, global, value);
    release_in(world, value, words_of(type) * sizeof(Word));
  }
  return true;
}

Column& add_column(World* world, int32_t table, Storage storage) {
  Column& column = *new (&column_at(world, world->columns++)) Column;
  column.table = table;
  column.storage = storage;
  ++table_at(world, table).columns;
  return column;
}

void add_table(World* world, int32_t number, int32_t first_column) {
  Table& table = table_at(world, number);
  table.first_column = first_column;
  table.keys = world->rules->schema->object_types[number].keys;
  add_column(world, number, Storage::I64).bound = kUnknownBound;
  add_column(world, number, Storage::U8).bound = 1;
  table.value_columns = table.columns;
}

void add_leaf(World* world, const LeafColumns& leaf) {
  Table& table = table_at(world, leaf.table);
  for (int32_t i = 0; i < leaf.layout.columns; ++i) {
    Column& column = add_column(world, leaf.table, leaf.layout.storage);
    column.width = leaf.layout.width;
    column.is_reference = leaf.scalar.kind == ValueKind::Reference;
    column.target = column.is_reference ? leaf.scalar.declaration : -1;
    if (leaf.leaf >= table.keys) continue;
    column.key = leaf.leaf;  // Each key is a scalar, and so one leaf.
    column.mark = world->rules->schema->object_types[leaf.table].fields[leaf.leaf].mark;
    table.has_unique_key = table.has_unique_key || column.mark != KeyMark::Plain;
  }
  table.value_columns = table.columns;
}

void add_index(World* world, const IndexColumn& layout) {
  if (layout.key < 0) add_column(world, layout.table, Storage::U32).members = layout.members;
  Table& table = table_at(world, layout.table);
  Column& index = column_at(world, layout.column);
  index.indexed = true;
  index.next_index = table.first_index;
  table.first_index = &index;
  if (!index.is_reference) return;
  int32_t& first = index.target < 0 ? world->first_referrer : table_at(world, index.target).first_referrer;
  index.next_referrer = first;
  first = layout.column;
}

void add_tables(World* world, const Schema& schema) {
  for (int32_t number = 0; number < world->tables; ++number) new (&table_at(world, number)) Table;
  lay_out_columns(
      schema, world->rules->indexes, [&](int32_t table, int32_t first) { add_table(world, table, first); },
      [&](const LeafColumns& leaf) { add_leaf(world, leaf); },
      [&](const IndexColumn& index) { add_index(world, index); });
}

}  // namespace

void store_global(World* world, int32_t global, const Word* value) {
  for_each_stored_leaf(world, global, [&](const TypeInfo& /*scalar*/, auto* values, int32_t count) {
    for (int32_t i = 0; i < count; ++i) store_as(values + i, *value++);
  });
}

World* allocate_world(const Rules& rules, const WorldOptions& options) {
  const Schema& schema = *rules.schema;
  World header;
  header.rules = &rules;
  header.allocator = options.allocator;
  header.memory_cap = options.memory_cap != 0 ? options.memory_cap : SIZE_MAX;
  header.threads = options.threads;
  header.tables = schema.object_types.size;
  const auto ignore = [](const auto&...) {};
  header.global_bytes = lay_out_globals(schema, ignore).bytes;

  const int64_t columns = lay_out_columns(schema, rules.indexes, ignore, ignore, ignore);
  const uint64_t before = static_cast<uint64_t>(header.global_bytes) + static_cast<uint64_t>(columns) * sizeof(Column);
  const uint64_t after = sizeof(World) + static_cast<uint64_t>(header.tables) * sizeof(Table) +
                         static_cast<uint64_t>(count_global_leaves(schema)) * sizeof(StoredLeaf);
  if (columns >= Undo::kMostNumbers || !resize_block(&header, header.block, before + after)) return nullptr;
  header.globals = static_cast<char*>(header.block.data);
  auto* world = new (header.globals + before) World(header);
  world->interrupt = options.interrupt != nullptr ? options.interrupt : &world->own_interrupt;
  world->global_leaves = reinterpret_cast<StoredLeaf*>(reinterpret_cast<Table*>(world + 1) + world->tables);

  add_globals(world, schema);
  add_tables(world, schema);
  if (store_defaults(world, schema)) return world;
  release_world(world);
  return nullptr;
}

void release_world(World* world) {
  if (world->history != nullptr) world->extras.release_history(world);
  if (world->extras.release_searches != nullptr) world->extras.release_searches(world);
  for (int32_t table = 0; table < world->tables; ++table) release_table(world, table_at(world, table));
  World header = *world;
  release_stack(&header, header.output);
  release_stack(&header, header.holes);
  release_stack(&header, header.trace.notes);
  release_stack(&header, header.trace.iterations);
  release_stack(&header, header.journal);
  release_stack(&header, header.saved_columns);
  release_stack(&header, header.erased);
  release_stack(&header, header.doomed);
  for (size_t vector = 0; vector < header.vectors.size; ++vector) release_stack(&header, header.vectors.data[vector]);
  release_stack(&header, header.vectors);
  release_block(&header, header.scratch);
  release_block(&header, header.zeroed);
  release_block(&header, header.seen);
  release_block(&header, header.block);
}

size_t memory_used(const World* world) { return world->memory_used; }

}  // namespace rel

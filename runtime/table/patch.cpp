// Does by hand the journaling that generated code does for its own stores.
#include "runtime/table/patch.h"

#include "runtime/table/history_parts.h"
#include "runtime/table/intrinsics.h"
#include "runtime/table/rows.h"

namespace rel {
namespace {

/// Calls `visit(leaf, from, to)` for the elements of each leaf that are among some of a global's words.
template <typename Visit>
void for_each_leaf_run(World* world, int32_t global, int64_t first, int64_t count, Visit visit) {
  int64_t leaf = world->rules->schema->globals[global].first_leaf;
  for (int64_t word = 0; word < first + count; word += world->global_leaves[leaf++].count) {
    const int64_t from = greatest_of<int64_t>(first - word, 0);
    const int64_t to = least_of<int64_t>(first + count - word, world->global_leaves[leaf].count);
    if (from < to) visit(leaf, from, to);
  }
}

}  // namespace

bool Patch::erase(Word id) { return rel_erase_id(world_, id) != 0; }

bool Patch::spawn(int32_t type, Word id, const Word* fields) {
  const int32_t keys = table_at(world_, type).keys;
  world_->next_id = id;
  if ((keys == 0 ? rel_spawn(world_, type) : rel_insert(world_, type, fields)) < 0) return false;
  return write(type, id, keys, world_->rules->schema->object_types[type].words - keys, fields + keys);
}

bool Patch::write(int32_t type, Word id, int32_t first, int32_t count, const Word* words) {
  const int64_t row = rel_row(world_, type, id, 1);
  int32_t number = key_column(table_at(world_, type), 0);
  for (int32_t element = first, done = 0; done < count; ++element, ++done) {
    while (element >= column_at(world_, number).width) element -= column_at(world_, number++).width;
    Column& column = column_at(world_, number);
    const int64_t index = row * column.width + element;
    if (rel_journal(world_, type, number, size_of(column.storage), row, index) == 0) return false;
    store_word(column.storage, column.values.data, index, words[done]);
    rel_widen_bound(world_, number, words[done]);
    column.watch.is_on = false;
  }
  return true;
}

bool Patch::write_global(int32_t global, int64_t first, int64_t count, const Word* words) {
  bool ok = true;
  for_each_leaf_run(world_, global, first, count, [&](int64_t number, int64_t from, int64_t to) {
    const StoredLeaf& leaf = world_->global_leaves[number];
    const Storage storage = storage_of(world_->rules->schema->types[leaf.scalar]);
    const int64_t size = size_of(storage);
    ok = ok && (leaf.offset < world_->history->small_bytes ||
                rel_journal_global(world_, number, leaf.offset + from * size, (to - from) * size) != 0);
    for (; ok && from < to; ++from) store_word(storage, world_->globals + leaf.offset, from, *words++);
  });
  return ok;
}

void read_global_words(World* world, int32_t global, int64_t first, int64_t count, Word* out) {
  for_each_leaf_run(world, global, first, count, [&](int64_t number, int64_t from, int64_t to) {
    const StoredLeaf& leaf = world->global_leaves[number];
    const TypeInfo& scalar = world->rules->schema->types[leaf.scalar];
    for (; from < to; ++from) {
      const Word word = load_word(storage_of(scalar), world->globals + leaf.offset, from);
      *out++ = scalar.kind == ValueKind::Reference ? live_or_none(world, scalar.declaration, word) : word;
    }
  });
}

}  // namespace rel

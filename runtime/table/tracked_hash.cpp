// Keeps the world's hash up to date. It is a sum, so only the chunks that were touched need to be added up again.
#include "runtime/table/history_parts.h"

namespace rel {
namespace {

constexpr int64_t kHashChunk = 32;

void touch(World* world, int32_t number, int64_t first, int64_t count) {
  History& history = *world->history;
  HashSection& section = history.sections.data[number];
  section.is_touched = true;
  if (section.is_stale || section.sums.size == 0) {
    section.is_stale = section.is_stale || count > kHashChunk;
    return;
  }
  const bool is_much = count > kHashChunk || history.touched.size > section.sums.size * 2 + 4096;
  if (is_much || !reserve_stack(world, history.touched, 2)) {
    section.is_stale = true;
    return;
  }
  for (int64_t chunk = first / kHashChunk; chunk <= (first + count - 1) / kHashChunk; ++chunk) {
    history.touched.data[history.touched.size++] = {number, static_cast<int32_t>(chunk)};
  }
}

class HashKeeper {
 public:
  explicit HashKeeper(World* world) : world_(world), history_(*world->history), schema_(*world->rules->schema) {}

  uint64_t finish() {
    for (int32_t number = 0; number < sections(); ++number) section(number).is_stale |= !can_be_kept(number);
    for (size_t i = 0; i < history_.touched.size; ++i) add_again(history_.touched.data[i]);
    history_.touched.size = 0;
    WorldHash hash(world_->next_id, world_->random_state);
    for (int32_t number = 0; number < sections(); ++number) hash.add_mixed_objects(total(number));
    return hash.finish();
  }

 private:
  int32_t sections() const { return static_cast<int32_t>(history_.sections.size); }
  HashSection& section(int32_t number) const { return history_.sections.data[number]; }
  bool is_table(int32_t number) const { return number < world_->tables; }
  const VariableInfo& global(int32_t number) const { return schema_.globals[number - world_->tables]; }

  int64_t units(int32_t number) const {
    return is_table(number) ? table_at(world_, number).rows : schema_.types[global(number).type].words;
  }

  /// The first chunk from which on a table's rows may have come, gone or moved.
  int64_t first_moved_chunk(int32_t number) const {
    const int64_t kept =
        is_table(number) ? least_of(table_at(world_, number).hashed_rows, section(number).units) : units(number);
    return kept == units(number) && kept == section(number).units ? INT64_MAX : kept / kHashChunk;
  }

  bool lost_rows(int32_t target) const {
    bool lost = false;
    for (int32_t table = 0; table < world_->tables; ++table)
      lost |= (target < 0 || table == target) && section(table).lost_rows;
    return lost;
  }

  /// The journal knows nothing of small globals, nor of references that turn into `none`.
  bool can_be_kept(int32_t number) const {
    bool is_kept = true;
    if (is_table(number)) {
      for_each_column(world_, table_at(world_, number), [&](const Column& column) {
        is_kept = is_kept && !(is_weak(world_, column) && lost_rows(column.target));
      });
      return is_kept;
    }
    const TypeInfo& type = schema_.types[global(number).type];
    for (int32_t i = 0; i < type.leaves; ++i) {
      const StoredLeaf& leaf = world_->global_leaves[global(number).first_leaf + i];
      const TypeInfo& scalar = schema_.types[leaf.scalar];
      is_kept = is_kept && leaf.offset >= history_.small_bytes &&
                !(scalar.kind == ValueKind::Reference && lost_rows(scalar.declaration));
    }
    return is_kept && !(has_list(type) && section(number).is_touched);
  }

  uint64_t sum_of_chunk(int32_t number, int64_t chunk) const {
    const int64_t first = chunk * kHashChunk;
    const int64_t end = least_of(first + kHashChunk, units(number));
    if (is_table(number)) return hash_rows(world_, number, first, end);
    uint64_t sum = 0;
    const StoredLeaf* leaf = world_->global_leaves + global(number).first_leaf;
    for (int64_t word = 0; word < end; word += leaf++->count) {
      sum += hash_elements(world_, *leaf, global(number).offset + word, greatest_of<int64_t>(first - word, 0),
                           least_of<int64_t>(end - word, leaf->count));
    }
    return sum;
  }

  void add_again(TouchedChunk touched) {
    HashSection& part = section(touched.section);
    if (part.is_stale || static_cast<size_t>(touched.chunk) >= part.sums.size ||
        touched.chunk >= first_moved_chunk(touched.section))
      return;
    uint64_t& sum = part.sums.data[touched.chunk];
    part.total -= sum;
    part.total += sum = sum_of_chunk(touched.section, touched.chunk);
  }

  bool add_chunks_from(int32_t number, int64_t first) {
    HashSection& part = section(number);
    if (part.sums.size == 0) part.total = 0;
    while (part.sums.size > static_cast<size_t>(first)) part.total -= part.sums.data[--part.sums.size];
    const auto chunks = static_cast<size_t>((units(number) + kHashChunk - 1) / kHashChunk);
    if (!reserve_stack(world_, part.sums, chunks - part.sums.size)) return false;
    for (; part.sums.size < chunks; ++part.sums.size) {
      part.total += part.sums.data[part.sums.size] = sum_of_chunk(number, static_cast<int64_t>(part.sums.size));
    }
    return true;
  }

  /// While all of a section keeps changing, one pass over it is quicker than keeping its chunks.
  uint64_t total(int32_t number) {
    HashSection& part = section(number);
    const int64_t moved = first_moved_chunk(number);
    const bool lacks_chunks = part.sums.size == 0 && part.is_touched;
    if (!part.is_stale && (lacks_chunks || moved != INT64_MAX))
      part.is_stale = !add_chunks_from(number, lacks_chunks ? 0 : moved);
    if (part.is_stale) {
      part.sums.size = 0;
      part.total =
          is_table(number) ? hash_rows(world_, number, 0, units(number)) : hash_global(world_, number - world_->tables);
    }
    part.units = units(number);
    part.is_stale = part.is_touched = part.lost_rows = false;
    if (is_table(number)) table_at(world_, number).hashed_rows = INT64_MAX;
    return part.total;
  }

  World* world_;
  History& history_;
  const Schema& schema_;
};

}  // namespace

void touch_hash(World* world, size_t first) {
  for (size_t i = first; i < world->journal.size; ++i) {
    const Undo& undo = world->journal.data[i];
    if (undo.kind() == UndoKind::Bytes) {
      for_each_restored_run(world, undo, [&](int32_t global, int64_t word, int64_t count) {
        touch(world, world->tables + global, word, count);
      });
      continue;
    }
    const auto table = static_cast<int32_t>(&table_of(world, undo) - &table_at(world, 0));
    world->history->sections.data[table].lost_rows |= undo.kind() == UndoKind::Erasure;
    if (undo.kind() == UndoKind::Saved) {
      world->history->sections.data[table].is_stale = true;
    } else {
      touch(world, table, row_of(world, undo), 1);
    }
  }
}

uint64_t tracked_hash(World* world) {
  return history_of(world) != nullptr ? HashKeeper(world).finish() : hash_world(world);
}

}  // namespace rel

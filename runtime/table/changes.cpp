// Reads the changes since a mark off the journal.
#include "runtime/engine/sort.h"
#include "runtime/table/history_parts.h"

namespace rel {
namespace {

int32_t field_of_column(World* world, int32_t number) {
  const int32_t table = column_at(world, number).table;
  int32_t word = 0;
  for (int32_t before = key_column(table_at(world, table), 0); before < number; ++before) {
    word += column_at(world, before).width;
  }
  const List<VariableInfo>& fields = world->rules->schema->object_types[table].fields;
  int32_t field = 0;
  while (field + 1 < fields.size && fields[field + 1].offset <= word) ++field;
  return field;
}

bool is_before(const Change& a, const Change& b) {
  if (a.kind != b.kind) return a.kind < b.kind;
  if (a.id != b.id) return a.id < b.id;
  return a.field != b.field ? a.field < b.field : a.first < b.first;
}

/// Whether the sorted changes have one of this kind about the object.
bool has_change(const Change* changes, size_t count, ChangeKind kind, Word id) {
  const Change wanted = {kind, -1, -1, 0, 0, id};
  size_t low = 0;
  for (size_t high = count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    is_before(changes[middle], wanted) ? low = middle + 1 : high = middle;
  }
  return low < count && changes[low].kind == kind && changes[low].id == id;
}

/// Turns round the way to an abandoned mark, and adds it to the changes since the world left that way.
void add_way_back(Mark& mark, Buffer<Change>& out) {
  Change* undone = mark.undone.data;
  const size_t count = mark.undone.size;
  sort(undone, count, is_before);
  // What was gone at the mark has not been erased since.
  size_t kept = 0;
  for (const Change& change : out) {
    if (change.kind != ChangeKind::Erased || !has_change(undone, count, ChangeKind::Erased, change.id))
      out[kept++] = change;
  }
  out.truncate(kept);
  for (size_t i = 0; i < count; ++i) {
    Change change = undone[i];
    if (change.kind <= ChangeKind::Spawned) {
      change.kind = change.kind == ChangeKind::Erased ? ChangeKind::Spawned : ChangeKind::Erased;
      if (has_change(undone, count, change.kind, change.id)) continue;
    }
    out.push(change);
  }
}

void spell_out_whole_columns(World* world, Buffer<Change>& out) {
  sort(out.data(), out.size(), [](const Change& a, const Change& b) {
    return a.kind == ChangeKind::Written && b.kind == a.kind && a.id == 0 && b.id == 0 && a.type != b.type
               ? a.type < b.type
               : is_before(a, b);
  });
  for (size_t i = 0, end = out.size(); i < end; ++i) {
    Change change = out[i];
    if (change.kind != ChangeKind::Written || change.id != 0) continue;
    if (i > 0 && out[i - 1].kind == change.kind && out[i - 1].type == change.type && out[i - 1].field == change.field)
      continue;
    const Table& table = table_at(world, change.type);
    for (int64_t row = 0; row < table.rows; ++row) {
      change.id = table.ids[row];
      out.push(change);
    }
  }
}

/// Drops repeats and what is about no live object, and joins the runs of a global that touch.
void tidy_changes(World* world, Buffer<Change>& out) {
  sort(out.data(), out.size(), is_before);
  size_t kept = 0;
  for (const Change change : out) {
    const bool is_of_live = change.kind == ChangeKind::Spawned || change.kind == ChangeKind::Written;
    if (is_of_live && rel_row(world, change.type, change.id, 1) < 0) continue;
    if (change.kind == ChangeKind::Written && has_change(out.data(), kept, ChangeKind::Spawned, change.id)) continue;
    Change* last = kept == 0 ? nullptr : &out[kept - 1];
    if (last != nullptr && last->kind == change.kind && last->id == change.id && last->field == change.field &&
        change.first <= last->first + last->count) {
      last->count = greatest_of(last->count, change.first + change.count - last->first);
    } else {
      out[kept++] = change;
    }
  }
  out.truncate(kept);
}

}  // namespace

void collect_changes(World* world, Mark& mark, Buffer<Change>& out) {
  const auto add_run = [&](int32_t global, int64_t first, int64_t count) {
    out.push({ChangeKind::GlobalWritten, -1, global, static_cast<int32_t>(first), static_cast<int32_t>(count), 0});
  };
  for (int64_t at = 0; at < world->history->small_bytes; ++at) {
    const int64_t from = at;
    while (at < world->history->small_bytes && world->globals[at] != mark.small_globals()[at]) ++at;
    if (at > from) for_each_restored_run(world, from, at - from, add_run);
  }
  for (size_t i = mark.savepoint.journal_size; i < world->journal.size; ++i) {
    const Undo& undo = world->journal.data[i];
    if (undo.kind() == UndoKind::Bytes) {
      for_each_restored_run(world, undo, add_run);
    } else if (undo.kind() == UndoKind::Saved || outlives(world, undo, mark.savepoint)) {
      const Table& table = table_of(world, undo);
      const auto type = static_cast<int32_t>(&table - &table_at(world, 0));
      const Word id = undo.kind() == UndoKind::Saved ? 0 : table.ids[row_of(world, undo)];
      const bool is_erasure = undo.kind() == UndoKind::Erasure;
      const int32_t field = is_erasure ? -1 : field_of_column(world, static_cast<int32_t>(undo.number()));
      out.push({is_erasure ? ChangeKind::Erased : ChangeKind::Written, type, field, 0, 0, id});
    }
  }
  for (int32_t type = 0; type < world->tables; ++type) {
    const Table& table = table_at(world, type);
    for (int64_t row = table.rows - 1; row >= 0 && table.ids[row] >= mark.savepoint.next_id; --row) {
      if (table.live[row] != 0) out.push({ChangeKind::Spawned, type, -1, 0, 0, table.ids[row]});
    }
  }
}

MarkResult list_changes(World* world, int64_t mark, Buffer<Change>& out) {
  out.clear();
  Mark* since = find_mark(world, mark);
  if (since == nullptr) return MarkResult::Unknown;
  collect_changes(world, *since, out);
  if (since->is_abandoned) add_way_back(*since, out);
  spell_out_whole_columns(world, out);
  tidy_changes(world, out);
  return out.failed() || since->is_lost ? MarkResult::OutOfMemory : MarkResult::Ok;
}

}  // namespace rel

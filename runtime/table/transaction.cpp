// The ends of a transaction: rolling back, and cleaning up after the outermost commit.
#include "runtime/table/rows.h"

namespace rel {
namespace {

void drop_rows_from(World* world, Table& table, Word id) {
  if (table.rows == 0 || table.ids[table.rows - 1] < id) return;
  int64_t row = table.rows;
  while (row > 0 && table.ids[row - 1] >= id) {
    --row;
    if (table.live[row] == 0) {
      --table.dead;
    } else if (table.keys != 0) {
      unlink_fact(world, table, row);
    }
  }
  forget_ids_from(table, row);
  table.rows = row;
  table.next_compaction = least_of(table.next_compaction, row + row / 4);
}

/// An index still lists a row where it used to be, unless it was built since.
void unwatch_if_read(Column& column, const Savepoint& savepoint) {
  if (column.watch.read_in >= savepoint.serial) column.watch.is_on = false;
}

void restore_element(World* world, const Undo& undo, const Savepoint& savepoint) {
  Column& column = column_at(world, undo.number());
  unwatch_if_read(column, savepoint);
  const Word old = with_storage(column.storage, column.values.data, [&](auto* values) {
    memcpy(values + undo.index(), &undo.old, sizeof *values);
    return Word{load_as(values + undo.index())};
  });
  rel_widen_bound(world, undo.number(), old);
}

void restore_row(World* world, Table& table, int64_t row, const Savepoint& savepoint) {
  table.live[row] = 1;
  table.first_live = 0;
  --table.dead;
  if (table.keys != 0) relink_fact(world, table, row);
  for_each_column(world, table, [&](Column& column) {
    const Word value = column.width == 1 ? load_word(column.storage, column.values.data, row) : kUnknownBound;
    column.bound |= magnitude_bits(value);
    unwatch_if_read(column, savepoint);
  });
}

void restore_column(World* world, const Undo& undo) {
  Column& column = column_at(world, undo.number());
  const int64_t rows = least_of(undo.index(), table_at(world, column.table).rows);
  memcpy(column.values.data, world->saved_columns.data + undo.old, column_bytes(column, rows));
  column.saved_in = 0;
  column.bound = kUnknownBound;
  column.watch.is_on = false;
}

void apply_undo(World* world, const Undo& undo, const Savepoint& savepoint) {
  if (is_whole_leaf(undo)) {
    StoredLeaf& leaf = world->global_leaves[undo.number() - 1];
    memcpy(world->globals + leaf.offset, world->saved_columns.data + undo.old, static_cast<size_t>(leaf.bytes));
    leaf.saved_in = 0;
  } else if (undo.kind() == UndoKind::Bytes) {
    memcpy(world->globals + undo.index() * 8, &undo.old, sizeof undo.old);
  } else if (undo.kind() == UndoKind::Saved) {
    restore_column(world, undo);
  } else if (outlives(world, undo, savepoint)) {
    if (undo.kind() == UndoKind::Element) return restore_element(world, undo, savepoint);
    restore_row(world, table_of(world, undo), undo.index(), savepoint);
  }
}

}  // namespace

void note_erased(World* world, size_t first) {
  Stack<Word>& erased = world->erased;
  if (erased.capacity > world->journal.capacity * 2) resize_stack(world, erased, world->journal.capacity + 1);
  for (size_t i = first; i < world->journal.size; ++i) {
    const Undo& undo = world->journal.data[i];
    if (undo.kind() != UndoKind::Erasure) continue;
    const Table& table = table_of(world, undo);
    if (undo.index() < table.rows && table.ids[undo.index()] < world->spawned_from) {
      erased.data[erased.size++] = table.ids[undo.index()];
    }
  }
}

REL_FUNCTION void rel_undo(World* world, Savepoint* savepoint) {
  // A call that ran out of memory gives back what it took, or the next one might fail for want of it.
  const bool gives_back = savepoint->outer == nullptr && world->starved;
  if (world->next_id != savepoint->next_id) {
    for (int32_t table = 0; table < world->tables; ++table) {
      drop_rows_from(world, table_at(world, table), savepoint->next_id);
    }
  }
  for (size_t i = world->journal.size; i > savepoint->journal_size; --i) {
    apply_undo(world, world->journal.data[i - 1], *savepoint);
  }
  world->next_id = savepoint->next_id;
  world->journal.size = savepoint->journal_size;
  world->saved_columns.size = savepoint->saved_size;
  if (savepoint->outer == nullptr) release_if_large(world, world->trace.notes);
  if (!gives_back) return;
  world->starved = false;
  release_large_journal(world);
  for (int32_t table = 0; table < world->tables; ++table) shrink_table(world, table_at(world, table));
}

REL_FUNCTION void rel_clean_up(World* world) {
  if (world->records_changes) note_erased(world, 0);
  bool shrank = false;
  for (int32_t number = 0; world->starved && number < world->tables; ++number)
    mark_dirty(world, table_at(world, number));
  for (; world->first_dirty != nullptr; world->first_dirty = world->first_dirty->next_dirty) {
    Table& table = *world->first_dirty;
    table.is_dirty = false;
    table.pin = 0;
    table.expected_rows = 0;
    compact(world, table, worth_compacting(table));
    shrank = shrink_table(world, table) || shrank;
  }
  if (shrank) release_large_journal(world);
  world->starved = false;
}

}  // namespace rel

// Dropping dead rows, in order and with no memory, after a commit or in the middle of a transaction.
#include "runtime/table/hash_table.h"
#include "runtime/table/row_list.h"
#include "runtime/table/rows.h"

namespace rel {
namespace {

/// The row of the page's `bit`, or of the next one that is present.
int64_t rank_in(RankPage page, uint64_t bit) {
  return page.row + rel_popcount(page.present & ((uint32_t{1} << bit) - 1));
}

/// Which rows stay, and where each goes.
class RowMoves {
 public:
  /// Keeps the live rows, and all below `fixed_rows`.
  RowMoves(const Table& table, int64_t fixed_rows)
      : pages_(static_cast<RankPage*>(table.kept.data)), first_(fixed_rows), rows_(table.rows) {
    for (int64_t row = first_ - first_ % kPageSpan; row < rows_; row += kPageSpan) {
      pages_[row / kPageSpan].present = bits_of_flags(table.live + row, least_of(kPageSpan, rows_ - row));
    }
    if (first_ < rows_) pages_[first_ / kPageSpan].present |= (uint32_t{1} << first_ % kPageSpan) - 1;
  }

  void keep(int64_t row) {
    if (row >= first_) pages_[row / kPageSpan].present |= uint32_t{1} << row % kPageSpan;
  }

  /// Ends the choice, and returns how many rows go.
  int64_t rank() {
    int64_t kept = first_ - first_ % kPageSpan;
    for (int64_t page = first_ / kPageSpan; page * kPageSpan < rows_; ++page) {
      pages_[page].row = static_cast<int32_t>(kept);
      kept += rel_popcount(pages_[page].present);
    }
    while (first_ < rows_ && is_kept(first_) != 0) ++first_;
    return rows_ - kept;
  }

  int64_t first_dropped() const { return first_; }

  /// Leaves none alone, and a stale row past the end.
  int32_t moved(int64_t row) const {
    const bool stays = row < first_ || row >= rows_;
    return static_cast<int32_t>(stays ? row : rank_in(pages_[row / kPageSpan], static_cast<uint64_t>(row % kPageSpan)));
  }

  /// Up to this many rows are listed once, and then moved in every column.
  static constexpr int64_t kBatch = 512;
  struct Batch {
    int64_t from;
    int64_t to;
    size_t count;
    uint16_t offsets[kBatch + 4];
  };

  /// Returns how many of the rows below `end` stay.
  template <typename Visit>
  int64_t for_each_batch(int64_t end, Visit visit) const {
    Batch batch;
    if (end <= first_) return end;
    batch.to = first_ - first_ % kPageSpan;
    for (batch.from = batch.to; batch.from < end; batch.from += kBatch) {
      list_kept(batch, least_of(kBatch, end - batch.from));
      visit(batch);
      batch.to += static_cast<int64_t>(batch.count);
    }
    return batch.to;
  }

 private:
  uint32_t is_kept(int64_t row) const {
    const auto at = static_cast<uint64_t>(row);
    return pages_[at / kPageSpan].present >> at % kPageSpan & 1;
  }

  void list_kept(Batch& batch, int64_t rows) const {
    uint16_t* end = batch.offsets;
    for (int64_t row = 0; row < rows; row += kPageSpan) {
      uint32_t bits = pages_[(batch.from + row) / kPageSpan].present;
      if (rows - row < kPageSpan) bits &= (uint32_t{1} << (rows - row)) - 1;
      end = list_bits(bits, row, end);
    }
    batch.count = static_cast<size_t>(end - batch.offsets);
  }

  RankPage* pages_;
  int64_t first_;
  int64_t rows_;
};

REL_ALWAYS_INLINE void move_rows_of(void* values, size_t bytes, const RowMoves::Batch& batch) {
  const char* from = static_cast<char*>(values) + static_cast<size_t>(batch.from) * bytes;
  char* to = static_cast<char*>(values) + static_cast<size_t>(batch.to) * bytes;
  for (size_t i = 0, count = batch.count; i < count; ++i)
    memmove(to + i * bytes, from + batch.offsets[i] * bytes, bytes);
}

void move_rows(void* values, size_t bytes, const RowMoves::Batch& batch) {
  switch (bytes) {
    case 1: return move_rows_of(values, 1, batch);
    case 2: return move_rows_of(values, 2, batch);
    case 4: return move_rows_of(values, 4, batch);
    case 8: return move_rows_of(values, 8, batch);
    default: return move_rows_of(values, bytes, batch);
  }
}

/// Visits the entries that a rollback to an inner savepoint would apply to this table. Those of the outermost savepoint
/// apply only to rows that do not move.
template <typename Visit>
void for_each_inner_undo(World* world, const Table& table, Visit visit) {
  size_t end = world->journal.size;
  for (const Savepoint* at = world->savepoint; at != nullptr && at->outer != nullptr; at = at->outer) {
    for (size_t i = at->journal_size; i < end; ++i) {
      Undo& undo = world->journal.data[i];
      if (undo.kind() == UndoKind::Bytes || &table_of(world, undo) != &table) continue;
      if (undo.kind() == UndoKind::Saved || outlives(world, undo, *at)) visit(undo);
    }
    end = at->journal_size;
  }
}

void move_undo(World* world, const Table& table, const RowMoves& moves, Undo& undo) {
  int64_t index = 0;
  if (undo.kind() == UndoKind::Saved) {
    const size_t bytes = row_bytes(column_at(world, undo.number()));
    Word* saved = world->saved_columns.data + undo.old;
    index = moves.for_each_batch(least_of(undo.index(), table.rows),
                                 [&](const RowMoves::Batch& batch) { move_rows(saved, bytes, batch); });
  } else {
    const int64_t row = row_of(world, undo);
    const int64_t width = undo.kind() == UndoKind::Element ? column_at(world, undo.number()).width : 1;
    index = undo.index() - (row - moves.moved(row)) * width;
  }
  undo.target = Undo::target_of(undo.kind(), undo.number(), index);
}

void move_indexes(World* world, Table& table, const RowMoves& moves) {
  for (size_t i = 0, end = bucket_count(table.by_keys); i < end; ++i) {
    table.by_keys.buckets[i].row = moves.moved(table.by_keys.buckets[i].row);
  }
  for_each_index(table, [&](Column& key) {
    rel_link_waiting(world, &key);
    for (size_t i = 0, end = bucket_count(key.chains); i < end; ++i) {
      Chain& chain = key.chains.buckets[i];
      if (chain.row >= 0) chain = {chain.hash, moves.moved(chain.row), moves.moved(chain.last), chain.length};
    }
    ChainLink* links = links_of(key);
    for (int64_t row = 0; row < table.rows; ++row) {
      links[row] = {moves.moved(links[row].next), moves.moved(links[row].previous)};
    }
  });
}

/// How many rows may not move. All, if going through the journal would cost more than growing the table.
int64_t count_fixed_rows(World* world, const Table& table) {
  const Savepoint* outermost = world->savepoint;
  if (outermost == nullptr) return 0;
  size_t inner_work = 0;
  for (size_t depth = 0; outermost->outer != nullptr; outermost = outermost->outer) {
    inner_work = world->journal.size - outermost->journal_size + ++depth;
  }
  if (inner_work / 16 > static_cast<size_t>(table.rows)) return table.rows;
  return greatest_of(least_of(table.pin, table.rows), row_from_id(table, outermost->next_id));
}

}  // namespace

void compact(World* world, Table& table, int64_t least) {
  if (table.dead < least) return;
  RowMoves moves(table, count_fixed_rows(world, table));
  if (moves.first_dropped() == table.rows) return;
  for_each_inner_undo(world, table, [&](const Undo& undo) {
    if (undo.kind() == UndoKind::Erasure) moves.keep(undo.index());
  });
  const int64_t dropped = moves.rank();
  if (dropped < least) return;

  for_each_inner_undo(world, table, [&](Undo& undo) { move_undo(world, table, moves, undo); });
  move_indexes(world, table, moves);
  forget_ids_from(table, moves.first_dropped());
  table.rows = moves.for_each_batch(table.rows, [&](const RowMoves::Batch& batch) {
    for_each_column(world, table, [&](Column& column) {
      if (column.values.data == table.live && dropped == table.dead) {
        memset(table.live + batch.to, 1, batch.count);
      } else {
        move_rows(column.values.data, row_bytes(column), batch);
      }
      if (column.indexed) move_rows(column.links.data, sizeof(ChainLink), batch);
    });
  });
  table.dead -= dropped;
  table.next_compaction = 0;
}

REL_FUNCTION int64_t rel_pin(World* world, int64_t table) {
  Table& rows = table_at(world, table);
  const int64_t old = rows.pin;
  if (world->savepoint == nullptr) return old;  // Only rows born under a savepoint can move.
  if (rows.dead >= worth_compacting(rows) && rows.rows >= rows.next_compaction) {
    rows.next_compaction = rows.rows + worth_compacting(rows);
    compact(world, rows, worth_compacting(rows));
  }
  // A rollback takes the pin back. Without memory for that it stays too high, which only puts off compaction.
  const int64_t word = (reinterpret_cast<char*>(&rows.pin) - world->globals) / 8;
  push_undo(world, Undo::target_of(UndoKind::Bytes, 0, word), static_cast<uint64_t>(old));
  rows.pin = rows.rows;
  mark_dirty(world, rows);
  return old;
}

}  // namespace rel

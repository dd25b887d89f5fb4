// Room in the journal. It drops what no rollback needs before it grows, so its size follows what changed.
#include "runtime/table/rows.h"

namespace rel {
namespace {

/// A shorter journal just grows.
constexpr size_t kLeastPruned = 512;

/// The targets that the entries of one savepoint have covered so far. Without memory it stays empty.
class TargetSet {
 public:
  TargetSet(World* world, size_t most) : world_(world), most_(most) {}

  /// False if it was there already.
  bool insert(uint64_t target) {
    if (bits_ == 0) allocate();
    if (targets_ == nullptr) return true;
    uint64_t at = target * kGoldenGamma >> (64 - bits_);
    for (; targets_[at] != UINT64_MAX; at = (at + 1) & ((uint64_t{1} << bits_) - 1)) {
      if (targets_[at] == target) return false;
    }
    targets_[at] = target;
    return true;
  }

 private:
  void allocate() {
    while ((uint64_t{1} << bits_) < most_ * uint64_t{2}) ++bits_;
    if (!reserve_block(world_, world_->seen, sizeof(uint64_t) << bits_)) return;
    targets_ = static_cast<uint64_t*>(memset(world_->seen.data, 0xFF, sizeof(uint64_t) << bits_));
  }

  World* world_;
  size_t most_;
  uint64_t* targets_ = nullptr;
  int bits_ = 0;
};

/// An entry costs as much as copying this many bytes.
constexpr int64_t kBytesPerEntry = 128;

size_t saved_words(const Column& column, int64_t rows) { return (column_bytes(column, rows) + 7) / sizeof(Word); }

/// How much of `World::saved_columns` an entry has.
size_t saved_words(World* world, const Undo& undo) {
  if (undo.kind() == UndoKind::Saved) return saved_words(column_at(world, undo.number()), undo.index());
  return is_whole_leaf(undo) ? whole_words(world->global_leaves[undo.number() - 1]) : 0;
}

/// Only the oldest entry for a target matters.
bool is_needed(World* world, const Undo& undo, const Savepoint& savepoint, TargetSet& seen) {
  if (undo.kind() == UndoKind::Saved) return seen.insert(Undo::target_of(UndoKind::Saved, undo.number(), 0));
  if (undo.kind() != UndoKind::Bytes && !outlives(world, undo, savepoint)) return false;
  return undo.kind() == UndoKind::Erasure || seen.insert(undo.target);
}

/// Turns the list of savepoints round, and returns its new head.
Savepoint* reverse_savepoints(Savepoint* head) {
  Savepoint* reversed = nullptr;
  while (head != nullptr) {
    Savepoint* rest = head->outer;
    head->outer = reversed;
    reversed = head;
    head = rest;
  }
  return reversed;
}

void prune_journal(World* world) {
  Stack<Undo>& journal = world->journal;
  Word* saved = world->saved_columns.data;
  size_t kept = 0;
  size_t kept_words = 0;
  Savepoint* outermost = reverse_savepoints(world->savepoint);
  for (Savepoint* savepoint = outermost; savepoint != nullptr; savepoint = savepoint->outer) {
    const size_t begin = savepoint->journal_size;
    const size_t end = savepoint->outer != nullptr ? savepoint->outer->journal_size : journal.size;
    savepoint->journal_size = kept;
    savepoint->saved_size = kept_words;
    TargetSet seen(world, end - begin);
    for (size_t i = begin; i < end; ++i) {
      Undo undo = journal.data[i];
      if (!is_needed(world, undo, *savepoint, seen)) continue;
      if (const size_t words = saved_words(world, undo); words != 0) {
        if (undo.old != kept_words) memmove(saved + kept_words, saved + undo.old, words * sizeof(Word));
        undo.old = kept_words;
        kept_words += words;
      }
      journal.data[kept++] = undo;
    }
  }
  reverse_savepoints(outermost);
  journal.size = kept;
  world->saved_columns.size = kept_words;
  if (world->seen.bytes > kSmallAllocation) release_block(world, world->seen);
}

/// Leaves the journal at most half full if it can, so that pruning it again is paid for.
bool make_journal_room(World* world, uint64_t entries) {
  Stack<Undo>& journal = world->journal;
  if (journal.capacity >= kLeastPruned) prune_journal(world);
  const uint64_t wanted = journal.size * uint64_t{2} + entries;
  if (wanted <= journal.capacity) return true;
  const uint64_t capacity = greatest_of<uint64_t>(wanted, journal.capacity * uint64_t{2} + 16);
  // A commit cannot fail, so the room for its list of erased IDs is found now.
  const bool can_list =
      !world->records_changes || world->erased.capacity >= capacity || resize_stack(world, world->erased, capacity);
  return (can_list && resize_stack(world, journal, capacity)) ||
         journal.capacity - journal.size >= entries + journal.size / 8;
}

bool make_saved_room(World* world, size_t words) {
  Stack<Word>& saved = world->saved_columns;
  if (saved.capacity - saved.size >= words) return true;
  // Pruning costs as much as the journal is long.
  if (saved.size >= world->journal.size) prune_journal(world);
  const uint64_t wanted = saved.size * uint64_t{2} + words;
  return wanted <= saved.capacity || resize_stack(world, saved, wanted) || saved.capacity - saved.size >= words ||
         resize_stack(world, saved, saved.size + uint64_t{words});
}

}  // namespace

namespace {

bool save_copy(World* world, uint64_t target, const void* values, size_t bytes) {
  const size_t words = (bytes + 7) / sizeof(Word);
  if (world->journal.size == world->journal.capacity && rel_grow_journal(world, 1) == 0) return false;
  if (!make_saved_room(world, words)) return starve(world) != 0;
  Stack<Word>& saved = world->saved_columns;
  memcpy(saved.data + saved.size, values, bytes);
  push_undo(world, target, saved.size);
  saved.size += words;
  return true;
}

}  // namespace

REL_FUNCTION int64_t rel_grow_journal(World* world, int64_t entries) {
  return make_journal_room(world, static_cast<uint64_t>(entries)) ? 1 : starve(world);
}

REL_FUNCTION int64_t rel_journal_column(World* world, int64_t column) {
  Column& values = column_at(world, column);
  if (values.saved_in >= world->savepoint->serial) return 1;
  const Table& table = table_at(world, values.table);
  const int64_t rows = world->next_id == world->born_from ? table.rows : row_from_id(table, world->born_from);
  if (rows == 0) return 1;
  if (!save_copy(world, Undo::target_of(UndoKind::Saved, column, rows), values.values.data, column_bytes(values, rows)))
    return 0;
  values.saved_in = world->savepoint->serial;
  return 1;
}

REL_FUNCTION int64_t rel_journal_bytes(World* world, int64_t leaf, int64_t offset, int64_t bytes) {
  StoredLeaf& stored = world->global_leaves[leaf];
  const uint64_t serial = world->savepoint->serial;
  stored.written = (stored.written_in == serial ? stored.written : 0) + (bytes + 7) / 8;
  stored.written_in = serial;
  if (stored.written * kBytesPerEntry > stored.bytes && leaf + 1 < Undo::kMostNumbers &&
      is_spare(world, static_cast<uint64_t>(stored.bytes))) {
    const uint64_t target = Undo::target_of(UndoKind::Bytes, leaf + 1, 0);
    if (!save_copy(world, target, world->globals + stored.offset, static_cast<size_t>(stored.bytes))) return 0;
    stored.saved_in = serial;
    return 1;
  }
  const auto* words = reinterpret_cast<const uint64_t*>(world->globals);
  for (int64_t word = offset / 8; word * 8 < offset + bytes; ++word) {
    if (!push_undo(world, Undo::target_of(UndoKind::Bytes, 0, word), load_as(words + word))) return 0;
  }
  return 1;
}

void release_large_journal(World* world) {
  release_if_large(world, world->journal);
  release_if_large(world, world->saved_columns);
  release_if_large(world, world->doomed);
  if (world->zeroed.bytes > kSmallAllocation) release_block(world, world->zeroed);
}

}  // namespace rel

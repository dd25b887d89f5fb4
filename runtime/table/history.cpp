// Making, forgetting and going back to marks.
#include <new>

#include "runtime/table/history_parts.h"

namespace rel {
namespace {

size_t mark_bytes(const History& history) { return sizeof(Mark) + static_cast<size_t>(history.small_bytes); }

void stand_on(World* world, Savepoint* savepoint) {
  world->savepoint = savepoint;
  world->born_from = savepoint->next_id;
}

void release_marks(World* world, Mark* mark) {
  while (mark != nullptr) {
    Mark* older = mark->older;
    release_stack(world, mark->undone);
    release_in(world, mark, mark_bytes(*world->history));
    mark = older;
  }
}

void forget_all_marks(World* world) {
  History& history = *world->history;
  release_marks(world, history.newest);
  history.newest = nullptr;
  stand_on(world, &history.root);
  world->journal.size = 0;
  world->saved_columns.size = 0;
}

void forget_history(World* world) {
  forget_all_marks(world);
  History& history = *world->history;
  for (size_t i = 0; i < history.sections.size; ++i) history.sections.data[i].is_stale = true;
}

void release_history(World* world) {
  History* history = world->history;
  release_marks(world, history->newest);
  for (size_t i = 0; i < history->sections.size; ++i) release_stack(world, history->sections.data[i].sums);
  release_stack(world, history->sections);
  release_stack(world, history->touched);
  release_in(world, history, sizeof *history);
}

/// Puts the mark's savepoint where the world now is.
void open_mark(World* world, Mark& mark) {
  mark.savepoint = {world->savepoint,
                    world->next_id,
                    world->random_state,
                    ++world->serial,
                    world->journal.size,
                    world->saved_columns.size,
                    0};
  memcpy(mark.small_globals(), world->globals, static_cast<size_t>(world->history->small_bytes));
  stand_on(world, &mark.savepoint);
}

void undo_to(World* world, Mark& mark) {
  touch_hash(world, mark.savepoint.journal_size);
  for (int32_t table = 0; table < world->tables; ++table) {
    const Table& rows = table_at(world, table);
    world->history->sections.data[table].lost_rows |=
        rows.rows != 0 && rows.ids[rows.rows - 1] >= mark.savepoint.next_id;
  }
  rel_undo(world, &mark.savepoint);
  memcpy(world->globals, mark.small_globals(), static_cast<size_t>(world->history->small_bytes));
  world->random_state = mark.savepoint.random_state;
  stand_on(world, &mark.savepoint);
}

/// Opens the marks after `target` again, oldest first.
void reopen_marks(World* world, Mark& target) {
  Mark* oldest = nullptr;
  for (Mark* mark = world->history->newest; mark != &target;) {
    Mark* older = mark->older;
    mark->older = oldest;
    oldest = mark;
    mark = older;
  }
  for (Mark* older = &target; oldest != nullptr;) {
    Mark* newer = oldest->older;
    oldest->older = older;
    open_mark(world, *oldest);
    older = oldest;
    oldest = newer;
  }
}

void add_undone(World* world, Mark& mark, const Buffer<Change>& step) {
  mark.is_abandoned = true;
  mark.is_lost = mark.is_lost || step.failed() || !reserve_stack(world, mark.undone, step.size());
  if (mark.is_lost || step.empty()) return;
  memcpy(mark.undone.data + mark.undone.size, step.data(), step.size() * sizeof(Change));
  mark.undone.size += step.size();
}

}  // namespace

History* history_of(World* world) {
  if (world->history != nullptr) return world->history;
  const Schema& schema = *world->rules->schema;
  void* memory = allocate_in(world, sizeof(History));
  if (memory == nullptr) return nullptr;
  auto* history = new (memory) History;
  const auto sections = static_cast<size_t>(world->tables) + static_cast<size_t>(schema.globals.size);
  if (!reserve_stack(world, history->sections, sections)) {
    release_in(world, history, sizeof *history);
    return nullptr;
  }
  while (history->sections.size < sections) history->sections.data[history->sections.size++] = {};
  history->small_bytes = lay_out_globals(schema, [](const GlobalLeaf&) {}).small_bytes;
  world->history = history;
  world->extras.forget_history = forget_history;
  world->extras.release_history = release_history;
  forget_all_marks(world);
  return history;
}

int64_t add_mark(World* world) {
  History* history = history_of(world);
  void* memory = history != nullptr ? allocate_in(world, mark_bytes(*history)) : nullptr;
  if (memory == nullptr) return 0;
  history->newest = new (memory) Mark{{}, history->newest, ++history->marks_made, false, false, {}};
  open_mark(world, *history->newest);
  return history->marks_made;
}

MarkResult go_back(World* world, int64_t mark) {
  Mark* target = find_mark(world, mark);
  if (target == nullptr) return MarkResult::Unknown;
  Mark* newest = world->history->newest;
  if (target->is_abandoned) return MarkResult::Abandoned;
  Buffer<Change> step(engine_of(world).allocator());
  for (Mark* at = newest; at != target; at = at->older) {
    undo_to(world, *at);
    step.clear();
    collect_changes(world, *at->older, step);
    for (Mark* later = newest; later != at->older; later = later->older) add_undone(world, *later, step);
  }
  undo_to(world, *target);
  reopen_marks(world, *target);
  world->goes_on = false;
  world->spawned_from = kNoId;
  world->output.size = 0;
  return MarkResult::Ok;
}

void forget_marks_before(World* world, int64_t mark) {
  if (world->history == nullptr) return;
  Mark* oldest = world->history->newest;
  if (oldest == nullptr || oldest->number < mark) return forget_all_marks(world);
  while (oldest->older != nullptr && oldest->older->number >= mark) oldest = oldest->older;
  release_marks(world, oldest->older);
  oldest->older = nullptr;
  oldest->savepoint.outer = &world->history->root;
  // With nothing to keep, the journal starts again in memory that is still in the cache.
  if (oldest->savepoint.journal_size != world->journal.size) return;
  world->journal.size = world->saved_columns.size = 0;
  for (Mark* kept = world->history->newest; kept != nullptr; kept = kept->older)
    kept->savepoint.journal_size = kept->savepoint.saved_size = 0;
}

void close_newest_mark(World* world, bool keeps) {
  History& history = *world->history;
  Mark* newest = history.newest;
  if (!keeps) undo_to(world, *newest);
  history.newest = newest->older;
  --history.marks_made;
  stand_on(world, newest->older != nullptr ? &newest->older->savepoint : &history.root);
  if (keeps) {
    world->goes_on = false;
    world->output.size = 0;
    rel_settle(world, &newest->savepoint);
  }
  newest->older = nullptr;
  release_marks(world, newest);
}

void note_writes_since_mark(World* world) { touch_hash(world, world->history->newest->savepoint.journal_size); }

bool is_abandoned(World* world, int64_t mark) {
  const Mark* found = find_mark(world, mark);
  return found != nullptr && found->is_abandoned;
}

Mark* find_mark(World* world, int64_t number) {
  Mark* mark = world->history != nullptr ? world->history->newest : nullptr;
  while (mark != nullptr && mark->number != number) mark = mark->older;
  return mark;
}

REL_FUNCTION void rel_settle(World* world, void* buffer) {
  History* history = world->history;
  if (history == nullptr) return;
  const Savepoint& call = *static_cast<Savepoint*>(buffer);
  touch_hash(world, call.journal_size);
  world->spawned_from = call.next_id;
  world->erased.size = 0;
  if (history->newest == nullptr) {
    world->savepoint = nullptr;
    if (world->first_dirty != nullptr || world->starved) rel_clean_up(world);
    return forget_all_marks(world);
  }
  if (world->records_changes) note_erased(world, call.journal_size);
  world->starved = false;
  // Nothing shrinks, since going back may need the room. Nor do the rows go that it may bring back.
  for (; world->first_dirty != nullptr; world->first_dirty = world->first_dirty->next_dirty) {
    Table& table = *world->first_dirty;
    table.is_dirty = false;
    table.pin = 0;
    table.expected_rows = 0;
    int64_t& next = history->sections.data[&table - &table_at(world, 0)].next_compaction;
    if (table.dead < least_of(next, table.rows - table.rows / 8) || table.dead < worth_compacting(table)) continue;
    compact(world, table, worth_compacting(table));
    next = table.dead + worth_compacting(table);
  }
}

}  // namespace rel

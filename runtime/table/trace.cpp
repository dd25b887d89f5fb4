// Keeps the notes, and decides when to study them, when to skip and when to give up for a while.
#include "runtime/table/trace.h"

#include "runtime/table/chains.h"
#include "runtime/table/memory.h"
#include "runtime/table/trace_fit.h"

namespace rel {
namespace {

// A loop's state.
constexpr int kPlainIterations = 0;
constexpr int kPatience = 1;  ///< The plain iterations that the last failure to skip earned; the next earns twice that.
constexpr int kNextStudy = 2;   ///< After so many traced iterations.
constexpr int kShortSkips = 3;  ///< How many more may be taken before a cycle is looked for.
constexpr int kRoomForNotes = 4;

/// A few caps are passed at once, as each object of a crowd needs.
constexpr int64_t kMostShortSkips = 4;
/// A shorter skip may be one leg of a cycle, and taking it would hide the cycle.
constexpr int64_t kWorthwhileSkip = 1024;
constexpr int64_t kLongestWindow = 8192;
constexpr int64_t kShortestWindow = kHighestDegree + 4;
/// A traced iteration costs about as much as this many plain ones could.
constexpr int64_t kCostOfTracing = 64;
constexpr size_t kNotesInLongWindow = size_t{1} << 20;
constexpr int64_t kMostNotes = int64_t{1} << 25;
/// Notes take time and memory that only a long loop can repay.
constexpr int64_t kNotesForEachIteration = 256;

void restart_trace(Trace& trace, const int64_t* owner) {
  trace.notes.size = 0;
  trace.iterations.size = 0;
  trace.owner = owner;
  if (owner != nullptr) trace.room = static_cast<size_t>(owner[kRoomForNotes]);
}

bool close_traced_iteration(World* world) {
  Trace& trace = world->trace;
  uint64_t shape = 0;
  for (size_t index = trace.iterations.size == 0 ? 0 : trace.iterations.data[trace.iterations.size - 1].end;
       index < trace.notes.size; ++index) {
    TracedNote& note = trace.notes.data[index];
    if (kind_of_note(note) >= TraceNote::Store) note.b = load_word(storage_of_note(note), address_of_note(note), 0);
    shape = hash_key(hash_key(shape, note.kind), shape_of_note(note));
  }
  if (!reserve_stack(world, trace.iterations, 1)) return false;
  trace.iterations.data[trace.iterations.size++] = {trace.notes.size, shape};
  return true;
}

/// How many of the latest iterations have shapes that repeat with this period.
int64_t periodic_iterations(const Trace& trace, int64_t period) {
  const TracedIteration* iterations = trace.iterations.data;
  auto first = static_cast<int64_t>(trace.iterations.size) - period;
  while (first > 0 && iterations[first - 1].shape == iterations[first - 1 + period].shape) --first;
  return static_cast<int64_t>(trace.iterations.size) - first;
}

/// Skips at least `least` iterations, or nearly all that are left, or none.
int64_t skip_iterations(const Trace& trace, int64_t least, int64_t left) {
  const auto window = static_cast<int64_t>(trace.iterations.size);
  int64_t work = -16 * static_cast<int64_t>(trace.notes.size);
  for (int64_t period = 1; period <= window / 2 && period <= left && work <= 0; ++period) {
    const int64_t regular = periodic_iterations(trace, period);
    work += regular - period;
    if (period > 1 && regular < window / 2) continue;
    for (int degree = 0; degree <= kHighestDegree && (degree + 2) * period <= regular; ++degree) {
      const TraceFit fit(trace, period, degree);
      if (!fit.holds(work)) continue;
      const auto most = static_cast<uint64_t>(left / period);
      const uint64_t cycles =
          fit.safe_cycles(least_of(static_cast<uint64_t>((least + period - 1) / period), most), most);
      if (cycles == 0) {
        // The path is about to change, so only a cycle that is longer than this leg could do better.
        period = greatest_of(period, regular);
        break;
      }
      fit.skip(cycles);
      return static_cast<int64_t>(cycles) * period;
    }
  }
  return 0;
}

}  // namespace

REL_FUNCTION void rel_trace_start(World* world, int64_t* state, int64_t iterations) {
  state[kPlainIterations] = iterations < kFewestTracedIterations ? iterations : 0;
  state[kPatience] = 0;
  state[kNextStudy] = 2;
  state[kShortSkips] = kMostShortSkips;
  state[kRoomForNotes] = least_of(iterations, kMostNotes / kNotesForEachIteration) * kNotesForEachIteration;
  restart_trace(world->trace, state);
}

REL_FUNCTION void rel_trace_note(World* world, int64_t note, int64_t a, int64_t b) {
  Trace& trace = world->trace;
  const bool spoils = note == static_cast<int64_t>(TraceNote::Spoil);
  if (trace.owner == nullptr || (spoils && a == 0)) return;
  const bool is_full =
      trace.notes.size == trace.notes.capacity && !is_spare(world, 2 * trace.notes.size * sizeof(TracedNote));
  if (spoils || is_full || trace.notes.size >= trace.room || !reserve_stack(world, trace.notes, 1)) {
    trace.owner = nullptr;
    return;
  }
  trace.notes.data[trace.notes.size++] = {note, a, b};
}

REL_FUNCTION void rel_trace_store(World* world, int64_t note, const void* array, int64_t index, int64_t storage) {
  const char* address = static_cast<const char*>(array) + index * size_of(static_cast<Storage>(storage));
  rel_trace_note(world, note | storage << 8, static_cast<int64_t>(reinterpret_cast<uintptr_t>(address)), 0);
}

REL_FUNCTION void rel_trace_resume(World* world, const int64_t* state) {
  if (state[kPlainIterations] > 0 || world->trace.owner != state) restart_trace(world->trace, state);
}

REL_FUNCTION int64_t rel_trace_iteration(World* world, int64_t* state, int64_t left) {
  Trace& trace = world->trace;
  const bool is_spoilt = trace.owner != state || !close_traced_iteration(world);
  const auto window = static_cast<int64_t>(trace.iterations.size);
  const bool is_full =
      window >= least_of(left / kCostOfTracing, kLongestWindow) || trace.notes.size > kNotesInLongWindow;
  const bool is_last = is_spoilt || (is_full && window >= kShortestWindow);
  int64_t skipped = 0;
  state[kPlainIterations] = 0;
  if (!is_spoilt && (is_last || window >= state[kNextStudy])) {
    skipped = skip_iterations(trace, is_last ? 1 : state[kShortSkips] > 0 ? window + 1 : kWorthwhileSkip, left);
    if (skipped > 0 && skipped < kWorthwhileSkip) --state[kShortSkips];
    state[kNextStudy] = window + 1 + window / 4;
  }
  if (skipped == 0 && !is_last) return 0;

  for (int32_t column = 0; skipped > 0 && column < world->columns; ++column) {
    column_at(world, column).bound = kUnknownBound;
    column_at(world, column).watch.is_on = false;
  }
  const int64_t cost = kCostOfTracing * (window + 1);
  state[kPatience] = skipped > window ? 0 : least_of(state[kPatience], INT64_MAX / 4) * 2 + cost;
  state[kPlainIterations] = left - skipped < kCostOfTracing ? left : state[kPatience];
  state[kNextStudy] = 2;
  restart_trace(trace, state);
  return skipped;
}

REL_FUNCTION void rel_trace_end(World* world) {
  restart_trace(world->trace, nullptr);
  if (world->trace.notes.capacity > kNotesInLongWindow / 256) release_stack(world, world->trace.notes);
  release_if_large(world, world->trace.iterations);
}

}  // namespace rel

#include "runtime/table/lanes.h"

#include "runtime/table/rows.h"
#include "runtime/table/search.h"

namespace rel {
namespace {

/// Lanes take chunks in turn. The first runs alone, and so builds the indexes that the others will read.
constexpr int64_t kChunkRows = 64;
constexpr int64_t kFewestSharedRows = 1024;

struct SharedLoop {
  World* world;
  RowsFunction body;
  int64_t* captured;
  int64_t rows;
  int64_t next[kMostThreads];  ///< For each lane: the first row of its next chunk, or of the one that failed.
  int64_t failures[kMostThreads];

  /// A lane stops once it has had to do without an index.
  void run(int32_t index, int64_t lane) {
    int64_t first = next[index];
    int64_t failure = failures[index];
    while (first < rows && failure == 0 && (lane == 0 || !has_missed(world, lane))) {
      failure = body(world, captured, first, least_of(first + kChunkRows, rows), lane);
      if (failure == 0) first += kChunkRows * world->threads.count;
    }
    next[index] = first;
    failures[index] = failure;
  }
};

void run_lane(void* job, int32_t index) {
  auto& loop = *static_cast<SharedLoop*>(job);
  const int64_t host = rel_enter_floats(loop.world);
  loop.run(index, index + 1);
  rel_leave_floats(loop.world, host);
}

}  // namespace

REL_FUNCTION int64_t rel_for_rows(World* world, void* body, int64_t* captured, int64_t rows) {
  const auto function = reinterpret_cast<RowsFunction>(body);
  const int32_t lanes = world->threads.count;
  if (lanes < 2 || rows < kFewestSharedRows) return function(world, captured, 0, rows, 0);
  if (const int64_t failure = function(world, captured, 0, kChunkRows, 0)) return failure;

  SharedLoop loop = {world, function, captured, rows, {}, {}};
  for (int32_t index = 0; index < lanes; ++index) loop.next[index] = kChunkRows * (index + 1);
  for (int32_t number = 0; number < world->columns; ++number) {
    if (column_at(world, number).unlinked != 0) rel_link_waiting(world, &column_at(world, number));
  }
  prepare_lanes(world);
  world->is_shared = true;
  run_on_threads(world->threads, run_lane, &loop);
  world->is_shared = false;

  int64_t failure = 0;
  for (int32_t index = 0; index < lanes; ++index) {
    loop.run(index, 0);
    if (loop.failures[index] == 0 || loop.next[index] >= loop.rows) continue;
    failure = loop.failures[index];
    loop.rows = loop.next[index];
  }
  return failure;
}

}  // namespace rel

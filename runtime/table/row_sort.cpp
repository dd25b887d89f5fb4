// Sorts the rows that a search has found. They come as a few ascending runs, and are mostly few.
#include "runtime/table/memory.h"
#include "runtime/table/row_index.h"

namespace rel {
namespace {

constexpr int64_t kMostRanked = 48;
constexpr int64_t kRankedAtOnce = 8;
static_assert(kRankedAtOnce <= kGatherSlack);

/// Counts the rows below each, which takes no branch. Equal rows fall on one place, and leave gaps that are closed.
int64_t sort_by_rank(int32_t* REL_RESTRICT rows, int64_t count) {
  int32_t placed[kMostRanked];
  const int64_t padded = (count + kRankedAtOnce - 1) / kRankedAtOnce * kRankedAtOnce;
  for (int64_t i = 0; i < kRankedAtOnce; ++i) rows[count + i] = INT32_MAX;
  memset(placed, 0xFF, sizeof placed);
  for (int64_t block = 0; block < padded; block += kRankedAtOnce) {
    int32_t ranks[kRankedAtOnce] = {};
    for (int64_t other = 0; other < count; ++other) {
      for (int64_t i = 0; i < kRankedAtOnce; ++i) ranks[i] += rows[other] < rows[block + i] ? 1 : 0;
    }
    for (int64_t i = 0; i < kRankedAtOnce; ++i) placed[least_of<int64_t>(ranks[i], kMostRanked - 1)] = rows[block + i];
  }
  int64_t kept = 0;
  for (int64_t i = 0; i < count; ++i) {
    rows[kept] = placed[i];
    kept += placed[i] >= 0 ? 1 : 0;
  }
  return kept;
}

void sort_by_digits(int32_t* rows, int32_t* spare, int64_t count) {
  constexpr int32_t kDigits = 256;
  int32_t all = 0;
  for (int64_t i = 0; i < count; ++i) all |= rows[i];
  int32_t* from = rows;
  for (int32_t shift = 0; shift < 32 && all >> shift != 0; shift += 8) {
    int32_t* to = from == rows ? spare : rows;
    int32_t starts[kDigits + 1] = {};
    for (int64_t i = 0; i < count; ++i) ++starts[(from[i] >> shift) % kDigits + 1];
    for (int32_t digit = 1, total = 0; digit <= least_of(all >> shift, kDigits); ++digit)
      starts[digit] = total += starts[digit];
    for (int64_t i = 0; i < count; ++i) to[starts[(from[i] >> shift) % kDigits]++] = from[i];
    from = to;
  }
  if (from != rows) memcpy(rows, from, static_cast<size_t>(count) * sizeof *rows);
}

}  // namespace

REL_FUNCTION int64_t rel_sort_found(World* world, int64_t list, int64_t lane, int64_t count) {
  auto* rows = static_cast<int32_t*>(found_list(world, list, lane).data);
  if (count < kMostRanked) return sort_by_rank(rows, count);
  int64_t sorted = 1;
  while (sorted < count && rows[sorted - 1] < rows[sorted]) ++sorted;
  if (sorted == count) return count;
  sort_by_digits(rows, rows + count, count);
  int64_t kept = 1;
  for (int64_t i = 1; i < count; ++i) {
    rows[kept] = rows[i];
    kept += rows[i] != rows[kept - 1] ? 1 : 0;
  }
  return kept;
}

}  // namespace rel

// Chooses an index for each search, and decides when one is worth building.
#include "runtime/table/search.h"

#include <new>

#include "runtime/table/row_index.h"
#include "runtime/table/rows.h"

namespace rel {
namespace {

/// Building an index costs about as much as so many scans.
constexpr int64_t kScansPerBuild = 8;
/// So few rows are gathered even if the loop may stop at the first.
constexpr int64_t kFewRows = 48;

void release_searches(World* world) {
  for (int32_t number = 0; number < world->tables; ++number) {
    for (RowIndex* index = table_at(world, number).first_search; index != nullptr;) {
      RowIndex* next = index->next;
      release_block(world, index->memory);
      release_in(world, index, sizeof *index);
      index = next;
    }
  }
  for (size_t list = 0; list < world->found.size; ++list) release_block(world, world->found.data[list]);
  release_stack(world, world->found);
}

bool has_column(const RowIndex& index, int64_t column) {
  return index.axes[0].column == column || index.axes[1].column == column || index.axes[2].column == column;
}

int64_t note_miss(World* world, int64_t lane, int64_t answer) {
#if REL_EXTENSIONS
  __atomic_fetch_or(&world->lanes_that_missed, uint64_t{1} << lane, __ATOMIC_RELAXED);
#else
  static_cast<void>(world), static_cast<void>(lane);
#endif
  return answer;
}

/// Forgets what was known of rows that have moved, and of a column that has changed unseen.
void resume_watch(World* world, int64_t number) {
  Column& column = column_at(world, number);
  Table& table = table_at(world, column.table);
  const int64_t kept = table.searched_rows;
  table.searched_rows = INT64_MAX;
  for (RowIndex* index = table.first_search; index != nullptr; index = index->next) {
    index->rows = least_of(index->rows, kept);
    if (kept < index->built_rows || (!column.watch.is_on && has_column(*index, number))) drop_index(*index);
  }
  if (kept != INT64_MAX) {
    for_each_column(world, table, [&](Column& each) { each.watch.peak_rows = least_of(each.watch.peak_rows, kept); });
  }
  if (!column.watch.is_on) column.watch = {0, 0, 0, 0, true};
  column.watch.stores = 0;
}

int64_t magnitude_at(const Column& column, int64_t row) {
  const Word value = key_at(column, row);
  if (column.storage == Storage::F32) return value & INT32_MAX;
  return value >= 0 ? value : -greatest_of(value, -INT64_MAX);
}

int32_t bit_length(uint64_t bits) {
#if REL_EXTENSIONS
  return bits == 0 ? 0 : 64 - __builtin_clzll(bits);
#else
  int32_t length = 0;
  for (; bits != 0; bits >>= 1) ++length;
  return length;
#endif
}

enum class Extent : uint8_t { Some, Empty, Endless };

/// Chooses cells that are between a third and two thirds as wide as the box.
Extent choose_shift(const Column& column, Word low, Word high, int32_t& shift) {
  if (column.storage != Storage::F32) {
    shift = least_of(bit_length((static_cast<uint64_t>(high) - static_cast<uint64_t>(low)) / 3), 62);
    if (low == INT64_MIN && high == INT64_MAX) return Extent::Endless;
    return low <= high ? Extent::Some : Extent::Empty;
  }
  const double width = static_cast<double>(float_from_word(high)) - static_cast<double>(float_from_word(low));
  shift = greatest_of(static_cast<int32_t>(word_from_double(width / 3) >> 52 & 0x7FF) - 1022, -100);
  if (width < 0) return Extent::Empty;
  return width < 0x1p200 ? Extent::Some : Extent::Endless;
}

/// A renewed search makes do with wider cells, since its boxes may be of any size.
RowIndex* find_index(const Table& table, const GridAxis* wanted, bool takes_wider) {
  RowIndex* wider = nullptr;
  for (RowIndex* index = table.first_search; index != nullptr; index = index->next) {
    bool is_same = true;
    bool is_wider = takes_wider && index->is_built;
    for (int32_t i = 0; i < kMostAxes; ++i) {
      const GridAxis& axis = index->axes[i];
      is_same = is_same && axis.column == wanted[i].column && axis.shift == wanted[i].shift;
      is_wider = is_wider && axis.column == wanted[i].column && axis.shift >= wanted[i].shift;
    }
    if (is_same && (index->is_built || !takes_wider)) return index;
    if (is_same ? wider == nullptr
                : is_wider && (wider == nullptr || !wider->is_built || index->axes[0].shift < wider->axes[0].shift)) {
      wider = index;
    }
  }
  return wider;
}

RowIndex* add_index(World* world, Table& table, const GridAxis* wanted, int32_t axes) {
  void* memory = is_spare(world, sizeof(RowIndex)) ? allocate_in(world, sizeof(RowIndex)) : nullptr;
  if (memory == nullptr) return nullptr;
  world->extras.release_searches = release_searches;
  auto* index = new (memory) RowIndex;
  for (int32_t i = 0; i < axes; ++i) index->axes[i] = wanted[i];
  index->axis_count = axes;
  index->next = table.first_search;
  return table.first_search = index;
}

bool is_ready(World* world, const Table& table, const RowIndex& index) {
  bool is_watched = table.searched_rows == INT64_MAX;
  for (int32_t i = 0; i < index.axis_count; ++i) is_watched &= column_at(world, index.axes[i].column).watch.is_on;
  return is_watched && index.is_built && index.rows == table.rows && index.waste <= table.rows * kScansPerBuild;
}

/// Brings the index up to date if that pays: it has been wanted often enough, now or the last time round.
REL_NEVER_INLINE bool make_ready(World* world, Table& table, RowIndex& index) {
  for (int32_t i = 0; i < index.axis_count; ++i) resume_watch(world, index.axes[i].column);
  for (; index.is_built && index.rows < table.rows; ++index.rows) place_row(world, index, index.rows);
  if (index.waste > table.rows * kScansPerBuild) index.is_built = false;
  const bool pays = index.demand >= kScansPerBuild || index.last_demand >= kScansPerBuild;
  if (!index.is_built && !(pays && build_index(world, index, table.rows))) return false;
  for (int32_t i = 0; i < index.axis_count; ++i) column_at(world, index.axes[i].column).watch.read_in = world->serial;
  return true;
}

bool reserve_list(World* world, Block& list, size_t bytes) {
  return list.bytes >= bytes || (is_spare(world, bytes) && resize_block(world, list, bytes));
}

REL_NEVER_INLINE bool make_list(World* world, int64_t list, size_t bytes) {
  world->extras.release_searches = release_searches;
  const auto lists = static_cast<size_t>((list + 1) * (world->threads.count + 1));
  if (lists > world->found.size && !reserve_stack(world, world->found, lists - world->found.size)) return false;
  while (world->found.size < lists) world->found.data[world->found.size++] = {};
  return reserve_list(world, found_list(world, list, 0), bytes + bytes / 4);
}

/// A list has a second half, to sort in.
size_t list_bytes(int64_t rows) { return static_cast<size_t>(rows + 2 * kGatherSlack) * 2 * sizeof(int32_t); }

bool has_room(World* world, int64_t list, int64_t lane, size_t bytes) {
  return static_cast<size_t>(list * (world->threads.count + 1)) < world->found.size &&
         found_list(world, list, lane).bytes >= bytes;
}

REL_NEVER_INLINE int64_t list_every_row(World* world, int64_t list, int64_t lane, int64_t count) {
  if (!has_room(world, list, lane, list_bytes(count))) {
    if (lane != 0) return note_miss(world, lane, -1);
    if (!make_list(world, list, list_bytes(count))) return -1;
  }
  auto* rows = static_cast<int32_t*>(found_list(world, list, lane).data);
  for (int32_t row = 0; row < count; ++row) rows[row] = row;
  return count;
}

int64_t keep_rows_within(int32_t* rows, int64_t count, int64_t first, int64_t end) {
  int64_t kept = 0;
  for (int64_t i = 0; i < count; ++i) {
    rows[kept] = rows[i];
    kept += rows[i] >= first && rows[i] < end ? 1 : 0;
  }
  return kept;
}

}  // namespace

REL_FUNCTION int64_t rel_search(World* world, int64_t list, int64_t lane, const int64_t* box, int64_t axes,
                                int64_t first, int64_t end, int64_t kind, int64_t passed) {
  if (kind == static_cast<int64_t>(SearchKind::Every)) return list_every_row(world, list, lane, end);
  const int64_t scan_all = first - end;
  // A box may shrink as the loop goes, as it does round the nearest so far. Asking at each doubling costs little.
  const bool is_early = kind != static_cast<int64_t>(SearchKind::Whole);
  const int64_t stretch = greatest_of(2 * passed, kFewRows);
  const int64_t scan_some = is_early ? greatest_of(-stretch, scan_all) : scan_all;
  GridAxis wanted[kMostAxes];
  for (int64_t i = 0; i < axes; ++i) {
    const int64_t* axis = box + i * kAxisWords;
    wanted[i].column = static_cast<int32_t>(axis[0]);
    const Extent extent = choose_shift(column_at(world, axis[0]), axis[1], axis[2], wanted[i].shift);
    if (extent != Extent::Some) return extent == Extent::Empty ? 0 : scan_some;
  }
  Table& table = table_at(world, column_at(world, box[0]).table);
  RowIndex* index = find_index(table, wanted, kind == static_cast<int64_t>(SearchKind::Renewed));

  const int64_t most = table.rows / 4;
  const size_t bytes = list_bytes(most);
  const bool has_list = has_room(world, list, lane, bytes);
  if (lane != 0) {
    if (index == nullptr || !has_list || !is_ready(world, table, *index)) return note_miss(world, lane, scan_all);
  } else {
    if (index == nullptr) index = add_index(world, table, wanted, static_cast<int32_t>(axes));
    const bool can_search = index != nullptr && (is_ready(world, table, *index) || make_ready(world, table, *index));
    if (index != nullptr) ++index->demand;
    if (!can_search || (!has_list && !make_list(world, list, bytes))) return scan_all;
  }

  CellBox cells;
  for (int64_t i = 0; i < axes; ++i) {
    Column& column = column_at(world, box[i * kAxisWords]);
    cells.low[i] = cell_along(column, index->axes[i].shift, box[i * kAxisWords + 1]);
    cells.high[i] = cell_along(column, index->axes[i].shift, box[i * kAxisWords + 2]);
    if (lane == 0) column.watch.stores = 0;
  }
  auto* rows = static_cast<int32_t*>(found_list(world, list, lane).data);
  const int64_t limit = is_early ? least_of(most, stretch) : most;
  const int64_t count = gather_rows(*index, cells, rows, limit);
  if (lane == 0) index->waste += least_of<int64_t>(count, index->late_count);
  if (count > most && lane == 0) --index->demand;  // It was of no use.
  if (count > limit) return scan_some;
  return first == 0 && end == table.rows && index->late_count == 0 ? count : keep_rows_within(rows, count, first, end);
}

REL_FUNCTION int64_t rel_measure_peak(World* world, int64_t column, int64_t lane) {
  Column& measured = column_at(world, column);
  if (lane != 0) return note_miss(world, lane, measured.storage == Storage::F32 ? INT32_MAX : INT64_MAX);
  resume_watch(world, column);
  const Table& table = table_at(world, measured.table);
  int64_t peak = measured.watch.peak_rows == 0 ? 0 : measured.watch.peak;
  for (int64_t row = measured.watch.peak_rows; row < table.rows; ++row) {
    peak = greatest_of(peak, magnitude_at(measured, row) & -int64_t{table.live[row]});
  }
  measured.watch = {peak, table.rows, world->serial, 0, true};
  return peak;
}

REL_FUNCTION void rel_follow_store(World* world, int64_t column, int64_t row) {
  Column& stored = column_at(world, column);
  const Table& table = table_at(world, stored.table);
  // So many stores with no search between them are not worth following.
  if (++stored.watch.stores > table.rows / 16 + 16) {
    stored.watch.is_on = false;
    return;
  }
  stored.watch.peak = greatest_of(stored.watch.peak, magnitude_at(stored, row));
  for (RowIndex* index = table.first_search; index != nullptr; index = index->next) {
    if (index->is_built && row < index->rows && has_column(*index, column)) place_row(world, *index, row);
  }
}

void prepare_lanes(World* world) {
  world->lanes_that_missed = 0;
  const size_t stride = static_cast<size_t>(world->threads.count) + 1;
  for (size_t list = 0; list < world->found.size; ++list) {
    reserve_list(world, world->found.data[list], world->found.data[list - list % stride].bytes);
  }
}

bool has_missed(const World* world, int64_t lane) {
#if REL_EXTENSIONS
  return (__atomic_load_n(&world->lanes_that_missed, __ATOMIC_RELAXED) >> lane & 1) != 0;
#else
  return (world->lanes_that_missed >> lane & 1) != 0;
#endif
}

}  // namespace rel

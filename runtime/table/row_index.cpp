#include "runtime/table/row_index.h"

#include "runtime/table/rows.h"

namespace rel {
namespace {

/// Cells keep this far from the ends of a word, so that their differences fit one.
constexpr int64_t kFarthestCell = int64_t{1} << 61;

int64_t float_cell(int32_t shift, Word bits) {
  const double scale = double_from_word(Word{1023 - shift} << 52);
  const double scaled = static_cast<double>(float_from_word(bits)) * scale;
  if (!(scaled > -0x1p61)) return -kFarthestCell;
  if (scaled >= 0x1p61) return kFarthestCell;
  const auto whole = static_cast<int64_t>(scaled);
  return whole - (static_cast<double>(whole) > scaled ? 1 : 0);
}

REL_ALWAYS_INLINE int64_t clamped(int64_t value, int64_t low, int64_t high) {
  return least_of(greatest_of(value, low), high);
}

/// Calls `visit(row, cell)` for each row.
template <typename Visit>
void each_cell(const Column& column, int32_t shift, int64_t rows, Visit visit) {
  if (column.storage == Storage::I64) {
    const auto* values = static_cast<const Word*>(column.values.data);
    for (int64_t row = 0; row < rows; ++row) visit(row, values[row] >> shift);
    return;
  }
  for (int64_t row = 0; row < rows; ++row) visit(row, cell_along(column, shift, key_at(column, row)));
}

/// Takes one more axis into the number of a bucket, from the last axis to the first.
REL_ALWAYS_INLINE uint32_t with_axis(bool is_dense, const GridAxis& axis, uint32_t bucket, int64_t cell) {
  if (!is_dense) return static_cast<uint32_t>(hash_key(bucket * kGoldenGamma, cell ^ cell >> 32) >> 32);
  return static_cast<uint32_t>(bucket * axis.cells + clamped(cell, axis.low, axis.low + (axis.cells - 1)) - axis.low);
}

REL_ALWAYS_INLINE uint32_t finished(const RowIndex& index, uint32_t bucket) {
  return index.is_dense ? bucket : static_cast<uint32_t>(uint64_t{bucket} * index.buckets >> 32);
}

void choose_buckets(World* world, RowIndex& index, int64_t rows) {
  const auto most = static_cast<uint64_t>(least_of<int64_t>(rows * 8 + 256, INT32_MAX));
  uint64_t cells = 1;
  for (int32_t i = 0; i < index.axis_count; ++i) {
    GridAxis& axis = index.axes[i];
    int64_t low = INT64_MAX;
    int64_t high = INT64_MIN;
    each_cell(column_at(world, axis.column), axis.shift, rows, [&](int64_t /*row*/, int64_t cell) {
      low = least_of(low, cell);
      high = greatest_of(high, cell);
    });
    axis.low = low;
    axis.cells = static_cast<int64_t>(least_of(static_cast<uint64_t>(high) - static_cast<uint64_t>(low), most)) + 1;
    cells = least_of(cells * static_cast<uint64_t>(axis.cells), most + 1);
  }
  index.is_dense = cells <= most;
  index.buckets = static_cast<uint32_t>(index.is_dense ? cells : most / 4);
}

bool lay_out_index(World* world, RowIndex& index, int64_t rows) {
  index.late_room = static_cast<int32_t>(rows / 4 + 16);
  const uint64_t buckets = index.buckets;
  const auto listed = static_cast<uint64_t>(rows + kGatherSlack);
  const auto late = static_cast<uint64_t>(index.late_room);
  const uint64_t bytes = (2 * buckets + 2 + 2 * listed + 3 * late) * sizeof(int32_t);
  if (index.memory.bytes < bytes || index.memory.bytes / 8 > bytes) {
    release_block(world, index.memory);
    if (!is_spare(world, bytes + bytes / 4) || !resize_block(world, index.memory, bytes + bytes / 4)) return false;
  }
  index.starts = static_cast<uint32_t*>(index.memory.data);
  index.homes = index.starts + buckets + 2;
  index.sorted = reinterpret_cast<int32_t*>(index.homes + listed + late);
  index.late_heads = index.sorted + listed;
  index.late = reinterpret_cast<LateRow*>(index.late_heads + buckets);
  return true;
}

/// Copies the rows of some neighbouring buckets.
REL_ALWAYS_INLINE int64_t gather_run(const RowIndex& index, uint32_t first, uint32_t last, int32_t* out, int64_t count,
                                     int64_t most) {
  const int32_t* from = index.sorted + index.starts[first];
  const int64_t length = index.starts[last + 1] - index.starts[first];
  if (count + length > most) return count + length;
  int64_t copied = 0;
  do {
    memcpy(out + count + copied, from + copied, kGatherSlack * sizeof(int32_t));
    copied += kGatherSlack;
  } while (copied < length);
  count += length;
  for (uint32_t bucket = first; index.late_count != 0 && bucket <= last; ++bucket) {
    for (int32_t at = index.late_heads[bucket]; at >= 0 && count <= most; at = index.late[at].next) {
      out[count++] = index.late[at].row;
    }
  }
  return count;
}

int64_t gather_dense(const RowIndex& index, const CellBox& cells, int32_t* out, int64_t most) {
  CellBox box;
  for (int32_t i = 0; i < kMostAxes; ++i) {
    if (i >= index.axis_count) break;
    box.low[i] = with_axis(true, index.axes[i], 0, cells.low[i]);
    box.high[i] = with_axis(true, index.axes[i], 0, cells.high[i]);
  }
  if ((box.high[2] - box.low[2] + 1) * (box.high[1] - box.low[1] + 1) > index.rows) return INT32_MAX;
  int64_t count = 0;
  for (int64_t z = box.low[2]; z <= box.high[2]; ++z) {
    for (int64_t y = box.low[1]; y <= box.high[1]; ++y) {
      const int64_t line = (z * index.axes[1].cells + y) * index.axes[0].cells;
      count = gather_run(index, static_cast<uint32_t>(line + box.low[0]), static_cast<uint32_t>(line + box.high[0]),
                         out, count, most);
    }
  }
  return count;
}

int64_t gather_hashed(const RowIndex& index, const CellBox& box, int32_t axis, uint32_t bucket, int32_t* out,
                      int64_t count, int64_t most) {
  if (axis < 0) return gather_run(index, finished(index, bucket), finished(index, bucket), out, count, most);
  for (int64_t step = 0; step <= box.high[axis] - box.low[axis]; ++step) {
    const uint32_t inner = with_axis(false, index.axes[axis], bucket, box.low[axis] + step);
    count = gather_hashed(index, box, axis - 1, inner, out, count, most);
  }
  return count;
}

}  // namespace

int64_t cell_along(const Column& column, int32_t shift, Word value) {
  return column.storage == Storage::F32 ? float_cell(shift, value) : value >> shift;
}

bool build_index(World* world, RowIndex& index, int64_t rows) {
  choose_buckets(world, index, rows);
  if (!lay_out_index(world, index, rows)) return false;
  uint32_t* homes = index.homes;
  uint32_t* starts = index.starts;
  memset(homes, 0, static_cast<size_t>(rows) * sizeof *homes);
  for (int32_t i = index.axis_count; i-- > 0;) {
    each_cell(column_at(world, index.axes[i].column), index.axes[i].shift, rows,
              [homes, is_dense = index.is_dense, axis = index.axes[i]](int64_t row, int64_t cell) {
                homes[row] = with_axis(is_dense, axis, homes[row], cell);
              });
  }
  for (int64_t row = 0; !index.is_dense && row < rows; ++row) homes[row] = finished(index, homes[row]);

  const size_t buckets = index.buckets;
  memset(starts, 0, (buckets + 2) * sizeof *starts);
  for (int64_t row = 0; row < rows; ++row) ++starts[homes[row] + 2];
  uint32_t total = 0;
  for (size_t bucket = 2; bucket < buckets + 2; ++bucket) starts[bucket] = total += starts[bucket];
  for (int64_t row = 0; row < rows; ++row) index.sorted[starts[homes[row] + 1]++] = static_cast<int32_t>(row);

  index.built_rows = index.rows = rows;
  index.late_count = 0;
  index.waste = 0;
  return index.is_built = true;
}

void place_row(World* world, RowIndex& index, int64_t row) {
  uint32_t bucket = 0;
  for (int32_t i = index.axis_count; i-- > 0;) {
    const Column& column = column_at(world, index.axes[i].column);
    bucket =
        with_axis(index.is_dense, index.axes[i], bucket, cell_along(column, index.axes[i].shift, key_at(column, row)));
  }
  bucket = finished(index, bucket);
  if (row < index.rows && index.homes[row] == bucket) return;
  if (index.late_count == index.late_room) return drop_index(index);
  if (index.late_count == 0) memset(index.late_heads, 0xFF, index.buckets * sizeof *index.late_heads);
  index.homes[row] = bucket;
  index.late[index.late_count] = {static_cast<int32_t>(row), index.late_heads[bucket]};
  index.late_heads[bucket] = index.late_count++;
}

int64_t gather_rows(const RowIndex& index, const CellBox& box, int32_t* out, int64_t most) {
  if (REL_LIKELY(index.is_dense)) return gather_dense(index, box, out, most);
  uint64_t cells = 1;
  for (int32_t i = 0; i < index.axis_count; ++i) {
    cells *= least_of<uint64_t>(static_cast<uint64_t>(box.high[i]) - static_cast<uint64_t>(box.low[i]), 1 << 20) + 1;
  }
  if (cells > static_cast<uint64_t>(least_of<int64_t>(index.rows, 1 << 20))) return INT32_MAX;
  return gather_hashed(index, box, index.axis_count - 1, 0, out, 0, most);
}

}  // namespace rel

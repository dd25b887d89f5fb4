// Growing, searching and sorting a call's scratch vectors.
#include "runtime/table/vectors.h"

#include "runtime/engine/world_hash.h"
#include "runtime/table/memory.h"

namespace rel {
namespace {

/// Open addressing, in a table whose size is a power of two. 0 is an empty bucket.
Word& bucket_for(const Stack<Word>& index, Word word) {
  size_t at = static_cast<size_t>(static_cast<uint64_t>(word) * kGoldenGamma >> 32);
  while (index.data[at & (index.size - 1)] != 0 && index.data[at & (index.size - 1)] != word) ++at;
  return index.data[at & (index.size - 1)];
}

/// A merge sort of rows, from runs that insertion has sorted. `kWidth` is the rows' width, or 0 for any.
template <size_t kWidth>
class RowSorter {
 public:
  explicit RowSorter(size_t width) : any_width_(width) {}

  /// `spare` is as long as `rows`.
  void sort(Word* rows, Word* spare, size_t words, int64_t wanted) const {
    constexpr int64_t kMostSelected = 32;
    if (wanted <= kMostSelected)
      return select(rows, spare, words, least_of(words, static_cast<size_t>(wanted) * width()));
    constexpr size_t kRun = 8;
    for (size_t run = 0; run < words; run += kRun * width()) {
      insert(rows + run, rows + least_of(words, run + kRun * width()), spare);
    }
    Word* from = rows;
    for (size_t run = kRun * width(); run < words; run *= 2) {
      Word* to = from == rows ? spare : rows;
      for (size_t first = 0; first < words; first += 2 * run) {
        merge(from + first, from + least_of(words, first + run), from + least_of(words, first + 2 * run), to + first);
      }
      from = to;
    }
    if (from != rows) memcpy(rows, from, words * sizeof(Word));
  }

 private:
  size_t width() const { return kWidth != 0 ? kWidth : any_width_; }
  void copy(const Word* from, Word* to) const { memcpy(to, from, width() * sizeof(Word)); }
  bool is_before(const Word* a, const Word* b) const {
    size_t key = 0;
    while (key + 2 < width() && a[key] == b[key]) ++key;
    return a[key] < b[key];
  }

  /// Puts `held` among the sorted rows from `first` up to `hole`.
  void sink(const Word* held, const Word* first, Word* hole) const {
    for (; hole != first && is_before(held, hole - width()); hole -= width()) copy(hole - width(), hole);
    copy(held, hole);
  }

  void insert(Word* first, const Word* end, Word* held) const {
    for (Word* next = first; next != end; next += width()) {
      copy(next, held);
      sink(held, first, next);
    }
  }

  /// Leaves the least rows in the first `kept` words.
  void select(Word* rows, Word* spare, size_t words, size_t kept) const {
    insert(rows, rows + kept, spare);
    Word* last = rows + kept - width();
    for (const Word* next = rows + kept; next != rows + words; next += width()) {
      if (is_before(next, last)) sink(next, rows, last);
    }
  }

  void merge(const Word* left, const Word* middle, const Word* end, Word* out) const {
    const Word* right = middle;
    for (; left != middle && right != end; out += width()) {
      const bool takes_right = is_before(right, left);
      copy(takes_right ? right : left, out);
      right += takes_right ? width() : 0;
      left += takes_right ? 0 : width();
    }
    memcpy(out, left, static_cast<size_t>(middle - left) * sizeof(Word));
    memcpy(out + (middle - left), right, static_cast<size_t>(end - right) * sizeof(Word));
  }

  size_t any_width_;
};

}  // namespace

REL_FUNCTION int64_t rel_vector_grow(World* world, int64_t vector, int64_t count) {
  Stack<Word>& words = world->vectors.data[vector];
  if (!reserve_stack(world, words, static_cast<size_t>(count))) return starve(world), -1;
  words.size += static_cast<size_t>(count);
  return static_cast<int64_t>(words.size) - count;
}

REL_FUNCTION int64_t rel_vector_fill(World* world, int64_t vector, int64_t size) {
  Stack<Stack<Word>>& vectors = world->vectors;
  for (; vectors.size <= static_cast<size_t>(vector); vectors.data[vectors.size++] = {}) {
    if (!reserve_stack(world, vectors, 1)) return starve(world);
  }
  Stack<Word>& words = vectors.data[vector];
  const auto wanted = static_cast<size_t>(size);
  if (wanted > words.size) {
    if (!reserve_stack(world, words, wanted - words.size)) return starve(world);
    memset(words.data + words.size, 0, (wanted - words.size) * sizeof(Word));
  }
  words.size = wanted;
  return 1;
}

REL_FUNCTION int64_t rel_vector_add_new(World* world, int64_t vector, int64_t word) {
  const Stack<Word>& words = world->vectors.data[vector];
  Stack<Word>& index = world->vectors.data[vector + 1];
  if (words.size * 2 >= index.size) {
    const size_t buckets = greatest_of<size_t>(index.size * 4, 16);
    index.size = 0;
    if (rel_vector_resize(world, vector + 1, static_cast<int64_t>(buckets)) == 0) return 0;
    for (size_t at = 0; at < words.size; ++at) bucket_for(index, words.data[at]) = words.data[at];
  }
  Word& bucket = bucket_for(index, word);
  if (bucket != 0) return 1;
  bucket = word;
  return push_word(world, world->vectors.data[vector], word);
}

REL_FUNCTION int64_t rel_vector_sort(World* world, int64_t vector, int64_t width, int64_t wanted) {
  Stack<Word>& rows = world->vectors.data[vector];
  if (rows.size == 0 || wanted <= 0) return 1;
  if (!reserve_stack(world, rows, rows.size)) return starve(world);
  if (width == 2) {
    RowSorter<2>(2).sort(rows.data, rows.data + rows.size, rows.size, wanted);
  } else {
    RowSorter<0>(static_cast<size_t>(width)).sort(rows.data, rows.data + rows.size, rows.size, wanted);
  }
  return 1;
}

}  // namespace rel

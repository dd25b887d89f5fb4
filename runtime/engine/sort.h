// Sorting that needs no memory, which `qsort` does not promise.
#pragma once

#include <stddef.h>

namespace rel {

/// Heapsort, after one pass that lets sorted input go.
template <typename T, typename Less>
void sort(T* items, size_t count, Less less) {
  size_t sorted = 1;
  while (sorted < count && !less(items[sorted], items[sorted - 1])) ++sorted;
  if (sorted >= count) return;

  const auto sink = [&](T item, size_t hole, size_t end) {
    for (size_t child = hole * 2 + 1; child < end; hole = child, child = hole * 2 + 1) {
      if (child + 1 < end && less(items[child], items[child + 1])) ++child;
      if (!less(item, items[child])) break;
      items[hole] = items[child];
    }
    items[hole] = item;
  };
  for (size_t parent = count / 2; parent-- > 0;) sink(items[parent], parent, count);
  for (size_t end = count - 1; end > 0; --end) {
    const T last = items[end];
    items[end] = items[0];
    sink(last, 0, end);
  }
}

}  // namespace rel

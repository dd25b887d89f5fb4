// A call's scratch vectors: growing runs of words that are no part of the world, and that nothing undoes.
//
// Generated code sorts in them, and queues events. A result called "ok" is 1, or 0 when memory ran out.
#pragma once

#include <stdint.h>

#include "runtime/table/intrinsics.h"

namespace rel {

/// The slow paths of `rel_vector_resize` and `rel_vector_extend`.
REL_FUNCTION int64_t rel_vector_fill(World* world, int64_t vector, int64_t size);
REL_FUNCTION int64_t rel_vector_grow(World* world, int64_t vector, int64_t count);

/// Cuts a vector to a size, or fills it up with zeros. It comes before any use but `rel_vector_size`. Returns ok.
REL_INLINE_FUNCTION int64_t rel_vector_resize(World* world, int64_t vector, int64_t size) {
  if (size != 0 || static_cast<size_t>(vector) >= world->vectors.size) return rel_vector_fill(world, vector, size);
  world->vectors.data[vector].size = 0;
  return 1;
}

REL_INLINE_FUNCTION int64_t rel_vector_size(World* world, int64_t vector) {
  return static_cast<size_t>(vector) < world->vectors.size ? static_cast<int64_t>(world->vectors.data[vector].size) : 0;
}
REL_INLINE_FUNCTION int64_t rel_vector_read(World* world, int64_t vector, int64_t position) {
  return world->vectors.data[vector].data[position];
}
/// Returns ok.
REL_INLINE_FUNCTION int64_t rel_vector_write(World* world, int64_t vector, int64_t position, int64_t word) {
  world->vectors.data[vector].data[position] = word;
  return 1;
}
/// Adds `count` words that are yet to be written. Gives the position of the first, or -1 when memory ran out.
REL_INLINE_FUNCTION int64_t rel_vector_extend(World* world, int64_t vector, int64_t count) {
  Stack<Word>& words = world->vectors.data[vector];
  const auto size = static_cast<int64_t>(words.size);
  if (REL_UNLIKELY(words.capacity - words.size < static_cast<size_t>(count)))
    return rel_vector_grow(world, vector, count);
  words.size += static_cast<size_t>(count);
  return size;
}
/// Adds a word that is not 0, unless it is there. The next vector is its index, and was emptied with it. Returns ok.
REL_FUNCTION int64_t rel_vector_add_new(World* world, int64_t vector, int64_t word);
/// Orders rows of `width` words by all their words but the last, and keeps the order of ties. Past the first `wanted`
/// rows it may leave anything. Returns ok.
REL_FUNCTION int64_t rel_vector_sort(World* world, int64_t vector, int64_t width, int64_t wanted);

}  // namespace rel

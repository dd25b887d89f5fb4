// Where a world, and whatever works on it, gets memory.
#pragma once

#include <stddef.h>
#include <stdlib.h>

namespace rel {

/// Like `malloc`, and `free` takes the block back.
void* allocate_by_default(void* user, size_t size);

struct Allocator {
  /// Returns null when there is no memory. Blocks are aligned like `malloc`'s.
  void* (*allocate)(void* user, size_t size) = allocate_by_default;
  void (*release)(void* user, void* block, size_t size) = [](void*, void* block, size_t) { free(block); };
  void* user = nullptr;
};

}  // namespace rel

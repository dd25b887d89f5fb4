// Where a world, and whatever works on it, gets memory.
#pragma once

#include <stddef.h>

namespace rel {

void* allocate_by_default(void* user, size_t size);
void release_by_default(void* user, void* block, size_t size);

struct Allocator {
  /// Returns null when there is no memory. Blocks are aligned like `malloc`'s.
  void* (*allocate)(void* user, size_t size) = allocate_by_default;
  /// Takes the size with which the block was allocated.
  void (*release)(void* user, void* block, size_t size) = release_by_default;
  void* user = nullptr;
};

}  // namespace rel

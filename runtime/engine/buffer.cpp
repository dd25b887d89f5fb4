#include "runtime/engine/buffer.h"

namespace rel {

void* grown_block(Allocator allocator, void* items, size_t size, size_t extra, size_t item_bytes, size_t& capacity) {
  constexpr size_t kLeast = 16;
  const size_t most = SIZE_MAX / item_bytes / 4;
  size_t larger = size + extra;
  if (larger < capacity * 2) larger = capacity * 2;
  if (larger < kLeast) larger = kLeast;
  void* block = extra > most || larger > most ? nullptr : allocator.allocate(allocator.user, larger * item_bytes);
  if (block == nullptr) return nullptr;
  if (items != nullptr) {
    memcpy(block, items, size * item_bytes);
    allocator.release(allocator.user, items, capacity * item_bytes);
  }
  capacity = larger;
  return block;
}

}  // namespace rel

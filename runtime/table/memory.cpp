// A world's allocations, counted against its cap.
#include "runtime/table/memory.h"

#include "runtime/table/intrinsics.h"

namespace rel {

void* allocate_in(World* world, uint64_t bytes) {
  if (bytes > SIZE_MAX / 2 || bytes > world->memory_cap - world->memory_used) return nullptr;
  void* memory = world->allocator.allocate(world->allocator.user, static_cast<size_t>(bytes));
  if (memory != nullptr) world->memory_used += static_cast<size_t>(bytes);
  return memory;
}

void release_in(World* world, void* memory, size_t bytes) {
  if (memory == nullptr) return;
  world->memory_used -= bytes;
  world->allocator.release(world->allocator.user, memory, bytes);
}

bool resize_block(World* world, Block& block, uint64_t bytes, size_t keep, int64_t colour) {
  // Allocators start large blocks at one offset in a page, so a loop over many columns would fight for one cache set.
  const size_t stagger = bytes > kSmallAllocation ? static_cast<size_t>(colour * 11 % 64) * kCacheLine : 0;
  const size_t padding = stagger + kCacheLine;
  auto* memory = static_cast<char*>(allocate_in(world, bytes + padding));
  if (memory == nullptr) return false;
  const size_t lead = padding - reinterpret_cast<uintptr_t>(memory) % kCacheLine;
  if (keep != 0) memcpy(memory + lead, block.data, keep);
  release_block(world, block);
  block = {memory + lead, static_cast<size_t>(bytes), static_cast<uint32_t>(padding), static_cast<uint32_t>(lead)};
  return true;
}

void release_block(World* world, Block& block) {
  if (block.data == nullptr) return;
  release_in(world, static_cast<char*>(block.data) - block.lead, block.bytes + block.padding);
  block = {};
}

REL_FUNCTION int64_t rel_grow_words(World* world, Stack<Word>* words) {
  return reserve_stack(world, *words, 1) ? 1 : 0;
}

REL_FUNCTION void* rel_scratch(World* world, int64_t bytes) {
  return reserve_block(world, world->scratch, static_cast<uint64_t>(bytes)) ? world->scratch.data : nullptr;
}

REL_FUNCTION void* rel_zeroed_scratch(World* world, int64_t words) {
  const uint64_t bytes = static_cast<uint64_t>(words) * sizeof(Word);
  if (!reserve_block(world, world->zeroed, bytes)) return nullptr;
  return memset(world->zeroed.data, 0, static_cast<size_t>(bytes));
}

}  // namespace rel

// A world's allocations, counted against its cap. Whatever finds no memory returns false or null and changes nothing.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "runtime/table/world.h"

namespace rel {

constexpr size_t kCacheLine = 64;
/// Work space below this many bytes is not worth giving back.
constexpr size_t kSmallAllocation = 16384;

template <typename T>
constexpr T least_of(T a, T b) {
  return b < a ? b : a;
}
template <typename T>
constexpr T greatest_of(T a, T b) {
  return b > a ? b : a;
}

/// A guess must not take the memory that something else needs.
inline bool is_spare(const World* world, uint64_t bytes) {
  return bytes <= (world->memory_cap - world->memory_used) / 4;
}

void* allocate_in(World* world, uint64_t bytes);
void release_in(World* world, void* memory, size_t bytes);

/// Moves the block to a new allocation, with its first `keep` bytes. Large blocks of different `colour` start in
/// different cache sets.
bool resize_block(World* world, Block& block, uint64_t bytes, size_t keep = 0, int64_t colour = 0);
void release_block(World* world, Block& block);

/// Loses the contents if it has to grow.
inline bool reserve_block(World* world, Block& block, uint64_t bytes) {
  return (block.data != nullptr && block.bytes >= bytes) || resize_block(world, block, bytes);
}

template <typename T>
void release_stack(World* world, Stack<T>& stack) {
  release_in(world, stack.data, stack.capacity * sizeof(T));
  stack = {};
}

/// `capacity` is at least the stack's size.
template <typename T>
bool resize_stack(World* world, Stack<T>& stack, uint64_t capacity) {
  auto* data = static_cast<T*>(allocate_in(world, capacity * sizeof(T)));
  if (data == nullptr) return false;
  const size_t size = stack.size;
  if (size != 0) memcpy(data, stack.data, size * sizeof(T));
  release_stack(world, stack);
  stack = {data, size, static_cast<size_t>(capacity)};
  return true;
}

/// Makes room for `extra` more items.
template <typename T>
bool reserve_stack(World* world, Stack<T>& stack, uint64_t extra) {
  if (stack.capacity - stack.size >= extra) return true;
  return resize_stack(world, stack, greatest_of<uint64_t>(stack.size + extra, stack.capacity * uint64_t{2} + 32));
}

template <typename T>
void release_if_large(World* world, Stack<T>& stack) {
  if (stack.capacity * sizeof(T) > kSmallAllocation) release_stack(world, stack);
}

/// For the paths on which generated code faults with `out of memory`. Gives 0.
inline int64_t starve(World* world) {
  world->starved = true;
  return 0;
}

}  // namespace rel

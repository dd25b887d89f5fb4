// Lets standard containers draw on a `rel::Allocator`.
#pragma once

#include <memory_resource>
#include <new>

#include "runtime/engine/allocator.h"

namespace relc::interp {

class WorldMemory final : public std::pmr::memory_resource {
 public:
  explicit WorldMemory(const rel::Allocator& source) : allocator(source) {}

  rel::Allocator allocator;

 private:
  void* do_allocate(size_t size, size_t /*alignment*/) override {
    void* block = allocator.allocate(allocator.user, size);
    if (block == nullptr) throw std::bad_alloc();
    return block;
  }
  void do_deallocate(void* block, size_t size, size_t /*alignment*/) override {
    allocator.release(allocator.user, block, size);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

}  // namespace relc::interp

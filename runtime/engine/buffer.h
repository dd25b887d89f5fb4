// A growable array of plain values that survives running out of memory.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "runtime/engine/allocator.h"

namespace rel {

/// A larger block for `extra` more items, with the `size` there are; or null. One copy serves every type of item.
void* grown_block(Allocator allocator, void* items, size_t size, size_t extra, size_t item_bytes, size_t& capacity);

/// `T` is trivially copyable. A call that finds no memory changes nothing, returns false or null, and sets `failed`, so
/// a run of calls needs one check at its end.
template <typename T>
class Buffer {
 public:
  explicit Buffer(Allocator allocator = {}) : allocator_(allocator) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { release(); }

  Allocator allocator() const { return allocator_; }
  bool failed() const { return failed_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return items_; }
  const T* data() const { return items_; }
  T* begin() { return items_; }
  T* end() { return items_ + size_; }
  const T* begin() const { return items_; }
  const T* end() const { return items_ + size_; }
  T& operator[](size_t index) { return items_[index]; }
  const T& operator[](size_t index) const { return items_[index]; }
  T& back() { return items_[size_ - 1]; }

  void clear() { retract(0); }
  /// Goes back to an earlier size, and forgets a failure since then. Keeps the memory.
  void retract(size_t size) {
    size_ = size;
    failed_ = false;
  }
  void truncate(size_t size) { size_ = size; }

  /// Adds `count` items that are yet to be written, and returns the first.
  T* extend(size_t count) {
    if ((items_ == nullptr || count > capacity_ - size_) && !grow(count)) return nullptr;
    size_ += count;
    return items_ + (size_ - count);
  }
  bool push(T item) {
    T* added = extend(1);
    if (added != nullptr) *added = item;
    return added != nullptr;
  }
  /// `items` is not inside this buffer.
  bool append(const T* items, size_t count) {
    T* added = extend(count);
    if (added != nullptr && count != 0) memcpy(added, items, count * kItemBytes);
    return added != nullptr;
  }
  /// Replaces the contents with `count` copies of `item`.
  bool assign(size_t count, T item = T{}) {
    size_ = 0;
    if (extend(count) == nullptr) return false;
    for (T& each : *this) each = item;
    return true;
  }

 private:
  static constexpr size_t kItemBytes = sizeof(T);  // NOLINT(bugprone-sizeof-expression): `T` may be a pointer.

  bool grow(size_t extra) {
    void* block = grown_block(allocator_, items_, size_, extra, kItemBytes, capacity_);
    if (block == nullptr) {
      failed_ = true;
      return false;
    }
    items_ = static_cast<T*>(block);
    return true;
  }
  void release() {
    if (items_ != nullptr) allocator_.release(allocator_.user, items_, capacity_ * kItemBytes);
  }

  Allocator allocator_;
  T* items_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
  bool failed_ = false;
};

}  // namespace rel

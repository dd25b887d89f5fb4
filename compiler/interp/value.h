// The words of a value, and where its elements and fields are among them.
#pragma once

#include <cstdint>
#include <memory>

#include "compiler/sema/type.h"

namespace relc::interp {

/// An array whose items start undefined. A few need no allocation.
template <typename Item, int64_t InlineItems>
class SmallBuffer {
 public:
  SmallBuffer() = default;
  explicit SmallBuffer(int64_t items) { reset(items); }
  SmallBuffer(const SmallBuffer&) = delete;
  SmallBuffer& operator=(const SmallBuffer&) = delete;

  /// Drops the contents, and makes room for so many items.
  Item* reset(int64_t items) {
    if (items > InlineItems) large_ = std::make_unique_for_overwrite<Item[]>(items);
    return data_ = items > InlineItems ? large_.get() : small_;
  }

  Item* data() const { return data_; }
  Item& operator[](int64_t index) const { return data_[index]; }

 private:
  Item small_[InlineItems];
  std::unique_ptr<Item[]> large_;
  Item* data_ = small_;
};

using Value = SmallBuffer<Word, 12>;

/// A value, or an element or field at any depth inside one: number `index` of `outer` values of its type that are laid
/// out together from `base`. Its leaves lie apart if it is an element of an array of records.
template <typename Position>
struct Part {
  Position base{};
  int64_t outer = 1;
  int64_t index = 0;

  Part element(const Type& array, int64_t at) const { return {base, outer * array.length, index * array.length + at}; }
  Part member(const Member& field) const { return {base + outer * field.offset, outer, index}; }
  /// Takes a leaf of this part's own type.
  Position start(const Leaf& leaf) const { return base + outer * leaf.offset + index * leaf.count(); }
  /// Of a scalar.
  Position position() const { return base + index; }
};

/// A value where it lies. A null `base` stands for a missing one.
using View = Part<const Word*>;

}  // namespace relc::interp

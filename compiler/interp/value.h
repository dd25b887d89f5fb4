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

inline View view_of(Part<Word*> part) { return {part.base, part.outer, part.index}; }

/// A scalar member with only scalars before it, such as a list's length.
template <typename Position>
auto& word_of(Part<Position> part, int32_t member) {
  return part.base[part.outer * member + part.index];
}

/// Of an array or a list.
template <typename Position>
int64_t length_of(Part<Position> part, const Type& type) {
  return type.is_array() ? type.length : word_of(part, rel::kListLength);
}

template <typename Position>
Part<Position> element_of(Part<Position> part, const Type& type, int64_t at) {
  if (type.is_array()) return part.element(type, at);
  return part.member(type.members[rel::kListItems]).element(type, (word_of(part, rel::kListStart) + at) % type.length);
}

/// Calls `visit(scalar type, first, count)` for each run of words, leaving out the starts and the idle items of lists.
template <typename Position, typename Visit>
void for_each_run(Part<Position> part, const Type& type, const Visit& visit) {
  if (!type.has_list) {
    for (const Leaf& leaf : type.leaves) visit(*leaf.scalar(), part.start(leaf), leaf.count());
  } else if (type.element != nullptr) {
    for (int64_t at = 0; at < length_of(part, type); ++at)
      for_each_run(element_of(part, type, at), *type.element, visit);
  } else {
    for (const Member& member : type.members) for_each_run(part.member(member), *member.type, visit);
  }
}

/// Copies a value through `put(to, from, count)`, in time that follows the lengths of its lists. They then start at 0.
template <typename Put>
void copy_runs(View from, const Type& type, Part<Word*> to, const Put& put) {
  if (!type.has_list) {
    for (const Leaf& leaf : type.leaves) put(to.start(leaf), from.start(leaf), leaf.count());
  } else if (type.element != nullptr) {
    const Word header[] = {length_of(from, type), 0};
    if (!type.is_array()) {
      put(&word_of(to, rel::kListLength), &header[rel::kListLength], 1);
      put(&word_of(to, rel::kListStart), &header[rel::kListStart], 1);
    }
    for (int64_t at = 0; at < header[0]; ++at)
      copy_runs(element_of(from, type, at), *type.element, element_of(to, type, at), put);
  } else {
    for (const Member& member : type.members) copy_runs(from.member(member), *member.type, to.member(member), put);
  }
}

}  // namespace relc::interp

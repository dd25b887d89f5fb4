// Room for the words of one value or one call's locals, or for the places of one statement.
#pragma once

#include <cstdint>
#include <memory>

#include "runtime/engine/word.h"

namespace relc::interp {

/// Its items start undefined. A few need no allocation.
template <typename Item, int64_t InlineItems>
class Room {
 public:
  Room() = default;
  explicit Room(int64_t items) { reset(items); }
  Room(const Room&) = delete;
  Room& operator=(const Room&) = delete;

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

using Value = Room<rel::Word, 12>;

}  // namespace relc::interp

// Lays out a position-independent block: 32-bit numbers, then text, linked by `rel::List` distances.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/engine/word.h"

namespace relc {

/// A finished block. In memory, and in any output, `text` must directly follow `numbers`.
class DataBlock {
 public:
  DataBlock(std::vector<int32_t> numbers, std::string text);

  const std::vector<int32_t>& numbers() const { return numbers_; }
  /// Every string, each with its zero byte.
  const std::string& text() const { return text_; }

  /// The first struct, read in place. It stays where it is when the block is moved.
  template <typename Info>
  const Info& root() const {
    return *reinterpret_cast<const Info*>(image_.data());
  }

 private:
  std::vector<int32_t> numbers_;
  std::string text_;
  std::vector<int32_t> image_;
};

class BlockWriter {
 public:
  /// Fills in the members of a struct, in the order in which it declares them.
  class Cursor {
   public:
    /// An `int32_t`, or an enum or bool that is stored as one.
    template <typename T>
    Cursor& number(T value) {
      writer_->numbers_[next_++] = static_cast<int32_t>(value);
      return *this;
    }
    /// A `rel::SplitWord`.
    Cursor& word(rel::Word value);
    /// A `rel::String`.
    Cursor& string(std::string_view text);
    /// A `rel::List<Info>`, whose items `write(cursor, item)` fills in.
    template <typename Info, typename Items, typename Write>
    Cursor& list(const Items& items, Write write) {
      Cursor cursor = open_list(std::size(items), sizeof(Info));
      for (const auto& item : items) write(cursor, item);
      return *this;
    }
    /// Leaves a list to be written later, through the cursor that is returned.
    Cursor postpone_list();

   private:
    friend class BlockWriter;
    Cursor(BlockWriter* writer, size_t next) : writer_(writer), next_(next) {}
    Cursor open_list(size_t count, size_t item_bytes);

    BlockWriter* writer_;
    size_t next_;
  };

  /// Starts the block with its root struct.
  template <typename Info>
  Cursor root() {
    return reserve(sizeof(Info));
  }
  DataBlock finish();

 private:
  Cursor reserve(size_t bytes);

  std::vector<int32_t> numbers_;
  std::string text_;
  std::map<std::string, size_t, std::less<>> text_offsets_;
  std::vector<size_t> string_links_;  ///< Numbers that hold an offset in `text_` until the block's size is known.
};

}  // namespace relc

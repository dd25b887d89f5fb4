// Room for the words of one value or one call's locals.
#pragma once

#include <cstdint>
#include <memory>

#include "runtime/engine/word.h"

namespace relc::interp {

/// Its words start undefined. Small values need no allocation.
class Value {
 public:
  Value() = default;
  explicit Value(int64_t words) { reset(words); }
  Value(const Value&) = delete;
  Value& operator=(const Value&) = delete;

  /// Drops the contents, and makes room for so many words.
  rel::Word* reset(int64_t words) {
    if (words > kInlineWords) large_ = std::make_unique_for_overwrite<rel::Word[]>(words);
    return data_ = words > kInlineWords ? large_.get() : small_;
  }

  rel::Word* data() const { return data_; }
  rel::Word& operator[](int64_t index) const { return data_[index]; }

 private:
  static constexpr int64_t kInlineWords = 12;

  rel::Word small_[kInlineWords];
  std::unique_ptr<rel::Word[]> large_;
  rel::Word* data_ = small_;
};

}  // namespace relc::interp

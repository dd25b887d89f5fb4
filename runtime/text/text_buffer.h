// Text that is built up piece by piece.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/engine/buffer.h"
#include "runtime/engine/chars.h"

namespace rel {

/// Check `failed()` once the text is complete.
class TextBuffer : public Buffer<char> {
 public:
  using Buffer::Buffer;

  Chars view() const { return {data(), size()}; }
  /// The text with a zero byte after it, or `fallback` if memory ran out at any point.
  const char* terminated(const char* fallback = "out of memory");

  TextBuffer& operator<<(Chars text);
  TextBuffer& operator<<(char character);
  TextBuffer& operator<<(int64_t number);
  TextBuffer& operator<<(int32_t number) { return *this << int64_t{number}; }
  TextBuffer& repeat(char character, size_t count);
  /// Sixteen lower-case digits.
  TextBuffer& hex(uint64_t number);
  TextBuffer& code_point(uint32_t code);
};

}  // namespace rel

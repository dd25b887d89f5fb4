// Turns text as editors save it into UTF-8 with no byte order mark and `\n` line ends.
#pragma once

#include <stdint.h>

#include "runtime/engine/chars.h"
#include "runtime/text/text_buffer.h"

namespace rel {

/// Takes a byte at a time, so that a line typed or piped in is complete as soon as its end arrives. UTF-16 is known by
/// its mark, and half a character in it becomes U+FFFD. UTF-8 is passed on unchecked.
class TextDecoder {
 public:
  void push(char byte, TextBuffer& out);
  /// Gives up what was held back, at the end of the input.
  void finish(TextBuffer& out);

 private:
  enum class Encoding : uint8_t { Unknown, Utf8, Utf16Little, Utf16Big };

  void detect(TextBuffer& out);
  void release_held(TextBuffer& out);
  void push_unit(uint32_t unit, TextBuffer& out);
  void push_byte(char byte, TextBuffer& out);

  Encoding encoding_ = Encoding::Unknown;
  char held_[3] = {};
  uint8_t held_count_ = 0;
  bool after_return_ = false;
  uint32_t high_surrogate_ = 0;
};

/// Appends a whole text.
void decode_text(Chars bytes, TextBuffer& out);

constexpr uint32_t kReplacementCharacter = 0xFFFD;

constexpr bool is_high_surrogate(uint32_t unit) { return unit >= 0xD800 && unit < 0xDC00; }
constexpr bool is_low_surrogate(uint32_t unit) { return unit >= 0xDC00 && unit < 0xE000; }
constexpr uint32_t join_surrogates(uint32_t high, uint32_t low) {
  return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
}

}  // namespace rel

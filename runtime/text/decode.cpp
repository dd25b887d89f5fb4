// Decodes byte order marks, UTF-16 and line ends.
#include "runtime/text/decode.h"

namespace rel {

void TextDecoder::push(char byte, TextBuffer& out) {
  if (encoding_ == Encoding::Utf8) {
    push_byte(byte, out);
    return;
  }
  held_[held_count_++] = byte;
  if (encoding_ == Encoding::Unknown) {
    detect(out);
  } else if (held_count_ == 2) {
    const int high = encoding_ == Encoding::Utf16Big ? 0 : 1;
    held_count_ = 0;
    push_unit(uint32_t{static_cast<uint8_t>(held_[high])} << 8 | static_cast<uint8_t>(held_[1 - high]), out);
  }
}

void TextDecoder::finish(TextBuffer& out) {
  if (encoding_ == Encoding::Unknown) release_held(out);
  if (held_count_ != 0 || high_surrogate_ != 0) out.code_point(kReplacementCharacter);
}

void TextDecoder::detect(TextBuffer& out) {
  const struct {
    Chars bytes;
    Encoding encoding;
  } marks[] = {{"\xEF\xBB\xBF", Encoding::Utf8}, {"\xFF\xFE", Encoding::Utf16Little}, {"\xFE\xFF", Encoding::Utf16Big}};
  for (const auto& mark : marks) {
    if (!mark.bytes.starts_with({held_, held_count_})) continue;
    if (mark.bytes.size == held_count_) {
      encoding_ = mark.encoding;
      held_count_ = 0;
    }
    return;
  }
  release_held(out);
}

void TextDecoder::release_held(TextBuffer& out) {
  encoding_ = Encoding::Utf8;
  for (const char byte : Chars(held_, held_count_)) push_byte(byte, out);
  held_count_ = 0;
}

void TextDecoder::push_unit(uint32_t unit, TextBuffer& out) {
  const uint32_t high = high_surrogate_;
  high_surrogate_ = is_high_surrogate(unit) ? unit : 0;
  if (high != 0 || unit >= 0x80) after_return_ = false;
  if (is_low_surrogate(unit)) {
    out.code_point(high != 0 ? join_surrogates(high, unit) : kReplacementCharacter);
    return;
  }
  if (high != 0) out.code_point(kReplacementCharacter);
  if (unit < 0x80) {
    push_byte(static_cast<char>(unit), out);
  } else if (high_surrogate_ == 0) {
    out.code_point(unit);
  }
}

void TextDecoder::push_byte(char byte, TextBuffer& out) {
  if (byte != '\n' || !after_return_) out.push(byte == '\r' ? '\n' : byte);
  after_return_ = byte == '\r';
}

void decode_text(Chars bytes, TextBuffer& out) {
  TextDecoder decoder;
  for (const char byte : bytes) decoder.push(byte, out);
  decoder.finish(out);
}

}  // namespace rel

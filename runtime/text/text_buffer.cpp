// Appends characters and whole numbers to a text.
#include "runtime/text/text_buffer.h"

namespace rel {

const char* TextBuffer::terminated(const char* fallback) {
  if (failed() || !push('\0')) return fallback;
  truncate(size() - 1);
  return data();
}

TextBuffer& TextBuffer::operator<<(Chars text) {
  append(text.data, text.size);
  return *this;
}

TextBuffer& TextBuffer::operator<<(char character) {
  push(character);
  return *this;
}

TextBuffer& TextBuffer::operator<<(int64_t number) {
  char digits[20];
  size_t start = sizeof digits;
  uint64_t rest = number < 0 ? 0 - static_cast<uint64_t>(number) : static_cast<uint64_t>(number);
  do {
    digits[--start] = static_cast<char>('0' + rest % 10);
    rest /= 10;
  } while (rest != 0);
  if (number < 0) digits[--start] = '-';
  return *this << Chars(digits + start, sizeof digits - start);
}

TextBuffer& TextBuffer::repeat(char character, size_t count) {
  if (char* added = extend(count)) memset(added, character, count);
  return *this;
}

TextBuffer& TextBuffer::hex(uint64_t number) {
  for (int shift = 60; shift >= 0; shift -= 4) *this << "0123456789abcdef"[number >> shift & 0xF];
  return *this;
}

TextBuffer& TextBuffer::code_point(uint32_t code) {
  if (code < 0x80) return *this << static_cast<char>(code);
  int following = 1;
  if (code >= 0x800) following = code < 0x10000 ? 2 : 3;
  *this << static_cast<char>(0xFF80U >> following | code >> 6 * following);
  while (following-- > 0) *this << static_cast<char>(0x80 | (code >> 6 * following & 0x3F));
  return *this;
}

}  // namespace rel

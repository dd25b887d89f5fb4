// Code points in UTF-8 text.
#include "compiler/base/utf8.h"

#include <algorithm>
#include <cstdio>

#include "compiler/base/text.h"

namespace relc {
namespace {

bool within(char32_t code, char32_t first, char32_t last) { return code >= first && code <= last; }

}  // namespace

char32_t take_code_point(std::string_view& text) {
  constexpr char32_t kSmallest[] = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text[0]);
  const uint32_t length = utf8_length(text[0]);
  char32_t code = length == 1 ? lead : lead & (0x7F >> length);
  bool is_valid = length <= text.size() && !is_continuation_byte(text[0]) && lead < 0xF8;
  for (uint32_t index = 1; is_valid && index < length; ++index) {
    is_valid = is_continuation_byte(text[index]);
    code = code << 6 | (text[index] & 0x3F);
  }
  is_valid = is_valid && within(code, kSmallest[length], 0x10FFFF) && !within(code, 0xD800, 0xDFFF);
  text.remove_prefix(is_valid ? length : 1);
  return is_valid ? code : kInvalidCodePoint;
}

size_t count_code_points(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), is_continuation_byte);
}

size_t find_invalid_utf8(std::string_view text) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (static_cast<unsigned char>(text[at]) < 0x80) continue;
    std::string_view rest = text.substr(at);
    if (take_code_point(rest) == kInvalidCodePoint) return at;
    at += utf8_length(text[at]) - 1;
  }
  return std::string_view::npos;
}

std::string describe_code_point(std::string_view text) {
  std::string_view rest = text;
  const char32_t code = take_code_point(rest);
  char number[16];
  std::snprintf(number, sizeof number, "U+%04X", static_cast<unsigned>(code));
  if (is_unprintable(code) || code == 0xA0 || code == 0x202F || code == 0x3000) return number;
  return code < 0x80 ? concat('`', text, '`') : concat('`', text, "` (", number, ')');
}

bool is_unprintable(char32_t code) {
  return code < 0x20 || within(code, 0x7F, 0x9F) || code == 0x200B || within(code, 0x202A, 0x202E) ||
         within(code, 0x2066, 0x2069) || code == 0xFEFF || code == kInvalidCodePoint;
}

int display_width(char32_t code) {
  if (within(code, 0x300, 0x36F) || within(code, 0x200C, 0x200F) || within(code, 0xFE00, 0xFE0F)) return 0;
  const bool is_wide = within(code, 0x1100, 0x115F) || within(code, 0x2E80, 0xA4CF) || within(code, 0xAC00, 0xD7A3) ||
                       within(code, 0xF900, 0xFAFF) || within(code, 0xFF00, 0xFF60) || within(code, 0x1F300, 0x1FAFF) ||
                       within(code, 0x20000, 0x3FFFD);
  return is_wide ? 2 : 1;
}

}  // namespace relc

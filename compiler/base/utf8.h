// Code points in UTF-8 text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace relc {

inline bool is_continuation_byte(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

/// How many bytes the code point has that begins with `lead`.
inline uint32_t utf8_length(char lead) {
  const auto byte = static_cast<unsigned char>(lead);
  return byte < 0xC0 ? 1 : byte < 0xE0 ? 2 : byte < 0xF0 ? 3 : 4;
}

inline constexpr char32_t kInvalidCodePoint = 0xFFFFFFFF;

/// Takes the first code point off a text that is not empty. If that is not valid, it takes one byte and gives
/// `kInvalidCodePoint`.
char32_t take_code_point(std::string_view& text);

size_t count_code_points(std::string_view text);

/// The offset of the first byte that is not valid, or `npos`.
size_t find_invalid_utf8(std::string_view text);

/// "`$`", "`×` (U+00D7)", or for one that cannot be seen, "U+00A0".
std::string describe_code_point(std::string_view text);

/// Whether a terminal would show nothing for the code point, or take it as a command.
bool is_unprintable(char32_t code);

/// How many cells one code point takes on a terminal.
int display_width(std::string_view letter);

}  // namespace relc

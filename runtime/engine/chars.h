// A view of bytes that something else owns.
#pragma once

#include <stddef.h>
#include <string.h>

#include "runtime/engine/schema.h"

namespace rel {

struct Chars {
  const char* data = "";
  size_t size = 0;

  Chars() = default;
  Chars(const char* first, size_t count) : data(count == 0 ? "" : first), size(count) {}
  // NOLINTBEGIN(google-explicit-constructor): a view stands in for what it views.
  Chars(const char* terminated) : data(terminated), size(strlen(terminated)) {}
  Chars(const String& string) : data(string.begin()), size(static_cast<size_t>(string.size)) {}
  // NOLINTEND(google-explicit-constructor)

  bool empty() const { return size == 0; }
  const char* begin() const { return data; }
  const char* end() const { return data + size; }
  /// Zero past the end, so that a scanner can look ahead freely.
  char operator[](size_t index) const { return index < size ? data[index] : '\0'; }
  Chars first(size_t count) const { return {data, count}; }
  Chars from(size_t index) const { return {data + index, size - index}; }
  bool starts_with(Chars other) const { return size >= other.size && memcmp(data, other.data, other.size) == 0; }
  bool ends_with(Chars other) const { return size >= other.size && from(size - other.size).starts_with(other); }
};

inline bool operator==(Chars left, Chars right) { return left.size == right.size && left.starts_with(right); }
inline bool operator!=(Chars left, Chars right) { return !(left == right); }

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool is_name_start(char c) { return (to_lower(c) >= 'a' && to_lower(c) <= 'z') || c == '_'; }
constexpr bool is_name_part(char c) { return is_name_start(c) || is_digit(c); }
constexpr bool is_space(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; }

/// The value of a hexadecimal digit, or 16 for any other character.
constexpr unsigned digit_value(char c) {
  if (is_digit(c)) return static_cast<unsigned>(c - '0');
  return to_lower(c) >= 'a' && to_lower(c) <= 'f' ? static_cast<unsigned>(to_lower(c) - 'a' + 10) : 16;
}

}  // namespace rel

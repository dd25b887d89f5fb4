// Small string helpers.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace relc {

inline void append_one(std::string& out, std::string_view text) { out += text; }
inline void append_one(std::string& out, char letter) { out += letter; }
template <std::integral Number>
void append_one(std::string& out, Number number) {
  out += std::to_string(number);
}

/// Takes strings, characters and integers.
template <typename... Parts>
void append(std::string& out, const Parts&... parts) {
  (append_one(out, parts), ...);
}

template <typename... Parts>
std::string concat(const Parts&... parts) {
  std::string out;
  relc::append(out, parts...);
  return out;
}

/// Joins what `show` gives for each item.
template <typename Items, typename Show>
std::string join(const Items& items, std::string_view separator, Show show) {
  std::string out;
  std::string_view before;
  for (const auto& item : items) {
    relc::append(out, before, show(item));
    before = separator;
  }
  return out;
}

template <typename Items>
std::string join(const Items& items, std::string_view separator) {
  return relc::join(items, separator, [](const auto& item) { return concat(item); });
}

std::vector<std::string_view> split(std::string_view text, char separator);
std::string_view trim(std::string_view text);
/// "1 field", "2 fields".
std::string counted(int64_t count, std::string_view noun);
/// Source text made short enough to quote in a message: the start of its first line.
std::string abridge(std::string_view text);

/// The candidate that `name` is most likely a slip for, or an empty view.
std::string_view nearest_name(std::string_view name, const std::vector<std::string_view>& candidates);

/// Safe as an element's text and inside a quoted attribute.
std::string escape_html(std::string_view text);

}  // namespace relc

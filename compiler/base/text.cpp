// Small string helpers.
#include "compiler/base/text.h"

#include <algorithm>

#include "compiler/base/runtime_text.h"
#include "compiler/base/utf8.h"
#include "runtime/text/nearest.h"

namespace relc {

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n\f";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string counted(int64_t count, std::string_view noun) { return concat(count, ' ', noun, count == 1 ? "" : "s"); }

std::string abridge(std::string_view text) {
  constexpr size_t kLongest = 60;
  size_t end = std::min({text.substr(0, kLongest).find('\n'), kLongest, text.size()});
  while (end > 0 && end < text.size() && is_continuation_byte(text[end])) --end;
  return concat(text.substr(0, end), end < text.size() ? "…" : "");
}

std::string_view nearest_name(std::string_view name, const std::vector<std::string_view>& candidates) {
  rel::NearestName search(to_chars(name));
  for (const std::string_view candidate : candidates) {
    if (candidate != name) search.consider(to_chars(candidate));
  }
  return search.is_close() ? view_of(search.nearest()) : std::string_view();
}

std::string escape_html(std::string_view text) {
  std::string out;
  for (const char letter : text) {
    switch (letter) {
      case '&': out += "&amp;"; break;
      case '<': out += "&lt;"; break;
      case '>': out += "&gt;"; break;
      case '"': out += "&quot;"; break;
      case '\'': out += "&#39;"; break;
      default: out += letter;
    }
  }
  return out;
}

}  // namespace relc

// Finds source lines and makes them safe as comments.
#include "compiler/backend/cpp/comments.h"

#include "compiler/backend/bindings/names.h"
#include "compiler/base/text.h"

namespace relc {
namespace {

constexpr size_t kLongestQuote = 200;

bool starts_with_direction_mark(std::string_view text) {
  const std::string_view letter = text.substr(0, 3);
  return (letter >= "\xE2\x80\xAA" && letter <= "\xE2\x80\xAE") ||
         (letter >= "\xE2\x81\xA6" && letter <= "\xE2\x81\xA9");
}

}  // namespace

std::string cpp_comment(std::string_view text) {
  std::string comment = "// ";
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if (i >= kLongestQuote && (byte & 0xC0) != 0x80) return comment + " ...";
    if (starts_with_direction_mark(text.substr(i))) {
      i += 2;
    } else {
      comment += byte < ' ' ? ' ' : text[i];
    }
  }
  while (comment.back() == ' ') comment.pop_back();
  return with_safe_end(comment);
}

std::vector<std::string> SourceQuoter::quote(Span span) {
  if (!span.valid()) return {};
  const Line line{span.file, sources_.line(span)};
  if (std::exchange(last_, line) == line) return {};
  const SourceFile& file = sources_.file(span.file);

  int first = line.second;
  if (quoted_.insert(line).second) {
    while (first > 1 && trim(file.line_text(first - 1)).starts_with("//")) --first;
  }
  std::vector<std::string> comments;
  for (int above = first; above < line.second; ++above) {
    const std::string_view text = trim(file.line_text(above));
    comments.push_back(cpp_comment(trim(text.substr(std::min(text.find_first_not_of('/'), text.size())))));
  }
  const std::string_view text = trim(file.line_text(line.second)).substr(0, kLongestQuote);
  comments.push_back(cpp_comment(concat(file.base_name(), ':', line.second, ": ", text)));
  return comments;
}

}  // namespace relc

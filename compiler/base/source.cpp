// Source files and positions in them.
#include "compiler/base/source.h"

#include <algorithm>
#include <utility>

#include "compiler/base/utf8.h"

namespace relc {

int SourceFile::line_of(uint32_t offset) const {
  return static_cast<int>(std::upper_bound(line_starts.begin(), line_starts.end(), offset) - line_starts.begin());
}

Position SourceFile::position_of(uint32_t offset) const {
  const int line = line_of(offset);
  const uint32_t start = line_starts[line - 1];
  return {line, 1 + static_cast<int>(count_code_points(std::string_view(text).substr(start, offset - start)))};
}

std::string_view SourceFile::line_text(int line) const {
  const size_t start = line_starts[line - 1];
  const size_t end = static_cast<size_t>(line) < line_starts.size() ? line_starts[line] - 1 : text.size();
  return std::string_view(text).substr(start, end - start);
}

std::string_view SourceFile::base_name() const { return std::string_view(path).substr(path.rfind('/') + 1); }

int32_t SourceSet::add(std::string path, std::string text, bool is_standard_library) {
  std::vector<uint32_t> line_starts = {0};
  for (size_t end = text.find('\n'); end != std::string::npos; end = text.find('\n', end + 1)) {
    line_starts.push_back(static_cast<uint32_t>(end + 1));
  }
  files_.push_back({std::move(path), std::move(text), std::move(line_starts), is_standard_library});
  return size() - 1;
}

std::string_view SourceSet::text(Span span) const {
  return std::string_view(file(span.file).text).substr(span.begin, span.end - span.begin);
}

}  // namespace relc

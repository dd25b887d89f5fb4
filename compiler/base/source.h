// Source files and positions in them.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace relc {

/// A run of bytes in one file of a `SourceSet`.
struct Span {
  int32_t file = -1;
  uint32_t begin = 0;
  uint32_t end = 0;

  bool valid() const { return file >= 0; }
  bool contains(Span inner) const { return valid() && inner.file == file && inner.begin >= begin && inner.end <= end; }
  bool operator==(const Span&) const = default;
};

/// Both count from 1. The column counts code points.
struct Position {
  int line = 0;
  int column = 0;
};

struct SourceFile {
  std::string path;  ///< As diagnostics show it.
  std::string text;  ///< UTF-8 with `\n` line ends and no byte order mark.
  std::vector<uint32_t> line_starts;
  bool is_standard_library = false;
  bool is_table = false;  ///< CSV, and not Rel.

  int line_of(uint32_t offset) const;
  Position position_of(uint32_t offset) const;
  std::string_view line_text(int line) const;
  std::string_view base_name() const;
};

class SourceSet {
 public:
  /// `text` must already be decoded. Returns the file's index.
  int32_t add(std::string path, std::string text, bool is_standard_library = false);
  int32_t add_table(std::string path, std::string text) {
    const int32_t index = add(std::move(path), std::move(text));
    files_[index].is_table = true;
    return index;
  }

  int32_t size() const { return static_cast<int32_t>(files_.size()); }
  const SourceFile& file(int32_t index) const { return files_[index]; }
  std::string_view text(Span span) const;
  int line(Span span) const { return file(span.file).line_of(span.begin); }

 private:
  std::deque<SourceFile> files_;
};

}  // namespace relc

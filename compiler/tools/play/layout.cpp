// Groups digits and aligns columns.
#include "compiler/tools/play/layout.h"

#include <algorithm>

#include "compiler/base/text.h"

namespace relc::play {

std::string grouped(int64_t count) {
  std::string text = std::to_string(count);
  for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

std::string grouped(int64_t count, const std::string& noun) {
  return concat(grouped(count), ' ', noun, count == 1 ? "" : "s");
}

std::string aligned(const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths(rows.front().size());
  for (const std::vector<std::string>& row : rows) {
    for (size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    append(text, row[0], std::string(widths[0] - row[0].size(), ' '));
    for (size_t column = 1; column < row.size(); ++column) {
      append(text, std::string(widths[column] + 2 - row[column].size(), ' '), row[column]);
    }
    text += '\n';
  }
  return text;
}

}  // namespace relc::play

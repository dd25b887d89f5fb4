// Quotes the author's source in C++ comments.
#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "compiler/base/source.h"

namespace relc {

/// `// text`, with nothing in it that could end the comment, continue it or reorder the lines around it.
std::string cpp_comment(std::string_view text);

/// For one function.
class SourceQuoter {
 public:
  explicit SourceQuoter(const SourceSet& sources) : sources_(sources) {}

  /// The line on which `span` starts, unless it was the last one quoted. The first time, the comments above it too.
  std::vector<std::string> quote(Span span);

 private:
  using Line = std::pair<int32_t, int>;

  const SourceSet& sources_;
  Line last_;
  std::set<Line> quoted_;
};

}  // namespace relc

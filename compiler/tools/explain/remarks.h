// The optimiser's remarks, in words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/optimise/report.h"
#include "compiler/sema/program.h"

namespace relc::explain {

struct WordedRemark {
  std::string_view kind;  ///< Its name in JSON, such as `fast_forward`.
  std::string title;      ///< Such as `not vectorised`.
  bool applied = true;
  std::string message;
  Span span;
  Span cause;  ///< What stands in the way, if anything does.
};

/// In the order of the source.
std::vector<WordedRemark> word_remarks(const Program& program, const std::vector<optimise::Remark>& remarks);

}  // namespace relc::explain

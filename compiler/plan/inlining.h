// Which calls are inlined.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/sema/program.h"

namespace relc {

/// A function's size takes in all that is inlined into it, so a call tree that doubles at each level stays linear:
/// every few levels, one is too large and stays a call.
class Inlining {
 public:
  explicit Inlining(const Program& program);

  /// A larger function is inlined where it is the only use, or in a `repeat`, which gains most from seeing it whole.
  bool inlines(int32_t function, bool in_repeat) const;

 private:
  void measure(const Program& program, int32_t function);

  std::vector<int64_t> sizes_;
  std::vector<int32_t> uses_;
};

}  // namespace relc

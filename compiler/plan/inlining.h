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

  /// A large program has one copy of each rule that is not tiny, which its callers and its entries all share.
  bool is_large() const { return is_large_; }

  /// `length3` of std/math.rel, for which the runtime has a quicker way; or -1.
  int32_t standard_length() const { return standard_length_; }

 private:
  void measure_all();
  void measure(int32_t function);

  const Program& program_;
  bool is_large_ = false;
  int32_t standard_length_ = -1;
  std::vector<int64_t> sizes_;
  std::vector<int32_t> uses_;
};

}  // namespace relc

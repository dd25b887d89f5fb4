// Runs `test` blocks, and prints what they print and each failure.
#pragma once

#include <cstdint>
#include <string_view>

#include "compiler/driver/rules.h"

namespace relc {

class TestRunner {
 public:
  /// Runs each test whose name contains `filter`, in a new world.
  void run(const Rules& rules, std::string_view filter);
  /// Prints `N passed, M failed`. Returns whether none failed.
  bool finish() const;

 private:
  int64_t passed_ = 0;
  int64_t failed_ = 0;
};

}  // namespace relc

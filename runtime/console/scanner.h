// Splits a console line into names, numbers and signs.
#pragma once

#include <stddef.h>

#include "runtime/engine/chars.h"

namespace rel {

/// Spaces and comments are skipped before each item. Copy one to look ahead.
class Scanner {
 public:
  explicit Scanner(Chars line) : rest_(line) {}

  Chars rest();
  char peek() { return rest()[0]; }
  bool at_end() { return rest().empty(); }
  bool eat(char sign);
  /// Each of these is empty if the line does not go on with one.
  Chars name();
  Chars digits();
  /// A digit, and all that clings to it: `1_000`, `0xFF`, `1.5e-3f`.
  Chars number();

 private:
  Chars take(size_t count);

  Chars rest_;
};

}  // namespace rel

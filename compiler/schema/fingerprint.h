// What one pass over the rules, tests aside, says about them.
#pragma once

#include <cstdint>

#include "compiler/sema/program.h"

namespace relc {

struct Fingerprint {
  /// Of the declarations and their code. Comments, layout, tests, names of locals and `require` reasons stay out.
  uint64_t hash = 0;
  /// Whether the code reads `.id` or turns an int into a reference.
  bool reveals_ids = false;
};

Fingerprint fingerprint_of(const Program& program);

}  // namespace relc

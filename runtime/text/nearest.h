// Finds the name that a mistyped one was meant to be.
#pragma once

#include <stddef.h>

#include "runtime/engine/chars.h"
#include "runtime/engine/lookup.h"
#include "runtime/text/text_buffer.h"

namespace rel {

/// Counts insertions, deletions, changes and swaps of neighbours; a change of case counts for less. The first of equals
/// wins. Names are not copied.
class NearestName {
 public:
  explicit NearestName(Chars wanted) : wanted_(wanted) {}

  void consider(Chars candidate);
  void consider_all(const Names& names) {
    for (int32_t index = 0; index < names.size; ++index) consider(names[index]);
  }

  /// Empty if there was no candidate.
  Chars nearest() const { return nearest_; }
  /// Whether `nearest` is a likely slip: about one edit in three characters at most.
  bool is_close() const;
  /// Appends "; did you mean `x`?", or less boldly "; the nearest name is `x`", or nothing.
  void write_hint(TextBuffer& out) const;

 private:
  Chars wanted_;
  Chars nearest_;
  size_t cost_ = SIZE_MAX;
};

}  // namespace rel

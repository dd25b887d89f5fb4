// Reads the notes of the latest traced iterations as polynomials.
#pragma once

#include <stdint.h>

#include "runtime/table/polynomial.h"
#include "runtime/table/trace.h"
#include "runtime/table/world.h"

namespace rel {

inline TraceNote kind_of_note(const TracedNote& note) { return static_cast<TraceNote>(note.kind & 0xFF); }
inline Storage storage_of_note(const TracedNote& note) { return static_cast<Storage>(note.kind >> 8); }
inline void* address_of_note(const TracedNote& note) {
  return reinterpret_cast<void*>(static_cast<uintptr_t>(note.a));  // NOLINT(performance-no-int-to-ptr)
}
/// What must be the same in each cycle, besides the kind.
Word shape_of_note(const TracedNote& note);

/// The last `degree + 2` cycles of `period` iterations each.
class TraceFit {
 public:
  TraceFit(const Trace& trace, int64_t period, int degree);

  /// Whether the cycles all take one path, with every note on a polynomial. Adds the notes looked at to `work`.
  bool holds(int64_t& work) const;
  /// How many more cycles are sure to take that path, up to `most`; or 0 if that is fewer than `least`.
  uint64_t safe_cycles(uint64_t least, uint64_t most) const;
  void skip(uint64_t cycles) const;

 private:
  bool fit(size_t index, Polynomial& a, Polynomial& b) const;

  const TracedNote* latest_ = nullptr;
  size_t length_ = 0;  ///< The notes in one cycle.
  int degree_;
  bool is_regular_ = true;
};

}  // namespace rel

// Saves looking an object up again: follows which rows and keys are still what they were when they were read.
#pragma once

#include <unordered_map>

#include "compiler/optimise/known_values.h"

namespace relc::optimise {

class KnownRows {
 public:
  KnownRows(const Unit& unit, const KnownValues& known) : unit_(unit), known_(known) {}

  /// Call it for each value that is kept. It remembers an ID or key, and tells a `Row` of a key that it is alive.
  void note(Node& node);
  /// Whether the row that an `IdOf` read is still where it was.
  bool is_in_place(const Node& id) const;
  /// Whether its table has lost no row since an `IdOf` or key was read.
  bool is_still_live(const Node& read) const;

 private:
  struct Stamp {
    int64_t erasures;
    int64_t moves;
  };

  const Field* key_read_by(const Node& node) const;

  const Unit& unit_;
  const KnownValues& known_;
  std::unordered_map<const Node*, Stamp> stamps_;
};

}  // namespace relc::optimise

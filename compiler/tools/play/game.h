// What `sim` and `solve` need to know about a set of rules.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/driver/rules.h"
#include "runtime/engine/value.h"

namespace relc::play {

/// One number, bool or enum member: a global, a formula, or a field of a record that one of those holds.
struct Measure {
  std::string name;
  const rel::TypeInfo* type = nullptr;
  bool is_global = false;
  int32_t index = -1;  ///< Among the globals or the functions.
  size_t word = 0;     ///< Its position in the whole value.
};

struct Game {
  explicit Game(const Rules& rules);

  /// Throws a `PlayError` that names `option` if there is none. An invariant and `ended` count too.
  Measure find_measure(const std::string& name, const std::string& option) const;
  World make_blank() const;

  const Rules& rules;
  const rel::Schema& schema;
  std::string path;
  int32_t tick;  ///< -1 if there is none.
  bool has_actions = false;
  std::vector<int32_t> invariants;
  /// The program's own globals, then its formulas.
  std::vector<Measure> measures;
  size_t value_words = 1;  ///< Enough for the whole value of any measure, and for the result of `tick`.

 private:
  void add_measures(const Measure& whole, rel::Part part);
};

/// Says on standard error if the game has no step to take.
void warn_if_unplayable(const Game& game);

}  // namespace relc::play

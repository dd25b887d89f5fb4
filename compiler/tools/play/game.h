// What `sim` and `solve` need to know about a set of rules.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/driver/rules.h"
#include "runtime/engine/value.h"

namespace relc::play {

/// One number, bool or member in a global or formula: all of it, a field, the case of a union, the length of a list,
/// the logarithm of a big, or an element of a formula's array.
struct Measure {
  std::string name;
  rel::ValueKind kind = rel::ValueKind::Int;
  bool is_global = false;
  int32_t index = -1;  ///< Among the globals or the functions.
  rel::Part part{};    ///< Where it is in the whole value.
  std::vector<std::string> members;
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
  std::vector<std::string> seats;  ///< Their names.
  std::vector<int32_t> invariants;
  /// The program's own globals, then its formulas.
  std::vector<Measure> measures;
  size_t value_words = 1;  ///< Enough for the whole value of any measure, and for the result of `tick`.

 private:
  void add_measures(Measure measure, rel::Part part);
};

bool draws_random_numbers(const Program& program);

/// Says on standard error if the game has no step to take.
void warn_if_unplayable(const Game& game);

}  // namespace relc::play

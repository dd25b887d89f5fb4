// Finds a call that changes a quantity, and makes sure of it on the interpreter.
#pragma once

#include <optional>
#include <vector>

#include "compiler/interp/interpreter.h"
#include "compiler/prove/scenario.h"

namespace relc::prove {

struct Counterexample {
  Scenario scenario;
  Word change = 0;
};

class CounterexampleSearch {
 public:
  /// Takes the program as it was written.
  explicit CounterexampleSearch(const Program& program);

  /// Tries `hint`, then worlds near it and small worlds at random. What it finds is as small as it can make it.
  std::optional<Counterexample> find(int32_t formula, const Scenario& hint);
  const rel::Schema& schema() const { return interpreter_.schema(); }

 private:
  /// Repairs the scenario and plays it. 0 unless the call is ok.
  Word change_in(Scenario& scenario);
  Scenario variation(const Scenario& hint);
  Word random_word(const Scenario& scenario, const Type& type);
  size_t random_below(size_t count);
  void shrink(Counterexample& example);
  void shrink_words(Counterexample& example, size_t first, size_t end);
  void shrink_word(Counterexample& example, size_t position);
  bool adopt(Counterexample& example, Scenario smaller);

  const Program& program_;
  Interpreter interpreter_;
  std::vector<Word> numbers_;  ///< Those that the program names, which are the likeliest to matter.
  int32_t formula_ = 0;
  int32_t plays_left_ = 0;
  uint64_t random_state_ = 0;
};

/// Whether a world of the program is small enough to be played many times over.
bool is_searchable(const Program& program, int32_t function);

}  // namespace relc::prove

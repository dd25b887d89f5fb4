// Runs an iteration of a loop at compile time, knowing only some values, to see whether it could do anything.
#pragma once

#include <vector>

#include "compiler/optimise/passes.h"

namespace relc::optimise {

class IdleIterations {
 public:
  IdleIterations(const Unit& unit, const Node& loop);

  /// Gives a node, in the loop or outside it, its value from here on. The loop's own is its counter.
  void assume(const Node& node, int64_t value);

  /// Whether the iteration is sure to end with no store, no failure and no early exit.
  bool is_idle();

  /// How many nodes have been run so far.
  int64_t work() const { return work_; }

 private:
  /// The range of each variable of the body. It is empty where control cannot be.
  using State = std::vector<ir::Range>;

  ir::Range range_of(const Node* node);
  bool run(const Region& region, State& state);
  bool run(const Node& node, State& state);
  bool run_loop(const Node& node, State& state);
  bool keeps_value(const Node* value, const Node& variable);
  static void join(State& into, const State& other);

  const Unit& unit_;
  const Node& loop_;
  std::vector<ir::Range> values_;
  std::vector<bool> is_assumed_;
  std::vector<bool> is_inside_;
  std::vector<int64_t> worked_out_in_;  ///< For a value from outside: the iteration for which it is in `values_`.
  std::vector<int32_t> slots_;          ///< Of a variable in the state, or of a block in `exits_`.
  std::vector<State> exits_;
  size_t variables_ = 0;
  int64_t iteration_ = 0;
  int64_t work_ = 0;
};

}  // namespace relc::optimise

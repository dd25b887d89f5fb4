// Runs a loop's body at compile time on ranges, with some values given and short loops followed iteration by iteration.
#pragma once

#include <set>
#include <vector>

#include "compiler/optimise/passes.h"

namespace relc::optimise {

class RangeRunner {
 public:
  struct Limits {
    int64_t iterations;  ///< Of an inner loop that is followed.
    int64_t work;
  };

  RangeRunner(const Unit& unit, const Node& loop, Limits limits);
  virtual ~RangeRunner() = default;

  /// Gives a node, in the loop or outside it, its value from here on. The loop's own is its counter.
  void assume(const Node& node, int64_t value);

  /// Runs one iteration. False if `goes_past` or the limit on work stopped it.
  bool run_iteration();

  /// How many nodes have been run so far.
  int64_t work() const { return work_; }

 protected:
  /// Is told of each node that may store, fail or leave the iteration, and of each that cannot be followed exactly.
  virtual bool goes_past(const Node& node) = 0;

 private:
  /// The range of each variable of the body. It is empty where control cannot be.
  using State = std::vector<ir::Range>;

  ir::Range range_of(const Node* node);
  bool run(const Region& region, State& state);
  bool run(const Node& node, State& state);
  bool run_loop(const Node& node, State& state);
  bool run_in_general(const Node& node, State& state);
  bool keeps_value(const Node* value, const Node& variable);
  static void join(State& into, const State& other);

  const Unit& unit_;
  const Node& loop_;
  Limits limits_;
  std::vector<ir::Range> values_;
  std::vector<bool> is_assumed_;
  std::vector<bool> is_inside_;
  std::vector<int64_t> worked_out_in_;  ///< For a value from outside: the iteration for which it is in `values_`.
  std::vector<int32_t> slots_;          ///< Of a variable in the state, or of a block in `exits_`.
  std::vector<State> exits_;
  std::set<const Node*> endless_;  ///< The long loops that have been seen not to stop soon.
  size_t variables_ = 0;
  int64_t iteration_ = 0;
  int64_t work_ = 0;
};

}  // namespace relc::optimise

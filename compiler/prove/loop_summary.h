// A loop of any length, known by one general iteration.
//
// The iteration for `x` starts from unknown cells that depend on `x`. No invariant is guessed. Instead the state after
// the loop follows from identities that hold for every loop: a number ends as its start plus the sum of each
// iteration's step, and a row that no other iteration writes is as its own iteration finds and leaves it. A loop whose
// iterations balance thus gains a sum of zeros, and one that collects into a local gains the sum that it pays out
// later.
#pragma once

#include <map>
#include <vector>

#include "compiler/prove/executor.h"

namespace relc::prove {

class LoopSummary {
 public:
  LoopSummary(Executor& executor, const Executor::Loop& loop);

  /// Takes the executor from before the loop to after it.
  void run();

 private:
  void take_general_iteration();
  void find_last_iteration();
  void relate_iterations(int32_t cell);
  Term refined(Term term) const;
  Term at(Term term, Term point) const { return substitute(refined(term), variable_, point); }
  Term pick_iteration(int32_t cell) const;
  Term is_emptied(int32_t cell) const;
  Term final_value(int32_t cell, Term forgotten) const;
  Term total_gain(size_t quantity);
  void take_exits();

  bool is_column(int32_t cell) const;
  bool is_own_column(int32_t cell) const;
  bool is_number(int32_t cell) const;
  bool changes_only_when_leaving(int32_t cell) const;

  Executor& executor_;
  const Executor::Loop& loop_;
  const World& world_;
  Terms& terms_;
  const Term variable_;
  const Executor::State before_;
  const Effects effects_;
  std::vector<int32_t> written_;  ///< Cells, those of locals included.

  // The general iteration.
  Cells start_;
  Executor::State next_;  ///< At its end, if the loop goes on.
  Executor::State end_;   ///< At its end, in any case but a refusal.
  Executor::Exits exits_;
  Term assumptions_;

  Extent iterations_;  ///< The iterations that are taken.
  Term leaves_;        ///< Whether the general iteration ends the loop early.
  Term is_left_;       ///< Whether any iteration ends it early.
  Term last_;          ///< The iteration that ends it early.

  std::map<int32_t, int32_t> cell_of_start_;  ///< By symbol.
  std::map<int32_t, Term> disturbed_;         ///< By column: whether an iteration other than its own changes `row`.
};

}  // namespace relc::prove

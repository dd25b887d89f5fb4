// Decides what the normal form leaves open, with Z3.
#pragma once

#include <memory>
#include <vector>

#include "compiler/prove/term.h"

namespace relc::prove {

enum class Sign : uint8_t { NotZero, Positive, Negative };
enum class Verdict : uint8_t { Impossible, Possible, Unknown };

/// Values that meet all that the solver was told. They need not be those of a real world.
struct Model {
  struct Application {
    Term term;
    std::vector<Integer> operands;
    Integer value;
  };
  std::vector<Application> applications;
  std::vector<Integer> watched;
};

struct Answer {
  Verdict verdict = Verdict::Unknown;
  Model model;  ///< Where it is possible, unless that needed no solver.
};

/// Counted in Z3's units of work, never in time, so that a program gets the same answers on any machine.
struct Budget {
  int64_t each = 3'000'000;  ///< For one round of one question.
  int64_t all = INT64_MAX;   ///< Once this is spent, a question that needs Z3 is `Unknown`.
};

class Solver {
 public:
  Solver();
  ~Solver();

  /// Whether `gain` can have this sign where `assumptions` hold. Z3 starts with the first question that needs it.
  Answer solve(Term assumptions, Term gain, Sign sign, const std::vector<Term>& watched = {});
  bool has_started() const { return context_ != nullptr; }
  void set_budget(Budget budget) { budget_ = budget; }
  bool is_spent() const { return budget_.all <= 0; }
  /// Over all budgets.
  int64_t work() const { return work_; }

 private:
  class Context;

  std::unique_ptr<Context> context_;
  Budget budget_;
  int64_t work_ = 0;
};

}  // namespace relc::prove

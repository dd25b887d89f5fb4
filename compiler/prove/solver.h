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

class Solver {
 public:
  Solver();
  ~Solver();

  /// Whether `gain` can have this sign where `facts` hold. Z3 starts with the first question that needs it.
  Answer solve(Term facts, Term gain, Sign sign, const std::vector<Term>& watched = {});
  bool has_started() const { return context_ != nullptr; }

 private:
  class Context;

  std::unique_ptr<Context> context_;
};

}  // namespace relc::prove

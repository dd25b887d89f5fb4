// What the symbolic runs of one program share.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "compiler/prove/effects.h"
#include "compiler/prove/quantity.h"
#include "compiler/prove/solver.h"
#include "compiler/prove/world.h"

namespace relc::prove {

/// How closely a run follows the code.
struct Strategy {
  int64_t largest_call = 0;  ///< A bigger callee is known only by its summary.
  /// A loop of more iterations, counting those around it, is known by one general iteration.
  int64_t most_iterations = 0;
  /// Whether each callee and each iteration is first tried by itself, which leaves smaller questions.
  bool is_modular = false;
  /// Whether what an erased owner takes along is summed over the assumptions that own it, or over the objects
  /// themselves. A sum cancels only against one of its own form, and a rule may use either.
  bool sums_by_ownership = false;
  /// Whether the run is of a `conserve` itself. Its sums must then stay sums, over code that is all followed.
  bool is_measuring = false;
};

constexpr Strategy kDirect{.largest_call = 1000, .most_iterations = 64, .sums_by_ownership = true};
constexpr Strategy kModular{.largest_call = 1000, .is_modular = true};
constexpr Strategy kThorough{.largest_call = 100'000, .most_iterations = 1024};

/// What a statement of the function itself adds to the first quantity.
struct Change {
  Span span;
  Term amount;
};

/// An ok call, as terms over the initial world.
struct Run {
  std::vector<Term> arguments;
  Term assumptions;  ///< What holds since the call is ok.
  std::vector<Term> gains;
  Term result;
  std::vector<Change> changes;
  int64_t steps = 0;  ///< What it cost to work out.
};

/// What a call adds to each quantity, in terms of its parameters alone. A gain that is not known is null.
struct Summary {
  std::vector<Term> parameters;
  std::vector<Term> gains;

  bool is_complete() const;
};

class Session {
 public:
  /// Takes a desugared program.
  explicit Session(const Program& program) : program_(program), world_(program, terms_), effects_(program, world_) {}

  const Program& program() const { return program_; }
  Terms& terms() { return terms_; }
  const World& world() const { return world_; }
  EffectTable& effects() { return effects_; }
  Solver& solver() { return solver_; }
  Term constant(int32_t index);

  /// The quantity that a formula gives. Nothing if it is not linear, or is too large.
  std::optional<Quantity> measure(int32_t formula);
  /// Sets the quantities whose gains the runs count.
  void track(std::vector<Quantity> quantities);
  const std::vector<Quantity>& quantities() const { return quantities_; }
  bool may_change(int32_t function, const Quantity& quantity);

  /// Runs a call from outside. Nothing if that takes too many steps.
  std::optional<Run> run(int32_t function, const Strategy& strategy, std::vector<Term> arguments = {});
  const Summary& summary(int32_t function);
  /// Whether `gain` is proved to be 0 wherever `assumptions` hold.
  bool is_balanced(Term assumptions, Term gain);
  /// False if it is proved that they cannot hold.
  bool is_possible(Term assumptions);
  /// The value that `term` is proved to have wherever `assumptions` hold, if there is one.
  std::optional<Integer> only_value(Term assumptions, Term term);

 private:
  Term summarised_gain(const Run& run, size_t quantity);

  const Program& program_;
  Terms terms_;
  World world_;
  EffectTable effects_;
  Solver solver_;
  std::map<int32_t, Term> constants_;
  std::vector<Quantity> quantities_;
  std::map<int32_t, Summary> summaries_;
};

/// Whether the function can be called from outside and change the world.
bool is_public_rule(const Function& function);

}  // namespace relc::prove

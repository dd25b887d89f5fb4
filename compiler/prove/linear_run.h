// One run of a function, in which each number is a row over the columns of matrices.h.
#pragma once

#include <functional>
#include <tuple>

#include "compiler/prove/matrices.h"

namespace relc::prove {

/// Thrown at what a run cannot follow.
struct NotLinear {};

/// A point at which a run can go several ways. A later run repeats the earlier ones' choices, up to the last.
struct Fork {
  int64_t taken = 0;
  int64_t ways = 0;
};

class LinearRun {
 public:
  LinearRun(const Matrices& matrices, std::vector<Fork>& forks, int64_t& steps)
      : matrices_(matrices), program_(matrices.program()), forks_(forks), steps_(steps) {}

  /// Nothing if the path is refused or faults.
  std::optional<Path> run(int32_t function, const Arguments& given);

 private:
  using Rows = std::vector<Row>;
  enum class Flow : uint8_t { Next, Break, Continue, Return, Leave };
  struct Failed {};
  struct Frame {
    const Function& function;
    std::vector<Rows> locals;
    Rows result;
  };
  /// Where some scalars are: in a local, a constant, or else the world.
  struct Location {
    Rows* local = nullptr;
    const std::vector<Word>* constant = nullptr;
    int64_t offset = 0;
  };

  // linear_run.cpp
  void spend(int64_t steps);
  int64_t fork(int64_t ways);
  Row unknown();
  /// The same operation on the same rows gives the same unknown.
  Row unknown(const Expr& operation, int32_t which, Rows operands);
  Row settled(const Row& row) const;
  std::optional<Word> known(const Row& row) const;
  /// Forks for each value from `low` to `high`. Any other would fault.
  Word choose(const Row& row, Word low, Word high);
  bool holds(const Expr& condition);
  Rows call(const Function& function, std::vector<Rows> arguments);
  Flow execute(const Block& block);
  Flow execute(const Stmt& stmt);
  Flow loop(const Block& body, const std::function<bool(const std::function<bool()>&)>& each);
  /// Calls `visit` with the local set, until it gives true; and says whether it did.
  bool visit_clause(const Clause& clause, const std::function<bool()>& visit);
  void store(const Location& place, Rows value);

  // linear_values.cpp
  std::optional<Location> locate(const Expr& expr);
  Rows read(const Location& location, int64_t words);
  Rows evaluate(const Expr& expr);
  Row scalar(const Expr& expr) { return std::move(evaluate(expr).at(0)); }
  Rows compute(const Expr& expr);
  /// Calls `operate` with one scalar of each operand, where a scalar stands beside every element.
  Rows map(const Expr& expr, const Exprs& operands, const std::function<Row(Rows)>& operate);
  Row converted(const Expr& expr, TypeKind from, const Row& value);
  Row combined(const Expr& expr, BinaryOperator op, TypeKind left, TypeKind right, Rows operands);
  Row compared(const Expr& expr, const expr::Compare& comparison);
  Rows built_in(const Expr& expr, const expr::BuiltinCall& call);
  Rows aggregated(const Expr& expr, const expr::Aggregate& aggregate);
  Row drawn(const expr::Aggregate& aggregate);

  const Matrices& matrices_;
  const Program& program_;
  std::vector<Fork>& forks_;
  int64_t& steps_;
  size_t next_fork_ = 0;
  int32_t next_column_ = 0;
  const Function* entry_ = nullptr;
  Frame* frame_ = nullptr;
  int32_t label_ = -1;
  std::map<int32_t, Row> chosen_;  ///< The columns whose values have been chosen.
  std::map<std::tuple<size_t, int32_t, const Type*, Rows>, Row> unknowns_;
  Path path_;
};

inline Row constant_row(Word word) { return word == 0 ? Row() : Row{{kOneColumn, Integer(word)}}; }

}  // namespace relc::prove

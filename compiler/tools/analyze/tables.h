// Reads a rule's moves and steps off its matrices, with no solver.
#pragma once

#include "compiler/prove/matrices.h"
#include "compiler/tools/analyze/stocks.h"

namespace relc::analyze {

/// A rule whose gains depend on its arguments and its draws alone.
class TableRule {
 public:
  /// Nothing for any other rule.
  static std::optional<TableRule> of(const prove::Matrices& matrices, int32_t rule);

  /// Whether the solver would take long over it, or could not follow it.
  bool is_large_or_random() const;
  std::set<int32_t> written_slots() const;

  /// `stocks` has the index of each slot's.
  struct Findings {
    std::vector<Move> moves;
    std::vector<Step> steps;
    std::vector<Row> directions;  ///< They span all that it can do to the stocks.
  };
  Findings findings(const rel::Schema& schema, const std::map<int32_t, int32_t>& stocks) const;

 private:
  /// The paths that one choice of arguments can take.
  using Choices = std::map<prove::Arguments, std::vector<prove::Path>>;

  TableRule(const prove::Matrices& matrices, int32_t rule) : matrices_(&matrices), rule_(rule) {}
  bool sample(const prove::Arguments& given, const std::vector<int32_t>& numbers, const prove::Arguments& general);
  std::string text_of(const rel::Schema& schema, const prove::Arguments& arguments) const;

  const prove::Matrices* matrices_;
  int32_t rule_;
  Choices general_;
  std::map<prove::Arguments, Choices> concrete_;  ///< For each general choice, with the numbers chosen too.
};

}  // namespace relc::analyze

// Elimination without fractions: the null space, and the dual simplex method.
#include "compiler/matrix/rows.h"

#include <algorithm>
#include <utility>

namespace relc::matrix {
namespace {

/// Clears `column` of `row` with a pivot that is positive there. `row` is only ever scaled by a positive number.
void eliminate(Row& row, const Row& pivot, int32_t column) {
  const Integer factor = entry(row, column);
  if (factor == 0) return;
  row = scaled(row, pivot.at(column));
  add_multiple(row, pivot, -factor);
  row = primitive(std::move(row));
}

/// Equations over the variables, a slack for each, and a right-hand side. All costs are positive, so the slacks are
/// a basis to start from. Bland's rule keeps it from cycling.
class Tableau {
 public:
  Tableau(const std::vector<Row>& limits, const Row& target, int32_t columns) : columns_(columns) {
    for (const Row& limit : limits) add_equation(limit);
    add_equation(target);
    equations_.back()[kRightSide] = Integer(-1);
    for (int32_t column = 0; column < columns; ++column) costs_[column] = Integer(1);
  }

  std::optional<Row> solve() {
    for (std::optional<size_t> row = leaving_row(); row; row = leaving_row()) {
      const std::optional<int32_t> column = entering_column(equations_[*row]);
      if (!column) return std::nullopt;
      pivot(*row, *column);
    }
    return solution();
  }

 private:
  static constexpr int32_t kRightSide = -1;

  void add_equation(const Row& limit) {
    basic_.push_back(columns_ + static_cast<int32_t>(equations_.size()));
    equations_.push_back(scaled(limit, Integer(-1)));
    equations_.back()[basic_.back()] = Integer(1);
  }

  std::optional<size_t> leaving_row() const {
    std::optional<size_t> best;
    for (size_t i = 0; i < equations_.size(); ++i) {
      if (entry(equations_[i], kRightSide) < 0 && (!best || basic_[i] < basic_[*best])) best = i;
    }
    return best;
  }

  std::optional<int32_t> entering_column(const Row& equation) const {
    std::optional<int32_t> best;
    for (const auto& [column, value] : equation) {
      if (column == kRightSide || value > 0) continue;
      if (!best || entry(costs_, column) * -equation.at(*best) < entry(costs_, *best) * -value) best = column;
    }
    return best;
  }

  void pivot(size_t row, int32_t column) {
    equations_[row] = scaled(equations_[row], Integer(-1));
    basic_[row] = column;
    for (size_t i = 0; i < equations_.size(); ++i) {
      if (i != row) eliminate(equations_[i], equations_[row], column);
    }
    eliminate(costs_, equations_[row], column);
  }

  Row solution() const {
    Integer denominator(1);
    for (size_t i = 0; i < equations_.size(); ++i) {
      if (basic_[i] < columns_) denominator = lcm(denominator, equations_[i].at(basic_[i]));
    }
    Row mix;
    for (size_t i = 0; i < equations_.size(); ++i) {
      const Integer value = entry(equations_[i], kRightSide);
      if (basic_[i] < columns_ && value != 0) mix[basic_[i]] = value * denominator / equations_[i].at(basic_[i]);
    }
    return primitive(std::move(mix));
  }

  int32_t columns_;
  std::vector<Row> equations_;
  std::vector<int32_t> basic_;
  Row costs_;
};

}  // namespace

Integer entry(const Row& row, int32_t column) {
  const auto found = row.find(column);
  return found == row.end() ? Integer(0) : found->second;
}

Integer dot(const Row& left, const Row& right) {
  if (left.size() > right.size()) return dot(right, left);
  Integer sum(0);
  for (const auto& [column, value] : left) sum += value * entry(right, column);
  return sum;
}

void add_multiple(Row& row, const Row& other, const Integer& factor) {
  for (const auto& [column, value] : other) {
    row[column] += value * factor;
    if (row[column] == 0) row.erase(column);
  }
}

Row scaled(const Row& row, const Integer& factor) {
  Row result;
  add_multiple(result, row, factor);
  return result;
}

Row pull_back(const Row& row, const std::map<int32_t, Row>& images) {
  Row result;
  for (const auto& [column, weight] : row) {
    const auto image = images.find(column);
    add_multiple(result, image != images.end() ? image->second : Row{{column, Integer(1)}}, weight);
  }
  return result;
}

Row primitive(Row row) {
  Integer common(0);
  for (const auto& [column, value] : row) common = gcd(common, abs(value));
  for (auto& [column, value] : row) value /= common;
  return row;
}

NullSpace::NullSpace(int32_t columns) {
  for (int32_t column = 0; column < columns; ++column) basis_.push_back({{column, Integer(1)}});
}

void NullSpace::exclude(const Row& row) {
  const auto first = std::find_if(basis_.begin(), basis_.end(), [&](const Row& one) { return dot(one, row) != 0; });
  if (first == basis_.end()) return;
  const Row pivot = std::move(*first);
  const Integer pivot_product = dot(pivot, row);
  for (auto other = basis_.erase(first); other != basis_.end(); ++other) {
    const Integer product = dot(*other, row);
    if (product == 0) continue;
    *other = scaled(*other, pivot_product);
    add_multiple(*other, pivot, -product);
    *other = primitive(std::move(*other));
  }
}

std::vector<Row> NullSpace::reduced_basis() const {
  std::vector<Row> rows = basis_;
  const auto starts_earlier = [](const Row& a, const Row& b) { return a.begin()->first < b.begin()->first; };
  for (auto pivot = rows.begin(); pivot != rows.end(); ++pivot) {
    std::iter_swap(pivot, std::min_element(pivot, rows.end(), starts_earlier));
    if (pivot->begin()->second < 0) *pivot = scaled(*pivot, Integer(-1));
    for (Row& other : rows) {
      if (&other != &*pivot) eliminate(other, *pivot, pivot->begin()->first);
    }
  }
  return rows;
}

std::optional<Row> cheapest_mix(const std::vector<Row>& limits, const Row& target, int32_t columns) {
  return Tableau(limits, target, columns).solve();
}

}  // namespace relc::matrix

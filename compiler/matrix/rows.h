// Exact linear algebra on sparse rows of integers. Only a row's direction matters, so none needs a fraction.
#pragma once

#include <llvm/ADT/DynamicAPInt.h>

#include <map>
#include <optional>
#include <vector>

namespace relc::matrix {

using Integer = llvm::DynamicAPInt;
/// By column. No entry is 0.
using Row = std::map<int32_t, Integer>;

Integer entry(const Row& row, int32_t column);
Integer dot(const Row& left, const Row& right);
void add_multiple(Row& row, const Row& other, const Integer& factor);
Row scaled(const Row& row, const Integer& factor);
/// What a row comes to once each column that has an image is replaced by that: the row times the map's matrix.
Row pull_back(const Row& row, const std::map<int32_t, Row>& images);
/// The same direction in coprime numbers.
Row primitive(Row row);

/// The rows that are orthogonal to all those excluded so far.
class NullSpace {
 public:
  explicit NullSpace(int32_t columns);

  void exclude(const Row& row);
  const std::vector<Row>& basis() const { return basis_; }
  /// The one basis in reduced echelon form, in which each row starts with a positive entry.
  std::vector<Row> reduced_basis() const;

 private:
  std::vector<Row> basis_;
};

/// Among the `x >= 0` for which `target · x > 0` and `limit · x >= 0` for each limit, a vertex with the least sum for
/// its `target · x`, in coprime numbers. Columns count from 0 up to `columns`.
std::optional<Row> cheapest_mix(const std::vector<Row>& limits, const Row& target, int32_t columns);

}  // namespace relc::matrix

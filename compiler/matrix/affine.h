// Sparse affine maps over a vector of entries, and their product.
//
// Coefficients wrap at 64 bits, as the machine's arithmetic does. So a product gives exactly the bits that its steps
// would, and whether a step in the middle overflows is a separate question, for the guards.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace relc::matrix {

/// The position of a value in the state vector.
using Entry = int32_t;

/// One row: a constant, plus a whole multiple of each of some entries.
class Affine {
 public:
  Affine() = default;
  static Affine of_constant(int64_t value);
  static Affine of_entry(Entry entry);

  /// Adds `factor` times `other`.
  void add(const Affine& other, int64_t factor);

  int64_t constant() const { return constant_; }
  /// No coefficient is 0.
  const std::map<Entry, int64_t>& terms() const { return terms_; }
  int64_t coefficient(Entry entry) const { return terms_.contains(entry) ? terms_.at(entry) : 0; }

  auto operator<=>(const Affine&) const = default;

 private:
  std::map<Entry, int64_t> terms_;
  int64_t constant_ = 0;
};

/// A square matrix that keeps only the rows in which it differs from the identity.
class AffineMap {
 public:
  Affine row(Entry entry) const;
  const std::map<Entry, Affine>& rows() const { return rows_; }
  void set_row(Entry entry, Affine row) { rows_[entry] = std::move(row); }

  /// Becomes `step` times this: the map that does this one and then `step`.
  void then(const AffineMap& step);
  /// A row over the entries after this map, as one over those before it. A guard moves ahead of a map in this way.
  Affine pull_back(const Affine& row) const;
  /// The rows `d` for which the entry is the sum of `C(n, k) d[k]` after this map has been applied `n` times: its row
  /// of the matrix to the power `n`. Nothing if that would take more than `most` terms, as it does for any that
  /// doubles.
  std::optional<std::vector<Affine>> power(Entry entry, size_t most) const;

 private:
  std::map<Entry, Affine> rows_;
};

}  // namespace relc::matrix

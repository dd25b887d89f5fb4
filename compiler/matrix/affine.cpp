#include "compiler/matrix/affine.h"

#include <utility>

namespace relc::matrix {
namespace {

int64_t multiply_add(int64_t sum, int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(sum) + static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
}

}  // namespace

Affine Affine::of_constant(int64_t value) {
  Affine row;
  row.constant_ = value;
  return row;
}

Affine Affine::of_entry(Entry entry) {
  Affine row;
  row.terms_[entry] = 1;
  return row;
}

void Affine::add(const Affine& other, int64_t factor) {
  constant_ = multiply_add(constant_, other.constant_, factor);
  for (const auto& [entry, coefficient] : other.terms_) {
    int64_t& sum = terms_[entry];
    sum = multiply_add(sum, coefficient, factor);
    if (sum == 0) terms_.erase(entry);
  }
}

Affine AffineMap::row(Entry entry) const {
  const auto found = rows_.find(entry);
  return found == rows_.end() ? Affine::of_entry(entry) : found->second;
}

void AffineMap::then(const AffineMap& step) {
  std::map<Entry, Affine> changed;
  for (const auto& [entry, step_row] : step.rows_) {
    Affine& result = changed[entry] = Affine::of_constant(step_row.constant());
    for (const auto& [term, coefficient] : step_row.terms()) result.add(row(term), coefficient);
  }
  for (auto& [entry, result] : changed) rows_[entry] = std::move(result);
}

}  // namespace relc::matrix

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

Affine AffineMap::pull_back(const Affine& row) const {
  Affine result = Affine::of_constant(row.constant());
  for (const auto& [term, coefficient] : row.terms()) result.add(this->row(term), coefficient);
  return result;
}

std::optional<std::vector<Affine>> AffineMap::power(Entry entry, size_t most) const {
  std::vector<Affine> terms;
  for (Affine term = Affine::of_entry(entry); term != Affine(); term.add(terms.back(), -1)) {
    if (terms.size() == most) return std::nullopt;
    terms.push_back(term);
    term = pull_back(term);
  }
  return terms;
}

void AffineMap::then(const AffineMap& step) {
  std::map<Entry, Affine> changed;
  for (const auto& [entry, step_row] : step.rows_) changed[entry] = pull_back(step_row);
  for (auto& [entry, result] : changed) rows_[entry] = std::move(result);
}

}  // namespace relc::matrix

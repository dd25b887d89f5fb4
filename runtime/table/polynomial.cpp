#include "runtime/table/polynomial.h"

#include "runtime/table/arithmetic.h"

namespace rel {
namespace {

bool subtract_exactly(Word& from, Word amount) {
  if (amount < 0 ? from > INT64_MAX + amount : from < INT64_MIN + amount) return false;
  from -= amount;
  return true;
}

uint64_t saturating_product(uint64_t a, uint64_t b) {
  return rel_mul_high(static_cast<int64_t>(a), static_cast<int64_t>(b)) != 0 ? UINT64_MAX : a * b;
}

/// C(iterations + order - 1, order), from the one for `order - 1`. The division is exact, and comes first.
uint64_t next_binomial(uint64_t before, uint64_t iterations, uint64_t order) {
  const uint64_t factor = iterations + order - 1;
  if (order == 1 || before == UINT64_MAX) return order == 1 ? iterations : before;
  uint64_t common = order;
  while (order % common != 0 || before % common != 0) --common;
  return saturating_product(before / common, factor / (order / common));
}

}  // namespace

bool Polynomial::fit(Word* values, int degree) {
  for (degree_ = 0; degree_ <= degree; ++degree_) {
    differences_[degree_] = values[0];
    Word changes = 0;
    for (int i = 0; i <= degree - degree_; ++i) {
      if (!subtract_exactly(values[i], values[i + 1])) return false;
      changes |= values[i];
    }
    if (changes == 0) return true;
  }
  return false;
}

bool Polynomial::subtract_changes(const Polynomial& other) {
  while (degree_ < other.degree_) differences_[++degree_] = 0;
  for (int order = 1; order <= other.degree_; ++order) {
    if (!subtract_exactly(differences_[order], other.differences_[order])) return false;
  }
  return true;
}

Reach Polynomial::reach(uint64_t iterations) const {
  Reach reach;
  uint64_t binomial = 1;
  for (int order = 1; order <= degree_; ++order) {
    binomial = next_binomial(binomial, iterations, static_cast<uint64_t>(order));
    const auto bits = static_cast<uint64_t>(differences_[order]);
    uint64_t& side = differences_[order] < 0 ? reach.down : reach.up;
    const uint64_t term = saturating_product(differences_[order] < 0 ? 0 - bits : bits, binomial);
    side = term > UINT64_MAX - side ? UINT64_MAX : side + term;
  }
  return reach;
}

Word Polynomial::after(uint64_t iterations) const {
  const Reach change = reach(iterations);
  return static_cast<Word>(static_cast<uint64_t>(now()) + change.up - change.down);
}

}  // namespace rel

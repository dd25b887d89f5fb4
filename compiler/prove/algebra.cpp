// Sums, products and divisions in normal form.
#include "compiler/prove/algebra.h"

#include <algorithm>
#include <utility>

namespace relc::prove {
namespace {

// Past these sizes a product stays whole. That can only hide a cancellation, and it keeps terms small.
constexpr size_t kMostExpandedParts = 64;
constexpr size_t kMostFactors = 8;
constexpr int32_t kDeepestExpandedChoice = 6;

std::vector<Term> factors_of(Term atom) { return atom.is(Op::Product) ? atom->operands : std::vector<Term>{atom}; }

Term plain_product(Term left, Term right) {
  std::vector<Term> factors = factors_of(left);
  for (const Term factor : factors_of(right)) factors.push_back(factor);
  if (factors.size() > kMostFactors) factors = {left, right};
  std::sort(factors.begin(), factors.end(), ByAge());
  return left.terms().intern({.op = Op::Product, .operands = std::move(factors)});
}

Term multiply_atoms(Term left, Term right) {
  if (ByAge()(right, left)) std::swap(left, right);
  for (const auto& [atom, other] : {std::pair(left, right), std::pair(right, left)}) {
    if (atom->is_truth) return gate(atom, other);
    if (atom.is(Op::Choice) && (atom->is_table || atom->depth <= kDeepestExpandedChoice)) {
      return choose(atom.operand(0), atom.operand(1) * other, atom.operand(2) * other);
    }
  }
  return plain_product(left, right);
}

/// `dividend / divisor` with their common factor taken out. The divisor is positive.
Term reduced_division(Op op, Combination dividend, Integer divisor, Terms& terms) {
  const Integer common = gcd(gcd(dividend.divisor(), abs(dividend.constant)), divisor);
  dividend.constant /= common;
  for (Combination::Part& part : dividend.parts) part.weight /= common;
  divisor /= common;
  if (divisor == 1) return dividend.build(terms);
  return terms.intern({.op = op, .operands = {dividend.build(terms), terms.number(divisor)}});
}

}  // namespace

void Combination::add(Term term, const Integer& factor) {
  if (!term.is(Op::Linear)) return parts.push_back({term, factor});
  constant += term->constant * factor;
  for (size_t i = 0; i < term->operands.size(); ++i) parts.push_back({term->operands[i], term->weights[i] * factor});
}

Integer Combination::divisor() const {
  Integer common(0);
  for (const Part& part : parts) common = gcd(common, abs(part.weight));
  return common;
}

Term Combination::build(Terms& terms) {
  std::sort(parts.begin(), parts.end(), [](const Part& a, const Part& b) { return a.atom->id < b.atom->id; });
  Node node{.constant = constant};
  for (size_t i = 0; i < parts.size();) {
    const Term atom = parts[i].atom;
    Integer weight(0);
    for (; i < parts.size() && parts[i].atom == atom; ++i) weight += parts[i].weight;
    if (weight == 0) continue;
    node.operands.push_back(atom);
    node.weights.push_back(weight);
  }
  if (node.operands.size() == 1 && node.weights[0] == 1 && constant == 0) return node.operands[0];
  return terms.intern(std::move(node));
}

Term operator+(Term left, Term right) {
  if (right.equals(0)) return left;
  Combination sum(left);
  sum.add(right);
  return sum.build(left.terms());
}

Term operator-(Term left, Term right) {
  Combination difference(left);
  difference.add(right, Integer(-1));
  return difference.build(left.terms());
}

Term operator*(Term term, const Integer& factor) {
  if (factor == 1) return term;
  Combination scaled;
  scaled.add(term, factor);
  return scaled.build(term.terms());
}

Term operator-(Term term) { return term * -1; }
Term operator+(Term term, int64_t number) { return term + term.terms().number(number); }
Term operator*(Term term, int64_t factor) { return term * Integer(factor); }

Term operator*(Term left, Term right) {
  if (left.is_number()) return right * left->constant;
  if (right.is_number()) return left * right->constant;
  const Combination a(left);
  const Combination b(right);
  if (a.parts.size() * b.parts.size() > kMostExpandedParts && !left->is_table && !right->is_table) {
    return plain_product(left, right);
  }
  Combination product;
  product.add(right, a.constant);
  for (const Combination::Part& x : a.parts) {
    product.add(x.atom, x.weight * b.constant);
    for (const Combination::Part& y : b.parts) product.add(multiply_atoms(x.atom, y.atom), x.weight * y.weight);
  }
  return product.build(left.terms());
}

Term floor_divide(Term dividend, Term divisor) {
  Terms& terms = dividend.terms();
  if (!divisor.is_number()) return terms.intern({.op = Op::Floor, .operands = {dividend, divisor}});
  const Integer& by = divisor->constant;
  if (by == 0) return divisor;
  if (by < 0) return floor_divide(-dividend, -divisor);
  const Combination all(dividend);
  Combination whole;
  Combination rest;
  whole.constant = floorDiv(all.constant, by);
  rest.constant = all.constant - whole.constant * by;
  for (const Combination::Part& part : all.parts) {
    if (part.weight % by == 0) {
      whole.add(part.atom, part.weight / by);
    } else {
      rest.parts.push_back(part);
    }
  }
  if (!rest.parts.empty()) whole.add(reduced_division(Op::Floor, rest, by, terms));
  return whole.build(terms);
}

Term quotient(Term dividend, Term divisor) {
  Terms& terms = dividend.terms();
  if (!divisor.is_number()) return terms.intern({.op = Op::Quotient, .operands = {dividend, divisor}});
  const Integer& by = divisor->constant;
  if (by == 0) return divisor;
  if (dividend.is_number()) return terms.number(dividend->constant / by);
  if (by < 0) return -quotient(dividend, -divisor);
  const Combination all(dividend);
  if (all.parts[0].weight < 0) return -quotient(-dividend, divisor);
  return reduced_division(Op::Quotient, all, by, terms);
}

Term modulo(Term dividend, Term divisor) { return dividend - divisor * floor_divide(dividend, divisor); }

}  // namespace relc::prove

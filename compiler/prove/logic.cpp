// Comparisons, connectives and choices in normal form.
#include <algorithm>
#include <utility>

#include "compiler/prove/algebra.h"

namespace relc::prove {
namespace {

/// A gate over a longer sum stays whole, or a chain of `if`s would double its parts at each link.
constexpr size_t kMostGatedParts = 8;

bool is_negation(Term truth) { return truth.is(Op::Linear) && !truth.is_number(); }

/// Decides `test` for a term that takes only one or two values. Null for any other.
Term test_by_cases(const Combination& term, Terms& terms, bool (*test)(const Integer&)) {
  if (term.parts.empty()) return terms.truth(test(term.constant));
  const auto& [atom, weight] = term.parts[0];
  if (term.parts.size() > 1 || !atom->is_truth) return {};
  return choose(atom, terms.truth(test(term.constant + weight)), terms.truth(test(term.constant)));
}

/// Rounds the constant down.
Term divided(Combination term, const Integer& divisor, Terms& terms) {
  term.constant = floorDiv(term.constant, divisor);
  for (Combination::Part& part : term.parts) part.weight /= divisor;
  return term.build(terms);
}

/// The factor whose removal leaves coprime weights, of which the first is positive.
Integer scale_of(const Combination& term) {
  const Integer size = gcd(term.divisor(), abs(term.constant));
  return (term.parts.empty() ? term.constant : term.parts[0].weight) < 0 ? -size : size;
}

Term choose_truth(Term condition, Term then, Term otherwise) {
  if (then.equals(1)) return either(condition, otherwise);
  if (otherwise.equals(1)) return implies(condition, then);
  return either(both(condition, then), both(negation(condition), otherwise));
}

Term plain_choice(Term condition, Term then, Term otherwise) {
  if (then->is_truth && otherwise->is_truth) return choose_truth(condition, then, otherwise);
  if (is_negation(condition)) return plain_choice(negation(condition), otherwise, then);
  return condition.terms().intern({.op = Op::Choice, .operands = {condition, then, otherwise}});
}

Term gate_atom(Term condition, Term atom) {
  const Gate inner = as_gate(atom);
  const Term joined = both(condition, inner.condition);
  if (joined.equals(0)) return joined;
  return plain_choice(joined, inner.value, atom.terms().number(0));
}

Term gate_parts(Term condition, Term value) {
  Terms& terms = value.terms();
  const Combination all(value);
  if (all.parts.size() > kMostGatedParts) {
    const Integer scale = scale_of(all);
    return plain_choice(condition, divided(all, scale, terms), terms.number(0)) * scale;
  }
  Combination gated;
  gated.add(condition, all.constant);
  for (const Combination::Part& part : all.parts) gated.add(gate_atom(condition, part.atom), part.weight);
  return gated.build(terms);
}

/// The part of `right` whose atoms are in `left` too.
Term shared_part(Term left, Term right) {
  const Combination a(left);
  const Combination b(right);
  Combination shared;
  if (a.constant != 0) shared.constant = b.constant;
  auto other = a.parts.begin();
  for (const Combination::Part& part : b.parts) {
    while (other != a.parts.end() && other->atom->id < part.atom->id) ++other;
    if (other != a.parts.end() && other->atom == part.atom) shared.parts.push_back(part);
  }
  return shared.build(left.terms());
}

Term choose_unshared(Term condition, Term then, Term otherwise) {
  if (otherwise.equals(0)) return gate_parts(condition, then);
  if (then.equals(0)) return gate_parts(negation(condition), otherwise);
  const Combination a(then);
  const Combination b(otherwise);
  const Integer size = gcd(abs(scale_of(a)), abs(scale_of(b)));
  const Integer scale = scale_of(a) < 0 ? -size : size;
  Terms& terms = condition.terms();
  return plain_choice(condition, divided(a, scale, terms), divided(b, scale, terms)) * scale;
}

}  // namespace

Term is_zero(Term term) {
  Terms& terms = term.terms();
  const Combination all(term);
  const Term decided = test_by_cases(all, terms, [](const Integer& value) { return value == 0; });
  if (!decided.is_null()) return decided;
  if (all.constant % all.divisor() != 0) return terms.truth(false);
  return terms.intern({.op = Op::IsZero, .operands = {divided(all, scale_of(all), terms)}});
}

Term not_negative(Term term) {
  Terms& terms = term.terms();
  const Combination all(term);
  const Term decided = test_by_cases(all, terms, [](const Integer& value) { return value >= 0; });
  if (!decided.is_null()) return decided;
  if (all.parts[0].weight < 0) return negation(not_negative(-term + -1));
  return terms.intern({.op = Op::NotNegative, .operands = {divided(all, all.divisor(), terms)}});
}

Term same(Term left, Term right) { return is_zero(left - right); }
Term less(Term left, Term right) { return negation(at_most(right, left)); }
Term at_most(Term left, Term right) { return not_negative(right - left); }
Term within(Term term, Term low, Term end) { return both(at_most(low, term), less(term, end)); }

Term negation(Term truth) { return is_negation(truth) ? truth.operand(0) : truth.terms().number(1) - truth; }

std::vector<Term> conjuncts(Term truth) {
  if (truth.is(Op::And)) return truth->operands;
  if (truth.equals(1)) return {};
  return {truth};
}

Term conjunction(Terms& terms, const std::vector<Term>& truths) {
  std::vector<Term> all;
  for (const Term truth : truths) {
    if (truth.equals(0)) return truth;
    for (const Term conjunct : conjuncts(truth)) all.push_back(conjunct);
  }
  std::sort(all.begin(), all.end(), ByAge());
  all.erase(std::unique(all.begin(), all.end()), all.end());
  if (all.size() <= 1) return all.empty() ? terms.truth(true) : all[0];
  for (const Term conjunct : all) {
    if (!is_negation(conjunct)) continue;
    const std::vector<Term> denied = conjuncts(negation(conjunct));
    const auto is_held = [&](Term truth) { return std::binary_search(all.begin(), all.end(), truth, ByAge()); };
    if (std::all_of(denied.begin(), denied.end(), is_held)) return terms.truth(false);
  }
  return terms.intern({.op = Op::And, .operands = std::move(all)});
}

Term both(Term left, Term right) { return conjunction(left.terms(), {left, right}); }
Term either(Term left, Term right) { return negation(both(negation(left), negation(right))); }
Term implies(Term premise, Term conclusion) { return negation(both(premise, negation(conclusion))); }

Term choose(Term condition, Term then, Term otherwise) {
  if (condition.is_number()) return condition.equals(1) ? then : otherwise;
  if (is_negation(condition)) return choose(negation(condition), otherwise, then);
  if (then.is(Op::Choice) && then.operand(0) == condition) then = then.operand(1);
  if (otherwise.is(Op::Choice) && otherwise.operand(0) == condition) otherwise = otherwise.operand(2);
  if (then == otherwise) return then;
  // A column stays a plain chain of choices, which is cheap to extend. Reading it builds the normal form.
  const bool is_column = condition.has_placeholder() || then.has_placeholder() || otherwise.has_placeholder();
  if (is_column || (then->is_truth && otherwise->is_truth)) return plain_choice(condition, then, otherwise);
  const Term shared = shared_part(then, otherwise);
  return shared + choose_unshared(condition, then - shared, otherwise - shared);
}

Term gate(Term condition, Term value) { return choose(condition, value, value.terms().number(0)); }

Gate as_gate(Term atom) {
  Terms& terms = atom.terms();
  if (atom->is_truth) return {atom, terms.number(1)};
  if (atom.is(Op::Choice) && atom.operand(2).equals(0)) return {atom.operand(0), atom.operand(1)};
  if (atom.is(Op::Choice) && atom.operand(1).equals(0)) return {negation(atom.operand(0)), atom.operand(2)};
  return {terms.truth(true), atom};
}

}  // namespace relc::prove

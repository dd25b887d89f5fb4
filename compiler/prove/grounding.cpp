// Lemmas about symbols, products, divisions, sums and quantifiers.
#include "compiler/prove/grounding.h"

#include <algorithm>
#include <set>
#include <utility>

#include "compiler/prove/algebra.h"
#include "compiler/prove/binders.h"

namespace relc::prove {
namespace {

constexpr int32_t kDeepestAxiom = 3;
constexpr size_t kMostPoints = 48;
constexpr size_t kMostSplitPoints = 24;
constexpr size_t kMostPairedSums = 3;
constexpr size_t kPointsPerRound = 6;
/// Before this round a sum is split at no points, which is enough where its terms cancel one by one.
constexpr int32_t kFirstRoundWithPoints = 3;
/// Before this round only the sums of the gain are taken apart, and only together, which is enough for most rules.
constexpr int32_t kFirstRoundOfSingleSums = 5;

Term is_positive(Term term) { return not_negative(term + -1); }

/// The part of a term that is linear in the sums over one domain, with each of them passed through `replace`.
class LinearPart {
 public:
  LinearPart(int32_t domain, llvm::function_ref<Term(Term)> replace) : domain_(domain), replace_(replace) {}

  Term operator()(Term term) {
    if (term->height == 0) return term.terms().number(0);
    if (const auto known = done_.find(term); known != done_.end()) return known->second;
    return done_[term] = extract(term);
  }

 private:
  bool is_wanted(Term term) const { return term.is(Op::Sum) && term->index == domain_; }

  Term extract(Term term) {
    Terms& terms = term.terms();
    if (is_wanted(term)) return replace_(term);
    if (term.is(Op::Choice)) return choose(term.operand(0), (*this)(term.operand(1)), (*this)(term.operand(2)));
    if (term.is(Op::Product)) {
      const auto total =
          std::find_if(term->operands.begin(), term->operands.end(), [&](Term f) { return is_wanted(f); });
      if (total == term->operands.end()) return terms.number(0);
      Term product = replace_(*total);
      for (auto factor = term->operands.begin(); factor != term->operands.end(); ++factor) {
        if (factor != total) product = product * *factor;
      }
      return product;
    }
    Combination all;
    for (size_t i = 0; i < term->weights.size(); ++i) all.add((*this)(term.operand(i)), term->weights[i]);
    return all.build(terms);
  }

  int32_t domain_;
  llvm::function_ref<Term(Term)> replace_;
  TermMap<Term> done_;
};

Term sums_in(Term combination, int32_t domain) {
  return LinearPart(domain, [](Term total) { return total; })(combination);
}

/// The solver knows no multiplication, since it could not promise to finish. This is all that it is told of one.
Term product_lemma(Term product) {
  Terms& terms = product.terms();
  std::vector<Term> not_zero;
  std::vector<Term> signs;
  for (const Term factor : product->operands) {
    not_zero.push_back(negation(is_zero(factor)));
    signs.push_back(not_negative(factor));
  }
  std::vector<Term> truths = {same(conjunction(terms, not_zero), negation(is_zero(product))),
                              implies(conjunction(terms, signs), not_negative(product))};
  for (size_t i = 0; i < 2 && product->operands.size() == 2; ++i) {
    const Term factor = product.operand(i);
    const Term other = product.operand(1 - i);
    truths.push_back(implies(is_zero(factor + -1), same(product, other)));
    truths.push_back(implies(both(is_positive(factor), not_negative(other)), at_most(other, product)));
  }
  return conjunction(terms, truths);
}

Term division_lemma(Term division) {
  const Term dividend = division.operand(0);
  const Term divisor = division.operand(1);
  if (division.is(Op::Quotient)) {
    const Term has_one_sign = same(not_negative(dividend), not_negative(divisor));
    const Term value = choose(has_one_sign, floor_divide(dividend, divisor), -floor_divide(-dividend, divisor));
    return either(is_zero(divisor), same(division, value));
  }
  if (divisor.is_number()) return division.terms().truth(true);
  const Term zero = division.terms().number(0);
  const Term remainder = dividend - divisor * division;
  const Term is_smaller = implies(not_negative(dividend), both(not_negative(division), at_most(division, dividend)));
  return both(implies(is_positive(divisor), both(within(remainder, zero, divisor), is_smaller)),
              implies(is_positive(-divisor), within(-remainder, zero, -divisor)));
}

}  // namespace

Grounding::Grounding(Term claim, Term gain) : terms_(claim.terms()), gain_(gain), combinations_{gain} {
  take(gain, 0);
  add(claim);
}

std::vector<Term> Grounding::next_round() {
  if (round_++ > 0) {
    if (round_ > kFirstRoundWithPoints) split_points_ = points_;
    if (round_ == kFirstRoundWithPoints + 1) combinations_.push_back(gain_);
    const size_t end = binders_.size();
    for (const Term combination : std::exchange(combinations_, {})) cancel_sums(combination);
    for (; explained_ < end; ++explained_) explain(binders_[explained_]);
    const size_t sums = round_ > kFirstRoundOfSingleSums ? sums_.size() : 0;
    for (; explained_sums_ < sums; ++explained_sums_) explain_sum(explained_sums_);
    instantiate();
  }
  return std::exchange(lemmas_, {});
}

void Grounding::add(Term lemma, int32_t axiom_depth) {
  if (lemma.is_null() || lemma.equals(1)) return;
  lemmas_.push_back(lemma);
  take(lemma, axiom_depth);
}

void Grounding::take(Term term, int32_t axiom_depth) {
  for (std::vector<Term> waiting = {term}; !waiting.empty();) {
    const Term part = waiting.back();
    waiting.pop_back();
    const auto has_seen = [&](const auto& level) {
      return level.first <= axiom_depth && level.second.contains(part->id);
    };
    if (std::any_of(seen_.begin(), seen_.end(), has_seen)) continue;
    seen_[axiom_depth].insert(part->id);
    take_part(part, axiom_depth);
    if (!part.is_binder()) waiting.insert(waiting.end(), part->operands.begin(), part->operands.end());
  }
}

/// Axioms lead to ever more symbols, so they are followed only so far, and bring no points.
void Grounding::take_part(Term part, int32_t axiom_depth) {
  if (axiom_depth == kDeepestAxiom) return;
  if (part.is(Op::Product)) add(product_lemma(part), axiom_depth + 1);
  if (part.is(Op::Floor) || part.is(Op::Quotient)) add(division_lemma(part), axiom_depth + 1);
  if (part.is(Op::Apply)) {
    const Symbol& symbol = terms_.symbol(part);
    for (const auto& [position, domain] : symbol.points) {
      if (axiom_depth == 0) add_point(domain, part.operand(position));
    }
    if (!symbol.axiom.is_null()) add(with_operands_of(part, symbol.axiom), axiom_depth + 1);
  }
  if (!part.is_binder() || axiom_depth > 0) return;
  binders_.push_back(part);
  const Term variable = terms_.bound(part->height);
  contains(part, [&](Term test) {
    const Term point = only_solution(test, variable);
    if (!point.is_null() && (point->variables.empty() || point->variables[0] >= 0)) add_point(part->index, point);
    return false;
  });
}

void Grounding::add_point(int32_t domain, Term point) {
  std::vector<Term>& points = points_[domain];
  if (points.size() < kMostPoints && std::find(points.begin(), points.end(), point) == points.end())
    points.push_back(point);
}

Term Grounding::new_witness(int32_t domain) {
  const Term witness = terms_.new_symbol({});
  points_[domain].push_back(witness);
  admitted_[domain].push_back(witness);
  return witness;
}

void Grounding::explain(Term binder) {
  if (binder.is(Op::Sum)) return sums_.push_back(binder);
  const Term variable = terms_.new_variable();
  const Term body = open(binder, 0, variable);
  if (binder.is(Op::Always)) return universals_.push_back({variable, binder->index, implies(binder, body)});
  universals_.push_back({variable, binder->index, implies(body, binder)});
  add(implies(binder, open(binder, 0, new_witness(binder->index))));
}

/// Unless a sum has a negative term, it is at least any one of its terms. And two sums that agree at each point are
/// equal.
void Grounding::explain_sum(size_t position) {
  const Term total = sums_[position];
  const int32_t domain = total->index;
  const Split parts = split(total, domain);
  Term has_negative = negation(not_negative(parts.summand));
  if (!has_negative.equals(0)) has_negative = substitute(has_negative, parts.variable, new_witness(domain));
  const Term covers = at_most(gate(parts.is_outside, parts.summand), parts.rest);
  universals_.push_back({parts.variable, domain, either(has_negative, covers)});

  std::vector<Term> earlier;
  for (size_t i = 0; i < position; ++i) {
    if (sums_[i]->index == domain) earlier.push_back(sums_[i]);
  }
  if (earlier.size() > kMostPairedSums) return;
  for (const Term other : earlier) combinations_.push_back(total - other);
}

void Grounding::cancel_sums(Term combination) {
  std::set<int32_t> domains;
  contains(combination, [&](Term part) {
    if (part.is(Op::Sum)) domains.insert(part->index);
    return false;
  });
  for (const int32_t domain : domains) {
    if (!sums_in(combination, domain).is_number()) split(combination, domain);
  }
}

/// If the rest is not 0, then some term outside the points has its sign.
Grounding::Split Grounding::split(Term combination, int32_t domain) {
  const Term variable = terms_.new_variable();
  const auto term_of = [&](Term total) { return gate(open(total, 0, variable), open(total, 1, variable)); };
  Split parts{variable, LinearPart(domain, term_of)(combination), terms_.truth(true), sums_in(combination, domain)};
  const auto at = [&](Term term, Term point) { return substitute(term, variable, point); };
  const std::vector<Term>& points = split_points_[domain];
  for (size_t i = 0; i < std::min(points.size(), kMostSplitPoints); ++i) {
    const Term value = at(parts.summand, points[i]);
    parts.rest = parts.rest - gate(at(parts.is_outside, points[i]), value);
    parts.is_outside = both(parts.is_outside, negation(same(variable, points[i])));
    combinations_.push_back(value);
  }
  const Term witness = new_witness(domain);
  const Term value = at(parts.summand, witness);
  combinations_.push_back(value);
  const Term has_sign = choose(is_positive(parts.rest), is_positive(value), is_positive(-value));
  add(either(is_zero(parts.rest), both(at(parts.is_outside, witness), has_sign)));
  return parts;
}

/// Each instance brings new points, so they are let in a few at a time.
void Grounding::instantiate() {
  for (const auto& [domain, points] : points_) {
    std::vector<Term>& admitted = admitted_[domain];
    const size_t most = admitted.size() + kPointsPerRound;
    for (const Term point : points) {
      if (admitted.size() < most && std::find(admitted.begin(), admitted.end(), point) == admitted.end())
        admitted.push_back(point);
    }
  }
  for (Universal& universal : universals_) {
    const std::vector<Term>& points = admitted_[universal.domain];
    for (; universal.tried < points.size(); ++universal.tried)
      add(substitute(universal.truth, universal.variable, points[universal.tried]));
  }
}

}  // namespace relc::prove

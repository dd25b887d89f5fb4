// Builds terms in normal form.
#pragma once

#include <vector>

#include "compiler/prove/term.h"

namespace relc::prove {

/// A linear combination of atoms, while it is being put together or taken apart.
struct Combination {
  struct Part {
    Term atom;
    Integer weight;
  };
  Integer constant;
  std::vector<Part> parts;

  Combination() = default;
  explicit Combination(Term term) { add(term); }

  void add(Term term, const Integer& factor = Integer(1));
  /// The greatest common divisor of the weights.
  Integer divisor() const;
  Term build(Terms& terms);
};

Term operator+(Term left, Term right);
Term operator-(Term left, Term right);
Term operator-(Term term);
Term operator*(Term left, Term right);
Term operator*(Term term, const Integer& factor);
Term operator+(Term term, int64_t number);
Term operator*(Term term, int64_t factor);
// Each of the three divisions gives some number if the divisor is zero.
Term floor_divide(Term dividend, Term divisor);
Term quotient(Term dividend, Term divisor);
Term modulo(Term dividend, Term divisor);

Term is_zero(Term term);
Term not_negative(Term term);
Term same(Term left, Term right);
Term less(Term left, Term right);
Term at_most(Term left, Term right);
/// `low <= term < end`.
Term within(Term term, Term low, Term end);

Term negation(Term truth);
Term conjunction(Terms& terms, const std::vector<Term>& truths);
Term both(Term left, Term right);
Term either(Term left, Term right);
Term implies(Term premise, Term conclusion);
/// The truths whose conjunction this is, by age.
std::vector<Term> conjuncts(Term truth);

Term choose(Term condition, Term then, Term otherwise);
/// `value` if `condition` holds, else 0.
Term gate(Term condition, Term value);

struct Gate {
  Term condition;
  Term value;
};
/// Any atom is a gate, if only with a condition that always holds.
Gate as_gate(Term atom);

}  // namespace relc::prove

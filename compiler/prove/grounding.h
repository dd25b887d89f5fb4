// Trades binders and symbols for lemmas without quantifiers, so that the solver's question is decidable.
//
// Every lemma is true of the real values, so any set of them is sound. Each round adds more.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include <map>
#include <vector>

#include "compiler/prove/term.h"

namespace relc::prove {

class Grounding {
 public:
  /// `gain` is the part of `claim` whose sums are meant to cancel.
  Grounding(Term claim, Term gain);

  /// The lemmas of one more round. Those of the first are about symbols alone.
  std::vector<Term> next_round();
  bool has_binders() const { return !binders_.empty(); }

 private:
  /// A sum, as its terms at some points and a rest.
  struct Split {
    Term variable;
    Term summand;
    Term is_outside;  ///< Whether the variable is none of the points.
    Term rest;
  };

  /// A truth that holds for every value of its variable.
  struct Universal {
    Term variable;
    int32_t domain = kIntegers;
    Term truth;
    size_t tried = 0;  ///< How many of the domain's points it has been stated at.
  };

  void take(Term term, int32_t axiom_depth);
  void take_part(Term part, int32_t axiom_depth);
  void add(Term lemma, int32_t axiom_depth = 0);
  void add_point(int32_t domain, Term point);
  Term new_witness(int32_t domain);
  void explain(Term binder);
  void explain_sum(size_t position);
  void cancel_sums(Term combination);
  Split split(Term combination, int32_t domain);
  void instantiate();

  Terms& terms_;
  Term gain_;
  int32_t round_ = 0;
  std::vector<Term> lemmas_;
  std::map<int32_t, llvm::DenseSet<uint32_t>> seen_;  ///< By axiom depth.
  std::vector<Term> binders_;
  size_t explained_ = 0;
  std::vector<Term> sums_;
  size_t explained_sums_ = 0;
  std::vector<Term> combinations_;
  std::vector<Universal> universals_;
  std::map<int32_t, std::vector<Term>> points_;        ///< By domain.
  std::map<int32_t, std::vector<Term>> split_points_;  ///< Those that were known when the round began.
  std::map<int32_t, std::vector<Term>> admitted_;      ///< Those at which universals are tried.
};

}  // namespace relc::prove

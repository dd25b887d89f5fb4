// Substitution, and the terms that bind a variable.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <utility>
#include <vector>

#include "compiler/prove/term.h"

namespace relc::prove {

/// Pairs of an atom and its replacement.
using Substitution = std::vector<std::pair<Term, Term>>;

/// Replaces all at once.
Term substitute(Term term, const Substitution& substitution);
Term substitute(Term term, Term atom, Term value);
/// Passes each application of a symbol through `replace`, operands first. With a `variable`, only those that mention
/// it.
Term replace_applications(Term term, llvm::function_ref<Term(Term)> replace, Term variable = {});
/// What the symbol's `axiom` or any other term over its parameters says about this application of it.
Term with_operands_of(Term application, Term term);
/// Whether `test` holds for any part of `term`, or for all of it.
bool contains(Term term, llvm::function_ref<bool(Term)> test);

/// The one value of `variable` that `truth` allows, or null.
Term only_solution(Term truth, Term variable);

/// The finitely many values of a variable for which `condition` holds.
struct Extent {
  Term variable;
  int32_t domain = kIntegers;
  Term condition;
  Term size;  ///< How many there are, or null.
};

Term sum(const Extent& extent, Term value);
Term exists(const Extent& extent, Term truth);
Term always(const Extent& extent, Term truth);

/// Operand `position` of a binder, with `point` for its variable.
Term open(Term binder, size_t position, Term point);

}  // namespace relc::prove

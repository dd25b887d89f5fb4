// The language's values as terms. An array is a term over `index`, so one operation serves for all its elements.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <vector>

#include "compiler/prove/term.h"
#include "compiler/sema/code.h"

namespace relc::prove {

/// The value of this type that starts `offset` words into `array`.
Term slice(Term array, Term offset, const Type& type);
Term word_at(Term array, Term offset);
/// The array of these elements, of `stride` words each.
Term array_of(llvm::ArrayRef<Term> elements, int64_t stride);
Term constant_of(Terms& terms, llvm::ArrayRef<Word> words);

/// The sum of `value` over the positions below `count`.
Term total(Terms& terms, int64_t count, llvm::function_ref<Term(Term)> value);
/// Whether `truth`, which may be an array, holds for all the words of a value of this type.
Term throughout(Term truth, const Type& type);
/// Whether each word of `value` is one that the type allows, word by word.
Term fits(Term value, const Type& type);

// Operators work element by element, on operands of the scalar type `type`, which is not a reference. Overflow is left
// out: where an operation does not fault, it gives the unbounded result.
Term operate(UnaryOperator op, const Type& type, Term operand);
Term operate(BinaryOperator op, const Type& type, Term left, Term right);
Term operate(Comparison op, const Type& type, Term left, Term right);

/// A built-in that draws no random number. One that has no rule here is an unknown function of its arguments. Null if
/// not even that can be said of it.
Term apply_builtin(Builtin builtin, const std::vector<const Type*>& types, const std::vector<Term>& arguments,
                   const Type& result);
/// A conversion between scalar types that are not references.
Term convert_number(Term value, const Type& from, const Type& to);

}  // namespace relc::prove

// The language's operations on single numbers, worked out in 128 bits and then checked. Each throws its faults.
#pragma once

#include "compiler/interp/failure.h"
#include "compiler/sema/code.h"

namespace relc::interp {

/// The number as a word, or an `overflow` fault.
Word narrow(Wide number, Span at);
bool fits(const Type& type, Word word);

/// `kind` is the operands'. `Min` and `Max` take two at a time.
Word unary(Operator op, TypeKind kind, Word x, Span at);
Word binary(Operator op, TypeKind kind, Word a, Word b, Span at);
Word power(TypeKind kind, Word x, Word exponent, Span at, Meter& meter);

/// Between any two scalar types that are not references.
Word convert_number(TypeKind from, const Type& to, Word x, Span at);

/// Moves the SplitMix64 generator on, and returns an index below `choices`, which is at most 2^64.
Wide draw(uint64_t& state, Wide choices);

}  // namespace relc::interp

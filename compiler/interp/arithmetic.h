// The language's operations on single numbers, worked out in 128 bits and then checked. Each throws its faults.
#pragma once

#include <span>

#include "compiler/interp/failure.h"
#include "compiler/sema/code.h"

namespace relc::interp {

/// The number as a word, or an `overflow` fault.
Word narrow(Wide number, Span at);
/// Says that a scalar is outside its type's range.
std::string misfit_text(const Type& scalar, Word word);
[[noreturn]] void fault_at_index(Word index, int64_t length, Span at);

// In each of these, `kind` is the type of the operands.
Word unary(UnaryOperator op, TypeKind kind, Word x, Span at);
/// On two scalars, `MatrixProduct` is their product.
Word binary(BinaryOperator op, TypeKind kind, Word a, Word b, Span at);
bool compare(Comparison op, TypeKind kind, Word a, Word b);
/// `a`, unless `b` is less.
inline Word least(TypeKind kind, Word a, Word b) { return compare(Comparison::Less, kind, b, a) ? b : a; }
/// `a`, unless `b` is greater.
inline Word greatest(TypeKind kind, Word a, Word b) { return compare(Comparison::Greater, kind, b, a) ? b : a; }
Word absolute(TypeKind kind, Word x, Span at);
Word round_down(TypeKind kind, Word x, Span at);
Word round_up(TypeKind kind, Word x, Span at);
/// A half goes away from zero.
Word round_to_nearest(TypeKind kind, Word x, Span at);
Word square_root(TypeKind kind, Word x, Span at);
Word power(TypeKind kind, Word x, Word exponent, Span at, Meter& meter);

Word sign(TypeKind kind, Word x);
Word scale(Word x, Word numerator, Word denominator, Span at);
Word unsigned_shift(Word x, Word count, Span at);
/// The hash of some words, from that of all but the last.
Word hash_word(Word before, TypeKind kind, Word word);

/// A word with its type, where two operands need not have the same.
struct Number {
  TypeKind kind;
  Word word;
};

/// The operands have one type, unless they are an int and a fixed in a product or quotient.
Word binary(BinaryOperator op, Number a, Number b, Span at);
/// The operands have one type, or are an int and a fixed.
bool compare(Comparison op, Number a, Number b);
bool are_near(TypeKind kind, std::span<const Word> a, std::span<const Word> b, Number radius);

/// Between any two scalar types that are not references.
Word convert_number(TypeKind from, const Type& to, Word x, Span at);

/// Moves the SplitMix64 generator on, and returns an index below `choices`, which is at most 2^64.
Wide draw(uint64_t& state, Wide choices);

}  // namespace relc::interp

// The language's operations on `big`s. Each throws its faults.
#pragma once

#include "compiler/interp/arithmetic.h"
#include "runtime/engine/big.h"

namespace relc::interp {

using rel::Big;

inline bool holds_bigs(const Type& type) { return type.innermost()->is(TypeKind::Big); }

/// Number `index` of a value that is a big or an array of them. A single one stands for any number.
Big big_of(const Type& type, const Word* words, int64_t index = 0);
void put_big(const Type& type, Word* words, int64_t index, Big number);

Big binary(BinaryOperator op, Big a, Big b, Span at);
bool compare(Comparison op, Big a, Big b);
/// Converts each element, where one of the two types holds bigs.
void convert_bigs(const Type& from, const Word* words, const Type& to, Word* out, Span at);
/// `values` holds the arguments, one after another. The first is of bigs.
void apply_to_bigs(const Expr& expr, const expr::BuiltinCall& call, const Word* values, Word* out);

}  // namespace relc::interp

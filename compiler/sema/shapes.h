// Questions about types that need no program: shapes, widening and common types.
#pragma once

#include "compiler/sema/type.h"

namespace relc::sema {

/// Whether both are scalars, or arrays of the same lengths.
bool same_shape(const Type* a, const Type* b);
/// 0 for a scalar, 1 for a vector, 2 for a matrix.
int rank(const Type* type);

/// A `bool` is a number, since it widens to one.
bool is_number(const Type* type);
bool is_integer(const Type* type);
/// Whether `<` takes it.
bool is_ordered(const Type* type);
bool is_any_object(const Type* type);

/// Whether a value of `from` becomes a `to` by itself. Ranges count as `int`.
bool widens(const Type* from, const Type* to);

/// The lengths of `shape` around `scalar`.
const Type* with_scalar(TypeTable& types, const Type* shape, const Type* scalar);
/// With `int`, `fixed` or `float` in place of a range. Records, lists and unions keep the ranges inside them.
const Type* plain(TypeTable& types, const Type* type);
/// The scalar type that both scalars widen to, or null.
const Type* common_scalar(TypeTable& types, const Type* a, const Type* b);

}  // namespace relc::sema

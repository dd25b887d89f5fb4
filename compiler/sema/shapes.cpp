// Questions about types that need no program: shapes, widening and common types.
#include "compiler/sema/shapes.h"

namespace relc::sema {

bool same_shape(const Type* a, const Type* b) {
  if (!a->is_array() || !b->is_array()) return a->is_array() == b->is_array();
  return a->length == b->length && same_shape(a->element, b->element);
}

int rank(const Type* type) { return type->is_array() ? 1 + rank(type->element) : 0; }

bool is_integer(const Type* type) { return type->is(TypeKind::Int) || type->is(TypeKind::Bool); }

bool is_number(const Type* type) {
  return is_integer(type) || type->is(TypeKind::Fixed) || type->is(TypeKind::Float) || type->is(TypeKind::Big);
}

bool is_ordered(const Type* type) { return is_number(type) || type->is(TypeKind::Enum); }

bool is_any_object(const Type* type) { return type->is(TypeKind::Reference) && type->declaration < 0; }

bool widens(const Type* from, const Type* to) {
  if (from == to) return true;
  if (!same_shape(from, to)) return false;
  from = from->innermost();
  to = to->innermost();
  if (is_any_object(to)) return from->is(TypeKind::Reference);
  if (from->is(TypeKind::Fixed)) return to->is(TypeKind::Fixed) || to->is(TypeKind::Big);
  if (from->is(TypeKind::Float)) return to->is(TypeKind::Float);
  return from == to || (is_integer(from) && is_number(to) && !to->is(TypeKind::Bool));
}

const Type* with_scalar(TypeTable& types, const Type* shape, const Type* scalar) {
  if (!shape->is_array()) return scalar;
  if (shape->innermost() == scalar) return shape;
  return types.array(with_scalar(types, shape->element, scalar), shape->length, shape->declaration);
}

const Type* plain(TypeTable& types, const Type* type) {
  const Type* scalar = type->innermost();
  if (!scalar->is_bounded()) return type;
  if (scalar->is(TypeKind::Float)) return with_scalar(types, type, types.floating());
  return with_scalar(types, type, scalar->is(TypeKind::Int) ? types.integer() : types.fixed());
}

const Type* common_scalar(TypeTable& types, const Type* a, const Type* b) {
  if (widens(a, b)) return plain(types, b);
  if (widens(b, a)) return plain(types, a);
  return a->is(TypeKind::Reference) && b->is(TypeKind::Reference) ? types.reference(-1) : nullptr;
}

}  // namespace relc::sema

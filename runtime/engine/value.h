// Where the scalars of a value are among its words.
//
// A value is laid out leaf by leaf. A leaf is one scalar field together with every array around it, so an array of
// records holds all its first fields, then all its second ones. Within a leaf, arrays are row-major.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/engine/lookup.h"
#include "runtime/engine/schema.h"

namespace rel {

/// Whether the type is made of members, each of which has leaves of its own.
inline bool has_members(const TypeInfo& type) { return type.kind == ValueKind::Record; }
inline const List<VariableInfo>& members_of(const Schema& schema, const TypeInfo& type) {
  return schema.records[type.declaration].fields;
}
inline bool is_scalar(const TypeInfo& type) { return type.kind != ValueKind::Array && !has_members(type); }

/// `count` scalars of one type, side by side from word `offset` of a value.
struct Leaf {
  const TypeInfo& scalar;
  int32_t offset;
  int32_t count;
};

/// Calls `visit(Leaf)` for each leaf, in the order of their words, of `copies` values that start at word `offset`.
template <typename Visit>
void for_each_leaf(const Schema& schema, const TypeInfo& type, Visit&& visit, int32_t offset = 0, int32_t copies = 1) {
  if (type.kind == ValueKind::Void) return;
  const TypeInfo& inner = scalar_of(schema, type);
  if (!has_members(inner)) return static_cast<void>(visit(Leaf{inner, offset, copies * type.words}));
  copies *= type.words / inner.words;
  for (const VariableInfo& member : members_of(schema, inner)) {
    for_each_leaf(schema, schema.types[member.type], visit, offset + copies * member.offset, copies);
  }
}

/// The leaves of a list of globals, fields or parameters, with offsets from the start of the first.
template <typename Visit>
void for_each_leaf(const Schema& schema, const List<VariableInfo>& variables, Visit&& visit) {
  for (const VariableInfo& variable : variables) {
    for_each_leaf(schema, schema.types[variable.type], visit, variable.offset);
  }
}

/// A value, or an element or field at any depth inside one. It holds positions, so it serves any run of words.
///
/// It is number `index` of `outer` values of its type that are laid out together from word `base`. So its leaf
/// `{offset, count}` starts at word `base + outer * offset + index * count`.
struct Part {
  const TypeInfo* type;
  size_t base = 0;
  size_t outer = 1;
  size_t index = 0;

  /// Of a scalar.
  size_t position() const { return base + index; }
  /// Takes a leaf of this part's own type.
  size_t position(const Leaf& leaf) const {
    return base + outer * static_cast<size_t>(leaf.offset) + index * static_cast<size_t>(leaf.count);
  }
  Part element(const Schema& schema, int64_t at) const {
    const auto length = static_cast<size_t>(type->length);
    return {&schema.types[type->element], base, outer * length, index * length + static_cast<size_t>(at)};
  }
  Part member(const Schema& schema, const VariableInfo& info) const {
    return {&schema.types[info.type], base + outer * static_cast<size_t>(info.offset), outer, index};
  }
};

/// A global, field or parameter, among the words of its whole list.
inline Part part_of(const Schema& schema, const VariableInfo& variable) {
  return {&schema.types[variable.type], static_cast<size_t>(variable.offset)};
}

/// Calls `visit(Part)` for each scalar, in the order in which the value is printed, for as long as that returns true.
template <typename Visit>
bool each_scalar(const Schema& schema, Part part, Visit&& visit) {
  if (is_scalar(*part.type)) return part.type->kind == ValueKind::Void || visit(part);
  if (part.type->kind == ValueKind::Array) {
    for (int32_t at = 0; at < part.type->length; ++at) {
      if (!each_scalar(schema, part.element(schema, at), visit)) return false;
    }
    return true;
  }
  for (const VariableInfo& member : members_of(schema, *part.type)) {
    if (!each_scalar(schema, part.member(schema, member), visit)) return false;
  }
  return true;
}

/// The member of a part in which a word lies.
const VariableInfo& member_holding(const Schema& schema, Part part, size_t word);
/// The scalar that is one word of a value.
Part scalar_at(const Schema& schema, const TypeInfo& type, size_t word);

/// Copies a part out of `words`, as a value by itself. `out` may be `words`.
void read_part(const Schema& schema, Part part, const Word* words, Word* out);
/// Copies a value into a part of `words`.
void write_part(const Schema& schema, Part part, const Word* value, Word* words);

/// Writes what a part starts as: zeros, the lowest value of a range that has no 0, and the defaults of records.
void write_initial(const Schema& schema, Part part, Word* words);
/// Writes the default of `field`, which is the part.
void write_default(const Schema& schema, const VariableInfo& field, Part part, Word* words);

}  // namespace rel

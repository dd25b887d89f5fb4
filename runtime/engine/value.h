// Where the scalars of a value are among its words.
//
// A value is laid out leaf by leaf. A leaf is one scalar field together with every array around it, so an array of
// records holds all its first fields, then all its second ones. Within a leaf, arrays are row-major.
//
// Three more kinds of type are laid out like records:
// - A list has a length, a start and an array of items. Element `i` is item `(start + i) % capacity`. The other items,
//   and the start itself, are no part of the value.
// - A union has its case, and then the fields of every case. Those of the other cases hold their defaults.
// - A big has the two words of `Big`.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/engine/big.h"
#include "runtime/engine/lookup.h"
#include "runtime/engine/schema.h"

namespace rel {

// Positions among the members.
constexpr int32_t kListLength = 0;
constexpr int32_t kListStart = 1;
constexpr int32_t kListItems = 2;
constexpr int32_t kUnionCase = 0;
constexpr int32_t kBigSignificand = 0;
constexpr int32_t kBigScale = 1;

/// Whether the type is made of members, each of which has leaves of its own.
inline bool has_members(const TypeInfo& type) {
  return kind_of(type) > ValueKind::Array && type.kind != ValueKind::Text;
}
inline bool has_list(const TypeInfo& type) { return !kIsPlainRuntime && type.has_list != 0; }
inline const List<VariableInfo>& members_of(const Schema& schema, const TypeInfo& type) {
  if (type.kind == ValueKind::Record) return schema.records[type.declaration].fields;
  return type.kind == ValueKind::Union ? schema.unions[type.declaration].members : schema.layouts[type.declaration];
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
  Part member(const Schema& schema, int32_t which) const { return member(schema, members_of(schema, *type)[which]); }
  /// Of a member that is a scalar with only scalars before it, such as a list's length.
  size_t position_of(int32_t which) const { return base + outer * static_cast<size_t>(which) + index; }
};

/// The elements of an array or list. A list's length and start are kept in range, since a failure's holes can be stale.
class Elements {
 public:
  Elements(const Schema& schema, Part part, const Word* words)
      : schema_(schema), items_(part), size_(part.type->length) {
    if (kind_of(*part.type) != ValueKind::List) return;
    const Word length = words[part.position_of(kListLength)];
    if (length < size_) size_ = length < 0 ? 0 : static_cast<int32_t>(length);
    start_ = words[part.position_of(kListStart)] & INT32_MAX;
    items_ = part.member(schema, kListItems);
  }

  int32_t size() const { return size_; }
  Part operator[](int64_t at) const {
    return items_.element(schema_, start_ == 0 ? at : (start_ + at) % items_.type->length);
  }

 private:
  const Schema& schema_;
  Part items_;
  int32_t size_;
  Word start_ = 0;
};

inline bool has_elements(const TypeInfo& type) {
  return type.kind == ValueKind::Array || kind_of(type) == ValueKind::List;
}

/// The case that a union holds; its first, if the words are stale.
inline const CaseInfo& case_of(const Schema& schema, Part part, const Word* words) {
  const List<CaseInfo>& cases = schema.unions[part.type->declaration].cases;
  const Word which = words[part.position_of(kUnionCase)];
  return cases[which >= 0 && which < cases.size ? which : 0];
}

inline Big big_at(Part part, const Word* words) {
  return {words[part.position_of(kBigSignificand)], words[part.position_of(kBigScale)]};
}

inline void put_big(Part part, Big number, Word* words) {
  words[part.position_of(kBigSignificand)] = number.significand;
  words[part.position_of(kBigScale)] = number.scale;
}

/// A global, field or parameter, among the words of its whole list.
inline Part part_of(const Schema& schema, const VariableInfo& variable) {
  return {&schema.types[variable.type], static_cast<size_t>(variable.offset)};
}

/// Calls `visit(Part)` for a part and then for each part inside it, in the order in which the value is printed, for as
/// long as that returns true. A list's length and a union's case come first, and are read after their visit.
template <typename Visit>
bool each_part(const Schema& schema, Part part, const Word* words, Visit&& visit) {
  if (!visit(part)) return false;
  if (is_scalar(*part.type)) return true;
  const bool is_union = kind_of(*part.type) == ValueKind::Union;
  if ((is_union || kind_of(*part.type) == ValueKind::List) && !visit(part.member(schema, 0))) return false;
  if (has_elements(*part.type)) {
    const Elements elements(schema, part, words);
    for (int32_t at = 0; at < elements.size(); ++at) {
      if (!each_part(schema, elements[at], words, visit)) return false;
    }
    return true;
  }
  for (const VariableInfo& member : is_union ? case_of(schema, part, words).fields : members_of(schema, *part.type)) {
    if (!each_part(schema, part.member(schema, member), words, visit)) return false;
  }
  return true;
}

/// As `each_part`, for the scalars alone.
template <typename Visit>
bool each_scalar(const Schema& schema, Part part, const Word* words, Visit&& visit) {
  return each_part(schema, part, words,
                   [&](Part one) { return !is_scalar(*one.type) || one.type->kind == ValueKind::Void || visit(one); });
}

/// Calls `visit(scalar type, from, to, count)` for each run of words that the world's hash takes: all but the starts of
/// lists and the items past their ends. A run is at word `from`, and would be at `to` if every list started at 0.
/// `read(position)` gives a word.
template <typename Read, typename Visit>
void for_each_hashed_run(const Schema& schema, Part from, Part to, Read&& read, Visit&& visit) {
  const TypeInfo& type = *from.type;
  if (!has_list(type)) {
    return for_each_leaf(schema, type, [&](const Leaf& leaf) {
      visit(leaf.scalar, from.position(leaf), to.position(leaf), leaf.count);
    });
  }
  if (!has_elements(type)) {
    for (const VariableInfo& member : members_of(schema, type)) {
      for_each_hashed_run(schema, from.member(schema, member), to.member(schema, member), read, visit);
    }
    return;
  }
  Word length = type.length;
  Word start = 0;
  if (type.kind == ValueKind::List) {
    length = read(from.position_of(kListLength));
    start = read(from.position_of(kListStart));
    visit(*from.member(schema, kListLength).type, from.position_of(kListLength), to.position_of(kListLength), 1);
    from = from.member(schema, kListItems);
    to = to.member(schema, kListItems);
  }
  for (Word at = 0; at < length; ++at) {
    for_each_hashed_run(schema, from.element(schema, (start + at) % type.length), to.element(schema, at), read, visit);
  }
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

/// Gives a value the one form that all equal values have: each list starts at 0, and what is no part of the value is
/// as a new variable has it. Lengths, starts and cases must be in range.
void tidy(const Schema& schema, Part part, Word* words);
void tidy(const Schema& schema, const List<VariableInfo>& variables, Word* words);

/// Whether words from outside are a value at all: each bool, member, length, case, text and big is one. Ranges that the
/// rules declare are left to the rules.
bool is_well_formed(const Schema& schema, Part part, const Word* words);

/// Whether a scalar from outside is one that a world can hold, references aside.
inline bool is_storable(const TypeInfo& scalar, Word word) {
  return in_range(scalar, word) && (scalar.kind != ValueKind::Float || (word >= 0 && word <= Word{UINT32_MAX}));
}
/// Whether each word of a value is something by itself: the type holds no list, union or big.
inline bool is_flat(const Schema& schema, const TypeInfo& type) {
  const TypeInfo& inner = scalar_of(schema, type);
  if (inner.kind != ValueKind::Record) return !has_members(inner);
  for (const VariableInfo& member : members_of(schema, inner)) {
    if (!is_flat(schema, schema.types[member.type])) return false;
  }
  return true;
}

/// Whether every scalar of the value is what its type starts as.
bool is_blank(const Schema& schema, Part part, const Word* words);

}  // namespace rel

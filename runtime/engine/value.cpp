// Finds and copies the parts of values, and gives them their initial words.
#include "runtime/engine/value.h"

#include <string.h>

namespace rel {
namespace {

size_t bytes_of(const Leaf& leaf) { return static_cast<size_t>(leaf.count) * sizeof(Word); }

void write_zeros(const Schema& schema, Part part, Word* words) {
  for_each_leaf(schema, *part.type, [&](const Leaf& leaf) {
    const Word zero = zero_of(leaf.scalar);
    for (Word *at = words + part.position(leaf), *end = at + leaf.count; at != end; ++at) *at = zero;
  });
}

void reverse_words(Word* first, Word* end) {
  for (; first + 1 < end; ++first) {
    const Word word = *first;
    *first = *--end;
    *end = word;
  }
}

void tidy_list(const Schema& schema, Part list, Word* words) {
  Word& start = words[list.position_of(kListStart)];
  const Word length = words[list.position_of(kListLength)];
  const Part items = list.member(schema, kListItems);
  for_each_leaf(schema, *items.type, [&](const Leaf& leaf) {
    const Word width = leaf.count / list.type->length;
    Word* const first = words + items.position(leaf);
    Word* const end = first + leaf.count;
    if (start != 0) {
      reverse_words(first, first + start * width);
      reverse_words(first + start * width, end);
      reverse_words(first, end);
    }
    const Word zero = zero_of(leaf.scalar);
    for (Word* idle = first + length * width; idle != end; ++idle) *idle = zero;
  });
  start = 0;
}

}  // namespace

const VariableInfo& member_holding(const Schema& schema, Part part, size_t word) {
  const VariableInfo* member = members_of(schema, *part.type).end() - 1;
  while (part.member(schema, *member).base > word) --member;
  return *member;
}

Part scalar_at(const Schema& schema, const TypeInfo& type, size_t word) {
  Part part = {&type};
  while (!is_scalar(*part.type)) {
    part = part.type->kind == ValueKind::Array ? part.element(schema, 0)
                                               : part.member(schema, member_holding(schema, part, word));
  }
  part.index = word - part.base;
  return part;
}

void read_part(const Schema& schema, Part part, const Word* words, Word* out) {
  for_each_leaf(schema, *part.type,
                [&](const Leaf& leaf) { memmove(out + leaf.offset, words + part.position(leaf), bytes_of(leaf)); });
}

void write_part(const Schema& schema, Part part, const Word* value, Word* words) {
  for_each_leaf(schema, *part.type,
                [&](const Leaf& leaf) { memmove(words + part.position(leaf), value + leaf.offset, bytes_of(leaf)); });
}

void write_initial(const Schema& schema, Part part, Word* words) {
  const TypeInfo& inner = scalar_of(schema, *part.type);
  if (!has_members(inner) || inner.kind == ValueKind::List) return write_zeros(schema, part, words);
  if (part.type->kind == ValueKind::Array) {
    for (int32_t at = 0; at < part.type->length; ++at) write_initial(schema, part.element(schema, at), words);
    return;
  }
  for (const VariableInfo& member : members_of(schema, *part.type)) {
    write_default(schema, member, part.member(schema, member), words);
  }
}

void write_default(const Schema& schema, const VariableInfo& field, Part part, Word* words) {
  if (field.value.size == 0) return write_initial(schema, part, words);
  for_each_leaf(schema, *part.type, [&](const Leaf& leaf) {
    Word* out = words + part.position(leaf);
    for (int32_t at = 0; at < leaf.count; ++at) out[at] = field.value[leaf.offset + at].get();
  });
}

void tidy(const Schema& schema, Part part, Word* words) {
  const TypeInfo& type = *part.type;
  if (!has_members(scalar_of(schema, type))) return;
  if (type.kind == ValueKind::List) tidy_list(schema, part, words);
  if (has_elements(type)) {
    const Elements elements(schema, part, words);
    for (int32_t at = 0; at < elements.size(); ++at) tidy(schema, elements[at], words);
    return;
  }
  if (type.kind != ValueKind::Union) {
    for (const VariableInfo& member : members_of(schema, type)) tidy(schema, part.member(schema, member), words);
    return;
  }
  const CaseInfo& held = case_of(schema, part, words);
  for (const CaseInfo& one : schema.unions[type.declaration].cases) {
    for (const VariableInfo& field : one.fields) {
      if (&one != &held) write_default(schema, field, part.member(schema, field), words);
      tidy(schema, part.member(schema, field), words);
    }
  }
}

void tidy(const Schema& schema, const List<VariableInfo>& variables, Word* words) {
  for (const VariableInfo& variable : variables) tidy(schema, part_of(schema, variable), words);
}

bool is_well_formed(const Schema& schema, Part part, const Word* words) {
  return each_part(schema, part, words, [&](Part one) {
    const auto fits = [&](Part scalar) { return in_range(*scalar.type, words[scalar.position()]); };
    switch (kind_of(*one.type)) {
      case ValueKind::Bool:
      case ValueKind::Enum: return fits(one);
      case ValueKind::List: return fits(one.member(schema, kListLength)) && fits(one.member(schema, kListStart));
      case ValueKind::Union: return fits(one.member(schema, kUnionCase));
      case ValueKind::Text: return fits(one) && words[one.position()] < schema.strings.size;
      case ValueKind::Big: return is_valid(big_at(one, words));
      case ValueKind::Void:
      case ValueKind::Int:
      case ValueKind::Fixed:
      case ValueKind::Float:
      case ValueKind::Reference:
      case ValueKind::Array:
      case ValueKind::Record: break;
    }
    return true;
  });
}

bool is_blank(const Schema& schema, Part part, const Word* words) {
  return each_scalar(schema, part, words,
                     [&](Part scalar) { return words[scalar.position()] == zero_of(*scalar.type); });
}

}  // namespace rel

// Finds and copies the parts of values, and gives them their initial words.
#include "runtime/engine/value.h"

#include <string.h>

namespace rel {
namespace {

size_t bytes_of(const Leaf& leaf) { return static_cast<size_t>(leaf.count) * sizeof(Word); }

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
  if (!has_members(scalar_of(schema, *part.type))) {
    return for_each_leaf(schema, *part.type, [&](const Leaf& leaf) {
      const Word zero = zero_of(leaf.scalar);
      for (Word *at = words + part.position(leaf), *end = at + leaf.count; at != end; ++at) *at = zero;
    });
  }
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

}  // namespace rel

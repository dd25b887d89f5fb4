// Makes types, and works out their leaves.
#include "compiler/sema/type.h"

#include <algorithm>
#include <utility>

namespace relc {

void write_initial(const Type& type, Word* out) {
  for (const Leaf& leaf : type.leaves) {
    if (leaf.initial.size() == 1) {
      std::fill_n(out + leaf.offset, leaf.count(), leaf.initial[0]);
      continue;
    }
    for (int64_t done = 0; done < leaf.count(); done += std::ssize(leaf.initial)) {
      std::copy(leaf.initial.begin(), leaf.initial.end(), out + leaf.offset + done);
    }
  }
}

std::vector<Word> initial_value(const Type& type) {
  std::vector<Word> words(type.words);
  write_initial(type, words.data());
  return words;
}

const Type* TypeTable::array(const Type* element, int64_t length, int32_t index_enum) {
  return intern({.kind = TypeKind::Array,
                 .declaration = index_enum,
                 .element = element,
                 .length = length,
                 .has_list = element->has_list,
                 .words = element->words * length,
                 .depth = element->depth + 1});
}

bool Type::has_text() const {
  return std::ranges::any_of(leaves, [](const Leaf& leaf) { return leaf.scalar()->is(TypeKind::Text); });
}

const Type* TypeTable::range_of(TypeKind kind, Word low, Word high) {
  if (kind == TypeKind::Float) return intern({.kind = kind, .float_range = {{low, high}}});
  return intern({.kind = kind, .low = low, .high = high});
}

const Type* TypeTable::record(int32_t index, std::vector<Member> members) {
  return with_members({.kind = TypeKind::Record, .declaration = index}, std::move(members));
}

const Type* TypeTable::big() {
  return with_members({.kind = TypeKind::Big}, {{"significand", integer()}, {"exponent", integer()}});
}

const Type* TypeTable::list(const Type* element, int64_t capacity) {
  return with_members(
      {.kind = TypeKind::List, .element = element, .length = capacity, .has_list = true},
      {{"length", range(0, capacity)}, {"start", range(0, capacity - 1)}, {"items", array(element, capacity)}});
}

const Type* TypeTable::union_of(int32_t index, int64_t cases, std::vector<Member> fields) {
  fields.insert(fields.begin(), {"case", range(0, cases - 1)});
  return with_members({.kind = TypeKind::Union, .declaration = index}, std::move(fields));
}

const Type* TypeTable::with_members(Type type, std::vector<Member> members) {
  type.words = 0;
  int32_t leaves = 0;
  for (Member& member : members) {
    member.offset = std::exchange(type.words, type.words + member.type->words);
    member.first_leaf = std::exchange(leaves, leaves + static_cast<int32_t>(member.type->leaves.size()));
    type.depth = std::max(type.depth, member.type->depth + 1);
    type.has_list = type.has_list || member.type->has_list;
  }
  type.members = std::move(members);
  return intern(std::move(type));
}

const Type* TypeTable::intern(Type type) {
  const Key key = {type.kind, type.low, type.high, type.declaration, type.element, type.length, type.float_range};
  for (const TypeTable* table = this; table != nullptr; table = table->base_) {
    if (const auto known = table->known_.find(key); known != table->known_.end()) return known->second;
  }
  Type& made = types_.emplace_back(std::move(type));
  known_[key] = &made;
  made.leaves = leaves_of(made);
  return &made;
}

std::vector<Leaf> TypeTable::leaves_of(const Type& type) {
  if (type.is(TypeKind::Void)) return {};
  const Word lowest = type.float_range ? type.float_range->first : type.low;
  if (type.is_scalar()) return {{.type = &type, .initial = {type.holds(0) ? 0 : lowest}}};
  std::vector<Leaf> leaves;
  if (type.is_array()) {
    for (Leaf leaf : type.element->leaves) {
      leaf.type = array(leaf.type, type.length, type.declaration);
      leaf.offset *= type.length;
      leaf.list = -1;
      leaf.subscripts.insert(leaf.subscripts.begin(), 0);
      leaves.push_back(std::move(leaf));
    }
  }
  for (const Member& member : type.members) {
    for (Leaf leaf : member.type->leaves) {
      if (type.is(TypeKind::List)) leaf.initial = leaf.type->leaves[0].initial;
      if (!member.initial.empty()) {
        const std::span<const Word> words = words_of(leaf, member.initial.data());
        const bool is_uniform = std::adjacent_find(words.begin(), words.end(), std::not_equal_to()) == words.end();
        leaf.initial.assign(words.begin(), is_uniform ? words.begin() + 1 : words.end());
      }
      leaf.offset += member.offset;
      if (leaf.list >= 0) leaf.list += member.first_leaf;
      if (type.is(TypeKind::List) && member.type->is_array() && !member.type->has_list) leaf.list = 0;
      if (type.is(TypeKind::List) && member.name == "start") leaf.is_list_start = true;
      const std::string step = type.is(TypeKind::List) && member.type->is_array() ? "" : "." + member.name;
      leaf.path.insert(0, step);
      for (size_t& position : leaf.subscripts) position += step.size();
      leaves.push_back(std::move(leaf));
    }
  }
  return leaves;
}

}  // namespace relc

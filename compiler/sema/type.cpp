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
                 .words = element->words * length,
                 .depth = element->depth + 1});
}

const Type* TypeTable::record(int32_t index, std::vector<Member> members) {
  Type type{.kind = TypeKind::Record, .declaration = index, .words = 0};
  int32_t leaves = 0;
  for (Member& member : members) {
    member.offset = std::exchange(type.words, type.words + member.type->words);
    member.first_leaf = std::exchange(leaves, leaves + static_cast<int32_t>(member.type->leaves.size()));
    type.depth = std::max(type.depth, member.type->depth + 1);
  }
  type.members = std::move(members);
  return intern(std::move(type));
}

const Type* TypeTable::intern(Type type) {
  const Key key = {type.kind, type.low, type.high, type.declaration, type.element, type.length};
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
  if (type.is_scalar()) return {{.type = &type, .initial = {type.low > 0 || type.high < 0 ? type.low : 0}}};
  std::vector<Leaf> leaves;
  if (type.is_array()) {
    for (Leaf leaf : type.element->leaves) {
      leaf.type = array(leaf.type, type.length, type.declaration);
      leaf.offset *= type.length;
      leaves.push_back(std::move(leaf));
    }
  }
  for (const Member& member : type.members) {
    for (Leaf leaf : member.type->leaves) {
      if (!member.initial.empty()) {
        const std::span<const Word> words = words_of(leaf, member.initial.data());
        const bool is_uniform = std::adjacent_find(words.begin(), words.end(), std::not_equal_to()) == words.end();
        leaf.initial.assign(words.begin(), is_uniform ? words.begin() + 1 : words.end());
      }
      leaf.offset += member.offset;
      leaf.path.insert(0, "." + member.name);
      leaves.push_back(std::move(leaf));
    }
  }
  return leaves;
}

}  // namespace relc

// The interpreter's world: plain objects in ordered sets, and savepoints to go back to.
#include "compiler/interp/store.h"

#include <algorithm>

namespace relc::interp {

bool Store::Order::operator()(Probe a, Probe b) const {
  for (const int32_t key : *keys) {
    if (a.words[key] != b.words[key]) return a.words[key] < b.words[key];
  }
  return a.id < b.id;
}

Store::Store(const WorldShape& shape, std::pmr::memory_resource* memory)
    : shape_(shape),
      memory_(memory),
      globals_(shape.globals.initial.begin(), shape.globals.initial.end(), memory),
      objects_(memory),
      indexes_(shape.types.size(), memory),
      savepoints_(memory) {
  for (size_t type = 0; type < shape.types.size(); ++type) {
    for (const KeySet& keys : shape.types[type].indexes) indexes_[type].emplace_back(Order{&keys});
  }
}

Object* Store::find(Word id) {
  const auto found = objects_.find(id);
  return found == objects_.end() || found->second.is_erased ? nullptr : &found->second;
}

const Store::Index& Store::index(int32_t type, std::span<const int32_t> keys) const {
  const std::vector<KeySet>& sets = shape_.types[type].indexes;
  size_t which = 0;
  while (!std::equal(keys.begin(), keys.end(), sets[which].begin(), sets[which].end())) ++which;
  return indexes_[type][which];
}

Object* Store::next_match(const Index& index, Probe after) {
  const auto next = index.upper_bound(after);
  if (next == index.end()) return nullptr;
  const bool has_other_keys = index.key_comp()(Probe{after.words, (*next)->id}, *next);
  return has_other_keys ? nullptr : *next;
}

Object* Store::find_fact(int32_t relation, const Word* keys) const {
  return next_match(index(relation, shape_.types[relation].all_keys), {keys});
}

void Store::write(Word owner, Word& slot, Word value) {
  if (slot == value) return;
  Savepoint& savepoint = savepoints_.back();
  if (owner < savepoint.next_id) savepoint.old_words.try_emplace(&slot, OldWord{owner, slot});
  slot = value;
}

void Store::add(int32_t type, Word id, const Word* words) {
  Object made{.id = id, .type = type, .words{words, words + shape_.types[type].initial.size(), memory_}};
  Object& object = objects_.emplace(id, std::move(made)).first->second;
  try {
    for (Index& index : indexes_[type]) index.insert(index.end(), &object);
  } catch (const std::bad_alloc&) {
    discard(object);
    throw;
  }
}

int64_t Store::erase(Object& root) {
  const std::pmr::vector<Object*> taken = cascade_from(root);
  for (Object* object : taken) remove(*object);
  return static_cast<int64_t>(taken.size());
}

std::pmr::vector<Object*> Store::cascade_from(Object& root) {
  std::pmr::vector<Object*> taken(memory_);
  const auto take = [&, cascade = ++cascades_](Object& object) {
    if (object.cascade != cascade) taken.push_back(&object);
    object.cascade = cascade;
  };
  std::pmr::vector<Word> keys(memory_);
  take(root);
  for (size_t done = 0; done < taken.size(); ++done) {
    const Object& object = *taken[done];
    for (const KeyUse& use : shape_.types[object.type].uses) {
      const ObjectShape& relation = shape_.types[use.relation];
      const Index& facts = index(use.relation, {&use.key, 1});
      keys.assign(relation.marks.size(), object.id);
      for (auto at = facts.upper_bound(Probe{keys.data()}); at != facts.end(); ++at) {
        Object& fact = **at;
        if (fact.words[use.key] != object.id) break;
        take(fact);
        for (const int32_t key : relation.all_keys) {
          if (relation.marks[key] == KeyMark::Owned) take(*find(fact.words[key]));
        }
      }
    }
  }
  return taken;
}

void Store::remove(Object& object) {
  Savepoint& savepoint = savepoints_.back();
  if (object.id >= savepoint.next_id) {
    discard(object);
    return;
  }
  std::pmr::vector<Index>& indexes = indexes_[object.type];
  savepoint.erasures.push_back({&object, std::pmr::vector<Entry>(indexes.size(), memory_)});
  for (size_t which = 0; which < indexes.size(); ++which) {
    savepoint.erasures.back().entries[which].node = indexes[which].extract(&object);
  }
  object.is_erased = true;
}

void Store::discard(Object& object) {
  for (Index& index : indexes_[object.type]) index.erase(&object);
  objects_.erase(Word{object.id});
}

void Store::save() {
  savepoints_.push_back(
      {next_id, random_state, decltype(Savepoint::old_words)(memory_), decltype(Savepoint::erasures)(memory_)});
}

void Store::keep() {
  Savepoint inner = std::move(savepoints_.back());
  savepoints_.pop_back();
  // The outer savepoint takes over what it would have recorded itself.
  const Word first_unrecorded = savepoints_.empty() ? 0 : savepoints_.back().next_id;
  std::erase_if(inner.erasures, [&](const Erasure& erasure) {
    const Word id = erasure.object->id;
    return id >= first_unrecorded && objects_.erase(id) != 0;
  });
  if (savepoints_.empty()) return;
  std::erase_if(inner.old_words, [&](const auto& old) { return old.second.owner >= first_unrecorded; });
  Savepoint& outer = savepoints_.back();
  outer.old_words.merge(inner.old_words);
  outer.erasures.splice(outer.erasures.end(), inner.erasures);
}

void Store::undo() {
  Savepoint& savepoint = savepoints_.back();
  for (const std::pmr::vector<Index>& indexes : indexes_) {
    const Index& by_id = indexes.front();
    while (!by_id.empty() && (*by_id.rbegin())->id >= savepoint.next_id) discard(**by_id.rbegin());
  }
  for (const auto& [slot, old] : savepoint.old_words) *slot = old.value;
  for (Erasure& erasure : savepoint.erasures) {
    erasure.object->is_erased = false;
    std::pmr::vector<Index>& indexes = indexes_[erasure.object->type];
    for (size_t which = 0; which < indexes.size(); ++which)
      indexes[which].insert(std::move(erasure.entries[which].node));
  }
  next_id = savepoint.next_id;
  random_state = savepoint.random_state;
  savepoints_.pop_back();
}

}  // namespace relc::interp

// Follows an erasure through keys and owners.
#include "compiler/prove/cascade.h"

#include <algorithm>

#include "compiler/prove/algebra.h"
#include "compiler/prove/binders.h"

namespace relc::prove {

Cascade::Cascade(const Program& program, const World& world, const Cells& cells, const std::vector<Term>& scope,
                 Term root, int32_t root_type)
    : program_(program),
      world_(world),
      cells_(cells),
      scope_(scope),
      terms_(root.terms()),
      root_(root),
      root_type_(root_type),
      types_(world.erased_with(root_type)) {}

Term Cascade::takes(int32_t object_type) {
  const auto [known, is_new] = takes_.try_emplace(object_type);
  if (is_new) {
    const Term by_key = takes_a_key(object_type, terms_.row(), -1);
    known->second = either(is_root(object_type), either(by_key, takes_an_owner(object_type)));
  }
  if (!known->second.is_null()) return known->second;
  // The types form a cycle, so the cascade may be of any length. All that is known is whether it gets past one step.
  std::vector<Term> parameters = scope_;
  parameters.push_back(terms_.row());
  return either(is_root(object_type), both(terms_.new_symbol(parameters, true), spreads()));
}

Term Cascade::is_root(int32_t object_type) const {
  return root_type_ == kAnyObject || root_type_ == object_type ? same(terms_.row(), root_) : terms_.truth(false);
}

Term Cascade::takes_a_key(int32_t relation, Term fact, int32_t except_key) {
  const ObjectType& declared = program_.object_types[relation];
  Term result = terms_.truth(false);
  for (int32_t index = 0; index < declared.keys; ++index) {
    const Type& key_type = *declared.fields[index].type;
    for (const int32_t type : types_) {
      if (index == except_key || !may_name(key_type, type)) continue;
      const Term key = world_.key(relation, index, fact);
      const Term has_type = key_type.declaration == type ? terms_.truth(true) : world_.has_type(key, type);
      result = either(result, both(has_type, substitute(takes(type), terms_.row(), key)));
    }
  }
  return result;
}

Term Cascade::takes_an_owner(int32_t object_type) {
  Term result = terms_.truth(false);
  for (const int32_t relation : world_.dependents(root_type_)) {
    const ObjectType& declared = program_.object_types[relation];
    for (const int32_t finder : world_.finders(relation)) {
      const std::vector<int32_t>& keys = world_.cell(finder).keys;
      const Field& key = declared.fields[keys[0]];
      if (keys.size() > 1 || key.mark != KeyMark::Owned || !may_name(*key.type, object_type)) continue;
      const Term fact = world_.find(cells_, finder, std::vector<Term>(declared.keys, terms_.row()));
      result = either(result, both(world_.is_alive(cells_, relation, fact), takes_a_key(relation, fact, keys[0])));
    }
  }
  return result;
}

/// Whether the root is a key of a fact that can take something else along.
Term Cascade::spreads() const {
  Term result = terms_.truth(false);
  for (const int32_t relation : world_.dependents(root_type_)) {
    const ObjectType& declared = program_.object_types[relation];
    const auto owned = std::count_if(declared.fields.begin(), declared.fields.end(),
                                     [](const Field& field) { return field.mark == KeyMark::Owned; });
    for (int32_t index = 0; index < declared.keys; ++index) {
      const Field& key = declared.fields[index];
      const bool owns_another = owned > (key.mark == KeyMark::Owned ? 1 : 0);
      if (!may_name(*key.type, root_type_) || !(owns_another || can_be_a_key(relation))) continue;
      const Term fact = terms_.new_variable();
      const Extent facts{fact, relation, world_.is_alive(cells_, relation, fact)};
      result = either(result, exists(facts, same(world_.key(relation, index, fact), root_)));
    }
  }
  return result;
}

bool Cascade::can_be_a_key(int32_t object_type) const { return !world_.dependents(object_type).empty(); }

}  // namespace relc::prove

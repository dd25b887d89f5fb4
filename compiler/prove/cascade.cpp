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
  if (const auto known = takes_.find(object_type); known != takes_.end()) return known->second;
  Term goes = takes_a_key(object_type, terms_.row(), kNoKey);
  for (const Ownership& ownership : ownerships_of(object_type)) goes = either(goes, takes_the_owner(ownership));
  return takes_[object_type] = either(is_root(object_type), goes);
}

/// Whether `row` goes, if it is a key of a live fact. Through a type that can hang on itself the cascade may be of any
/// length, and all that is known is whether it gets past its first step.
Term Cascade::takes_as_key(int32_t object_type) {
  const std::vector<int32_t>& dependents = world_.dependents(object_type);
  if (!std::binary_search(dependents.begin(), dependents.end(), object_type)) return takes(object_type);
  if (takes_further_.is_null()) {
    std::vector<Term> parameters = scope_;
    parameters.push_back(terms_.row());
    takes_further_ = both(terms_.new_symbol(parameters, true), spreads());
  }
  return either(is_root(object_type), takes_further_);
}

Term Cascade::sum_by_object(int32_t object_type, Worth worth) {
  return sum_where(object_type, both(takes(object_type), negation(is_root(object_type))), worth);
}

// An owned key is unique, so a live fact stands for exactly one object.
Term Cascade::sum_by_ownership(int32_t object_type, Worth worth) {
  const Term row = terms_.row();
  const Term by_key = takes_a_key(object_type, row, kNoKey);
  Term total = sum_where(object_type, both(by_key, negation(is_root(object_type))), worth);
  Term is_counted = either(is_root(object_type), by_key);
  for (const Ownership& ownership : ownerships_of(object_type)) {
    const auto owned_by = [&](Term fact) { return world_.key(ownership.relation, ownership.key, fact); };
    const Term owns_another = both(names(ownership.relation, ownership.key, row, object_type),
                                   negation(substitute(is_counted, row, owned_by(row))));
    const Term loses_it = both(takes_a_key(ownership.relation, row, ownership.key), owns_another);
    total = total + sum_where(ownership.relation, loses_it, [&](Term fact) { return worth(owned_by(fact)); });
    is_counted = either(is_counted, takes_the_owner(ownership));
  }
  return total;
}

Term Cascade::sum_where(int32_t object_type, Term row_goes, Worth worth) const {
  const Term object = terms_.new_variable();
  const Term goes = both(world_.is_alive(cells_, object_type, object), substitute(row_goes, terms_.row(), object));
  return sum({object, object_type, goes}, worth(object));
}

Term Cascade::is_root(int32_t object_type) const {
  return root_type_ == kAnyObjectType || root_type_ == object_type ? same(terms_.row(), root_) : terms_.truth(false);
}

/// Whether this key of `fact`, which may name an object of this type, does.
Term Cascade::names(int32_t relation, int32_t key, Term fact, int32_t object_type) const {
  const bool is_certain = program_.object_types[relation].fields[key].type->declaration == object_type;
  return is_certain ? terms_.truth(true) : world_.has_type(world_.key(relation, key, fact), object_type);
}

Term Cascade::takes_a_key(int32_t relation, Term fact, int32_t except_key) {
  const ObjectType& declared = program_.object_types[relation];
  Term result = terms_.truth(false);
  for (int32_t key = 0; key < declared.keys; ++key) {
    for (const int32_t type : types_) {
      if (key == except_key || !may_name(*declared.fields[key].type, type)) continue;
      const Term goes = substitute(takes_as_key(type), terms_.row(), world_.key(relation, key, fact));
      result = either(result, both(names(relation, key, fact, type), goes));
    }
  }
  return result;
}

/// Whether `row` is owned in this way by something that goes.
Term Cascade::takes_the_owner(const Ownership& ownership) {
  const std::vector<Term> keys(program_.object_types[ownership.relation].keys, terms_.row());
  const Term fact = world_.find(cells_, ownership.finder, keys);
  return both(world_.is_alive(cells_, ownership.relation, fact), takes_a_key(ownership.relation, fact, ownership.key));
}

/// The `owned` keys that may name this type, in the relations that the cascade can reach.
std::vector<Cascade::Ownership> Cascade::ownerships_of(int32_t object_type) const {
  std::vector<Ownership> ownerships;
  for (const int32_t relation : world_.dependents(root_type_)) {
    for (const int32_t finder : world_.finders(relation)) {
      const std::vector<int32_t>& keys = world_.cell(finder).keys;
      const Field& key = program_.object_types[relation].fields[keys[0]];
      if (keys.size() == 1 && key.mark == KeyMark::Owned && may_name(*key.type, object_type)) {
        ownerships.push_back({relation, keys[0], finder});
      }
    }
  }
  return ownerships;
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

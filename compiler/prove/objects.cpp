// The executor's `spawn`, `link` and `erase`.
#include <algorithm>

#include "compiler/prove/algebra.h"
#include "compiler/prove/cascade.h"
#include "compiler/prove/executor.h"
#include "compiler/prove/values.h"

namespace relc::prove {

Term Executor::is_alive(int32_t object_type, Term id) const {
  return decide(world_.is_alive(state_.cells, object_type, id));
}

Term Executor::look_up(int32_t relation, const std::vector<Term>& keys) {
  const Term fact = world_.find(state_.cells, world_.finders(relation)[0], keys);
  note_keys(relation, fact, keys);
  return fact;
}

/// A weight may depend on any key that is no reference. With these notes it is a number, and needs no solver.
void Executor::note_keys(int32_t relation, Term fact, const std::vector<Term>& keys) {
  const ObjectType& type = program_.object_types[relation];
  KnownKeys known{state_.guard};
  for (int32_t i = 0; i < type.keys; ++i) {
    if (!type.fields[i].type->is(TypeKind::Reference)) known.keys.emplace_back(world_.key(relation, i, fact), keys[i]);
  }
  if (known.keys.empty()) return;
  const auto [entry, is_new] = known_keys_.try_emplace(fact, known);
  if (!is_on_path(entry->second.guard)) entry->second = std::move(known);
}

/// `object` is alive.
Term Executor::with_known_keys(Term object, Term term) const {
  const auto known = known_keys_.find(object);
  return known != known_keys_.end() && is_on_path(known->second.guard) ? substitute(term, known->second.keys) : term;
}

Term Executor::spawn_or_link(const expr::Create& creation) {
  const ObjectType& type = program_.object_types[creation.object_type];
  std::vector<Term> values(type.fields.size());
  for (const auto& [field, value] : creation.fields) values[field] = evaluate(*value);
  for (const auto& [field, value] : creation.fields) {
    assume_fits(values[field], *type.fields[field].type);
    if (field < type.keys && type.fields[field].type->is(TypeKind::Reference)) {
      assume(is_alive(named_object_type(*value), values[field]));
    }
  }
  const Term id = type.is_relation() ? link(creation.object_type, values) : create(creation.object_type, values);
  assume(is_alive(creation.object_type, id));
  return id;
}

/// `values` has an entry for each key and field, which is null where none is given.
Term Executor::link(int32_t relation, const std::vector<Term>& values) {
  const ObjectType& type = program_.object_types[relation];
  const std::vector<int32_t>& finders = world_.finders(relation);
  const Term existing = look_up(relation, values);
  const auto overwrite = [&] {
    for (auto i = type.keys; i < static_cast<int32_t>(values.size()); ++i) {
      if (!values[i].is_null())
        store({.cell = world_.field(relation, i), .row = existing, .type = type.fields[i].type}, values[i]);
    }
    return existing;
  };
  const auto make = [&] {
    for (size_t i = 1; i < finders.size(); ++i) erase(relation, world_.find(state_.cells, finders[i], values));
    for (int32_t i = 0; i < type.keys && finders.size() > 1; ++i) {
      if (type.fields[i].type->is(TypeKind::Reference)) assume(is_alive(type.fields[i].type->declaration, values[i]));
    }
    return create(relation, values);
  };
  const Term fact = select(is_alive(relation, existing), overwrite, make);
  note_keys(relation, fact, values);
  return fact;
}

Term Executor::create(int32_t object_type, std::vector<Term> values) {
  const ObjectType& type = program_.object_types[object_type];
  Cells& cells = state_.cells;
  const Term id = unknown_number();
  assume(both(at_most(cells[World::kNextId], id), world_.has_type(id, object_type)));
  cells[World::kNextId] = id + 1;
  cells[world_.alive(object_type)] = either(same(terms_.row(), id), cells[world_.alive(object_type)]);
  for (int32_t i = 0; i < static_cast<int32_t>(values.size()); ++i) {
    const Field& field = type.fields[i];
    if (i < type.keys) {
      assume(same(world_.key(object_type, i, id), values[i]));
      continue;
    }
    if (values[i].is_null())
      values[i] = field.initial.empty() ? terms_.number(field.type->zero()) : constant_of(terms_, field.initial);
    const Place place{.cell = world_.field(object_type, i), .row = id, .type = field.type};
    cells[place.cell] = stored(place, values[i]);
  }
  for (const int32_t finder : world_.finders(object_type)) {
    Term is_hit = terms_.truth(true);
    for (const int32_t key : world_.cell(finder).keys) is_hit = both(is_hit, same(terms_.key(key), values[key]));
    cells[finder] = choose(is_hit, id, cells[finder]);
  }
  note_keys(object_type, id, values);
  for (size_t i = 0; i < quantities_.size(); ++i) {
    gain(i, with_known_keys(id, quantities_[i].worth(world_, cells, object_type, id)));
  }
  return id;
}

void Executor::erase(int32_t object_type, Term id) {
  branch(is_alive(object_type, id), [&] { erase_live(object_type, id); }, [] {});
}

void Executor::erase_live(int32_t object_type, Term id) {
  const Cells before = state_.cells;
  const std::vector<int32_t>& dependents = world_.dependents(object_type);
  Cascade cascade(program_, world_, before, scope_, id, object_type);
  for (const int32_t type : cascade.types()) {
    const Term is_root_type = type == object_type             ? terms_.truth(true)
                              : object_type == kAnyObjectType ? world_.is_alive(before, type, id)
                                                              : terms_.truth(false);
    for (size_t i = 0; i < quantities_.size(); ++i) {
      if (!quantities_[i].cells[world_.alive(type)]) continue;
      const auto worth = [&](Term row) { return quantities_[i].worth(world_, before, type, row); };
      gain(i, -gate(is_root_type, with_known_keys(id, worth(id))));
      if (!std::binary_search(dependents.begin(), dependents.end(), type)) continue;
      gain(i,
           -(strategy_.sums_by_ownership ? cascade.sum_by_ownership(type, worth) : cascade.sum_by_object(type, worth)));
    }
    state_.cells[world_.alive(type)] = both(before[world_.alive(type)], negation(cascade.takes(type)));
  }
}

}  // namespace relc::prove

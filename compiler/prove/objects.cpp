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

Term Executor::spawn_or_link(const Expr& expr) {
  const ObjectType& type = program_.object_types[expr.index];
  const std::vector<Term> operands = evaluate_all(expr.operands);
  std::vector<Term> values(type.fields.size());
  for (size_t i = 0; i < operands.size(); ++i) {
    const int32_t target = expr.targets[i];
    values[target] = operands[i];
    assume_fits(operands[i], *type.fields[target].type);
    if (target < type.keys && type.fields[target].type->is(TypeKind::Reference)) {
      assume(is_alive(named_type(*expr.operands[i]), operands[i]));
    }
  }
  const Term id = type.is_relation() ? link(expr.index, values) : create(expr.index, values);
  assume(is_alive(expr.index, id));
  return id;
}

/// `values` has an entry for each key and field, which is null where none is given.
Term Executor::link(int32_t relation, const std::vector<Term>& values) {
  const ObjectType& type = program_.object_types[relation];
  const std::vector<int32_t>& finders = world_.finders(relation);
  const Term existing = world_.find(state_.cells, finders[0], values);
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
  return select(is_alive(relation, existing), overwrite, make);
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
  for (size_t i = 0; i < quantities_.size(); ++i) gain(i, quantities_[i].worth(world_, cells, object_type, id));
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
    const Term is_root_type = type == object_type         ? terms_.truth(true)
                              : object_type == kAnyObject ? world_.is_alive(before, type, id)
                                                          : terms_.truth(false);
    const Term other = terms_.new_variable();
    Term is_taken = terms_.truth(false);
    if (std::binary_search(dependents.begin(), dependents.end(), type)) {
      is_taken = both(world_.is_alive(before, type, other), substitute(cascade.takes(type), terms_.row(), other));
      if (!is_root_type.equals(0)) is_taken = both(is_taken, negation(same(other, id)));
    }
    for (size_t i = 0; i < quantities_.size(); ++i) {
      if (!quantities_[i].cells[world_.alive(type)]) continue;
      const auto worth = [&](Term row) { return quantities_[i].worth(world_, before, type, row); };
      gain(i, -gate(is_root_type, worth(id)) - sum({other, type, is_taken}, worth(other)));
    }
    state_.cells[world_.alive(type)] = both(before[world_.alive(type)], negation(cascade.takes(type)));
  }
}

}  // namespace relc::prove

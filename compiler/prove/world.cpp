// The cells of the symbolic world, and what every world guarantees about them.
#include "compiler/prove/world.h"

#include <numeric>
#include <set>

#include "compiler/prove/algebra.h"
#include "compiler/prove/binders.h"
#include "compiler/prove/values.h"

namespace relc::prove {
namespace {

std::vector<Term> joined(std::vector<Term> first, const std::vector<Term>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

void add_axiom(Term application, Term axiom) {
  Term& known = application.terms().symbol(application).axiom;
  if (!axiom.equals(1)) known = known.is_null() ? axiom : both(known, axiom);
}

}  // namespace

bool may_name(const Type& reference, int32_t object_type) {
  return reference.is(TypeKind::Reference) && (reference.declaration == kAnyObjectType ||
                                               object_type == kAnyObjectType || reference.declaration == object_type);
}

World::World(const Program& program, Terms& terms) : program_(program), terms_(terms), cells_(1) {
  for (size_t i = 0; i < program.globals.size(); ++i) {
    cells_.push_back({.kind = CellKind::Global, .index = static_cast<int32_t>(i), .type = program.globals[i].type});
  }
  for (size_t i = 0; i < program.object_types.size(); ++i) add_object_type(static_cast<int32_t>(i));
  initial_.resize(cells_.size());
  renew(initial_, CellSet(size(), true), {});
  add_axiom(initial_[kNextId], less(terms.number(0), initial_[kNextId]));
  for (int32_t cell = 0; cell < size(); ++cell) cell_of_symbol_[initial_[cell]->index] = cell;
}

void World::add_object_type(int32_t object_type) {
  const ObjectType& type = program_.object_types[object_type];
  alive_.push_back(size());
  cells_.push_back({.kind = CellKind::Alive, .owner = object_type});
  for (int32_t i = 0; i < static_cast<int32_t>(type.fields.size()); ++i) {
    cells_.push_back({i < type.keys ? CellKind::Key : CellKind::Field, object_type, i, type.fields[i].type});
  }
  std::vector<int32_t>& finders = finders_.emplace_back();
  const auto add_finder = [&](std::vector<int32_t> keys) {
    finders.push_back(size());
    cells_.push_back({.kind = CellKind::Finder, .owner = object_type, .keys = std::move(keys)});
  };
  std::vector<int32_t> keys(type.keys);
  std::iota(keys.begin(), keys.end(), 0);
  if (type.is_relation()) add_finder(keys);
  for (const int32_t key : keys) {
    if (type.keys > 1 && type.fields[key].mark != KeyMark::Plain) add_finder({key});
  }
}

int32_t World::initial_cell(Term application) const {
  if (!application.is(Op::Apply)) return -1;
  const auto found = cell_of_symbol_.find(application->index);
  return found == cell_of_symbol_.end() ? -1 : found->second;
}

Term World::read(const Cells& cells, int32_t cell, Term row) const {
  return substitute(cells[cell], terms_.row(), row);
}

Term World::find(const Cells& cells, int32_t finder, const std::vector<Term>& keys) const {
  Substitution given;
  for (const int32_t key : cells_[finder].keys) given.emplace_back(terms_.key(key), keys[key]);
  return substitute(cells[finder], given);
}

std::vector<Term> World::keys_of(int32_t relation, Term fact) const {
  std::vector<Term> keys;
  for (int32_t i = 0; i < program_.object_types[relation].keys; ++i) keys.push_back(key(relation, i, fact));
  return keys;
}

Term World::is_alive(const Cells& cells, int32_t object_type, Term id) const {
  if (id.equals(0)) return id;
  if (object_type != kAnyObjectType) return read(cells, alive(object_type), id);
  std::vector<Term> is_not;
  for (const int32_t cell : alive_) is_not.push_back(negation(read(cells, cell, id)));
  return negation(conjunction(terms_, is_not));
}

Term World::has_type(Term id, int32_t object_type) const {
  return object_type == kAnyObjectType ? terms_.truth(true)
                                       : same(terms_.opaque("type", {id}), terms_.number(object_type));
}

Term World::unknown(const Type& type, const Cells& cells, const std::vector<Term>& scope,
                    const std::vector<Term>& placeholders) const {
  std::vector<Term> parameters = joined(scope, placeholders);
  if (type.is_array()) parameters.push_back(terms_.index());
  const Type& scalar = *type.innermost();
  const Term value = terms_.new_symbol(parameters, scalar.is(TypeKind::Bool));
  if (type.is_array()) terms_.symbol(value).points.emplace_back(parameters.size() - 1, kIntegers);
  add_axiom(value, fits(value, type));
  if (scalar.is(TypeKind::Reference)) {
    add_axiom(value, either(is_zero(value), both(has_type(value, scalar.declaration), less(value, cells[kNextId]))));
  }
  return value;
}

void World::forget(Cells& cells, const CellSet& changed, const std::vector<Term>& scope) const {
  const Cells before = cells;
  renew(cells, changed, scope);
  if (changed[kNextId]) add_axiom(cells[kNextId], at_most(before[kNextId], cells[kNextId]));
  for (const int32_t cell : alive_) {
    if (!changed[cell]) continue;
    add_axiom(cells[cell], implies(cells[cell], either(before[cell], at_most(before[kNextId], terms_.row()))));
  }
}

// Each axiom holds where no object is alive and every reference is none. So an unknown that belongs to a path not
// taken, whose other cells may be nonsense, can always be given a value.
void World::renew(Cells& cells, const CellSet& changed, const std::vector<Term>& scope) const {
  for (const unsigned index : changed.set_bits()) {
    const Cell& cell = cells_[index];
    std::vector<Term> placeholders;
    for (const int32_t key : cell.keys) placeholders.push_back(terms_.key(key));
    const bool is_column = cell.owner != kNoOwner && cell.kind != CellKind::Finder;
    if (is_column) placeholders = {terms_.row()};
    cells[index] = cell.type != nullptr ? unknown(*cell.type, cells, scope, placeholders)
                                        : terms_.new_symbol(joined(scope, placeholders), cell.kind == CellKind::Alive);
    if (cell.kind == CellKind::Key) {
      // It speaks of future facts too, whose keys need not exist yet.
      terms_.symbol(cells[index]).axiom = fits(cells[index], *cell.type);
    }
    if (is_column) terms_.symbol(cells[index]).points.emplace_back(scope.size(), cell.owner);
  }
  for (const unsigned index : changed.set_bits()) {
    const Cell& cell = cells_[index];
    if (cell.kind == CellKind::Alive) add_axiom(cells[index], implies(cells[index], whole_object(cells, cell.owner)));
    if (cell.kind == CellKind::Finder) add_axiom(cells[index], true_finder(cells, static_cast<int32_t>(index)));
  }
}

/// What holds for the object `row` if it is alive: its keys are older and alive, and they find it.
Term World::whole_object(const Cells& cells, int32_t object_type) const {
  const Term row = terms_.row();
  std::vector<Term> truths = {within(row, terms_.number(1), cells[kNextId]), has_type(row, object_type)};
  const std::vector<Term> keys = keys_of(object_type, row);
  for (size_t i = 0; i < keys.size(); ++i) {
    const Type& type = *program_.object_types[object_type].fields[i].type;
    if (type.is(TypeKind::Reference))
      truths.push_back(both(less(keys[i], row), is_alive(cells, type.declaration, keys[i])));
  }
  for (const int32_t finder : finders_[object_type]) truths.push_back(same(find(cells, finder, keys), row));
  return conjunction(terms_, truths);
}

/// A fact that is found has the keys that were asked for, and no fact is found before it is made.
Term World::true_finder(const Cells& cells, int32_t finder) const {
  const Cell& cell = cells_[finder];
  const Term fact = cells[finder];
  std::vector<Term> matches;
  for (const int32_t index : cell.keys) matches.push_back(same(key(cell.owner, index, fact), terms_.key(index)));
  const Term is_match = both(less(fact, cells[kNextId]), conjunction(terms_, matches));
  return either(is_zero(fact), is_match);
}

std::vector<int32_t> World::direct_dependents(int32_t object_type) const {
  std::vector<int32_t> found;
  const auto count = static_cast<int32_t>(program_.object_types.size());
  for (int32_t relation = 0; relation < count; ++relation) {
    const ObjectType& type = program_.object_types[relation];
    for (int32_t key = 0; key < type.keys; ++key) {
      if (!may_name(*type.fields[key].type, object_type)) continue;
      found.push_back(relation);
      for (int32_t other = 0; other < type.keys; ++other) {
        if (other == key || type.fields[other].mark != KeyMark::Owned) continue;
        for (int32_t owned = 0; owned < count; ++owned) {
          if (may_name(*type.fields[other].type, owned)) found.push_back(owned);
        }
      }
    }
  }
  return found;
}

const std::vector<int32_t>& World::dependents(int32_t object_type) const {
  const auto [entry, is_new] = dependents_.try_emplace(object_type);
  if (!is_new) return entry->second;
  std::set<int32_t> reached;
  for (std::vector<int32_t> waiting = {object_type}; !waiting.empty();) {
    const std::vector<int32_t> next = direct_dependents(waiting.back());
    waiting.pop_back();
    for (const int32_t type : next) {
      if (reached.insert(type).second) waiting.push_back(type);
    }
  }
  entry->second.assign(reached.begin(), reached.end());
  return entry->second;
}

std::vector<int32_t> World::erased_with(int32_t object_type) const {
  std::set<int32_t> types(dependents(object_type).begin(), dependents(object_type).end());
  for (int32_t type = 0; type < static_cast<int32_t>(alive_.size()); ++type) {
    if (object_type == kAnyObjectType || type == object_type) types.insert(type);
  }
  return {types.begin(), types.end()};
}

}  // namespace relc::prove

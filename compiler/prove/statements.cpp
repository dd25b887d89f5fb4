// The executor's statements. Each store adds its weight times `new - old` to a quantity, so aliasing needs no cases.
#include <algorithm>

#include "compiler/prove/algebra.h"
#include "compiler/prove/executor.h"
#include "compiler/prove/values.h"

namespace relc::prove {
namespace {

/// A value with a longer history is forgotten, so that the cost of a read stays bounded.
constexpr int32_t kDeepestValue = 200;

Term same_or_absent(Terms& terms, Term left, Term right) {
  return left.is_null() ? terms.truth(true) : same(left, right);
}

}  // namespace

void Executor::execute(const Block& block) {
  for (const Stmt* stmt : block) {
    if (!state_.is_reached()) return;
    const Override<Span> statement(statement_, calls_ == 1 ? stmt->span : statement_);
    terms_.spend(1);
    execute(*stmt);
  }
}

void Executor::execute(const Stmt& stmt) {
  switch (stmt.kind) {
    case StmtKind::Let: {
      const Type& type = *function_->locals[stmt.local].type;
      const Term value = stmt.values.empty() ? terms_.number(type.zero()) : evaluate(*stmt.values[0]);
      assume_fits(value, type);
      local(stmt.local) = value;
      return;
    }
    case StmtKind::Assign: return assign(stmt);
    case StmtKind::Update: return update(stmt);
    case StmtKind::If:
      return branch(evaluate(*stmt.values[0]), [&] { execute(stmt.body); }, [&] { execute(stmt.otherwise); });
    case StmtKind::For:
    case StmtKind::Repeat:
    case StmtKind::EraseMatches: return loop(stmt);
    case StmtKind::Break: return leave(exits_.broken, terms_.truth(true));
    case StmtKind::Continue: return leave(exits_.continued, terms_.truth(true));
    case StmtKind::Return: {
      const Term value = stmt.values.empty() ? Term() : evaluate(*stmt.values[0]);
      if (!value.is_null()) assume_fits(value, *function_->result);
      state_.cells[result_cell()] = value;
      return leave(exits_.returned, terms_.truth(true));
    }
    case StmtKind::Require: return refuse_unless(evaluate(*stmt.values[0]));
    case StmtKind::Erase: return erase(named_type(*stmt.values[0]), evaluate(*stmt.values[0]));
    case StmtKind::Apply: return apply(stmt.apply);
    case StmtKind::Emit:
    case StmtKind::Evaluate: evaluate_all(stmt.values); return;
    case StmtKind::Print:
    case StmtKind::Expect:
    case StmtKind::ExpectFault: return;
  }
}

void Executor::assign(const Stmt& stmt) {
  std::vector<Place> places;
  for (const Expr* place : stmt.places) places.push_back(find_place(*place));
  const std::vector<Term> values = evaluate_all(stmt.values);
  for (size_t i = 0; i < places.size(); ++i) store(places[i], values[i]);
}

void Executor::update(const Stmt& stmt) {
  const Place place = find_place(*stmt.places[0]);
  const Term operand = evaluate(*stmt.values[0]);
  local(stmt.local) = operand;
  local(stmt.old_local) = read(place);
  store(place, evaluate(*stmt.values[1]));
}

void Executor::apply(const Apply& apply) {
  std::vector<Place> places(apply.entries.size());
  for (size_t i = 0; i < apply.entries.size(); ++i) {
    const Apply::Entry& entry = apply.entries[i];
    const bool is_stored = std::any_of(apply.stores.begin(), apply.stores.end(),
                                       [&](const Apply::Store& row) { return row.entry == static_cast<int32_t>(i); });
    if (is_stored) places[i] = find_place(*entry.value);
    const Term value = is_stored ? read(places[i]) : evaluate(*entry.value);
    local(entry.local) = value;
  }
  std::vector<Term> values;
  for (const Apply::Store& row : apply.stores) values.push_back(evaluate(*row.value));
  for (size_t i = 0; i < apply.stores.size(); ++i) {
    const Place& place = places[apply.stores[i].entry];
    for (size_t j = 0; j < i; ++j) {
      const Place& other = places[apply.stores[j].entry];
      if (other.cell != place.cell) continue;
      assume(negation(
          both(same_or_absent(terms_, place.row, other.row), same_or_absent(terms_, place.offset, other.offset))));
    }
    store(place, values[i]);
  }
  for (const int32_t erased : apply.erasures) {
    erase(named_type(*apply.entries[erased].value), local(apply.entries[erased].local));
  }
}

Executor::Place Executor::find_place(const Expr& expr) {
  if (expr.kind == ExprKind::Local) return {.cell = frame_ + expr.index, .type = function_->locals[expr.index].type};
  if (expr.kind == ExprKind::Global)
    return {.cell = World::global(expr.index), .type = program_.globals[expr.index].type};
  if (expr.kind == ExprKind::Field) {
    const int32_t cell = world_.field(expr.operands[0]->type->declaration, expr.index);
    return {.cell = cell, .row = evaluate_object(*expr.operands[0], false), .type = world_.cell(cell).type};
  }
  Place place = find_place(*expr.operands[0]);
  const Term offset = evaluate_offset(expr);
  place.offset = place.offset.is_null() ? offset : place.offset + offset;
  place.type = place.type->element;
  return place;
}

Term Executor::read(const Place& place) const {
  Substitution where;
  if (!place.row.is_null()) where.emplace_back(terms_.row(), place.row);
  if (!place.offset.is_null()) where.emplace_back(terms_.index(), slice(terms_.index(), place.offset, *place.type));
  return substitute(state_.cells[place.cell], where);
}

/// The place's cell after the store.
Term Executor::stored(const Place& place, Term value) const {
  Term is_hit = same_or_absent(terms_, place.row, terms_.row());
  if (!place.offset.is_null()) {
    const Term index = terms_.index();
    const Term end = place.offset + place.type->words;
    is_hit = both(is_hit, place.type->words == 1 ? same(index, place.offset) : within(index, place.offset, end));
    value = word_at(value, index - place.offset);
  }
  return choose(is_hit, value, state_.cells[place.cell]);
}

/// What the linear part of `quantity` gains from the store.
Term Executor::weighted_step(const Quantity& quantity, const Place& place, Term value) const {
  const auto found = quantity.weights.find(place.cell);
  if (found == quantity.weights.end()) return terms_.number(0);
  Term weight = found->second;
  if (!place.row.is_null()) weight = with_known_keys(place.row, substitute(weight, terms_.row(), place.row));
  if (!place.offset.is_null()) weight = slice(weight, place.offset, *place.type);
  if (weight.equals(0)) return weight;
  const Term step = value - read(place);
  return total(terms_, place.type->words, [&](Term at) { return word_at(weight, at) * word_at(step, at); });
}

void Executor::store(const Place& place, Term value) {
  const bool is_local = place.cell >= world_.size();
  const int32_t owner = is_local ? kNoOwner : world_.cell(place.cell).owner;
  if (owner != kNoOwner) assume(is_alive(owner, place.row));
  assume_fits(value, *place.type);

  std::vector<std::pair<size_t, Term>> gains;
  for (size_t i = 0; i < quantities_.size() && !is_local; ++i) {
    if (!quantities_[i].cells[place.cell]) continue;
    const Term rounded_before = quantities_[i].rounded_part(world_, state_.cells, owner, place.row);
    gains.emplace_back(i, weighted_step(quantities_[i], place, value) - rounded_before);
  }
  state_.cells[place.cell] = stored(place, value);
  for (const auto& [i, amount] : gains)
    gain(i, amount + quantities_[i].rounded_part(world_, state_.cells, owner, place.row));

  if (state_.cells[place.cell]->depth <= kDeepestValue) return;
  if (is_local) {
    state_.cells[place.cell] = unknown(*function_->locals[place.cell - frame_].type);
  } else {
    world_.forget(state_.cells, CellSet(world_.size()).set(place.cell), scope_);
  }
}

void Executor::assume_fits(Term value, const Type& type) { assume(throughout(fits(value, type), type)); }

void Executor::gain(size_t quantity, Term amount) {
  if (amount.equals(0)) return;
  Term& so_far = state_.cells[gain_cell(quantity)];
  so_far = so_far + amount;
  if (quantity == 0) changes_.push_back({statement_, gate(state_.guard, amount)});
}

/// Replaces the changes from `first` on, which were inside a loop or a `try`, by what they came to.
void Executor::merge_changes(size_t first, Term amount) {
  if (first == changes_.size()) return;
  const Span span = changes_.back().span;
  changes_.resize(first);
  if (!amount.equals(0)) changes_.push_back({span, gate(state_.guard, amount)});
}

}  // namespace relc::prove

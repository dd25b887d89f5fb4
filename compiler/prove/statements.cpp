// The executor's statements. Each store adds its weight times `new - old` to a quantity, so aliasing needs no cases.
#include <algorithm>

#include "compiler/prove/algebra.h"
#include "compiler/prove/executor.h"
#include "compiler/prove/values.h"
#include "compiler/sema/visit.h"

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
  const Term always = terms_.truth(true);
  const auto start = [&](int32_t index) { return terms_.number(function_->locals[index].type->zero()); };
  visit_core(
      stmt,
      [&](const stmt::Let& let) { declare(let.local, let.value == nullptr ? start(let.local) : evaluate(*let.value)); },
      [&](const stmt::Reserve& reserve) { declare(reserve.local, start(reserve.local)); },
      [&](const stmt::LetOrLeave& let) { declare_or_leave(let); },
      [&](const stmt::Assign& assignment) { assign(assignment); }, [&](const stmt::Update& change) { update(change); },
      [&](const stmt::Apply& matrix) { apply(matrix); },
      [&](const stmt::If& choice) {
        branch(evaluate(*choice.condition), [&] { execute(choice.then); }, [&] { execute(choice.otherwise); });
      },
      [&](const stmt::For& loop) { run_for(stmt, loop); }, [&](const stmt::Repeat& loop) { run_repeat(stmt, loop); },
      [&](const stmt::Labelled& block) { rejoin(block.label, [&] { execute(block.body); }); },
      [&](const stmt::Leave& leave) { jump(leave.label, always); },
      [&](const stmt::Break&) { jump(kAfterLoop, always); },
      [&](const stmt::Continue&) { jump(kNextIteration, always); },
      [&](const stmt::Return& exit) { finish_call(exit.value); },
      [&](const stmt::Require& require) { refuse_unless(evaluate(*require.condition)); },
      [&](const stmt::Check& check) { assume(evaluate(*check.condition)); },
      [&](const stmt::Erase& erasure) { erase(named_object_type(*erasure.object), evaluate(*erasure.object)); },
      [&](const stmt::EraseMatches& erasure) { erase_matches(stmt, erasure.pattern); },
      [&](const stmt::Emit& emit) { evaluate_all(emit.values); },
      [&](const stmt::Evaluate& dropped) { evaluate(*dropped.value); }, [](const stmt::Print&) {},
      [](const stmt::Expect&) {}, [](const stmt::ExpectFault&) {});
}

void Executor::declare(int32_t index, Term value) {
  assume_fits(value, *function_->locals[index].type);
  local(index) = value;
}

void Executor::declare_or_leave(const stmt::LetOrLeave& let) {
  Term value;
  State missing = divert(kFallback, [&] { value = evaluate(*let.value, true); });
  join(exits_.jumps[let.label], std::move(missing));
  declare(let.local, value);
}

/// `result` is null if the function returns nothing.
void Executor::finish_call(const Expr* result) {
  const Term value = result == nullptr ? Term() : evaluate(*result);
  if (!value.is_null()) assume_fits(value, *function_->result);
  state_.cells[result_cell()] = value;
  jump(kCaller, terms_.truth(true));
}

void Executor::assign(const stmt::Assign& assignment) {
  std::vector<Place> places;
  for (const Expr* place : assignment.places) places.push_back(find_place(*place));
  const std::vector<Term> values = evaluate_all(assignment.values);
  for (size_t i = 0; i < places.size(); ++i) store(places[i], values[i]);
}

void Executor::update(const stmt::Update& update) {
  const Place place = find_place(*update.place);
  const Term operand = evaluate(*update.operand);
  local(update.operand_local) = operand;
  local(update.old_local) = read(place);
  store(place, evaluate(*update.result));
}

void Executor::apply(const stmt::Apply& apply) {
  using stmt::Apply;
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
    erase(named_object_type(*apply.entries[erased].value), local(apply.entries[erased].local));
  }
}

Executor::Place Executor::find_place(const Expr& expr) {
  if (const auto* read = expr.as<expr::Local>()) {
    return {.cell = frame_ + read->local, .type = function_->locals[read->local].type};
  }
  if (const auto* read = expr.as<expr::Global>()) {
    return {.cell = World::global(read->global), .type = program_.globals[read->global].type};
  }
  if (const auto* read = expr.as<expr::Field>()) {
    const int32_t cell = world_.field(read->object->type->declaration, read->field);
    return {.cell = cell, .row = evaluate_object(*read->object, false), .type = world_.cell(cell).type};
  }
  const auto& element = std::get<expr::Element>(expr.variant());
  Place place = find_place(*element.array);
  const Term offset = evaluate_offset(element);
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

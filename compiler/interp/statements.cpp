// Executes statements, and finds and writes their places.
#include <algorithm>
#include <iterator>
#include <tuple>

#include "compiler/interp/inquiry.h"
#include "compiler/interp/machine.h"
#include "compiler/interp/tracer.h"
#include "compiler/interp/walk.h"
#include "compiler/sema/limits.h"
#include "compiler/sema/visit.h"
#include "compiler/sema/walk.h"

namespace relc::interp {
namespace {

constexpr int64_t kIterationsWorthForeseeing = 100;

bool may_leave_early(const Block& body) {
  bool may_leave = false;
  walk_statements(
      body, [&](const Stmt& stmt) { may_leave |= stmt.is<stmt::Break, stmt::Continue, stmt::Return, stmt::Leave>(); });
  return may_leave;
}

Wide least_iterations(Wide iterations, const Block& body);

/// Of a loop whose count is written out, and otherwise 0.
Wide least_iterations(const Stmt& stmt) {
  if (const auto* loop = stmt.as<stmt::Repeat>()) {
    const auto* count = loop->count->as<expr::Literal>();
    return count != nullptr ? least_iterations(count->word, loop->body) : 0;
  }
  const auto* loop = stmt.as<stmt::For>();
  const auto* range = loop != nullptr ? loop->clause.source.as<source::Range>() : nullptr;
  if (range == nullptr || loop->clause.filter != nullptr || loop->clause.has_options()) return 0;
  const auto* first = range->first->as<expr::Literal>();
  const auto* end = range->end->as<expr::Literal>();
  return first != nullptr && end != nullptr ? least_iterations(Wide{end->word} - first->word, loop->body) : 0;
}

/// How many iterations a loop and those directly inside it are sure to take, unless one fails.
Wide least_iterations(Wide iterations, const Block& body) {
  if (iterations <= 0 || may_leave_early(body)) return 0;
  Wide each = 1;
  for (const Stmt* stmt : body) each += least_iterations(*stmt);
  constexpr Wide kPlenty = Wide{1} << 40;
  return std::min(iterations, kPlenty) * std::min(each, kPlenty);
}

auto slot_of(const Place& place) { return std::tuple(place.root, place.owner, place.variable, place.part.position()); }

using Places = SmallBuffer<Place, 4>;

bool has_same_slot(const Places& places, const std::vector<stmt::Apply::Store>& stores) {
  const SmallBuffer<const Place*, 4> sorted(std::ssize(stores));
  const Place** end = sorted.data();
  for (const stmt::Apply::Store& row : stores) *end++ = &places[row.entry];
  std::sort(sorted.data(), end, [](const Place* a, const Place* b) { return slot_of(*a) < slot_of(*b); });
  return std::adjacent_find(sorted.data(), end,
                            [](const Place* a, const Place* b) { return slot_of(*a) == slot_of(*b); }) != end;
}

/// Null unless the place is a whole scalar local, which needs no `Place`.
const expr::Local* as_scalar_local(const Expr& place) {
  return place.type->is_scalar() ? place.as<expr::Local>() : nullptr;
}

}  // namespace

bool is_in_range(const Type& type, const Word* words) {
  if (type.is_scalar()) return type.holds(*words);
  bool fits = true;
  for_each_run(View{words}, type, [&](const Type& scalar, const Word* first, int64_t count) {
    fits = fits && std::all_of(first, first + count, [&](Word word) { return scalar.holds(word); });
  });
  return fits;
}

std::string first_misfit(const Type& type, const Word* words) {
  std::string text;
  for_each_run(View{words}, type, [&](const Type& scalar, const Word* first, int64_t count) {
    for (const Word word : std::span(first, count)) {
      if (text.empty() && !scalar.holds(word)) text = misfit_text(scalar, word);
    }
  });
  return text;
}

void check_range(const Type& type, const Word* words, Span at) {
  // The members of anything else were checked when it was made.
  if (type.innermost()->is_bounded() && !is_in_range(type, words))
    fault(Cause::OutOfRange, at, first_misfit(type, words));
}

Machine::Flow Machine::execute(const Block& block) {
  for (const Stmt* stmt : block) {
    meter_.spend(1);
    const Flow flow = visit_written<Flow>(*stmt, [this, stmt](const auto& node) { return this->execute(*stmt, node); });
    if (flow != Flow::Next) return flow;
  }
  return Flow::Next;
}

Machine::Flow Machine::execute(const Stmt& /*stmt*/, const stmt::If& branch) {
  return execute(scalar(*branch.condition) != 0 ? branch.then : branch.otherwise);
}

Machine::Flow Machine::execute(const Stmt& stmt, const stmt::Return& leave) {
  if (leave.value == nullptr) return Flow::Return;
  evaluate(*leave.value, frame_->result);
  check_range(*frame_->function.result, frame_->result, stmt.span);
  return Flow::Return;
}

Machine::Flow Machine::execute(const Stmt& /*stmt*/, const stmt::Evaluate& evaluation) {
  evaluate_and_drop(*evaluation.value);
  return Flow::Next;
}

template <typename Advance>
Machine::Flow Machine::iterate(const Block& body, Advance advance) {
  while (advance()) {
    const Flow flow = execute(body);
    if (flow == Flow::Break) break;
    if (flow != Flow::Next && flow != Flow::Continue) return flow;
  }
  return Flow::Next;
}

void Machine::foresee_loop(Wide iterations, const Block& body) const {
  if (meter_.is_limited() && iterations > kIterationsWorthForeseeing)
    meter_.foresee(least_iterations(iterations, body));
}

Machine::Flow Machine::execute(const Stmt& /*stmt*/, const stmt::For& loop) {
  Walk walk(*this, loop.clause);
  if (loop.clause.source.is<source::Range>() && loop.clause.filter == nullptr && !loop.clause.has_options())
    foresee_loop(walk.size(), loop.body);
  return noting([&] { return iterate(loop.body, [&] { return walk.next(); }); }, [&](const Failure&) { walk.note(); });
}

Machine::Flow Machine::execute(const Stmt& stmt, const stmt::Repeat& loop) {
  const Word count = scalar(*loop.count);
  foresee_loop(count, loop.body);
  Word done = 0;
  const auto advance = [&] {
    if (done >= count) return false;
    meter_.spend(1);
    ++done;
    return true;
  };
  return noting([&] { return iterate(loop.body, advance); },
                [&](const Failure&) { inquiry_->note_iteration(stmt.span, done); });
}

Machine::Flow Machine::execute(const Stmt& stmt, const stmt::While& loop) {
  int64_t started = 0;
  const auto advance = [&] {
    meter_.spend(1);
    if (scalar(*loop.condition) == 0) return false;
    if (++started > kMaxIterations) fault(Cause::Runaway, stmt.span);
    return true;
  };
  return noting([&] { return iterate(loop.body, advance); },
                [&](const Failure&) { inquiry_->note_iteration(stmt.span, started); });
}

Machine::Flow Machine::execute(const Stmt& stmt, const stmt::Let& let) {
  const Type& type = frame_->local_type(let.local);
  Word* local = frame_->local(let.local);
  if (let.value == nullptr) {
    start(type, {local});
  } else {
    evaluate(*let.value, local);
    check_range(type, local, stmt.span);
  }
  return Flow::Next;
}

void Machine::set_scalar_local(int32_t local, Word value, Span at) {
  if (!frame_->local_type(local).holds(value))
    fault(Cause::OutOfRange, at, misfit_text(frame_->local_type(local), value));
  *frame_->local(local) = value;
}

Machine::Flow Machine::execute(const Stmt& stmt, const stmt::Assign& assign) {
  if (const auto* place = assign.places.size() == 1 ? as_scalar_local(*assign.places[0]) : nullptr) {
    set_scalar_local(place->local, scalar(*assign.values[0]), stmt.span);
  } else {
    assign_places(assign, stmt.span);
  }
  return Flow::Next;
}

[[gnu::noinline]] void Machine::assign_places(const stmt::Assign& assign, Span at) {
  const int64_t count = std::ssize(assign.places);
  meter_.spend(2 * (count - 1));
  const Places places(count);
  for (int64_t i = 0; i < count; ++i) places[i] = find_place(*assign.places[i]);
  Value values;
  evaluate_all(assign.values, values);
  const Word* value = values.data();
  for (int64_t i = 0; i < count; value += places[i++].type->words) store(places[i], value, at);
}

Machine::Flow Machine::execute(const Stmt& stmt, const stmt::Update& update) {
  if (const auto* place = as_scalar_local(*update.place)) {
    *frame_->local(update.operand_local) = scalar(*update.operand);
    *frame_->local(update.old_local) = *frame_->local(place->local);
    set_scalar_local(place->local, scalar(*update.result), stmt.span);
  } else {
    update_place(update, stmt.span);
  }
  return Flow::Next;
}

[[gnu::noinline]] void Machine::update_place(const stmt::Update& update, Span at) {
  const Place place = find_place(*update.place);
  evaluate(*update.operand, frame_->local(update.operand_local));
  copy(view_of(words_at(place, at)), *place.type, {frame_->local(update.old_local)});
  const Value value(place.type->words);
  evaluate(*update.result, value.data());
  store(place, value.data(), at);
}

Machine::Flow Machine::execute(const Stmt& stmt, const stmt::Apply& apply) {
  const auto& [entries, stores, erasures] = apply;
  meter_.spend(std::ssize(entries) + 3 * std::ssize(stores));
  const Places places(std::ssize(entries));
  auto next_store = stores.begin();
  for (int32_t i = 0; i < std::ssize(entries); ++i) {
    const bool is_stored = next_store != stores.end() && next_store->entry == i;
    if (is_stored) {
      places[i] = find_place(*entries[i].value);
      ++next_store;
    }
    *frame_->local(entries[i].local) =
        is_stored ? *words_at(places[i], stmt.span).position() : scalar(*entries[i].value);
  }
  const Value values(std::ssize(stores));
  for (int64_t i = 0; i < std::ssize(stores); ++i) values[i] = scalar(*stores[i].value);
  if (has_same_slot(places, stores)) fault(Cause::SameSlot, stmt.span);
  for (int64_t i = 0; i < std::ssize(stores); ++i) store(places[stores[i].entry], &values[i], stmt.span);
  for (const int32_t entry : erasures) erase(*frame_->local(entries[entry].local), stmt.span);
  return Flow::Next;
}

Machine::Flow Machine::execute(const Stmt& stmt, const stmt::Erase& erasure) {
  erase(scalar(*erasure.object), stmt.span);
  return Flow::Next;
}

Machine::Flow Machine::execute(const Stmt& stmt, const stmt::EraseMatches& erasure) {
  Walk matches(*this, erasure.pattern);
  while (const Word fact = matches.next_object()) erase(fact, stmt.span);
  return Flow::Next;
}

Machine::Flow Machine::execute(const Stmt& stmt, const stmt::Emit& emit) {
  send(rel::event_tag(emit.event), emit.values, &program_.events[emit.event], stmt.span);
  return Flow::Next;
}

Machine::Flow Machine::execute(const Stmt& stmt, const stmt::Print& print) {
  send(rel::print_tag(print.message.text), print.message.holes, nullptr, stmt.span);
  return Flow::Next;
}

/// Adds an event, or for a null `event` a printed line, to the output.
void Machine::send(Word tag, const Exprs& values, const Event* event, Span at) {
  std::vector<Word> entry{tag};
  for (const Expr* value : values) {
    entry.resize(entry.size() + value->type->words);
    evaluate(*value, &entry[entry.size() - value->type->words]);
  }
  Word* next = entry.data() + 1;
  for (size_t i = 0; i < values.size(); ++i) {
    const Type& type = event != nullptr ? *event->fields[i].type : *values[i]->type;
    drop_dead_references(type, next);
    check_range(type, next, at);
    next += type.words;
  }
  messages_.output.insert(messages_.output.end(), entry.begin(), entry.end());
  if (tracer_ != nullptr) tracer_->sent(entry, at);
}

Place Machine::find_place(const Expr& expr) {
  Place place;
  if (const auto* element = expr.as<expr::Element>()) {
    place = find_place(*element->array);
    meter_.spend(1);
    place.part = place.part.element(*place.type, checked_index(scalar(*element->index), place.type->length, expr.at));
    place.type = place.type->element;
  } else if (const auto* item = expr.as<expr::ListElement>()) {
    place = find_place(*item->list);
    const Word index = scalar(*item->index);
    checked_index(index, length_of(words_at(place, expr.at), *place.type), expr.at);
    place.part = place.part.member(place.type->members[rel::kListItems]).element(*place.type, index);
    place.type = place.type->element;
    place.is_in_list = true;
  } else if (const auto* member = expr.as<expr::RecordField>()) {
    place = find_place(*member->record);
    place.part = place.part.member(place.type->members[member->field]);
    place.type = place.type->members[member->field].type;
  } else if (const auto* field = expr.as<expr::Field>()) {
    const Object& object = *find_object(*field->object, Gap::Faults, expr.at);
    place = {Place::Root::Field, field->field, object.id, program_.object_types[object.type].fields[field->field].type};
  } else if (const auto* global = expr.as<expr::Global>()) {
    place = {Place::Root::Global, global->global, 0, program_.globals[global->global].type};
  } else {
    const int32_t local = std::get<expr::Local>(expr.variant()).local;
    place = {Place::Root::Local, local, 0, &frame_->local_type(local)};
  }
  place.expr = &expr;
  return place;
}

Part<Word*> Machine::words_at(const Place& place, Span at) {
  Word* words = nullptr;
  switch (place.root) {
    case Place::Root::Local: words = frame_->local(place.variable); break;
    case Place::Root::Global: words = store_.globals() + store_.shape().globals.offsets[place.variable]; break;
    case Place::Root::Field: {
      Object* object = store_.find(place.owner);
      if (object == nullptr) fault(Cause::None, at);
      words = &object->words[store_.shape().types[object->type].offsets[place.variable]];
    }
  }
  if (place.is_in_list) return follow(*place.expr, place.part.index, words, at);
  return {words + place.part.base, place.part.outer, place.part.index};
}

/// Goes down a place's path through the lists as they are now. `index` has all its indexes, as a `Part` does.
Part<Word*> Machine::follow(const Expr& step, int64_t index, Word* variable, Span at) {
  if (const auto* member = step.as<expr::RecordField>()) {
    return follow(*member->record, index, variable, at).member(member->record->type->members[member->field]);
  }
  if (index_of(step) == nullptr) return {variable};
  const Expr& whole = *chain_operand(step);
  const Part<Word*> elements = follow(whole, index / whole.type->length, variable, at);
  return element_of(elements, *whole.type,
                    checked_index(index % whole.type->length, length_of(elements, *whole.type), at));
}

void Machine::store(const Place& place, const Word* value, Span at) {
  const Type& type = *place.type;
  const Part<Word*> target = words_at(place, at);
  noting([&] { check_range(type, value, at); },
         [&](const Failure&) { inquiry_->note_store(*place.expr, place.owner); });
  if (tracer_ != nullptr && place.root != Place::Root::Local) {
    tracer_->wrote(place, store_.find(place.owner), snapshot(view_of(target), type).data(), value, at);
  }
  write(place, {value}, type, target);
}

void Machine::write(const Place& place, View from, const Type& type, Part<Word*> to) {
  if (place.root == Place::Root::Local) return copy(from, type, to);
  copy_runs(from, type, to, [&](Word* slot, const Word* first, int64_t count) {
    for (const Word word : std::span(first, count)) store_.write(place.owner, *slot++, word);
  });
}

}  // namespace relc::interp

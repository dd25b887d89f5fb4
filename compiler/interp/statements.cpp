// Executes statements, and finds and writes their places.
#include <algorithm>
#include <iterator>
#include <tuple>

#include "compiler/interp/machine.h"
#include "compiler/interp/tracer.h"
#include "compiler/interp/walk.h"
#include "compiler/sema/walk.h"

namespace relc::interp {
namespace {

constexpr int64_t kTurnsWorthALook = 100;

bool may_leave_early(const Block& body) {
  bool may_leave = false;
  walk_statements(body, [&](const Stmt& stmt) {
    may_leave =
        may_leave || stmt.kind == StmtKind::Break || stmt.kind == StmtKind::Continue || stmt.kind == StmtKind::Return;
  });
  return may_leave;
}

/// Of a loop whose count is written out, and otherwise 0.
Wide literal_turns(const Stmt& stmt) {
  const auto is_literal = [](const Expr* expr) { return expr->kind == ExprKind::Literal; };
  if (stmt.kind == StmtKind::Repeat && is_literal(stmt.values[0])) return stmt.values[0]->word;
  const std::vector<const Expr*>& ends = stmt.clause.operands;
  const bool is_range = stmt.kind == StmtKind::For && stmt.clause.kind == SourceKind::Range;
  const bool is_known = is_range && stmt.clause.filter == nullptr && is_literal(ends[0]) && is_literal(ends[1]);
  return is_known ? Wide{ends[1]->word} - ends[0]->word : 0;
}

/// How many turns a loop and those directly inside it are sure to take, unless one fails.
Wide least_turns(Wide turns, const Block& body) {
  if (turns <= 0 || may_leave_early(body)) return 0;
  Wide each = 1;
  for (const Stmt* stmt : body) each += least_turns(literal_turns(*stmt), stmt->body);
  constexpr Wide kPlenty = Wide{1} << 40;
  return std::min(turns, kPlenty) * std::min(each, kPlenty);
}

auto slot_of(const Place& place) { return std::tuple(place.root->kind, place.owner, place.root->index, place.offset); }

using Places = Room<Place, 4>;

bool has_same_slot(const Places& places, const std::vector<Apply::Store>& stores) {
  const Room<const Place*, 4> sorted(std::ssize(stores));
  const Place** end = sorted.data();
  for (const Apply::Store& row : stores) *end++ = &places[row.entry];
  std::sort(sorted.data(), end, [](const Place* a, const Place* b) { return slot_of(*a) < slot_of(*b); });
  return std::adjacent_find(sorted.data(), end,
                            [](const Place* a, const Place* b) { return slot_of(*a) == slot_of(*b); }) != end;
}

bool sets_one_scalar_local(const Stmt& stmt) {
  return stmt.places.size() == 1 && stmt.places[0]->kind == ExprKind::Local && !stmt.places[0]->type->is_array();
}

}  // namespace

void check_range(const Type& type, const Word* words, Span at) {
  const Type& scalar = *type.innermost();
  if (!scalar.is_range()) return;
  for (int64_t i = 0; i < type.words; ++i) {
    if (!fits(scalar, words[i])) fault(Cause::OutOfRange, at);
  }
}

Machine::Flow Machine::execute(const Block& block) {
  for (const Stmt* stmt : block) {
    if (const Flow flow = execute(*stmt); flow != Flow::Next) return flow;
  }
  return Flow::Next;
}

Machine::Flow Machine::execute(const Stmt& stmt) {
  meter_.spend(1);
  switch (stmt.kind) {
    case StmtKind::If: return execute(scalar(*stmt.values[0]) != 0 ? stmt.body : stmt.otherwise);
    case StmtKind::For:
    case StmtKind::Repeat: return loop(stmt);
    case StmtKind::Break: return Flow::Break;
    case StmtKind::Continue: return Flow::Continue;
    case StmtKind::Return:
      if (stmt.values.empty()) return Flow::Return;
      evaluate(*stmt.values[0], frame_->result);
      check_range(*frame_->function.result, frame_->result, stmt.span);
      return Flow::Return;
    case StmtKind::Require:
    case StmtKind::Expect: return scalar(*stmt.values[0]) != 0 ? Flow::Next : refuse(stmt);
    case StmtKind::Let: declare(stmt); break;
    case StmtKind::Assign: sets_one_scalar_local(stmt) ? set_local(stmt) : assign(stmt); break;
    case StmtKind::Update: sets_one_scalar_local(stmt) ? set_local(stmt) : update(stmt); break;
    case StmtKind::Apply: apply(stmt); break;
    case StmtKind::Erase: erase(scalar(*stmt.values[0]), stmt.span); break;
    case StmtKind::EraseMatches: erase_matches(stmt); break;
    case StmtKind::Emit:
    case StmtKind::Print: send(stmt); break;
    case StmtKind::Evaluate: evaluate_and_drop(*stmt.values[0]); break;
    case StmtKind::ExpectFault: expect_fault(stmt); break;
  }
  return Flow::Next;
}

[[gnu::noinline]] Machine::Flow Machine::loop(const Stmt& stmt) {
  Flow flow = Flow::Next;
  const auto turn = [&] {
    flow = execute(stmt.body);
    return flow == Flow::Next || flow == Flow::Continue;
  };
  const auto look_ahead = [&](Wide turns) {
    if (meter_.is_limited() && turns > kTurnsWorthALook) meter_.foresee(least_turns(turns, stmt.body));
  };
  if (stmt.kind == StmtKind::For) {
    Walk walk(*this, stmt.clause);
    if (stmt.clause.kind == SourceKind::Range && stmt.clause.filter == nullptr) look_ahead(walk.size());
    while (walk.next() && turn()) {
    }
  } else {
    const Word turns = scalar(*stmt.values[0]);
    look_ahead(turns);
    for (Word done = 0; done < turns && turn(); ++done) meter_.spend(1);
  }
  return flow == Flow::Break || flow == Flow::Continue ? Flow::Next : flow;
}

void Machine::declare(const Stmt& stmt) {
  const Type& type = frame_->local_type(stmt.local);
  Word* local = frame_->local(stmt.local);
  if (stmt.values.empty()) {
    meter_.spend_on_copy(type.words);
    std::fill_n(local, type.words, type.zero());
    return;
  }
  evaluate(*stmt.values[0], local);
  check_range(type, local, stmt.span);
}

void Machine::set_local(const Stmt& stmt) {
  const int32_t local = stmt.places[0]->index;
  Word value = scalar(*stmt.values[0]);
  if (stmt.kind == StmtKind::Update) {
    *frame_->local(stmt.local) = value;
    *frame_->local(stmt.old_local) = *frame_->local(local);
    value = scalar(*stmt.values[1]);
  }
  if (!fits(frame_->local_type(local), value)) fault(Cause::OutOfRange, stmt.span);
  *frame_->local(local) = value;
}

[[gnu::noinline]] void Machine::assign(const Stmt& stmt) {
  const int64_t count = std::ssize(stmt.places);
  meter_.spend(2 * (count - 1));
  const Places places(count);
  for (int64_t i = 0; i < count; ++i) places[i] = find_place(*stmt.places[i]);
  Value values;
  evaluate_all(stmt.values, values);
  const Word* value = values.data();
  for (int64_t i = 0; i < count; value += places[i++].type->words) store(places[i], value, stmt.span);
}

[[gnu::noinline]] void Machine::update(const Stmt& stmt) {
  const Place place = find_place(*stmt.places[0]);
  evaluate(*stmt.values[0], frame_->local(stmt.local));
  copy(words_at(place, stmt.span), *place.type, frame_->local(stmt.old_local));
  const Value value(place.type->words);
  evaluate(*stmt.values[1], value.data());
  store(place, value.data(), stmt.span);
}

[[gnu::noinline]] void Machine::apply(const Stmt& stmt) {
  const auto& [entries, stores, erasures] = stmt.apply;
  meter_.spend(std::ssize(entries) + 3 * std::ssize(stores));
  const Places places(std::ssize(entries));
  auto next_store = stores.begin();
  for (int32_t i = 0; i < std::ssize(entries); ++i) {
    const bool is_stored = next_store != stores.end() && next_store->entry == i;
    if (is_stored) {
      places[i] = find_place(*entries[i].value);
      ++next_store;
    }
    *frame_->local(entries[i].local) = is_stored ? *words_at(places[i], stmt.span) : scalar(*entries[i].value);
  }
  const Value values(std::ssize(stores));
  for (int64_t i = 0; i < std::ssize(stores); ++i) values[i] = scalar(*stores[i].value);
  if (has_same_slot(places, stores)) fault(Cause::SameSlot, stmt.span);
  for (int64_t i = 0; i < std::ssize(stores); ++i) store(places[stores[i].entry], &values[i], stmt.span);
  for (const int32_t entry : erasures) erase(*frame_->local(entries[entry].local), stmt.span);
}

[[gnu::noinline]] void Machine::erase_matches(const Stmt& stmt) {
  Walk matches(*this, stmt.clause);
  while (const Word fact = matches.next_object()) erase(fact, stmt.span);
}

[[gnu::noinline]] void Machine::send(const Stmt& stmt) {
  const bool is_event = stmt.kind == StmtKind::Emit;
  std::vector<Word> record{is_event ? rel::event_tag(stmt.index) : rel::print_tag(stmt.index)};
  for (const Expr* value : stmt.values) {
    record.resize(record.size() + value->type->words);
    evaluate(*value, &record[record.size() - value->type->words]);
  }
  Word* next = record.data() + 1;
  for (size_t i = 0; i < stmt.values.size(); ++i) {
    const Type& type = is_event ? *program_.events[stmt.index].fields[i].type : *stmt.values[i]->type;
    drop_dead_references(type, next);
    check_range(type, next, stmt.span);
    next += type.words;
  }
  messages_.output.insert(messages_.output.end(), record.begin(), record.end());
  if (tracer_ != nullptr) tracer_->sent(record, stmt.span);
}

Place Machine::find_place(const Expr& expr) {
  if (expr.kind == ExprKind::Local) return {.root = &expr, .type = &frame_->local_type(expr.index)};
  if (expr.kind == ExprKind::Global) return {.root = &expr, .type = program_.globals[expr.index].type};
  if (expr.kind == ExprKind::Field) {
    const Object* object = store_.find(scalar(*expr.operands[0]));
    if (object == nullptr) fault(Cause::None, expr.at);
    return {.root = &expr, .owner = object->id, .type = program_.object_types[object->type].fields[expr.index].type};
  }
  Place place = find_place(*expr.operands[0]);
  place.offset += element_offset(expr);
  place.type = place.type->element;
  return place;
}

Word* Machine::words_at(const Place& place, Span at) {
  const int32_t index = place.root->index;
  if (place.root->kind == ExprKind::Local) return frame_->local(index) + place.offset;
  if (place.owner == 0) return store_.globals() + store_.shape().globals.offsets[index] + place.offset;
  Object* object = store_.find(place.owner);
  if (object == nullptr) fault(Cause::None, at);
  return &object->words[store_.shape().types[object->type].offsets[index] + place.offset];
}

void Machine::store(const Place& place, const Word* value, Span at) {
  Word* words = words_at(place, at);
  check_range(*place.type, value, at);
  if (place.root->kind == ExprKind::Local) {
    copy(value, *place.type, words);
    return;
  }
  if (tracer_ != nullptr) tracer_->wrote(place, store_.find(place.owner), words, value, at);
  for (int64_t i = 0; i < place.type->words; ++i) store_.write(place.owner, words[i], value[i]);
}

}  // namespace relc::interp

// Statements.
#include <algorithm>

#include "compiler/generate/generator.h"

namespace relc::generate {

void Generator::block(const Block& statements) {
  const Span outer = ir_.span();
  for (const Stmt* stmt : statements) {
    ir_.set_span(stmt->span);
    statement(*stmt);
  }
  ir_.set_span(outer);
}

void Generator::statement(const Stmt& stmt) {
  switch (stmt.kind) {
    case StmtKind::Let: return declare(stmt);
    case StmtKind::Assign: return assign(stmt);
    case StmtKind::Update: return update(stmt);
    case StmtKind::If:
      ir_.if_else(scalar(*stmt.values[0]), [&] { block(stmt.body); }, [&] { block(stmt.otherwise); });
      return;
    case StmtKind::For:
    case StmtKind::Repeat: return loop_statement(stmt);
    case StmtKind::Break: return ir_.leave(frame_->loops.back().done);
    case StmtKind::Continue: return ir_.leave(frame_->loops.back().next);
    case StmtKind::Return:
      if (!stmt.values.empty()) {
        const Value value = evaluate(*stmt.values[0]);
        check_range(value, frame_->function->result, site(Cause::OutOfRange, stmt.span));
        write(frame_->result, value);
      }
      return ir_.leave(frame_->done);
    case StmtKind::Require: return require(stmt, Cause::Required);
    case StmtKind::Expect: return require(stmt, Cause::Expectation);
    case StmtKind::Erase: return erase(scalar(*stmt.values[0]), stmt.values[0]->type, stmt.span);
    case StmtKind::EraseMatches:
      return iterate_rows(stmt.clause, [&](Node* row) {
        const int32_t relation = stmt.clause.object_type;
        erase(id_of(relation, row), program_.object_types[relation].type, stmt.span);
      });
    case StmtKind::Emit:
    case StmtKind::Print: return output(stmt);
    case StmtKind::Apply: return apply(stmt);
    case StmtKind::Evaluate: evaluate(*stmt.values[0]); return;
    case StmtKind::ExpectFault: return expect_fault(stmt);
  }
}

void Generator::bind(int32_t local, const Value& value) {
  if (value.scalar != nullptr && !value.scalar->is_const() && value.scalar->name.empty()) {
    value.scalar->name = frame_->function->locals[local].name;
  }
  frame_->values[local] = value;
}

void Generator::declare(const Stmt& stmt) {
  const Local& local = frame_->function->locals[stmt.local];
  Value value;
  if (!stmt.values.empty()) {
    value = evaluate(*stmt.values[0]);
    check_range(value, local.type, site(Cause::OutOfRange, stmt.span));
    if (!local.is_mutable) return bind(stmt.local, own(value));
  }
  Place place = temporary(local.type, local.name);
  write(place, stmt.values.empty() ? Value{literal(local.type, local.type->zero())} : value);
  place.is_mutable = true;
  frame_->places[stmt.local] = place;
}

Place Generator::find_place(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::Local: return frame_->places[expr.index];
    case ExprKind::Global: return place_in({Space::Global, expr.index}, program_.globals[expr.index].type);
    case ExprKind::Field: return field_place(expr, nullptr);
    default: {
      const Place array = find_place(*expr.operands[0]);
      return element(array, array.type->element, checked_index(expr));
    }
  }
}

void Generator::commit_store(Place place, const Value& value, const Stmt& stmt, int64_t step) {
  find_again(place, stmt.span);
  check_range(value, place.type, site(Cause::OutOfRange, stmt.span));
  step_ = step;
  write(place, value);
}

void Generator::assign(const Stmt& stmt) {
  std::vector<Place> places;
  places.reserve(stmt.places.size());
  for (const Expr* place : stmt.places) places.push_back(find_place(*place));
  std::vector<Value> values = evaluate_all(stmt.values);
  if (values.size() > 1) {
    for (Value& value : values) value = own(value);
  }
  const int64_t step = ++steps_;
  for (size_t index = 0; index < places.size(); ++index) commit_store(places[index], values[index], stmt, step);
}

void Generator::update(const Stmt& stmt) {
  Place place = find_place(*stmt.places[0]);
  bind(stmt.local, evaluate(*stmt.values[0]));
  find_again(place, stmt.span);
  bind(stmt.old_local, read(place));
  const Value value = evaluate(*stmt.values[1]);
  place.object = nullptr;  // Arithmetic cannot have moved it.
  commit_store(place, value, stmt, ++steps_);
}

void Generator::apply(const Stmt& stmt) {
  const Apply& matrix = stmt.apply;
  std::vector<Place> places(matrix.entries.size());
  std::vector<bool> is_stored(matrix.entries.size());
  for (const Apply::Store& row : matrix.stores) is_stored[row.entry] = true;
  for (size_t index = 0; index < places.size(); ++index) {
    const Apply::Entry& entry = matrix.entries[index];
    if (!is_stored[index]) {
      bind(entry.local, evaluate(*entry.value));
      continue;
    }
    places[index] = find_place(*entry.value);
    if (has_effects(program_, *entry.value)) find_again(places[index], stmt.span);
    bind(entry.local, read(places[index]));
  }
  std::vector<Value> values;
  values.reserve(matrix.stores.size());
  for (const Apply::Store& row : matrix.stores) values.push_back(evaluate(*row.value));
  for (size_t later = 0; later < values.size(); ++later) {
    for (size_t earlier = 0; earlier < later; ++earlier) {
      const Place& a = places[matrix.stores[earlier].entry];
      const Place& b = places[matrix.stores[later].entry];
      if (a.slot != b.slot || a.variable != b.variable) continue;
      Node* same = ir_.test(Op::Eq, a.offset, b.offset);
      if (a.object != nullptr) same = ir_.binary(Op::And, same, ir_.test(Op::Eq, a.object, b.object));
      ir_.check(ir_.negation(same), site(Cause::SameSlot, stmt.span));
    }
  }
  const int64_t step = ++steps_;
  for (size_t row = 0; row < values.size(); ++row)
    commit_store(places[matrix.stores[row].entry], values[row], stmt, step);
  for (const int32_t index : matrix.erasures) {
    const Apply::Entry& entry = matrix.entries[index];
    erase(frame_->values[entry.local].scalar, entry.value->type, stmt.span);
  }
}

void Generator::require(const Stmt& stmt, Cause cause) {
  Node* condition = scalar(*stmt.values[0]);
  const rel::Site failure = site(cause, stmt.span, stmt.index);
  Node* quiet = cause == Cause::Required ? quiet_ : ir_.boolean(false);
  if (stmt.values.size() == 1 || quiet->is_const(1)) return ir_.check(condition, failure);
  ir_.if_then(ir_.negation(condition),
              [&] {
                ir_.if_then(ir_.negation(quiet), [&] { message_holes(stmt); });
                ir_.fail(failure);
              })
      ->number = ir::kRare;
}

void Generator::message_holes(const Stmt& stmt) {
  ir_.emit(Op::StartHoles, Ty::Void);
  for (const Expr* hole : std::span(stmt.values).subspan(1)) {
    Node* evaluated = atomic(ir::Scope::Fault, [&] {
      const Value value = evaluate(*hole);
      ir_.emit(Op::Hole, Ty::Void, {ir_.integer(1)});
      each_index(hole->type->words,
                 [&](Node* index) { ir_.emit(Op::Hole, Ty::Void, {outgoing_word(value, hole->type, index)}); });
    });
    ir_.if_then(ir_.negation(evaluated), [&] { ir_.emit(Op::Hole, Ty::Void, {ir_.integer(0)}); });
  }
}

void Generator::output(const Stmt& stmt) {
  const bool is_event = stmt.kind == StmtKind::Emit;
  const std::vector<Value> values = evaluate_all(stmt.values);
  for (size_t index = 0; is_event && index < values.size(); ++index) {
    check_range(values[index], program_.events[stmt.index].fields[index].type, site(Cause::OutOfRange, stmt.span));
  }
  const auto add = [&](Node* word) {
    ir_.emit(Op::Output, Ty::Void, {Space::Output}, {word},
             static_cast<int64_t>(site(Cause::OutOfMemory, stmt.span).bits));
  };
  add(ir_.integer(is_event ? rel::event_tag(stmt.index) : rel::print_tag(stmt.index)));
  for (size_t index = 0; index < values.size(); ++index) {
    const Type* type = stmt.values[index]->type;
    each_index(type->words, [&](Node* word) { add(outgoing_word(values[index], type, word)); });
  }
}

void Generator::expect_fault(const Stmt& stmt) {
  atomic(ir::Scope::Fault, [&] {
    in_expect_fault_ = true;
    evaluate(*stmt.values[0]);
    in_expect_fault_ = false;
    ir_.fail(site(Cause::Expectation, stmt.span, stmt.index));
  });
}

}  // namespace relc::generate

// The dispatch on statements, and those that declare, assign, jump, refuse or print.
#include <algorithm>

#include "compiler/generate/generator.h"
#include "compiler/sema/effects.h"
#include "compiler/sema/visit.h"

namespace relc::generate {

void Generator::block(const Block& statements) {
  const Span outer = ir_.span();
  for (const Stmt* stmt : statements) {
    ir_.set_span(stmt->span);
    visit_core(*stmt, [&](const auto& node) { this->statement(*stmt, node); });
  }
  ir_.set_span(outer);
}

void Generator::statement(const Stmt& /*stmt*/, const stmt::If& branch) {
  ir_.if_else(scalar(*branch.condition), [&] { block(branch.then); }, [&] { block(branch.otherwise); });
}

void Generator::statement(const Stmt& /*stmt*/, const stmt::Break& /*jump*/) { ir_.leave(frame_->loops.back().done); }

void Generator::statement(const Stmt& /*stmt*/, const stmt::Continue& /*jump*/) {
  ir_.leave(frame_->loops.back().next);
}

void Generator::statement(const Stmt& stmt, const stmt::Return& jump) {
  if (jump.value != nullptr) {
    const Value value = evaluate(*jump.value);
    check_range(value, frame_->function->result, site(Cause::OutOfRange, stmt.span));
    write(frame_->result, value);
  }
  ir_.leave(frame_->done);
}

void Generator::statement(const Stmt& /*stmt*/, const stmt::Labelled& labelled) {
  ir_.block([&](Node* done) {
    frame_->labels[labelled.label] = done;
    block(labelled.body);
  });
}

void Generator::statement(const Stmt& /*stmt*/, const stmt::Leave& jump) { ir_.leave(frame_->labels.at(jump.label)); }

void Generator::statement(const Stmt& stmt, const stmt::Check& check) {
  ir_.check(scalar(*check.condition), site(check.cause, stmt.span));
}

void Generator::statement(const Stmt& /*stmt*/, const stmt::Evaluate& evaluation) { evaluate(*evaluation.value); }

void Generator::bind(int32_t local, const Value& value) {
  if (value.scalar != nullptr && !value.scalar->is_const() && value.scalar->name.empty()) {
    value.scalar->name = frame_->function->locals[local].name;
  }
  frame_->values[local] = value;
}

View Generator::add_variable(int32_t local) {
  const Local& declared = frame_->function->locals[local];
  View variable = temporary(declared.type, declared.name);
  variable.is_mutable = true;
  return frame_->variables[local] = variable;
}

void Generator::declare(int32_t local, const Value& value, Span at) {
  const Local& declared = frame_->function->locals[local];
  check_range(value, declared.type, site(Cause::OutOfRange, at));
  if (!declared.is_mutable) return bind(local, own(value));
  const View variable = add_variable(local);
  // `split_arrays` takes an array to be made where it is first used, so it is used here even if its window is empty.
  if (value.array.window_first != nullptr)
    store(variable, ir_.integer(0), literal(declared.type, declared.type->zero()));
  write(variable, value);
}

void Generator::statement(const Stmt& stmt, const stmt::Let& let) {
  const Type* type = frame_->function->locals[let.local].type;
  declare(let.local, let.value != nullptr ? evaluate(*let.value) : filled(type, literal(type, type->zero())),
          stmt.span);
}

void Generator::statement(const Stmt& /*stmt*/, const stmt::Reserve& reserve) { add_variable(reserve.local); }

void Generator::statement(const Stmt& stmt, const stmt::LetOrLeave& let) {
  declare(let.local, evaluate(*let.value, frame_->labels.at(let.label)), stmt.span);
}

View Generator::find_place(const Expr& place) {
  if (const auto* local = place.as<expr::Local>()) return frame_->variables[local->local];
  if (const auto* field = place.as<expr::Field>()) return find_field(*field, place.at, nullptr);
  if (const auto* global = place.as<expr::Global>()) {
    return view_of({Space::Global, global->global}, program_.globals[global->global].type);
  }
  const auto& access = std::get<expr::Element>(place.variant());
  const View array = find_place(*access.array);
  return element(array, array.type->element, checked_index(access, place.at));
}

void Generator::commit_store(View place, const Value& value, Span at, int64_t step) {
  find_again(place, at);
  check_range(value, place.type, site(Cause::OutOfRange, at));
  step_ = step;
  write(place, value);
}

void Generator::statement(const Stmt& stmt, const stmt::Assign& assign) {
  std::vector<View> places;
  places.reserve(assign.places.size());
  for (const Expr* place : assign.places) places.push_back(find_place(*place));
  std::vector<Value> values = evaluate_all(assign.values);
  if (values.size() > 1) {
    for (Value& value : values) value = own(value);
  }
  const int64_t step = ++steps_;
  for (size_t index = 0; index < places.size(); ++index) commit_store(places[index], values[index], stmt.span, step);
}

void Generator::statement(const Stmt& stmt, const stmt::Update& update) {
  View place = find_place(*update.place);
  bind(update.operand_local, evaluate(*update.operand));
  find_again(place, stmt.span);
  bind(update.old_local, read(place));
  const Value value = evaluate(*update.result);
  place.object = nullptr;  // Arithmetic cannot have moved it.
  commit_store(place, value, stmt.span, ++steps_);
}

void Generator::statement(const Stmt& stmt, const stmt::Apply& apply) {
  std::vector<View> places(apply.entries.size());
  std::vector<bool> is_stored(apply.entries.size());
  for (const stmt::Apply::Store& row : apply.stores) is_stored[row.entry] = true;
  for (size_t index = 0; index < places.size(); ++index) {
    const stmt::Apply::Entry& entry = apply.entries[index];
    if (!is_stored[index]) {
      bind(entry.local, evaluate(*entry.value));
      continue;
    }
    places[index] = find_place(*entry.value);
    if (can_change_world(program_, *entry.value)) find_again(places[index], stmt.span);
    bind(entry.local, read(places[index]));
  }
  std::vector<Value> values;
  values.reserve(apply.stores.size());
  for (const stmt::Apply::Store& row : apply.stores) values.push_back(evaluate(*row.value));
  for (size_t later = 0; later < values.size(); ++later) {
    for (size_t earlier = 0; earlier < later; ++earlier) {
      const View& a = places[apply.stores[earlier].entry];
      const View& b = places[apply.stores[later].entry];
      if (a.memory != b.memory || a.variable != b.variable) continue;
      Node* same = ir_.test(Op::Eq, a.offset, b.offset);
      if (a.object != nullptr) same = ir_.binary(Op::And, same, ir_.test(Op::Eq, a.object, b.object));
      ir_.check(ir_.negation(same), site(Cause::SameSlot, stmt.span));
    }
  }
  const int64_t step = ++steps_;
  for (size_t row = 0; row < values.size(); ++row)
    commit_store(places[apply.stores[row].entry], values[row], stmt.span, step);
  for (const int32_t index : apply.erasures) {
    const stmt::Apply::Entry& entry = apply.entries[index];
    erase(frame_->values[entry.local].scalar, named_object_type(*entry.value), stmt.span);
  }
}

void Generator::statement(const Stmt& stmt, const stmt::Require& require) {
  fail_unless(*require.condition, site(Cause::Required, stmt.span, require.reason.text), require.reason, quiet_);
}

void Generator::statement(const Stmt& stmt, const stmt::Expect& expect) {
  fail_unless(*expect.condition, site(Cause::Expectation, stmt.span, expect.reason.text), expect.reason,
              ir_.boolean(false));
}

/// The reason's holes are evaluated only on failure, and not if `quiet` is true.
void Generator::fail_unless(const Expr& condition, rel::Site failure, const Message& reason, Node* quiet) {
  // Apart, the halves can be tested in different loops.
  if (const auto* both = condition.as<expr::Logical>(); both != nullptr && both->is_and && is_trying_move_) {
    fail_unless(*both->left, failure, reason, quiet);
    return fail_unless(*both->right, failure, reason, quiet);
  }
  Node* holds = scalar(condition);
  if (reason.holes.empty() || quiet->is_const(1)) return ir_.check(holds, failure);
  ir_.if_then(
      ir_.negation(holds),
      [&] {
        ir_.if_then(ir_.negation(quiet), [&] { message_holes(reason); });
        ir_.fail(failure);
      },
      ir::kRarely);
}

/// Each hole that the author wrote is a 1 and the words of its leaves, or a 0 if any of them faults.
void Generator::message_holes(const Message& message) {
  ir_.add(Op::StartHoles, ir::NoOperands{});
  Operands rest = message.holes;
  for (const Type* written : program_.as_written().texts[message.text].holes) {
    const Operands leaves = rest.first(written->leaves.size());
    rest = rest.subspan(leaves.size());
    Node* evaluated = atomic(ir::Scope::Fault, [&] {
      std::vector<Value> values = evaluate_all(leaves);
      for (Value& value : values) value = whole(value);
      ir_.add(ir::Hole{ir_.integer(1)});
      for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
        const Type* type = leaves[leaf]->type;
        each_index(type->words, [&](Node* index) { ir_.add(ir::Hole{outgoing_word(values[leaf], type, index)}); });
      }
    });
    ir_.if_then(ir_.negation(evaluated), [&] { ir_.add(ir::Hole{ir_.integer(0)}); });
  }
}

void Generator::statement(const Stmt& stmt, const stmt::Emit& emit) {
  const std::vector<Value> values = evaluate_all(emit.values);
  for (size_t index = 0; index < values.size(); ++index) {
    check_range(values[index], program_.events[emit.event].fields[index].type, site(Cause::OutOfRange, stmt.span));
  }
  output(rel::event_tag(emit.event), emit.values, values, stmt.span);
}

void Generator::statement(const Stmt& stmt, const stmt::Print& print) {
  output(rel::print_tag(print.message.text), print.message.holes, evaluate_all(print.message.holes), stmt.span);
}

void Generator::output(Word tag, Operands operands, const std::vector<Value>& values, Span at) {
  const auto add = [&](Node* word) { ir_.add(ir::Output{word, site(Cause::OutOfMemory, at)}); };
  add(ir_.integer(tag));
  for (size_t index = 0; index < values.size(); ++index) {
    const Type* type = operands[index]->type;
    const Value value = whole(values[index]);
    each_index(type->words, [&](Node* word) { add(outgoing_word(value, type, word)); });
  }
}

void Generator::statement(const Stmt& stmt, const stmt::ExpectFault& expect) {
  atomic(ir::Scope::Fault, [&] {
    evaluate(*expect.call);
    ir_.fail(site(Cause::Expectation, stmt.span, expect.text));
  });
}

}  // namespace relc::generate

// Writes the code that queues events and runs their handlers.
#include "compiler/course/queue.h"

#include <algorithm>
#include <utility>

#include "compiler/sema/limits.h"

namespace relc::course {

Queue::Queue(Program& program, Waiting& waiting, const Indexes& can_wait, Resumers& resumers)
    : program_(program),
      waiting_(waiting),
      resumers_(resumers),
      can_wait_(can_wait),
      words_(program.scratch_vectors++),
      registers_(program.scratch_vectors++) {
  if (can_wait.empty()) return;
  std::vector<Case> cases;
  for (const int32_t event : can_wait) {
    cases.push_back({program.events[event].name});
    for (const Field& field : program.events[event].fields) cases.back().fields.push_back({field.name, field.type});
  }
  const Type* event = waiting.add_union("$event", cases);
  stored_ = waiting.add_global(
      "$events", program.types.list(event, std::clamp(kMaxTypeWords / event->words, int64_t{1}, kMaxWaitingItems)));
  std::vector<Case> points;
  for (const Handler& handler : program.course.handlers) {
    if (!resumers.contains(handler.function)) continue;
    asking_.push_back(handler.function);
    points.push_back({program.functions[handler.function].name});
  }
  if (!points.empty()) frame_ = waiting.add_frame("$handler", points);
}

const Expr* Queue::get(Rewriter& write, Register which, Span at) const {
  return write.scratch(ScratchOp::Read, registers_, {write.integer(which, at)}, write.types().integer(), at);
}

void Queue::set(Rewriter& write, Register which, const Expr* value, Span at, Block& out) const {
  write.work(ScratchOp::Write, registers_, {write.integer(which, at), value}, at, out);
}

const Expr* Queue::size(Rewriter& write, Span at) const {
  return write.scratch(ScratchOp::Size, words_, {}, write.types().integer(), at);
}

void Queue::reset(Rewriter& write, Span at, Block& out) const {
  write.work(ScratchOp::Resize, words_, {write.integer(0, at)}, at, out);
  write.work(ScratchOp::Resize, registers_, {write.integer(kRegisters, at)}, at, out);
  set(write, kFloor, write.integer(0, at), at, out);
  start_counting(write, at, out);
}

void Queue::start_counting(Rewriter& write, Span at, Block& out) const {
  set(write, kHandled, write.integer(0, at), at, out);
}

void Queue::emit(Rewriter& write, const stmt::Emit& emit, Span span, Block& out) const {
  Exprs values = write.hold_all(emit.values, out);
  write.add(stmt::Emit{emit.event, values}, span, out);
  values.insert(values.begin(), write.integer(emit.event, span));
  write.work(ScratchOp::Push, words_, std::move(values), span, out);
}

Queue::Mark Queue::mark(Rewriter& write, bool handles, Span at, Block& out) const {
  Mark made{write.let(size(write, at), out)};
  // Pure code can come here with no reset before it.
  write.work(ScratchOp::Resize, words_, {made.size}, at, out);
  if (!handles) return made;
  write.work(ScratchOp::Resize, registers_, {write.integer(kRegisters, at)}, at, out);
  made.floor = write.let(get(write, kFloor, at), out);
  made.count = write.let(get(write, kHandled, at), out);
  set(write, kFloor, made.size, at, out);
  return made;
}

void Queue::release(Rewriter& write, const Mark& mark, const Expr* keeps, Span at, Block& out) const {
  Block undo;
  write.work(ScratchOp::Resize, words_, {mark.size}, at, undo);
  if (mark.floor != nullptr) {
    set(write, kFloor, mark.floor, at, out);
    set(write, kHandled, mark.count, at, undo);
  }
  keeps == nullptr ? append(out, undo) : write.when(write.negation(keeps), undo, out);
}

void Queue::each_event(Rewriter& write, const Indexes& events, Span at, Block& out,
                       const std::function<Block(int32_t, const Exprs&, const Expr*)>& visit) const {
  const Expr* next = write.let(get(write, kFloor, at), out, true);
  Block step;
  write.when(write.compare(Comparison::GreaterEqual, next, size(write, at), at), {write.statement(stmt::Break{}, at)},
             step);
  const Expr* position = write.let(next, step);
  const Expr* tag = write.let(write.scratch(ScratchOp::Read, words_, {position}, position->type, at), step);
  // Only a damaged save could queue any other.
  Block chain;
  write.check(write.truth(false, at), rel::Cause::OutOfRange, at, chain);
  for (const int32_t event : events) {
    Exprs values;
    int64_t offset = 1;
    for (const Field& field : program_.events[event].fields) {
      values.push_back(write.scratch(ScratchOp::Read, words_, {write.plus(position, offset)}, field.type, at));
      offset += field.type->words;
    }
    Block taken = visit(event, values, position);
    write.assign(next, write.plus(position, offset), at, taken);
    write.when(write.compare(Comparison::Equal, tag, write.integer(event, at), at), std::move(taken), chain,
               std::exchange(chain, {}));
  }
  append(step, chain);
  write.forever(std::move(step), at, out);
}

/// `point` is the handler to resume, or 0.
Block Queue::handle(Rewriter& write, int32_t event, const Exprs& values, const Expr* position,
                    const Expr* point) const {
  Block out;
  for (const Handler& handler : program_.course.handlers) {
    if (handler.event != event) continue;
    const Function& function = program_.functions[handler.function];
    const Span at = function.name_span;
    const auto is_at = [&](Word where) {
      return write.compare(Comparison::Equal, point, write.integer(where, at), at);
    };
    Block start;
    if (out.empty()) {
      const Expr* count = write.let(get(write, kHandled, at), start);
      write.check(write.compare(Comparison::Less, count, write.integer(kMaxHandledEvents, at), at), rel::Cause::Runaway,
                  at, start);
      set(write, kHandled, write.plus(count, 1), at, start);
    }
    write.add(stmt::Evaluate{write.call(handler.function, function.parameters.empty() ? Exprs{} : values, at)}, at,
              start);
    const auto asking = std::ranges::find(asking_, handler.function);
    if (asking == asking_.end()) {
      write.when(is_at(0), std::move(start), out);
      continue;
    }
    const Word own = asking - asking_.begin() + 1;
    Block again;
    write.assign(point, write.integer(0, at), at, again);
    write.add(stmt::Evaluate{resumption(write, resumers_.at(handler.function), at)}, at, again);
    write.when(is_at(0), std::move(start), out, {write.statement(stmt::If{is_at(own), std::move(again)}, at)});
    // The event stays in the queue, for the handlers after this one.
    Block stop;
    write.assign(waiting_.point_of(write, frame_, at), write.integer(own, at), at, stop);
    set(write, kFloor, position, at, stop);
    write.add(stmt::Return{}, at, stop);
    write.when(waiting_.is(write, Phase::Stopping, at), std::move(stop), out);
  }
  return out;
}

int32_t Queue::drain(const Indexes& events) {
  if (const auto known = drains_.find(events); known != drains_.end()) return known->second;
  const Span at = program_.events[*events.begin()].name_span;
  const int32_t index = drains_[events] =
      add_helper(program_, FunctionKind::Transaction, "handle events", at, program_.types.void_type());
  Function& function = program_.functions[index];
  Rewriter write(program_, function);
  const Expr* point = write.let(write.integer(0, at), function.body, true);
  const bool can_wait = std::ranges::any_of(program_.course.handlers, [&](const Handler& handler) {
    return events.contains(handler.event) && std::ranges::count(asking_, handler.function) > 0;
  });
  if (can_wait) {
    resumers_[index] = index;
    const Expr* saved = waiting_.point_of(write, frame_, at);
    write.when(waiting_.is(write, Phase::Resuming, at),
               {write.statement(stmt::Assign{{point, saved}, {saved, write.integer(0, at)}}, at)}, function.body);
  }
  each_event(write, events, at, function.body, [&](int32_t event, const Exprs& values, const Expr* position) {
    return handle(write, event, values, position, point);
  });
  write.work(ScratchOp::Resize, words_, {get(write, kFloor, at)}, at, function.body);
  return index;
}

void Queue::put_away(Rewriter& write, Span at, Block& out) const {
  if (stored_ < 0) return;
  const Expr* list = waiting_.global(write, stored_, at);
  each_event(write, can_wait_, at, out, [&](int32_t event, const Exprs& values, const Expr*) {
    const auto which = static_cast<int32_t>(std::distance(can_wait_.begin(), can_wait_.find(event)));
    expr::RecordOf made{{{rel::kUnionCase, write.integer(which, at)}}};
    int32_t member = waiting_.first_member(list->type->element, which);
    for (const Expr* value : values) made.fields.push_back({member++, value});
    const expr::ListEdit push{Edit::Push, list, nullptr, write.make(made, list->type->element, at)};
    return Block{write.statement(stmt::Evaluate{write.make(push, write.types().void_type(), at)}, at)};
  });
}

void Queue::take_out(Rewriter& write, Span at, Block& out) const {
  if (stored_ < 0) return;
  const Expr* list = waiting_.global(write, stored_, at);
  const Expr* index = write.counter(at);
  const Expr* item = write.element(list, index, at);
  Block step;
  int32_t which = 0;
  for (const int32_t event : can_wait_) {
    Exprs words = {write.integer(event, at)};
    for (int32_t i = 0; i < std::ssize(program_.events[event].fields); ++i) {
      words.push_back(write.member(item, waiting_.first_member(item->type, which) + i, at));
    }
    Block push;
    write.work(ScratchOp::Push, words_, std::move(words), at, push);
    write.when(
        write.compare(Comparison::Equal, write.member(item, rel::kUnionCase, at), write.integer(which++, at), at), push,
        step);
  }
  write.count(index, write.integer(0, at), write.length(list, at), std::move(step), at, out);
  write.assign(write.length(list, at), write.integer(0, at), at, out);
}

}  // namespace relc::course

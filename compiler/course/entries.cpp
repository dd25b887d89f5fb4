// Writes the wrappers, the answers, and the start and end of `flow`.
#include "compiler/course/entries.h"

#include <algorithm>
#include <ranges>

#include "compiler/base/diagnostics/sema.def"

namespace relc::course {
namespace {

void require(Rewriter& write, const Expr* condition, std::string reason, Span at, Block& out) {
  write.program().texts.push_back({.pieces = {std::move(reason)}});
  write.add(stmt::Require{condition, {static_cast<int32_t>(write.program().texts.size() - 1)}}, at, out);
}

Exprs parameters_of(Rewriter& write) {
  Exprs reads;
  for (int32_t i = 0; i < std::ssize(write.function().parameters); ++i)
    reads.push_back(write.read(i, write.function().name_span));
  return reads;
}

}  // namespace

Entries::Entries(Program& program, const CallGraph& graph, Secrets& secrets, Diagnostics& diagnostics)
    : program_(program),
      graph_(graph),
      secrets_(secrets),
      diagnostics_(diagnostics),
      written_(static_cast<int32_t>(program.functions.size())),
      waiting_(program, graph.has_questions()) {}

void Entries::write() {
  if (program_.course.flow >= 0)
    flow_has_ended_ =
        waiting_.add_global(rel::kWaitingFlow + std::size(rel::kWaitingPrefix) - 1, program_.types.boolean());
  move_bodies();
  queue_.emplace(program_, waiting_, events_that_wait(), resumers_);
  const auto redirect_body = [&](int32_t index) {
    Function& function = program_.functions[index];
    Rewriter write(program_, function);
    Block start;
    if (function.kind == FunctionKind::Test && !graph_.handled_events().empty())
      queue_->reset(write, function.name_span, start);
    append(start, redirect(write, function.body));
    function.body = std::move(start);
  };
  for (int32_t index = 0; index < written_; ++index) {
    if (program_.functions[index].kind != FunctionKind::Test && index != program_.setup)
      redirect_body(bodies_.contains(index) ? bodies_[index] : index);
  }
  for (const auto& [function, body] : bodies_) {
    if (graph_.can_wait(function))
      frames_[function] = make_resumable(body, {program_, waiting_, resumers_, secrets_, diagnostics_}, questions_);
  }
  if (program_.course.flow >= 0) start_flow();
  guard_ended();
  write_pending();

  const size_t rules = program_.functions.size();
  for (int32_t index = 0; index < written_; ++index) {
    if (program_.functions[index].kind == FunctionKind::Test) redirect_body(index);
  }
  write_pending();
  for (Function& function : program_.functions | std::views::drop(rules)) function.serves_tests = true;
}

/// A global's initialiser is too, when a save lacks that global.
bool Entries::is_called_from_outside(int32_t function) const {
  const Function& declared = program_.functions[function];
  if (declared.kind == FunctionKind::Initialiser) return function != program_.setup && function != program_.course.flow;
  return declared.is_transaction() && (!declared.is_private || function == program_.course.imagine);
}

bool Entries::uses_queue(int32_t function) const {
  if (program_.functions[function].is_answer()) return !graph_.handled_events().empty();
  return !graph_.of(function).events.empty() || graph_.of(function).resolves;
}

Indexes Entries::events_that_wait() const {
  Indexes events;
  for (int32_t function = 0; function < written_; ++function) {
    if (program_.functions[function].changes_world() && !graph_.answers_of_call(function).empty())
      events.merge(graph_.closure(graph_.of(function).events));
  }
  for (const int32_t event : events) {
    for (const Field& field : program_.events[event].fields) {
      if (field.type->has_text())
        diagnostics_.report(diag::kTextWaits, field.name_span, field.name)
            .note("this event may be waiting for its handler at a question");
    }
  }
  return events;
}

void Entries::move_bodies() {
  for (int32_t index = 0; index < written_; ++index) {
    Function& function = program_.functions[index];
    const bool is_outside = is_called_from_outside(index);
    const bool is_shut_by_questions = waiting_.has_questions() && function.is_transaction() && !function.is_private;
    if (!graph_.can_wait(index) && !(is_outside && (is_shut_by_questions || uses_queue(index)))) continue;
    const Way way = is_outside ? Way::Outside : Way::Inner;
    entries_[pending_.emplace_back(index, way)] = index;
    if (function.is_answer()) continue;
    const int32_t moved = bodies_[index] = add_copy(program_, index);
    Function& body = program_.functions[moved];
    std::swap(body.body, function.body);
    std::swap(body.locals, function.locals);
    std::swap(body.is_wrapper, function.is_wrapper);
    if (body.kind == FunctionKind::Action) body.kind = FunctionKind::Transaction;
    for (Parameter& parameter : body.parameters) parameter = {parameter.passing};
    if (graph_.can_wait(index) && way == Way::Inner) resumers_[index] = moved;
  }
}

int32_t Entries::entry(int32_t function, Way way) {
  const Function& declared = program_.functions[function];
  if (way == Way::FromTest && !declared.is_answer()) way = Way::Whole;
  const bool is_plain =
      !bodies_.contains(function) && (way == Way::Inner || (!uses_queue(function) && !waiting_.has_questions()));
  if (is_plain) return function;
  const auto [found, is_new] = entries_.try_emplace({function, way}, -1);
  if (is_new) {
    found->second = add_copy(program_, function);
    pending_.emplace_back(function, way);
    if (way == Way::Inner && graph_.can_wait(function)) resumers_[found->second] = bodies_.at(function);
  }
  return found->second;
}

void Entries::write_pending() {
  for (const auto& [function, way] : std::exchange(pending_, {}))
    write_entry(entries_.at({function, way}), function, way);
}

void Entries::write_entry(int32_t index, int32_t function, Way way) {
  Function& wrapper = program_.functions[index];
  Rewriter write(program_, wrapper);
  const Span at = wrapper.name_span;
  Block& out = wrapper.body;
  wrapper.is_wrapper = !program_.functions[function].is_answer();
  if (!wrapper.is_wrapper) return write_answer(write, function, way, out);

  const bool can_wait = !graph_.answers_of_call(function).empty();
  if (way != Way::Inner) {
    if (waiting_.has_questions() && wrapper.is_transaction() && function != program_.course.imagine) {
      require(write, waiting_.is(write, Phase::Running, at), "a question is open", at, out);
    }
    if (uses_queue(function))
      way == Way::Outside ? queue_->reset(write, at, out) : queue_->start_counting(write, at, out);
  }
  const Expr* result = write.call(bodies_.contains(function) ? bodies_[function] : function, parameters_of(write), at);
  if (result->type->is(TypeKind::Void)) {
    write.add(stmt::Evaluate{std::exchange(result, nullptr)}, at, out);
  } else {
    result = write.let(result, out);
  }
  if (way != Way::Inner) finish_call(write, graph_.closure(graph_.of(function).events), can_wait, at, out);
  if (result != nullptr) write.add(stmt::Return{result}, at, out);
}

/// What follows the body of a call from outside.
void Entries::finish_call(Rewriter& write, const Indexes& events, bool can_wait, Span at, Block& out) {
  const Expr* is_stopping = waiting_.is(write, Phase::Stopping, at);
  if (!events.empty())
    write.when(write.negation(is_stopping),
               {write.statement(stmt::Evaluate{write.call(queue_->drain(events), {}, at)}, at)}, out);
  if (!can_wait) return;
  Block open;
  waiting_.enter(write, Phase::Open, at, open);
  if (!events.empty()) queue_->put_away(write, at, open);
  write.when(is_stopping, std::move(open), out);
}

void Entries::test_answer(Rewriter& write, int32_t answer, Block& out) {
  const Span at = write.function().name_span;
  require(write, waiting_.is(write, Phase::Open, at), "no question is open", at, out);
  Block chain;
  require(write, write.truth(false, at), concat(write.function().name, " does not answer the open question"), at,
          chain);
  for (const Question& question : questions_ | std::views::reverse) {
    if (question.answer != answer) continue;
    Block test;
    if (question.guard >= 0) {
      // The `where` has to see the world as it did when the question was put.
      if (graph_.of(std::ranges::find(frames_, question.frame, [](const auto& entry) { return entry.second; })->first)
              .sees_questions) {
        waiting_.enter(write, Phase::Running, at, test);
      }
      write.add(stmt::Require{write.call(question.guard, parameters_of(write), question.span), {question.refusal}},
                question.span, test);
    }
    const Expr* is_open = write.compare(Comparison::Equal, waiting_.point_of(write, question.frame, at),
                                        write.integer(question.point, at), at);
    write.when(is_open, std::move(test), chain, std::exchange(chain, {}));
  }
  append(out, chain);
}

void Entries::write_answer(Rewriter& write, int32_t answer, Way way, Block& out) {
  const Span at = write.function().name_span;
  test_answer(write, answer, out);
  Exprs words = parameters_of(write);
  words.insert(words.begin(), write.integer(answer, at));
  write.work(ScratchOp::Resize, waiting_.answer_vector(), {write.integer(0, at)}, at, out);
  write.work(ScratchOp::Push, waiting_.answer_vector(), std::move(words), at, out);

  // The calls that wait are a chain, so the outermost is the first of them among callers and callees.
  Indexes events;
  Block resume;
  for (const int32_t root : graph_.callers_first() | std::views::reverse) {
    const Function& function = program_.functions[root];
    const bool is_handler = std::ranges::count(program_.course.handlers, root, &Handler::function) > 0;
    const bool can_be_called =
        function.is_transaction() && !is_handler && (!function.is_private || way == Way::FromTest);
    if (!(can_be_called || root == program_.course.flow) || !graph_.answers_of_call(root).contains(answer)) continue;
    events.merge(graph_.closure(graph_.of(root).events));
    if (!frames_.contains(root)) continue;
    Block again = {write.statement(stmt::Evaluate{resumption(write, bodies_.at(root), at)}, at)};
    if (root == program_.course.flow) note_end_of_flow(write, at, again);
    write.when(write.is_some(waiting_.point_of(write, frames_[root], at)), std::move(again), resume,
               std::exchange(resume, {}));
  }
  if (uses_queue(answer)) way == Way::Outside ? queue_->reset(write, at, out) : queue_->start_counting(write, at, out);
  if (!events.empty()) queue_->take_out(write, at, out);
  waiting_.enter(write, Phase::Resuming, at, out);
  append(out, resume);
  finish_call(write, events, true, at, out);
  // The save of a test's world, or a damaged one, may wait in a call that cannot be made from outside.
  require(write, write.negation(waiting_.is(write, Phase::Resuming, at)), "no call waits for this answer", at, out);
}

void Entries::note_end_of_flow(Rewriter& write, Span at, Block& out) {
  write.assign(waiting_.global(write, flow_has_ended_, at), write.negation(waiting_.is(write, Phase::Stopping, at)), at,
               out);
}

void Entries::start_flow() {
  const int32_t flow = program_.course.flow;
  Function& setup = program_.functions[program_.setup];
  Rewriter write(program_, setup);
  const Span at = program_.functions[flow].name_span;
  if (uses_queue(flow)) queue_->reset(write, at, setup.body);
  write.add(stmt::Evaluate{write.call(flow, {}, at)}, at, setup.body);
  note_end_of_flow(write, at, setup.body);
  finish_call(write, graph_.closure(graph_.of(flow).events), !graph_.answers_of_call(flow).empty(), at, setup.body);
}

void Entries::guard_ended() {
  Function& ended = program_.functions[program_.ended];
  Rewriter write(program_, ended);
  const Span at = ended.name_span;
  const auto answer = [&](bool value) { return Block{write.statement(stmt::Return{write.truth(value, at)}, at)}; };
  Block start;
  if (waiting_.has_questions())
    write.when(write.negation(waiting_.is(write, Phase::Running, at)), answer(false), start);
  if (flow_has_ended_ >= 0) write.when(waiting_.global(write, flow_has_ended_, at), answer(true), start);
  ended.body.insert(ended.body.begin(), start.begin(), start.end());
}

}  // namespace relc::course

// Makes calls: from outside, from code, and under `try`, `can` and `expect fault`.
#include <algorithm>
#include <iterator>

#include "compiler/base/text.h"
#include "compiler/interp/inquiry.h"
#include "compiler/interp/machine.h"
#include "compiler/interp/tracer.h"

namespace relc::interp {
namespace {

/// Calls that take more stack than this, half of what a command has, run out of memory.
constexpr uintptr_t kStackLimit = uintptr_t{256} << 20;

uintptr_t stack_position() { return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)); }

}  // namespace

/// Undoes all that was done in its lifetime, unless it is kept.
class Machine::Savepoint {
 public:
  explicit Savepoint(Machine& machine) : machine_(machine), output_size_(machine.messages_.output.size()) {
    machine.store_.save();
  }
  Savepoint(const Savepoint&) = delete;
  ~Savepoint() {
    if (is_kept_) return;
    machine_.store_.undo();
    machine_.messages_.output.resize(output_size_);
  }

  void keep() {
    machine_.store_.keep();
    is_kept_ = true;
  }

 private:
  Machine& machine_;
  size_t output_size_;
  bool is_kept_ = false;
};

template <typename Code>
std::optional<Failure> Machine::catch_failure(Code code) {
  try {
    code();
    return std::nullopt;
  } catch (const Failure& failure) {
    return failure;
  } catch (const std::bad_alloc&) {
    return Failure{Cause::OutOfMemory};
  }
}

std::optional<Failure> Machine::run(const Function& function, rel::CallMode mode, const Word* arguments, Word* result) {
  stack_start_ = stack_position();
  const std::optional<Failure> failure = catch_failure([&] {
    Savepoint savepoint(*this);
    Frame frame = make_frame(function);
    const Value returned(function.result->words);
    frame.result = returned.data();
    const int64_t words = frame.offsets[function.parameters.size()];
    for (Word left = mode == rel::CallMode::Repeat ? arguments[words] : 1; left > 0; --left) {
      std::copy_n(arguments, words, frame.locals.data());
      enter_or_throw(frame, Caller::Outside, {});
    }
    if (mode == rel::CallMode::Commit && result != nullptr) {
      drop_dead_references(*function.result, returned.data());
      write_initial(*function.result, result);
      copy({returned.data()}, *function.result, {result});
    }
    if (mode != rel::CallMode::Dry) savepoint.keep();
  });
  if (failure && tracer_ != nullptr) tracer_->failed(*failure, 0);
  return failure;
}

Machine::Frame Machine::make_frame(const Function& function) {
  auto layout = cache_.frame_layouts.find(&function);
  if (layout == cache_.frame_layouts.end()) {
    std::vector<int64_t> offsets{0};
    for (const Local& local : function.locals) offsets.push_back(offsets.back() + local.type->words);
    layout = cache_.frame_layouts.emplace(&function, std::move(offsets)).first;
  }
  return {.function = function,
          .offsets = layout->second.data(),
          .locals = Value(layout->second.back()),
          .checks_invariants = function.kind == FunctionKind::Test};
}

std::vector<Place> Machine::evaluate_arguments(const Exprs& arguments, const Frame& callee) {
  std::vector<Place> places;
  for (int32_t i = 0; i < std::ssize(arguments); ++i) {
    if (callee.function.parameters[i].passing == Passing::Value) {
      evaluate(*arguments[i], callee.local(i));
      continue;
    }
    const Place& place = places.emplace_back(find_place(*arguments[i]));
    copy(view_of(words_at(place, arguments[i]->at)), *place.type, {callee.local(i)});
  }
  return places;
}

void Machine::store_back(const std::vector<Place>& places, const Frame& callee, Span at) {
  auto place = places.begin();
  for (int32_t i = 0; place != places.end(); ++i) {
    if (callee.function.parameters[i].passing == Passing::InOut) store(*place++, callee.local(i), at);
  }
}

/// False if one is refused.
bool Machine::accept_arguments(Frame& callee, Caller caller, Span at) {
  int32_t local = 0;
  for (const Parameter& parameter : callee.function.parameters) {
    const Type& type = callee.local_type(local);
    Word* words = callee.local(local++);
    drop_dead_references(type, words);
    const bool takes_none = parameter.takes_none && (callee.function.owner < 0 || local > 1);
    const bool is_none = !takes_none && *words == 0;
    if (!is_none && is_in_range(type, words)) continue;
    const bool faults = caller == Caller::Code || parameter.refusal < 0;
    const std::string detail = inquiry_ == nullptr
                                   ? ""
                                   : concat("the argument ", callee.function.locals[local - 1].name, ": ",
                                            is_none ? "none is not allowed" : first_misfit(type, words));
    if (faults) fault(is_none ? Cause::None : Cause::OutOfRange, at, detail);
    refuse({Cause::BadArgument, callee.function.name_span, parameter.refusal, detail});
    return false;
  }
  return true;
}

bool Machine::has_ended() {
  Word ended = 0;
  call_without_arguments(program_.ended, &ended);
  return ended != 0;
}

Machine::Flow Machine::refuse(Failure refusal) {
  if (inquiry_ != nullptr) throw Failure(refusal);
  refusal_ = std::move(refusal);
  return Flow::Refuse;
}

void Machine::note_call(Frame& callee, Span at, const Failure& failure) {
  Inquiry& inquiry = *inquiry_;
  const Override<Inquiry*> quiet(inquiry_, nullptr);
  const Override<Frame*> current(frame_, &callee);
  inquiry.note_output(messages_.output);
  if (inquiry.is_innermost_call() && failure.at.valid() && failure.cause != Cause::Runaway) {
    for (const Expr* read : reads_within(callee.function, failure.at)) {
      const Value value(read->type->words);
      if (!catch_failure([&] { evaluate(*read, value.data()); })) inquiry.note_value(*read, value.data());
    }
  }
  inquiry.note_call(callee.function, callee.locals.data(), at);
}

/// Runs a function whose arguments are in its frame.
Machine::Flow Machine::enter(Frame& callee, Caller caller, Span at, bool skips_ended_check) {
  return noting([&] { return run_call(callee, caller, at, skips_ended_check); },
                [&](const Failure& failure) { note_call(callee, at, failure); });
}

Machine::Flow Machine::run_call(Frame& callee, Caller caller, Span at, bool skips_ended_check) {
  meter_.spend(2 + std::ssize(callee.function.parameters));
  if (stack_start_ - stack_position() > kStackLimit) throw std::bad_alloc();
  const Function& function = callee.function;
  if (tracer_ != nullptr) tracer_->entered(function, callee.locals.data(), at);
  if (!accept_arguments(callee, caller, at)) return Flow::Refuse;
  if (function.kind == FunctionKind::Action && !skips_ended_check && has_ended()) {
    return refuse({Cause::Ended, function.name_span, program_.ended_text});
  }
  if (callee.checks_invariants) call_without_arguments(program_.check_invariants, nullptr);
  const Override<Frame*> current(frame_, &callee);
  if (execute(function.body) == Flow::Refuse) return Flow::Refuse;
  if (tracer_ != nullptr) tracer_->left(callee.result);
  return Flow::Next;
}

void Machine::enter_or_throw(Frame& callee, Caller caller, Span at) {
  if (enter(callee, caller, at) == Flow::Refuse) throw Failure(refusal_);
}

void Machine::call_without_arguments(int32_t function, Word* result) {
  Frame callee = make_frame(program_.functions[function]);
  callee.result = result;
  enter_or_throw(callee, Caller::Code, {});
}

void Machine::compute(const Expr& expr, const expr::Call& call, Word* out) {
  Frame callee = make_frame(program_.functions[call.function]);
  callee.result = out;
  const std::vector<Place> places = evaluate_arguments(call.arguments, callee);
  enter_or_throw(callee, Caller::Code, expr.at);
  store_back(places, callee, expr.at);
  if (frame_->checks_invariants && callee.function.is_transaction()) {
    call_without_arguments(program_.check_invariants, nullptr);
  }
}

void Machine::call_formula(int32_t function, Word self, Span at, Word* out) {
  Frame callee = make_frame(program_.functions[function]);
  callee.result = out;
  *callee.local(0) = self;
  enter_or_throw(callee, Caller::Code, at);
}

void Machine::compute(const Expr& expr, const expr::Attempt& call, Word* out) {
  Frame callee = make_frame(program_.functions[call.function]);
  const Value dropped(callee.function.result->words);
  callee.result = dropped.data();
  const std::vector<Place> places = evaluate_arguments(call.arguments, callee);
  const size_t depth = tracer_ != nullptr ? tracer_->depth() : 0;
  if (tracer_ != nullptr) tracer_->attempts(call);
  bool is_ok = false;
  {
    Savepoint savepoint(*this);
    const Override<bool> trying(is_trying_, true);
    try {
      is_ok = enter(callee, Caller::Trial, expr.at, call.skips_ended_check) != Flow::Refuse;
    } catch (const Failure& failure) {
      if (!failure.is_refusal()) throw;
      refusal_ = failure;
      if (inquiry_ != nullptr) inquiry_->forget();
    }
    if (is_ok && !call.is_dry_run) savepoint.keep();
  }
  if (tracer_ != nullptr && !is_ok) tracer_->failed(refusal_, depth);
  if (tracer_ != nullptr && (!is_ok || call.is_dry_run)) tracer_->undone();
  if (is_ok && !call.is_dry_run) store_back(places, callee, expr.at);
  if (is_ok && !call.is_dry_run && frame_->checks_invariants) {
    call_without_arguments(program_.check_invariants, nullptr);
  }
  *out = is_ok ? 1 : 0;
}

Machine::Flow Machine::execute(const Stmt& stmt, const stmt::ExpectFault& expect) {
  const size_t depth = tracer_ != nullptr ? tracer_->depth() : 0;
  const std::optional<Failure> failure = catch_failure([&] {
    const Savepoint savepoint(*this);
    const Override<bool> unchecked(frame_->checks_invariants, false);
    evaluate_and_drop(*expect.call);
  });
  if (!failure) throw Failure{Cause::Expectation, stmt.span, expect.text};
  if (!is_rule_fault(failure->cause)) throw Failure(*failure);
  if (tracer_ != nullptr) tracer_->failed(*failure, depth);
  if (inquiry_ != nullptr) inquiry_->forget();
  return Flow::Next;
}

Machine::Flow Machine::execute(const Stmt& stmt, const stmt::Require& require) {
  if (scalar(*require.condition) != 0) return Flow::Next;
  evaluate_holes(require.reason);
  return refuse({Cause::Required, stmt.span, require.reason.text});
}

Machine::Flow Machine::execute(const Stmt& stmt, const stmt::Expect& expect) {
  if (scalar(*expect.condition) != 0) return Flow::Next;
  evaluate_holes(expect.reason);
  throw Failure{Cause::Expectation, stmt.span, expect.reason.text};
}

[[gnu::noinline]] void Machine::evaluate_holes(const Message& message) {
  if (is_trying_ && tracer_ == nullptr) return;  // Nobody will read the message.
  const Override<Tracer*> untraced(tracer_, nullptr);
  const Override<Inquiry*> unnoted(inquiry_, nullptr);
  messages_.holes.clear();
  for (const Expr* hole : message.holes) {
    const Type& type = *hole->type;
    std::vector<Word> words(1 + type.words, 1);
    const std::optional<Failure> failure = catch_failure([&] { evaluate(*hole, &words[1]); });
    if (failure && !is_rule_fault(failure->cause)) throw Failure(*failure);
    if (failure) {
      words = {0};
    } else {
      drop_dead_references(type, &words[1]);
    }
    messages_.holes.insert(messages_.holes.end(), words.begin(), words.end());
  }
}

}  // namespace relc::interp

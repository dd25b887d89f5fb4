// Makes calls: from outside, from code, and under `try`, `can` and `expect fault`.
#include <algorithm>
#include <iterator>

#include "compiler/interp/machine.h"
#include "compiler/interp/tracer.h"

namespace relc::interp {
namespace {

/// Calls that take more stack than this, half of what a command has, run out of memory.
constexpr uintptr_t kStackLimit = uintptr_t{256} << 20;

uintptr_t stack_position() { return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)); }

bool is_rule_fault(Cause cause) { return cause >= Cause::Overflow && cause <= Cause::OutOfMemory; }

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
      std::copy_n(returned.data(), function.result->words, result);
    }
    if (mode != rel::CallMode::Dry) savepoint.keep();
  });
  if (failure && tracer_ != nullptr) tracer_->failed(*failure, 0);
  return failure;
}

Machine::Frame Machine::make_frame(const Function& function) {
  auto layout = layouts_.find(&function);
  if (layout == layouts_.end()) {
    std::vector<int64_t> offsets{0};
    for (const Local& local : function.locals) offsets.push_back(offsets.back() + local.type->words);
    layout = layouts_.emplace(&function, std::move(offsets)).first;
  }
  return {.function = function,
          .offsets = layout->second.data(),
          .locals = Value(layout->second.back()),
          .checks_invariants = function.kind == FunctionKind::Test};
}

void Machine::evaluate_arguments(const Expr& call, const Frame& callee) {
  int32_t parameter = 0;
  for (const Expr* argument : call.operands) evaluate(*argument, callee.local(parameter++));
}

/// False if one is refused.
bool Machine::accept_arguments(Frame& callee, Caller caller, Span at) {
  int32_t local = 0;
  for (const Parameter& parameter : callee.function.parameters) {
    const Type& type = callee.local_type(local);
    Word* words = callee.local(local++);
    drop_dead_references(type, words);
    const bool takes_none = parameter.takes_none && callee.function.owner < 0;
    const bool is_none = !takes_none && *words == 0;
    if (!is_none && std::all_of(words, words + type.words, [&](Word word) { return fits(*type.innermost(), word); })) {
      continue;
    }
    if (caller == Caller::Code || parameter.refusal < 0) fault(is_none ? Cause::None : Cause::OutOfRange, at);
    refusal_ = {Cause::BadArgument, callee.function.name_span, parameter.refusal};
    return false;
  }
  return true;
}

bool Machine::has_ended() {
  Word ended = 0;
  call_without_arguments(program_.ended, &ended);
  return ended != 0;
}

/// Runs a function whose arguments are in its frame.
Machine::Flow Machine::enter(Frame& callee, Caller caller, Span at, bool skips_ended_check) {
  meter_.spend(2 + std::ssize(callee.function.parameters));
  if (stack_start_ - stack_position() > kStackLimit) throw std::bad_alloc();
  const Function& function = callee.function;
  if (tracer_ != nullptr) tracer_->entered(function, callee.locals.data(), at);
  if (!accept_arguments(callee, caller, at)) return Flow::Refuse;
  if (function.kind == FunctionKind::Action && !skips_ended_check && has_ended()) {
    refusal_ = {Cause::Ended, function.name_span, program_.ended_text};
    return Flow::Refuse;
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

void Machine::call(const Expr& expr, Word* out) {
  Frame callee = make_frame(program_.functions[expr.index]);
  callee.result = out;
  evaluate_arguments(expr, callee);
  enter_or_throw(callee, Caller::Code, expr.at);
  if (frame_->checks_invariants && callee.function.is_transaction()) {
    call_without_arguments(program_.check_invariants, nullptr);
  }
}

void Machine::call_formula(const Expr& expr, Word self, Word* out) {
  Frame callee = make_frame(program_.functions[expr.index]);
  callee.result = out;
  *callee.local(0) = self;
  enter_or_throw(callee, Caller::Code, expr.at);
}

bool Machine::attempt(const Expr& expr) {
  Frame callee = make_frame(program_.functions[expr.index]);
  const Value dropped(callee.function.result->words);
  callee.result = dropped.data();
  evaluate_arguments(expr, callee);
  const size_t depth = tracer_ != nullptr ? tracer_->depth() : 0;
  if (tracer_ != nullptr) tracer_->attempts(expr.kind);
  bool is_ok = false;
  {
    Savepoint savepoint(*this);
    const Override<bool> trying(is_trying_, true);
    try {
      is_ok = enter(callee, Caller::Trial, expr.at, expr.skips_ended_check) != Flow::Refuse;
    } catch (const Failure& failure) {
      if (!failure.is_refusal()) throw;
      refusal_ = failure;
    }
    if (is_ok && expr.kind == ExprKind::Try) savepoint.keep();
  }
  if (tracer_ != nullptr && !is_ok) tracer_->failed(refusal_, depth);
  if (tracer_ != nullptr && (!is_ok || expr.kind == ExprKind::Can)) tracer_->undone();
  if (is_ok && expr.kind == ExprKind::Try && frame_->checks_invariants) {
    call_without_arguments(program_.check_invariants, nullptr);
  }
  return is_ok;
}

void Machine::expect_fault(const Stmt& stmt) {
  const size_t depth = tracer_ != nullptr ? tracer_->depth() : 0;
  const std::optional<Failure> failure = catch_failure([&] {
    const Savepoint savepoint(*this);
    const Override<bool> unchecked(frame_->checks_invariants, false);
    evaluate_and_drop(*stmt.values[0]);
  });
  if (!failure) throw Failure{Cause::Expectation, stmt.span, stmt.index};
  if (!is_rule_fault(failure->cause)) throw Failure(*failure);
  if (tracer_ != nullptr) tracer_->failed(*failure, depth);
}

/// For a `require` or `expect` whose condition is false.
Machine::Flow Machine::refuse(const Stmt& stmt) {
  if (!is_trying_ || tracer_ != nullptr) evaluate_holes(stmt);
  if (stmt.kind == StmtKind::Expect) throw Failure{Cause::Expectation, stmt.span, stmt.index};
  refusal_ = {Cause::Required, stmt.span, stmt.index};
  return Flow::Refuse;
}

void Machine::evaluate_holes(const Stmt& stmt) {
  const Override<Tracer*> untraced(tracer_, nullptr);
  messages_.holes.clear();
  for (size_t hole = 1; hole < stmt.values.size(); ++hole) {
    const Type& type = *stmt.values[hole]->type;
    std::vector<Word> words(1 + type.words, 1);
    const std::optional<Failure> failure = catch_failure([&] { evaluate(*stmt.values[hole], &words[1]); });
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

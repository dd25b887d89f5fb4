// Failures and savepoints. A failure notes its site, and leaves for the end of the innermost `Atomic`.
#include "compiler/ir/walk.h"
#include "compiler/lower/lowerer.h"
#include "runtime/table/intrinsics.h"

namespace relc::lower {
namespace {

bool catches_refusals(ir::Scope scope) { return scope == ir::Scope::Try || scope == ir::Scope::Can; }
bool always_undoes(ir::Scope scope) { return scope == ir::Scope::Can || scope == ir::Scope::Dry; }

}  // namespace

void FunctionLowerer::fail(rel::Site site) {
  if (lane_ != nullptr) return static_cast<void>(ir_.add(ir::Return{number(static_cast<int64_t>(site.bits))}));
  const rel::Status status = rel::status_of(site.cause());
  const bool is_caught =
      status == rel::Status::Refused && !handlers_.empty() && catches_refusals(handlers_.back()->scope);
  if (!is_caught) runtime(Intrinsic::Fail, {number(static_cast<int64_t>(site.bits))});
  propagate(ir_.function().constant(Ty::I32, static_cast<int64_t>(status)), status == rel::Status::Fault);
}

void FunctionLowerer::propagate(Node* status, bool may_be_fault) {
  if (handlers_.empty()) {
    ir_.add(ir::Return{status});
    return;
  }
  Handler& handler = *handlers_.back();
  handler.may_fault |= may_be_fault;
  ir_.set(handler.status, status);
  ir_.leave(handler.exit);
}

void FunctionLowerer::fail_if(Node* condition, rel::Site site) {
  if (!condition->is_const(0)) ir_.if_rarely(condition, [&] { fail(site); });
}

/// `ok` is 0, or null, if the runtime ran out.
void FunctionLowerer::need_memory(Node* ok, Span span) {
  fail_if(ir_.test(Op::Eq, ok, int64_t{0}), plan_.site(rel::Cause::OutOfMemory, span));
}

Node* FunctionLowerer::is_needed(Need need) {
  return need == Need::IfAsked ? is_asked_ : ir_.boolean(need == Need::Always);
}

void FunctionLowerer::if_needed(Need need, const std::function<void()>& journal) {
  if (need == Need::Always) journal();
  if (need == Need::IfAsked) ir_.if_then(is_asked_, journal);
}

Node* FunctionLowerer::atomic(const Node& old) {
  const ir::Scope scope = old.as<ir::Atomic>().scope;
  const auto savepoint = undo_.savepoints.find(&old);
  const bool has_savepoint = savepoint != undo_.savepoints.end();
  if (!has_savepoint && (scope == ir::Scope::Commit || scope == ir::Scope::Dry)) {
    region(old.body);
    return nullptr;
  }
  // Most dry runs end at a guard, before there is anything to undo.
  const auto is_change = [&](const Node* node) {
    return !always_undoes(scope) || ir::has_trait(node->op, ir::kEnds) || module_.effects.of(*node).writes_world();
  };
  const auto first_change = has_savepoint ? std::ranges::find_if(old.body, is_change) : old.body.end();
  Handler handler{.scope = scope, .status = ir_.variable(Ty::I32, ir_.function().constant(Ty::I32, 0), "status")};
  ir_.block([&](Node* exit) {
    handle(handler, exit, {old.body.begin(), first_change});
    if (has_savepoint) with_savepoint(handler, savepoint->second, {first_change, old.body.end()});
  });
  return settle(handler);
}

void FunctionLowerer::handle(Handler& handler, Node* exit, const ir::Region& nodes) {
  handler.exit = exit;
  handlers_.push_back(&handler);
  region(nodes);
  handlers_.pop_back();
}

void FunctionLowerer::with_savepoint(Handler& handler, KeptGlobals kept, const ir::Region& nodes) {
  Node* state = shared_buffer(BufferUse::Savepoint, std::ssize(handlers_), (rel::kSavepointBytes + kept.bytes + 7) / 8);
  runtime(kept.are_all ? Intrinsic::CopyGlobals : Intrinsic::Begin, {state, globals(kept.offset), number(kept.bytes)});
  ir_.block([&](Node* exit) { handle(handler, exit, nodes); });
  const auto roll_back = [&] {
    Node* live = globals(kept.offset);
    kept.are_all ? runtime(Intrinsic::CopyGlobals, {live, state, number(kept.bytes)})
                 : runtime(Intrinsic::Rollback, {state, live, number(kept.bytes)});
  };
  const auto commit = [&] {
    if (kept.are_all) return;
    runtime(Intrinsic::Commit, {state});
    if (handler.scope == ir::Scope::Commit && module_.options.tracks_changes) runtime(Intrinsic::Settle, {state});
  };
  if (always_undoes(handler.scope)) return roll_back();
  ir_.if_else(ir_.not_zero(ir_.get(handler.status)), roll_back, commit, ir::kRarely);
}

/// Passes on a failure that the atomic does not catch, and gives whether there was none.
Node* FunctionLowerer::settle(const Handler& handler) {
  Node* status = ir_.get(handler.status);
  const auto pass_on_if = [&](Node* condition) { ir_.if_rarely(condition, [&] { propagate(status, true); }); };
  if (handler.scope == ir::Scope::Fault) {
    ir_.if_then(ir_.not_zero(status), [&] {
      Node* cause = ir_.binary(Op::And, runtime(Intrinsic::Site), 0xF);
      const ir::Range caught{static_cast<int64_t>(rel::Cause::Overflow), static_cast<int64_t>(rel::Cause::OutOfMemory)};
      Node* is_runaway = ir_.test(Op::Eq, cause, static_cast<int64_t>(rel::Cause::Runaway));
      pass_on_if(ir_.negation(ir_.binary(Op::Or, ir_.within(cause, caught), is_runaway)));
    });
  } else if (!catches_refusals(handler.scope)) {
    propagate(status, true);
    return nullptr;
  } else if (handler.may_fault) {
    pass_on_if(ir_.test(Op::Eq, status, static_cast<int64_t>(rel::Status::Fault)));
  }
  return ir_.test(Op::Eq, status, int64_t{0});
}

}  // namespace relc::lower

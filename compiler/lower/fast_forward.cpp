// A `repeat` whose turns can be skipped, and the notes that its traced turns take. runtime/table/trace.h has the
// method.
#include <bit>

#include "compiler/ir/walk.h"
#include "compiler/lower/division.h"
#include "compiler/lower/kernel_writer.h"

namespace relc::lower {

using rel::TraceNote;

void KernelWriter::note(TraceNote kind, Node* a, Node* b) {
  if (b == nullptr) b = kind == TraceNote::Compare ? a : number(0);
  if (a->is_const() && b->is_const() && kind != TraceNote::Spoil) return;
  runtime("rel_trace_note", Ty::Void, {number(static_cast<int64_t>(kind)), ir_.to_word(a), b});
}

void KernelWriter::trace_store(const Element& at, bool must_settle) {
  const auto kind = static_cast<int64_t>(must_settle ? TraceNote::Settle : TraceNote::Store);
  runtime("rel_trace_store", Ty::Void, {number(kind), at.base, at.index, number(static_cast<int64_t>(at.storage))});
}

/// The quotient is affine for as long as the remainder keeps within the divisor.
void KernelWriter::trace_division(Node* a, Node* divisor) {
  note(TraceNote::Pin, divisor);
  note(TraceNote::Compare, a);
  note(TraceNote::Spoil, ir_.test(Op::Eq, divisor, int64_t{0}));
  Node* quotient = write_division(ir_, {.op = Op::FloorDiv}, a, divisor);
  Node* rest = ir_.binary(Op::Sub, a, ir_.binary(Op::Mul, quotient, divisor));
  note(TraceNote::Compare, quotient);
  note(TraceNote::Compare, rest, number(0));
  note(TraceNote::Compare, rest, divisor);
}

void KernelWriter::trace(const Node& old) {
  if (old.args.empty() || old.op == Op::FastForward) return;
  Node* a = value(old.args[0]);
  Node* b = value(old.args.back());
  const bool is_low_mask = b->is_const() && b->number > 0 && b->number < ir::kMaxInt &&
                           std::has_single_bit(static_cast<uint64_t>(b->number) + 1);
  switch (old.op) {
    case Op::Add:
    case Op::Sub:
    case Op::Select:
    case Op::Resize:
    case Op::Var:
    case Op::Set:
    case Op::Call:
    case Op::Hole: return;
    case Op::Mul:
      if (a->type == Ty::I64 && !b->is_const()) note(TraceNote::Product, a, b);
      return;
    case Op::Eq:
    case Op::Lt:
    case Op::Le:
    case Op::Min:
    case Op::Max:
      if (a->type == Ty::I64) note(TraceNote::Compare, a, b);
      return;
    case Op::AddOverflows:
    case Op::SubOverflows:
    case Op::MulOverflows: return trace_overflow_test(old, a, b);
    case Op::FloorDiv:
    case Op::FloorMod: return trace_division(a, b);
    case Op::Shl: return note(TraceNote::Pin, b);
    case Op::Shr:
      if (b->is_const() && b->number >= 0 && b->number < 63) return trace_division(a, number(int64_t{1} << b->number));
      break;
    case Op::And:
      if (a->type == Ty::I64 && is_low_mask) return trace_division(a, number(b->number + 1));
      break;
    default: break;
  }
  // Floats and bools follow from what is pinned, and the row of a loop from the path.
  for (size_t index = 0; index < old.args.size() - (old.op == Op::Store ? 1 : 0); ++index) {
    const Node* arg = old.args[index];
    if (arg->type == Ty::I64 && !ir::has_trait(arg->op, ir::kLoop)) note(TraceNote::Pin, value(arg));
  }
}

void KernelWriter::trace_overflow_test(const Node& old, Node* a, Node* b) {
  note(TraceNote::Spoil, value(&old));
  if (old.op == Op::MulOverflows) {
    note(TraceNote::Product, a, b);
    return note(TraceNote::Compare, ir_.binary(Op::Mul, a, b));
  }
  // All that matters is that these stay within 64 bits, as a product's operands must too.
  for (Node* word : {a, b, ir_.binary(old.op == Op::AddOverflows ? Op::Add : Op::Sub, a, b)})
    note(TraceNote::Compare, word);
}

void KernelWriter::fast_forward(const Node& old) {
  Node* turns = value(old.args[0]);
  if (tracing_ == Tracing::Off) return skip_turns(old, turns);
  note(TraceNote::Pin, turns);
  ir_.if_else(
      ir_.test(Op::Le, turns, rel::kMostInnerTracedIterations),
      [&] { ir_.count(number(0), turns, [&](Node*) { region(old.otherwise); }); },
      [&] {
        const Tracing outer = std::exchange(tracing_, Tracing::Off);
        skip_turns(old, turns);
        tracing_ = outer;
        note(TraceNote::Spoil, number(1));
      });
}

void KernelWriter::skip_turns(const Node& old, Node* turns) {
  Node* state = buffer(rel::kTraceStateWords);
  Node* left = ir_.variable(Ty::I64, turns, "left");
  runtime("rel_trace_start", Ty::Void, {state, turns});
  ir_.block([&](Node* done) {
    ir_.nest(ir_.make(Op::Loop, Ty::Void), [&](Node*) {
      Node* plain =
          ir_.binary(Op::Min, read(ir::kBufferWords, {state, number(0), rel::Storage::I64}, Ty::I64), ir_.get(left));
      ir_.count(number(0), plain, [&](Node*) { region(old.body); });
      ir_.leave_if(ir_.test(Op::Eq, plain, ir_.get(left)), done);
      Node* after = ir_.binary(Op::Sub, ir_.binary(Op::Sub, ir_.get(left), plain), 1);
      ir_.set(left, ir_.binary(Op::Sub, after, traced_turn(old, state, after)));
    });
  });
  runtime("rel_trace_end", Ty::Void);
}

/// Gives the turns that were skipped after it. The variables that outlive a turn go through memory, to be moved on too.
Node* KernelWriter::traced_turn(const Node& old, Node* state, Node* left) {
  runtime("rel_trace_resume", Ty::Void, {state});
  tracing_ = Tracing::Loop;
  region(old.otherwise);
  tracing_ = Tracing::Off;
  std::set<const Node*> seen;
  std::vector<std::pair<Node*, Element>> carried;
  ir::each_node(old.otherwise, [&](const Node* inner) {
    if (inner->op == Op::Var) seen.insert(inner);
    if (inner->op != Op::Set || !seen.insert(inner->target).second) return;
    carried.emplace_back(value(inner->target), Element{buffer(1), number(0), rel::Storage::I64});
  });
  for (const auto& [variable, at] : carried) {
    write(ir::kBufferWords, at, ir_.get(variable));
    trace_store(at, variable->type != Ty::I64);
  }
  Node* skipped = runtime("rel_trace_iteration", Ty::I64, {state, left});
  for (const auto& [variable, at] : carried) ir_.set(variable, read(ir::kBufferWords, at, variable->type));
  return skipped;
}

}  // namespace relc::lower

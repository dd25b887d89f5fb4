// A `repeat` whose iterations can be skipped, and the notes that its traced iterations take. runtime/table/trace.h has
// the method.
#include <bit>

#include "compiler/ir/walk.h"
#include "compiler/lower/division.h"
#include "compiler/lower/lowerer.h"

namespace relc::lower {

using rel::TraceNote;

void FunctionLowerer::note(TraceNote kind, Node* a, Node* b) {
  if (b == nullptr) b = kind == TraceNote::Compare ? a : number(0);
  if (a->is_const() && b->is_const() && kind != TraceNote::Spoil) return;
  runtime(Intrinsic::TraceNote, {number(static_cast<int64_t>(kind)), ir_.to_word(a), b});
}

void FunctionLowerer::trace_store(const Element& at, bool must_settle) {
  const auto kind = static_cast<int64_t>(must_settle ? TraceNote::Settle : TraceNote::Store);
  runtime(Intrinsic::TraceStore, {number(kind), at.base, at.index, number(static_cast<int64_t>(at.storage))});
}

/// The quotient is affine for as long as the remainder keeps within the divisor.
void FunctionLowerer::trace_division(Node* a, Node* divisor) {
  note(TraceNote::Pin, divisor);
  note(TraceNote::Compare, a);
  note(TraceNote::Spoil, ir_.test(Op::Eq, divisor, int64_t{0}));
  Node* quotient = write_division(ir_, Op::FloorDiv, {a, divisor});
  Node* rest = ir_.binary(Op::Sub, a, ir_.binary(Op::Mul, quotient, divisor));
  note(TraceNote::Compare, quotient);
  note(TraceNote::Compare, rest, number(0));
  note(TraceNote::Compare, rest, divisor);
}

void FunctionLowerer::trace(const Node& old) {
  switch (old.op) {
    // These are affine, or only pass a value on.
    case Op::Add:
    case Op::Sub:
    case Op::Select:
    case Op::Resize:
    case Op::Var:
    case Op::Set:
    case Op::Call:
    case Op::Hole:
    case RELC_SHORTCUT_OPS:
    case Op::FastForward: return;
    case Op::Eq:
    case Op::Lt:
    case Op::Le:
    case Op::Min:
    case Op::Max:
      if (old.left()->type == Ty::I64) note(TraceNote::Compare, value(old.left()), value(old.right()));
      return;
    case Op::AddOverflows:
    case Op::SubOverflows:
    case Op::MulOverflows: return trace_overflow_test(old, value(old.left()), value(old.right()));
    case Op::FloorDiv:
    case Op::FloorMod: return trace_division(value(old.left()), value(old.right()));
    case Op::Shl: return note(TraceNote::Pin, value(old.right()));
    case Op::Mul:
    case Op::Shr:
    case Op::And: return trace_arithmetic(old);
    case RELC_MACHINE_OPS:
    case RELC_TABLE_QUERY_OPS:
    case RELC_TABLE_CHANGE_OPS:
    case RELC_ROW_LOOP_OPS:
    case Op::Const:
    case Op::Param:
    case Op::Div:
    case Op::Rem:
    case Op::Neg:
    case Op::Or:
    case Op::Xor:
    case Op::Not:
    case Op::ShrUnsigned:
    case Op::IntToFloat:
    case Op::FloatBits:
    case Op::BitsToFloat:
    case Op::Helper:
    case Op::Get:
    case Op::If:
    case Op::For:
    case Op::Block:
    case Op::Break:
    case Op::Load:
    case Op::Store:
    case Op::Address:
    case Op::TotalSoFar:
    case Op::Output:
    case Op::StartHoles:
    case Op::Check:
    case Op::Fail:
    case Op::Atomic:
    case Op::Bound:
    case Op::SetBound:
    case Op::Measure:
    case Op::Zeroed:
    case Op::Service:
    case Op::Poll: return pin_operands(old);
  }
}

/// By a constant, a product is affine, and a shift or a mask of the low bits is a division.
void FunctionLowerer::trace_arithmetic(const Node& old) {
  if (old.type != Ty::I64) return;
  Node* a = value(old.left());
  Node* b = value(old.right());
  if (old.op == Op::Mul) {
    if (!b->is_const()) note(TraceNote::Product, a, b);
    return;
  }
  const int64_t k = b->is_const() ? b->constant() : -1;
  if (old.op == Op::Shr && k >= 0 && k < 63) return trace_division(a, number(int64_t{1} << k));
  const bool is_low_mask = k > 0 && k < ir::kMaxInt && std::has_single_bit(static_cast<uint64_t>(k) + 1);
  if (old.op == Op::And && is_low_mask) return trace_division(a, number(k + 1));
  pin_operands(old);
}

/// Floats and bools follow from what is pinned, and the row of a loop from the path.
void FunctionLowerer::pin_operands(const Node& old) {
  const auto pin = [&](const Node* operand) {
    if (operand != nullptr && operand->type == Ty::I64 && !ir::has_trait(operand->op, ir::kLoop))
      note(TraceNote::Pin, value(operand));
  };
  if (old.op == Op::Store) {
    pin(ir::element_of(old));
    pin(ir::row_of(old));
  } else {
    for (const Node* operand : old.operands()) pin(operand);
  }
}

void FunctionLowerer::trace_overflow_test(const Node& old, Node* a, Node* b) {
  note(TraceNote::Spoil, value(&old));
  if (old.op == Op::MulOverflows) {
    note(TraceNote::Product, a, b);
    return note(TraceNote::Compare, ir_.binary(Op::Mul, a, b));
  }
  // All that matters is that these stay within 64 bits, as a product's operands must too.
  for (Node* word : {a, b, ir_.binary(old.op == Op::AddOverflows ? Op::Add : Op::Sub, a, b)})
    note(TraceNote::Compare, word);
}

void FunctionLowerer::fast_forward(const Node& old) {
  Node* iterations = value(old.as<ir::FastForward>().iterations);
  if (tracing_ == Tracing::Off) return skip_iterations(old, iterations);
  note(TraceNote::Pin, iterations);
  ir_.if_else(
      ir_.test(Op::Le, iterations, rel::kMostInnerTracedIterations),
      [&] { ir_.count(number(0), iterations, [&](Node*) { region(old.otherwise); }); },
      [&] {
        const Tracing outer = std::exchange(tracing_, Tracing::Off);
        skip_iterations(old, iterations);
        tracing_ = outer;
        note(TraceNote::Spoil, number(1));
      });
}

void FunctionLowerer::skip_iterations(const Node& old, Node* iterations) {
  Node* state = buffer(rel::kTraceStateWords);
  Node* left = ir_.variable(Ty::I64, iterations, "left");
  runtime(Intrinsic::TraceStart, {state, iterations});
  ir_.loop([&](Node* done) {
    Node* plain =
        ir_.binary(Op::Min, read(ir::kBufferWords, {state, number(0), rel::Storage::I64}, Ty::I64), ir_.get(left));
    ir_.count(number(0), plain, [&](Node*) { region(old.body); });
    ir_.leave_if(ir_.test(Op::Eq, plain, ir_.get(left)), done);
    Node* after = ir_.binary(Op::Sub, ir_.binary(Op::Sub, ir_.get(left), plain), 1);
    ir_.set(left, ir_.binary(Op::Sub, after, traced_iteration(old, state, after)));
  });
  runtime(Intrinsic::TraceEnd);
}

/// Gives the iterations that were skipped after it. The variables that outlive an iteration go through memory, to be
/// moved on too.
Node* FunctionLowerer::traced_iteration(const Node& old, Node* state, Node* left) {
  runtime(Intrinsic::TraceResume, {state});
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
  Node* skipped = runtime(Intrinsic::TraceIteration, {state, left});
  for (const auto& [variable, at] : carried) ir_.set(variable, read(ir::kBufferWords, at, variable->type));
  return skipped;
}

}  // namespace relc::lower

#include "compiler/optimise/magnitudes.h"

#include "compiler/ir/infer_range.h"

namespace relc::optimise {
namespace {

/// A limit this far out is an overflow's, which values rarely come near. A nearer one is a rule's, and they do.
constexpr int64_t kFarLimit = int64_t{1} << 31;

}  // namespace

Node* Magnitudes::saturating(Op op, Node* a, Node* b) {
  if (a == nullptr || b == nullptr) return nullptr;
  if (op == Op::Max) return ir_.binary(op, a, b);
  Node* overflows = ir_.test(ir::overflow_test_of(op), a, b);
  return ir_.select(overflows, ir_.integer(ir::kMaxInt), ir_.binary(op, a, b));
}

Node* Magnitudes::of(Node* value) {
  if (const auto known = known_.find(value); known != known_.end()) return known->second;
  const int64_t most = value->range.magnitude();
  Node* magnitude = most <= kFarLimit || value->is_const() ? nullptr : compute(value);
  if (magnitude != nullptr) return known_[value] = ir_.binary(Op::Min, magnitude, most);
  return known_[value] = most < ir::kMaxInt ? ir_.integer(most) : nullptr;
}

Node* Magnitudes::of_total(const Node* stand_in) {
  for (const FlatLoop::Cell& total : flat_.totals) {
    if (total.before != stand_in || total.fold != Op::Add) continue;
    Node* gain = of(total.gain);
    Node* gained = saturating(Op::Mul, gain, ir_.emit(Op::Extent, Ty::I64, table_));
    return saturating(Op::Add, of(total.start), gained);
  }
  return nullptr;
}

Node* Magnitudes::compute(Node* value) {
  if (!flat_.varying.contains(value)) {
    Node* above_least = ir_.binary(Op::Max, value, -ir::kMaxInt);
    return ir_.binary(Op::Max, above_least, ir_.binary(Op::Sub, ir_.integer(0), above_least));
  }
  const auto of_last_two = [&](Op op) {
    Node* first = of(value->args[value->args.size() - 2]);
    return saturating(op, first, of(value->args.back()));
  };
  switch (value->op) {
    case Op::TotalSoFar: return of_total(value);
    case Op::Load:
      if (value->slot.space != Space::Field) return nullptr;
      if (unit_.plan.field(value->slot.id, value->slot.field).bounded) {
        columns_.push_back(value);
      } else {
        ir_.emit(Op::Measure, Ty::Void, value->slot, {}, value->args[0]->number);
      }
      return ir_.emit(Op::Bound, Ty::I64, value->slot, {}, value->args[0]->number);
    case Op::Add:
    case Op::Sub: return of_last_two(Op::Add);
    case Op::Mul: return of_last_two(Op::Mul);
    case Op::Min:
    case Op::Max:
    case Op::Select: return of_last_two(Op::Max);
    case Op::FloorDiv: return of(value->args[0]);
    case Op::FloorMod: return of(value->args[1]);
    case Op::Helper: {
      Node* product = value->symbol == "rel_fixed_mul" ? of_last_two(Op::Mul) : nullptr;
      if (product == nullptr) return nullptr;
      return ir_.select(ir_.test(Op::Lt, product, ir::kMaxInt), ir_.binary(Op::FloorDiv, product, rel::kFixedOne),
                        product);
    }
    default: return nullptr;
  }
}

Node* Magnitudes::at_most(Node* magnitude, int64_t limit) {
  if (magnitude == nullptr) return nullptr;
  Node* holds = ir_.test(Op::Le, magnitude, std::min(limit, ir::kMaxInt - 1));
  return holds->is_const(0) ? nullptr : holds;
}

Node* Magnitudes::proof_of(Node* condition) {
  const bool is_negated = condition->op == Op::Not;
  const Node& test = is_negated ? *condition->args[0] : *condition;
  if (test.args.size() != 2) return nullptr;
  Node* a = test.args[0];
  Node* b = test.args[1];
  const auto fits = [&](Op op, Node* left, Node* right) {
    Node* first = of(left);
    return at_most(saturating(op, first, of(right)), ir::kMaxInt);
  };
  if (test.op == (is_negated ? Op::Or : Op::And)) {
    const auto side = [&](Node* part) {
      return proof_of(is_negated ? unit_.function.make(Op::Not, Ty::Bool, {part}) : part);
    };
    Node* first = side(a);
    Node* second = side(b);
    return first == nullptr || second == nullptr ? nullptr : ir_.binary(Op::And, first, second);
  }
  if (a->type != Ty::I64) return nullptr;
  if (test.op == Op::Le) {
    // `not a <= b` is `b < a`, which loses one from the limit.
    if (is_negated) std::swap(a, b);
    if (b->is_const() && b->number > kFarLimit) return at_most(of(a), b->number - 1);
    return a->is_const() && a->number < -kFarLimit ? at_most(of(b), -(a->number + 1)) : nullptr;
  }
  if (!is_negated) {
    const bool is_fixed_product = test.op == Op::Eq && a->symbol == "rel_fixed_mul_overflows" && b->is_const(0);
    return is_fixed_product ? fits(Op::Mul, a->args[0], a->args[1]) : nullptr;
  }
  if (test.op == Op::AddOverflows || test.op == Op::SubOverflows) return fits(Op::Add, a, b);
  if (test.op == Op::MulOverflows) return fits(Op::Mul, a, b);
  return test.op == Op::Eq && b->is_const(ir::kMinInt) ? at_most(of(a), ir::kMaxInt) : nullptr;
}

}  // namespace relc::optimise

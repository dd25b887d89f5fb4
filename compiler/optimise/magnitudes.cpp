#include "compiler/optimise/magnitudes.h"

#include "compiler/ir/infer_range.h"
#include "compiler/ir/walk.h"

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
    Node* gained = saturating(Op::Mul, gain, ir_.add(Op::Extent, ir::TableSize{table_}));
    return saturating(Op::Add, of(total.start), gained);
  }
  return nullptr;
}

Node* Magnitudes::compute(Node* value) {
  if (!flat_.varying.contains(value)) {
    Node* above_least = ir_.binary(Op::Max, value, -ir::kMaxInt);
    return ir_.binary(Op::Max, above_least, ir_.binary(Op::Sub, ir_.integer(0), above_least));
  }
  const Op op = value->op;
  if (op == Op::TotalSoFar) return of_total(value);
  if (op == Op::Load) return value->memory.space == Space::Field ? of_column(value) : nullptr;
  if (op == Op::Add || op == Op::Sub) return of_both(Op::Add, value->left(), value->right());
  if (op == Op::Mul) return of_both(Op::Mul, value->left(), value->right());
  if (op == Op::Min || op == Op::Max) return of_both(Op::Max, value->left(), value->right());
  if (op == Op::Select) return of_both(Op::Max, value->as<ir::Select>().if_true, value->as<ir::Select>().if_false);
  if (op == Op::FloorDiv) return of(value->left());
  if (op == Op::FloorMod) return of(value->right());
  Node* product =
      value->calls(ir::Intrinsic::FixedMul) ? of_product(value->as<ir::IntrinsicCall>().arguments) : nullptr;
  if (product == nullptr) return nullptr;
  return ir_.select(ir_.test(Op::Lt, product, ir::kMaxInt), ir_.binary(Op::FloorDiv, product, rel::kFixedOne), product);
}

Node* Magnitudes::of_both(Op op, Node* a, Node* b) {
  Node* first = of(a);
  return saturating(op, first, of(b));
}

Node* Magnitudes::of_column(const Node* load) {
  const int64_t element = ir::element_of(*load)->constant();
  if (unit_.plan.field(load->table(), load->memory.field).bounded) {
    columns_.push_back(load);
  } else {
    ir_.add(ir::Measure{load->memory, element});
  }
  return ir_.add(ir::Bound{load->memory, element});
}

Node* Magnitudes::at_most(Node* magnitude, int64_t limit) {
  if (magnitude == nullptr) return nullptr;
  Node* holds = ir_.test(Op::Le, magnitude, std::min(limit, ir::kMaxInt - 1));
  return holds->is_const(0) ? nullptr : holds;
}

Node* Magnitudes::proof_of(Node* condition) {
  const bool is_negated = condition->op == Op::Not;
  const Node& test = is_negated ? *condition->operand() : *condition;
  if (!test.has_two_sides()) return nullptr;
  Node* a = test.left();
  Node* b = test.right();
  const auto fits = [&](Node* magnitude) { return at_most(magnitude, ir::kMaxInt); };
  if (test.op == (is_negated ? Op::Or : Op::And)) {
    const auto side = [&](Node* part) {
      return proof_of(is_negated ? unit_.function.make(Op::Not, Ty::Bool, ir::Unary{part}) : part);
    };
    Node* first = side(a);
    Node* second = side(b);
    return first == nullptr || second == nullptr ? nullptr : ir_.binary(Op::And, first, second);
  }
  if (a->type != Ty::I64) return nullptr;
  if (test.op == Op::Le) {
    // `not a <= b` is `b < a`, which loses one from the limit.
    if (is_negated) std::swap(a, b);
    if (b->is_const() && b->constant() > kFarLimit) return at_most(of(a), b->constant() - 1);
    return a->is_const() && a->constant() < -kFarLimit ? at_most(of(b), -(a->constant() + 1)) : nullptr;
  }
  if (!is_negated) {
    const bool is_fixed_product = test.op == Op::Eq && a->calls(ir::Intrinsic::FixedMulOverflows) && b->is_const(0);
    return is_fixed_product ? fits(of_product(a->as<ir::IntrinsicCall>().arguments)) : nullptr;
  }
  if (test.op == Op::AddOverflows || test.op == Op::SubOverflows) return fits(of_both(Op::Add, a, b));
  if (test.op == Op::MulOverflows) return fits(of_both(Op::Mul, a, b));
  return test.op == Op::Eq && b->is_const(ir::kMinInt) ? at_most(of(a), ir::kMaxInt) : nullptr;
}

}  // namespace relc::optimise

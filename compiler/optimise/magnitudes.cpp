#include "compiler/optimise/magnitudes.h"

#include "compiler/ir/infer_range.h"
#include "compiler/ir/walk.h"

namespace relc::optimise {
namespace {

/// A limit this far out is an overflow's, which values rarely come near. A nearer one is a rule's, and they do.
constexpr int64_t kFarLimit = int64_t{1} << 31;

}  // namespace

Node* float_under_abs(const Node& value) {
  const Node* bits = value.op == Op::BitsToFloat ? value.operand() : nullptr;
  const bool is_abs =
      bits != nullptr && bits->op == Op::And && bits->right()->is_const(INT32_MAX) && bits->left()->op == Op::FloatBits;
  return is_abs ? bits->left()->operand() : nullptr;
}

Node* float_abs(ir::Builder& ir, Node* value) {
  if (value->is_const()) return ir.function().constant(Ty::F32, value->constant() & INT32_MAX);
  return ir.from_word(ir.binary(Op::And, ir.to_word(value), INT32_MAX), Ty::F32);
}

bool is_natural(const Node& value) {
  if (value.type == Ty::F32 ? value.is_const() && value.constant() <= INT32_MAX : value.range.low >= 0) return true;
  if (value.op == Op::Add) return is_natural(*value.left()) && is_natural(*value.right());
  if (value.op == Op::Mul)
    return value.left() == value.right() || (is_natural(*value.left()) && is_natural(*value.right()));
  if (value.calls(ir::Intrinsic::FixedMul)) {
    const ir::OperandList factors = value.as<ir::IntrinsicCall>().arguments;
    return factors.front() == factors.back();
  }
  return float_under_abs(value) != nullptr;
}

Node* Magnitudes::saturating(Op op, Node* a, Node* b) {
  if (a == nullptr || b == nullptr) return nullptr;
  if (op == Op::Max) return ir_.binary(op, a, b);
  Node* overflows = ir_.test(ir::overflow_test_of(op), a, b);
  return ir_.select(overflows, ir_.integer(ir::kMaxInt), ir_.binary(op, a, b));
}

Node* Magnitudes::of(Node* value) {
  if (const auto known = known_.find(value); known != known_.end()) return known->second;
  if (value->type == Ty::F32) return known_[value] = of_float(value);
  const int64_t most = value->range.magnitude();
  Node* magnitude = most <= kFarLimit || value->is_const() ? nullptr : compute(value);
  if (magnitude != nullptr) return known_[value] = ir_.binary(Op::Min, magnitude, most);
  return known_[value] = most < ir::kMaxInt ? ir_.integer(most) : nullptr;
}

Node* Magnitudes::of_total(const Node* stand_in) {
  for (const FlatLoop::Cell& total : flat_.totals) {
    if (total.before != stand_in || total.fold != Op::Add) continue;
    Node* gain = saturating(Op::Add, of(total.gain), ir_.integer(flat_.escaped_gain));
    Node* rows = flat_.iterations != nullptr ? flat_.iterations : ir_.add(Op::Extent, ir::TableSize{table_});
    Node* gained = saturating(Op::Mul, gain, rows);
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
  return value->calls(ir::Intrinsic::FixedMul) ? of_fixed_product(value->as<ir::IntrinsicCall>().arguments) : nullptr;
}

/// Dividing a factor first, and rounding it up, leaves room for products that do not fit a word before they are scaled.
Node* Magnitudes::of_fixed_product(ir::OperandList factors) {
  Node* a = of(factors.front());
  Node* b = of(factors.back());
  if (a == nullptr || b == nullptr) return nullptr;
  Node* greater = ir_.binary(Op::Max, a, b);
  Node* whole = ir_.binary(Op::Add, ir_.binary(Op::FloorDiv, greater, rel::kFixedOne), 1);
  return ir_.select(ir_.test(Op::Lt, greater, ir::kMaxInt), saturating(Op::Mul, whole, ir_.binary(Op::Min, a, b)),
                    greater);
}

/// Rounding keeps order, so the same steps on the magnitudes give a bound. A NaN anywhere makes that a NaN.
Node* Magnitudes::of_float(Node* value) {
  if (!flat_.varying.contains(value)) return float_abs(ir_, value);
  if (Node* inner = float_under_abs(*value)) return of(inner);
  if (value->op == Op::Neg) return of(value->operand());
  if (value->op == Op::Load) {
    const bool has_peak = source_ == Source::Peaks && value->memory.space == Space::Field;
    return has_peak ? ir_.from_word(of_column(value), Ty::F32) : nullptr;
  }
  if (value->calls(ir::Intrinsic::FloatSqrt)) {
    Node* square = value->as<ir::IntrinsicCall>().arguments.front();
    return is_natural(*square) && of(square) != nullptr ? ir_.intrinsic(ir::Intrinsic::FloatSqrt, {of(square)})
                                                        : nullptr;
  }
  if (value->op != Op::Add && value->op != Op::Sub && value->op != Op::Mul && value->op != Op::Select) return nullptr;
  Node* a = of(value->op == Op::Select ? value->as<ir::Select>().if_true.node : value->left());
  Node* b = of(value->op == Op::Select ? value->as<ir::Select>().if_false.node : value->right());
  return a == nullptr || b == nullptr ? nullptr : ir_.binary(value->op == Op::Mul ? Op::Mul : Op::Add, a, b);
}

Node* Magnitudes::is_exact(Node* value) {
  Node* magnitude = of(value);
  if (value->type != Ty::F32 || magnitude == nullptr) return at_most(magnitude, ir::kMaxInt);
  constexpr int64_t kInfinity = 0x7F800000;
  return ir_.test(Op::Lt, magnitude, unit_.function.constant(Ty::F32, kInfinity));
}

Node* Magnitudes::of_both(Op op, Node* a, Node* b) {
  Node* first = of(a);
  return saturating(op, first, of(b));
}

Node* Magnitudes::of_column(const Node* load) {
  const int64_t element = ir::element_of(*load)->constant();
  if (source_ == Source::Peaks) return ir_.add(ir::Peak{load->memory, element});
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
    if (!is_negated && a->is_const(0) && is_natural(*b)) return is_exact(b);
    return a->is_const() && a->constant() < -kFarLimit ? at_most(of(b), -(a->constant() + 1)) : nullptr;
  }
  if (!is_negated) {
    const bool is_fixed_product = test.op == Op::Eq && a->calls(ir::Intrinsic::FixedMulOverflows) && b->is_const(0);
    return is_fixed_product ? fits(of_fixed_product(a->as<ir::IntrinsicCall>().arguments)) : nullptr;
  }
  if (test.op == Op::AddOverflows || test.op == Op::SubOverflows) return fits(of_both(Op::Add, a, b));
  if (test.op == Op::MulOverflows) return fits(of_both(Op::Mul, a, b));
  return test.op == Op::Eq && b->is_const(ir::kMinInt) ? at_most(of(a), ir::kMaxInt) : nullptr;
}

}  // namespace relc::optimise

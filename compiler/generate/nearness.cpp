// Sums the squares in one word where the radius is small enough, and otherwise in three.
#include "compiler/generate/nearness.h"

#include <cmath>

#include "compiler/ir/infer_range.h"

namespace relc::generate {
namespace {

using ir::Intrinsic;
using ir::Node;
using ir::Op;
using ir::Ty;

int64_t unit_of(const Type* numbers) { return numbers->innermost()->is(TypeKind::Fixed) ? rel::kFixedOne : 1; }

void add_to(ir::Builder& ir, Node* total, Node* term) { ir.set(total, ir.binary(Op::Add, ir.get(total), term)); }

Node* unsigned_gap(ir::Builder& ir, Node* a, Node* b) {
  Node* greater = ir.binary(Op::Max, a, b);
  return ir.binary(Op::Sub, greater, ir.binary(Op::Min, a, b));
}

Node* float_test(ir::Builder& ir, const Nearness& test) {
  Node* squares = ir.variable(Ty::I64, ir.integer(0));
  test.each_axis(
      [&](Node* a, Node* b) { ir.set(squares, ir.intrinsic(Intrinsic::AddSquaredGap, {ir.get(squares), a, b})); });
  return ir.not_zero(ir.intrinsic(Intrinsic::FloatReaches, {ir.get(squares), test.radius}));
}

/// Up to this, no sum in `short_test` passes 2^62.
int64_t largest_short_radius(const Nearness& test) {
  const auto reach = static_cast<int64_t>(std::sqrt(0x1p62 / static_cast<double>(test.vector->length))) - 1;
  return reach / std::max<int64_t>(unit_of(test.vector) / unit_of(test.radius_type), 1);
}

/// A gap that is beyond the radius counts as just beyond it.
Node* short_test(ir::Builder& ir, const Nearness& test) {
  const int64_t finer = std::max<int64_t>(unit_of(test.vector) / unit_of(test.radius_type), 1);
  const int64_t coarser = std::max<int64_t>(unit_of(test.radius_type) / unit_of(test.vector), 1);
  Node* radius = ir.binary(Op::Min, ir.binary(Op::Max, test.radius, int64_t{0}), largest_short_radius(test));
  radius = ir.binary(Op::Mul, radius, finer);
  Node* limit = ir.binary(Op::FloorDiv, ir.binary(Op::Mul, radius, radius), coarser * coarser);
  Node* beyond = ir.binary(Op::Add, ir.binary(Op::FloorDiv, radius, coarser), 1);
  Node* squares = ir.variable(Ty::I64, ir.integer(0));
  test.each_axis([&](Node* a, Node* b) {
    const ir::ExactRange gaps = ir::exact_range(Op::Sub, a->range, b->range);
    Node* gap = nullptr;
    if (gaps.fits() && gaps.clamped().magnitude() <= beyond->range.high) {
      gap = ir.binary(Op::Sub, a, b);
    } else {
      Node* whole = unsigned_gap(ir, a, b);
      gap = ir.select(ir.not_negative(whole), ir.binary(Op::Min, whole, beyond), beyond);
    }
    add_to(ir, squares, ir.binary(Op::Mul, gap, gap));
  });
  Node* is_within = ir.test(Op::Le, ir.get(squares), limit);
  return ir.binary(Op::And, is_within, ir.not_negative(test.radius));
}

Node* long_test(ir::Builder& ir, const Nearness& test) {
  Node* top = ir.variable(Ty::I64, ir.integer(0));
  Node* high = ir.variable(Ty::I64, ir.integer(0));
  Node* low = ir.variable(Ty::I64, ir.integer(0));
  test.each_axis([&](Node* a, Node* b) {
    Node* gap = unsigned_gap(ir, a, b);
    Node* upper = ir.intrinsic(Intrinsic::SquareHigh, {gap, ir.get(low)});
    add_to(ir, top, ir.intrinsic(Intrinsic::Carries, {ir.get(high), upper}));
    add_to(ir, high, upper);
    add_to(ir, low, ir.binary(Op::Mul, gap, gap));
  });
  return ir.not_zero(
      ir.intrinsic(Intrinsic::Reaches, {ir.get(top), ir.get(high), ir.get(low), ir.integer(unit_of(test.vector)),
                                        test.radius, ir.integer(unit_of(test.radius_type))}));
}

}  // namespace

Node* write_nearness(ir::Builder& ir, const Nearness& test) {
  if (test.radius->type == Ty::F32) return float_test(ir, test);
  Node* is_long = ir.test(Op::Lt, ir.integer(largest_short_radius(test)), test.radius);
  if (is_long->is_const()) return is_long->is_const(0) ? short_test(ir, test) : long_test(ir, test);
  Node* result = ir.variable(Ty::Bool);
  ir.if_else(
      is_long, [&] { ir.set(result, long_test(ir, test)); }, [&] { ir.set(result, short_test(ir, test)); },
      ir::kRarely);
  return ir.get(result);
}

}  // namespace relc::generate

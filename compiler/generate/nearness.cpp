// Up to three elements make one call, which the planner can recognise. More are summed one at a time.
#include "compiler/generate/nearness.h"

#include <vector>

namespace relc::generate {
namespace {

using ir::Intrinsic;
using ir::Node;
using ir::Op;
using ir::Ty;

constexpr int64_t kAxesInOneCall = 3;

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

/// No gap on one axis is more than this, unless it is `MAX_INT`.
Node* reach_of(ir::Builder& ir, const Nearness& test) {
  if (unit_of(test.vector) <= unit_of(test.radius_type)) {
    return ir.binary(Op::FloorDiv, test.radius, unit_of(test.radius_type) / unit_of(test.vector));
  }
  constexpr int64_t kLargestWhole = ir::kMaxInt / rel::kFixedOne;
  Node* whole = ir.binary(Op::Min, ir.binary(Op::Max, test.radius, -1), kLargestWhole);
  Node* widens = ir.test(Op::Le, test.radius, kLargestWhole);
  return ir.select(widens, ir.binary(Op::Mul, whole, rel::kFixedOne), ir.integer(ir::kMaxInt));
}

Node* short_test(ir::Builder& ir, const Nearness& test) {
  std::vector<Node*> arguments(2 * kAxesInOneCall, ir.function().constant(test.radius->type, 0));
  size_t axis = 0;
  test.each_axis([&](Node* a, Node* b) {
    arguments[axis] = a;
    arguments[kAxesInOneCall + axis++] = b;
  });
  if (test.radius->type == Ty::F32) {
    arguments.push_back(test.radius);
    return ir.not_zero(ir.intrinsic(Intrinsic::FloatNear, arguments));
  }
  arguments.insert(arguments.end(), {reach_of(ir, test), test.radius, ir.integer(unit_of(test.vector)),
                                     ir.integer(unit_of(test.radius_type))});
  return ir.not_zero(ir.intrinsic(Intrinsic::Near, arguments));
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
  if (test.vector->length <= kAxesInOneCall) return short_test(ir, test);
  return test.radius->type == Ty::F32 ? float_test(ir, test) : long_test(ir, test);
}

}  // namespace relc::generate

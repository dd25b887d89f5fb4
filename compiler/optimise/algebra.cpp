#include "compiler/optimise/algebra.h"

#include "compiler/ir/infer_range.h"
#include "compiler/optimise/aliasing.h"

namespace relc::optimise {
namespace {

int64_t wrapping_sum(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
}

bool is_step(const Node* node) { return node->op == Op::Add && node->type == Ty::I64 && node->args[1]->is_const(); }

bool is_widened_bool(const Node* node) { return node->op == Op::Resize && node->args[0]->type == Ty::Bool; }

bool are_opposite(const Node* a, const Node* b) {
  if (a->op == Op::Not || b->op == Op::Not) return a->op == Op::Not ? a->args[0] == b : b->args[0] == a;
  const auto is_order = [](const Node* test) {
    return (test->op == Op::Lt || test->op == Op::Le) && test->args[0]->type == Ty::I64;
  };
  if (!is_order(a) || !is_order(b)) return false;
  if (a->op != b->op) return a->args[0] == b->args[1] && a->args[1] == b->args[0];
  // `x <= 5` and `6 <= x`.
  if (b->args[1]->is_const()) std::swap(a, b);
  return a->op == Op::Le && a->args[0] == b->args[1] && a->args[1]->is_const() && b->args[0]->is_const() &&
         __int128_t{a->args[1]->number} + 1 == b->args[0]->number;
}

}  // namespace

ir::Range Algebra::range_of(const Node& node) const {
  const auto arg = [&](size_t index) {
    return index < node.args.size() ? facts_.range(node.args[index]) : ir::Range{};
  };
  ir::Range range = ir::infer_range(node, arg(0), arg(1), arg(2));
  if (node.type != Ty::I64 || node.op < Op::Add || node.op > Op::Mul) return range;
  Node* a = node.args[0];
  Node* b = node.args[1];
  const ir::ExactRange exact = ir::exact_range(node.op, arg(0), arg(1));
  if (!exact.fits() && !facts_.knows(ir::overflow_test_of(node.op), a, b, false)) return range;
  range = exact.clamped();
  const bool is_natural = node.op == Op::Sub ? facts_.knows(Op::Le, b, a, true) : node.op == Op::Mul && a == b;
  return is_natural && range.high >= 0 ? range.meet({0, ir::kMaxInt}) : range;
}

Node* Algebra::rewrite(const Node& node) {
  Node* a = node.args[0];
  Node* b = node.args.back();
  if (node.op == Op::Select) return choice(a, node.args[1], b);
  if (a->type == Ty::F32) return nullptr;
  switch (node.op) {
    case Op::Not:
      if ((a->op != Op::Lt && a->op != Op::Le) || a->args[0]->type != Ty::I64) return nullptr;
      return test(a->op == Op::Lt ? Op::Le : Op::Lt, a->args[1], a->args[0]);
    case Op::Eq: return equality(a, b);
    case Op::Lt:
    case Op::Le: return ordering(node.op, a, b);
    case Op::AddOverflows:
    case Op::SubOverflows:
    case Op::MulOverflows: return overflow_test(node);
    default: return node.type == Ty::I64 ? arithmetic(node) : nullptr;
  }
}

Node* Algebra::arithmetic(const Node& node) {
  Node* a = node.args[0];
  Node* b = node.args.back();
  switch (node.op) {
    case Op::Add:
      if (!b->is_const() || !is_step(a)) return nullptr;
      return make_(Op::Add, Ty::I64, {a->args[0], number(wrapping_sum(a->args[1]->number, b->number))});
    case Op::Sub:
      if (a == b) return number(0);
      return b->is_const() && b->number != ir::kMinInt ? make_(Op::Add, Ty::I64, {a, number(-b->number)}) : nullptr;
    case Op::Min:
    case Op::Max:
      if (facts_.range(a).high <= facts_.range(b).low) return node.op == Op::Min ? a : b;
      if (facts_.range(b).high <= facts_.range(a).low) return node.op == Op::Min ? b : a;
      return nullptr;
    case Op::Mul:
      if (is_widened_bool(b)) std::swap(a, b);
      return is_widened_bool(a) && !b->is_const() ? make_(Op::Select, Ty::I64, {a->args[0], b, number(0)}) : nullptr;
    case Op::FloorMod: return facts_.range(a).low >= 0 && facts_.range(a).high < facts_.range(b).low ? a : nullptr;
    default: return nullptr;
  }
}

/// With one constant operand, an overflow test is a bound on the other, which range analysis can use.
Node* Algebra::overflow_test(const Node& node) {
  Node* a = node.args[0];
  Node* b = node.args[1];
  const auto above = [&](int64_t limit) { return test(Op::Lt, number(limit), a); };
  const auto below = [&](int64_t limit) { return test(Op::Lt, a, number(limit)); };
  if (node.op == Op::SubOverflows && a->is_const(0)) return test(Op::Eq, b, number(ir::kMinInt));
  if (node.op == Op::SubOverflows && a == b) return truth(false);
  if (!b->is_const() || b->is_const(0)) return nullptr;
  const int64_t k = b->number;
  if (node.op == Op::AddOverflows) return k > 0 ? above(ir::kMaxInt - k) : below(ir::kMinInt - k);
  if (node.op == Op::SubOverflows) return k > 0 ? below(ir::kMinInt + k) : above(ir::kMaxInt + k);
  if (k == -1) return test(Op::Eq, a, number(ir::kMinInt));
  Node* too_low = below((k > 0 ? ir::kMinInt : ir::kMaxInt) / k);
  return make_(Op::Or, Ty::Bool, {too_low, above((k > 0 ? ir::kMaxInt : ir::kMinInt) / k)});
}

/// Whether it is `x + constant` and cannot wrap here, so that a test of it can be pulled back to `x`.
bool Algebra::is_exact_step(const Node* node) const {
  return is_step(node) && ir::exact_range(Op::Add, facts_.range(node->args[0]), node->args[1]->range).fits();
}

Node* Algebra::equality(Node* a, Node* b) {
  if (a == b) return truth(true);
  if (a->op == Op::IdOf && b->op == Op::IdOf && facts_.range(a->args[0]).low >= 0 &&
      facts_.range(b->args[0]).low >= 0) {
    if (a->slot != b->slot || are_different_rows(unit_, *a->args[0], *b->args[0])) return truth(false);
  }
  if (!b->is_const()) return nullptr;
  if (a->type == Ty::Bool) return b->number != 0 ? a : negation(a);
  if (is_widened_bool(a)) return test(Op::Eq, a->args[0], truth(b->number != 0));
  if (a->op == Op::IdOf && b->number == 0) return test(Op::Lt, a->args[0], number(0));
  if (a->op == Op::Select && a->args[1]->is_const() && a->args[2]->is_const()) {
    return make_(Op::Select, Ty::Bool, {a->args[0], truth(a->args[1] == b), truth(a->args[2] == b)});
  }
  return nullptr;
}

Node* Algebra::ordering(Op op, Node* a, Node* b) {
  if (a == b) return truth(op == Op::Le);
  const Op converse = op == Op::Lt ? Op::Le : Op::Lt;
  if (facts_.knows(converse, b, a, true)) return truth(false);
  if (facts_.knows(converse, b, a, false)) return truth(true);
  // The test was not folded, so its constant lies within the other side's range and none of these can overflow.
  if (op == Op::Lt && b->is_const()) return test(Op::Le, a, number(b->number - 1));
  if (op == Op::Lt && a->is_const()) return test(Op::Le, number(a->number + 1), b);
  const auto pulled_back = [&](const Node* limit, const Node* step) {
    return ir::exact_range(Op::Sub, limit->range, step->args[1]->range);
  };
  if (b->is_const() && is_exact_step(a) && pulled_back(b, a).fits()) {
    return test(op, a->args[0], number(pulled_back(b, a).clamped().low));
  }
  if (a->is_const() && is_exact_step(b) && pulled_back(a, b).fits()) {
    return test(op, number(pulled_back(a, b).clamped().low), b->args[0]);
  }
  return nullptr;
}

Node* Algebra::choice(Node* condition, Node* a, Node* b) {
  if (condition->op == Op::Not) return make_(Op::Select, a->type, {condition->args[0], b, a});
  if (a->op == Op::Select && a->args[0] == condition) return make_(Op::Select, a->type, {condition, a->args[1], b});
  if (b->op == Op::Select && b->args[0] == condition) return make_(Op::Select, a->type, {condition, a, b->args[2]});
  if (a->type != Ty::Bool) return nullptr;
  if (a == condition || a->is_const(1)) return make_(Op::Or, Ty::Bool, {condition, b});
  if (b == condition || b->is_const(0)) return make_(Op::And, Ty::Bool, {condition, a});
  if (are_opposite(condition, a)) return make_(Op::And, Ty::Bool, {a, b});
  if (are_opposite(condition, b)) return make_(Op::Or, Ty::Bool, {b, a});
  if (!a->is_const() && !b->is_const()) return nullptr;
  Node* otherwise = negation(condition);
  return a->is_const() ? make_(Op::And, Ty::Bool, {otherwise, b}) : make_(Op::Or, Ty::Bool, {otherwise, a});
}

}  // namespace relc::optimise

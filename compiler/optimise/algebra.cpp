#include "compiler/optimise/algebra.h"

#include <limits>
#include <numeric>

#include "compiler/ir/infer_range.h"
#include "compiler/optimise/aliasing.h"
#include "compiler/optimise/magnitudes.h"
#include "runtime/table/arithmetic.h"

namespace relc::optimise {
namespace {

int64_t wrapping_sum(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
}

bool is_step(const Node* node) { return node->op == Op::Add && node->type == Ty::I64 && node->right()->is_const(); }

bool is_widened_bool(const Node* node) { return node->op == Op::Resize && node->operand()->type == Ty::Bool; }

/// Of a word that is not negative. The bits of such floats are in their own order.
int64_t root_of(const Node& root, int64_t word) {
  if (root.type == Ty::F32) return rel::word_from_float(rel::rel_float_sqrt(rel::float_from_word(word)));
  return root.calls(ir::Intrinsic::IntSqrt) ? rel::rel_int_sqrt(word) : rel::rel_fixed_sqrt(word);
}

}  // namespace

bool are_opposite(const Node* a, const Node* b) {
  if (a->op == Op::Not || b->op == Op::Not) return a->op == Op::Not ? a->operand() == b : b->operand() == a;
  const auto is_order = [](const Node* test) {
    return (test->op == Op::Lt || test->op == Op::Le) && test->left()->type == Ty::I64;
  };
  if (!is_order(a) || !is_order(b)) return false;
  if (a->op != b->op) return a->left() == b->right() && a->right() == b->left();
  // `x <= 5` and `6 <= x`.
  if (b->right()->is_const()) std::swap(a, b);
  return a->op == Op::Le && a->left() == b->right() && a->right()->is_const() && b->left()->is_const() &&
         __int128_t{a->right()->constant()} + 1 == b->left()->constant();
}

ir::Range Algebra::range_of(const Node& node) const {
  ir::Range range = ir::infer_range(node, [&](const Node* operand) { return known_.range(operand); });
  if (node.type != Ty::I64 || node.op < Op::Add || node.op > Op::Mul) return range;
  Node* a = node.left();
  Node* b = node.right();
  const ir::ExactRange exact = ir::exact_range(node.op, known_.range(a), known_.range(b));
  if (!exact.fits() && !known_.knows(ir::overflow_test_of(node.op), a, b, false)) return range;
  range = exact.clamped();
  const bool is_natural = node.op == Op::Sub ? known_.knows(Op::Le, b, a, true) : node.op == Op::Mul && a == b;
  return is_natural && range.high >= 0 ? range.meet({0, ir::kMaxInt}) : range;
}

Node* Algebra::rewrite(const Node& node) {
  if (node.op == Op::Select) return choice(node.as<ir::Select>());
  if (node.op == Op::Not) {
    const Node* order = node.operand();
    if ((order->op != Op::Lt && order->op != Op::Le) || order->left()->type != Ty::I64) return nullptr;
    return test(order->op == Op::Lt ? Op::Le : Op::Lt, order->right(), order->left());
  }
  if (Node* squared = node.op == Op::Lt || node.op == Op::Le ? order_of_root(node) : nullptr) return squared;
  if (!node.has_two_sides() || node.left()->type == Ty::F32) return nullptr;
  if (node.op == Op::Eq) return equality(node.left(), node.right());
  if (ir::is_comparison(node.op)) return ordering(node.op, node.left(), node.right());
  if (ir::is_overflow_test(node.op)) return overflow_test(node);
  return node.type == Ty::I64 ? arithmetic(node) : nullptr;
}

Node* Algebra::arithmetic(const Node& node) {
  Node* a = node.left();
  Node* b = node.right();
  if (node.op == Op::Add && b->is_const() && is_step(a)) {
    return binary(Op::Add, a->left(), number(wrapping_sum(a->right()->constant(), b->constant())));
  }
  if (node.op == Op::Sub) {
    if (a == b) return number(0);
    if (b->is_const() && b->constant() != ir::kMinInt) return binary(Op::Add, a, number(-b->constant()));
  }
  if (node.op == Op::Min || node.op == Op::Max) {
    if (known_.range(a).high <= known_.range(b).low) return node.op == Op::Min ? a : b;
    if (known_.range(b).high <= known_.range(a).low) return node.op == Op::Min ? b : a;
  }
  if (node.op == Op::Mul) {
    if (is_widened_bool(b)) std::swap(a, b);
    if (is_widened_bool(a) && !b->is_const()) return select(a->operand(), b, number(0));
  }
  if (node.op == Op::FloorMod && known_.range(a).low >= 0 && known_.range(a).high < known_.range(b).low) return a;
  return nullptr;
}

/// With one constant operand, an overflow test is a bound on the other, which range analysis can use.
Node* Algebra::overflow_test(const Node& node) {
  Node* a = node.left();
  Node* b = node.right();
  const auto above = [&](int64_t limit) { return test(Op::Lt, number(limit), a); };
  const auto below = [&](int64_t limit) { return test(Op::Lt, a, number(limit)); };
  if (node.op == Op::SubOverflows && a->is_const(0)) return test(Op::Eq, b, number(ir::kMinInt));
  if (node.op == Op::SubOverflows && a == b) return truth(false);
  if (!b->is_const() || b->is_const(0)) return nullptr;
  const int64_t k = b->constant();
  if (node.op == Op::AddOverflows) return k > 0 ? above(ir::kMaxInt - k) : below(ir::kMinInt - k);
  if (node.op == Op::SubOverflows) return k > 0 ? below(ir::kMinInt + k) : above(ir::kMaxInt + k);
  if (k == -1) return test(Op::Eq, a, number(ir::kMinInt));
  Node* too_low = below((k > 0 ? ir::kMinInt : ir::kMaxInt) / k);
  return binary(Op::Or, too_low, above((k > 0 ? ir::kMaxInt : ir::kMinInt) / k));
}

/// Whether it is `x + constant` and cannot wrap here, so that a test of it can be pulled back to `x`.
bool Algebra::is_exact_step(const Node* node) const {
  return is_step(node) && ir::exact_range(Op::Add, known_.range(node->left()), node->right()->range).fits();
}

Node* Algebra::equality(Node* a, Node* b) {
  if (a == b) return truth(true);
  if (a->op == Op::IdOf && b->op == Op::IdOf) {
    const auto first = a->as<ir::IdOf>();
    const auto second = b->as<ir::IdOf>();
    const bool both_exist = known_.range(first.row).low >= 0 && known_.range(second.row).low >= 0;
    if (both_exist && (first.table != second.table || are_different_rows(unit_, *first.row, *second.row)))
      return truth(false);
  }
  if (!b->is_const()) return nullptr;
  if (a->type == Ty::Bool) return b->constant() != 0 ? a : negation(a);
  if (is_widened_bool(a)) return test(Op::Eq, a->operand(), truth(!b->is_const(0)));
  if (a->op == Op::IdOf && b->is_const(0)) return test(Op::Lt, a->as<ir::IdOf>().row, number(0));
  if (a->op != Op::Select) return nullptr;
  const auto [condition, if_true, if_false] = a->as<ir::Select>();
  return if_true->is_const() && if_false->is_const() ? select(condition, truth(if_true == b), truth(if_false == b))
                                                     : nullptr;
}

Node* Algebra::ordering(Op op, Node* a, Node* b) {
  if (a == b) return truth(op == Op::Le);
  const Op converse = op == Op::Lt ? Op::Le : Op::Lt;
  if (known_.knows(converse, b, a, true)) return truth(false);
  if (known_.knows(converse, b, a, false)) return truth(true);
  // The test was not folded, so its constant lies within the other side's range and none of these can overflow.
  if (op == Op::Lt && b->is_const()) return test(Op::Le, a, number(b->constant() - 1));
  if (op == Op::Lt && a->is_const()) return test(Op::Le, number(a->constant() + 1), b);
  const auto pulled_back = [&](const Node* limit, const Node* step) {
    return ir::exact_range(Op::Sub, limit->range, step->right()->range);
  };
  if (b->is_const() && is_exact_step(a) && pulled_back(b, a).fits()) {
    return test(op, a->left(), number(pulled_back(b, a).clamped().low));
  }
  if (a->is_const() && is_exact_step(b) && pulled_back(a, b).fits()) {
    return test(op, number(pulled_back(a, b).clamped().low), b->left());
  }
  return nullptr;
}

/// A root never falls as its square rises, so a bound on it is exactly a bound on the square, which bisection finds.
Node* Algebra::order_of_root(const Node& order) {
  const bool is_upper = order.right()->is_const();
  const Node& root = *(is_upper ? order.left() : order.right());
  const Node& limit = *(is_upper ? order.right() : order.left());
  const bool is_float = root.calls(ir::Intrinsic::FloatSqrt);
  if (!is_float && !root.calls(ir::Intrinsic::IntSqrt) && !root.calls(ir::Intrinsic::FixedSqrt)) return nullptr;
  Node* square = root.as<ir::IntrinsicCall>().arguments.front();
  if (!limit.is_const() || (is_float && is_upper && !is_natural(*square))) return nullptr;
  const auto is_below = [&](int64_t word) {
    return root_of(root, word) < limit.constant() ||
           (root_of(root, word) == limit.constant() && is_upper == (order.op == Op::Le));
  };
  int64_t below = 0;
  int64_t above = is_float ? rel::word_from_float(std::numeric_limits<float>::infinity()) : ir::kMaxInt;
  if (!is_below(below) || is_below(above)) return nullptr;
  while (above - below > 1) {
    const int64_t middle = std::midpoint(below, above);
    (is_below(middle) ? below : above) = middle;
  }
  Node* bound = unit_.function.constant(square->type, is_upper ? below : above);
  return is_upper ? test(Op::Le, square, bound) : test(Op::Le, bound, square);
}

Node* Algebra::choice(const ir::Select& node) {
  Node* condition = node.condition;
  Node* a = node.if_true;
  Node* b = node.if_false;
  const auto selects_alike = [&](const Node* arm) {
    return arm->op == Op::Select && arm->as<ir::Select>().condition == condition;
  };
  if (condition->op == Op::Not) return select(condition->operand(), b, a);
  if (selects_alike(a)) return select(condition, a->as<ir::Select>().if_true, b);
  if (selects_alike(b)) return select(condition, a, b->as<ir::Select>().if_false);
  if (a->type != Ty::Bool) return nullptr;
  if (a == condition || a->is_const(1)) return binary(Op::Or, condition, b);
  if (b == condition || b->is_const(0)) return binary(Op::And, condition, a);
  if (are_opposite(condition, a)) return binary(Op::And, a, b);
  if (are_opposite(condition, b)) return binary(Op::Or, b, a);
  if (!a->is_const() && !b->is_const()) return nullptr;
  Node* otherwise = negation(condition);
  return a->is_const() ? binary(Op::And, otherwise, b) : binary(Op::Or, otherwise, a);
}

}  // namespace relc::optimise

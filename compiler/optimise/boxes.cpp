#include "compiler/optimise/boxes.h"

#include <algorithm>
#include <iterator>

#include "compiler/ir/infer_range.h"
#include "compiler/ir/walk.h"
#include "runtime/table/arithmetic.h"

namespace relc::optimise {
namespace {

using ir::Intrinsic;

constexpr int kDeepestTerm = 12;

Node* float_constant(ir::Builder& ir, float value) {
  return ir.function().constant(Ty::F32, rel::word_from_float(value));
}

/// The ID that a reference holds, if `value` is that or else 0 for an erased object.
Node* stored_reference(const Node& value) {
  if (value.op == Op::IdOf && value.as<ir::IdOf>().row->op == Op::Row)
    return value.as<ir::IdOf>().row->as<ir::Row>().id;
  return value.op == Op::Select && value.as<ir::Select>().if_false->is_const(0) ? value.as<ir::Select>().if_true.node
                                                                                : nullptr;
}

/// Whether it is the greater of two floats, as `max` gives it.
bool is_float_max(const Node& value) {
  if (value.op != Op::Select || value.type != Ty::F32) return false;
  const auto [condition, if_true, if_false] = value.as<ir::Select>();
  return condition->op == Op::Lt && condition->left() == if_false && condition->right() == if_true;
}

}  // namespace

/// Far more than the rounding of one step, and more than any float that a square can lose.
Node* BoxFinder::loosened(Node* value, bool upward) {
  if (value == nullptr || value->type != Ty::F32) return value;
  Node* part = ir_.binary(Op::Mul, float_abs(ir_, value), float_constant(ir_, 0x1p-20F));
  return ir_.binary(upward ? Op::Add : Op::Sub, value, ir_.binary(Op::Add, part, float_constant(ir_, 0x1p-120F)));
}

Node* BoxFinder::combine(Op op, Node* a, Node* b, bool upward) {
  if (a == nullptr || b == nullptr) return nullptr;
  if (a->type == Ty::F32) return loosened(ir_.binary(op, a, b), upward);
  Node* overflows = ir_.test(ir::overflow_test_of(op), a, b);
  return ir_.select(overflows, ir_.integer(upward ? ir::kMaxInt : ir::kMinInt), ir_.binary(op, a, b));
}

Node* BoxFinder::root(Intrinsic kind, Node* square) {
  Node*& known = roots_[{kind, square}];
  if (known != nullptr) return known;
  if (kind == Intrinsic::FloatSqrt)
    return known = loosened(ir_.intrinsic(kind, {loosened(float_abs(ir_, square), true)}), true);
  // A product of fixeds is cut short, by less than one.
  Node* most = kind == Intrinsic::FixedSqrt ? combine(Op::Add, square, ir_.integer(1), true) : square;
  if (!most->is_const())
    return known = ir_.binary(Op::Add, ir_.intrinsic(kind, {most}), kind == Intrinsic::FixedSqrt ? 1 : 0);
  return known = ir_.integer(kind == Intrinsic::FixedSqrt ? rel::rel_fixed_sqrt(most->constant()) + 1
                                                          : rel::rel_int_sqrt(most->constant()));
}

Interval BoxFinder::around_zero(Node* high) {
  return {high->type == Ty::F32 ? ir_.unary(Op::Neg, Ty::F32, high) : combine(Op::Sub, ir_.integer(0), high, false),
          high};
}

/// What is known of a value says nothing of its parts if it wrapped. Nor does a NaN keep any order.
Box BoxFinder::unless_inexact(Node* value, Box parts) {
  const bool fits = value->type != Ty::F32 && value->has_two_sides() &&
                    ir::exact_range(value->op, value->left()->range, value->right()->range).fits();
  if (fits) return parts;
  Node* is_exact = parts.columns.empty() ? nullptr : magnitudes_.is_exact(value);
  return is_exact == nullptr ? Box{} : provided(is_exact, std::move(parts));
}

Node* BoxFinder::open_end(Op op, Ty type) {
  return ir_.function().constant(type, type == Ty::F32 ? rel::kCanonicalNan
                                       : op == Op::Min ? ir::kMinInt
                                                       : ir::kMaxInt);
}

Box BoxFinder::provided(Node* condition, Box box) {
  if (condition->is_const(1)) return box;
  const auto or_open = [&](Op op, Node* end) {
    return end == nullptr ? nullptr : ir_.select(condition, end, open_end(op, end->type));
  };
  for (auto& [column, interval] : box.columns)
    interval = {or_open(Op::Min, interval.low), or_open(Op::Max, interval.high), interval.is_point};
  return {.columns = std::move(box.columns)};
}

Box BoxFinder::meet(Box a, const Box& b) {
  if (a.is_empty || b.is_empty) return {.is_empty = true};
  // Either end would do, and the tighter of two ints is cheap to find.
  const auto tighter = [&](Op op, Node* first, Node* second) {
    if (first == nullptr || second == nullptr) return first != nullptr ? first : second;
    return first->type == Ty::F32 ? second : ir_.binary(op, first, second);
  };
  for (const auto& [column, interval] : b.columns) {
    Interval& own = a.columns[column];
    own = {tighter(Op::Max, own.low, interval.low), tighter(Op::Min, own.high, interval.high),
           own.is_point || interval.is_point};
  }
  a.facts.insert(b.facts.begin(), b.facts.end());
  if (b.only_if != nullptr) a.only_if = a.only_if == nullptr ? b.only_if : ir_.binary(Op::And, a.only_if, b.only_if);
  return a;
}

/// `op` is `Min` for low ends and `Max` for high ones.
Node* BoxFinder::looser(Op op, Node* first, Node* second) {
  if (first == second || first == nullptr || second == nullptr) return first == second ? first : nullptr;
  if (first->type != Ty::F32) return ir_.binary(op, first, second);
  Node* is_second = op == Op::Min ? ir_.test(Op::Lt, second, first) : ir_.test(Op::Lt, first, second);
  return ir_.select(ir_.binary(Op::Or, is_second, ir_.negation(ir_.test(Op::Eq, second, second))), second, first);
}

Box BoxFinder::hull(const Box& a, const Box& b) {
  if (a.is_empty || b.is_empty) return a.is_empty ? b : a;
  const auto end = [&](Op op, Node* first, Node* second) {
    Node* either = looser(op, first, second);
    const bool keeps_first = b.only_if != nullptr && first != nullptr;
    if (a.only_if == b.only_if || (!keeps_first && (a.only_if == nullptr || second == nullptr))) return either;
    Node* kept = keeps_first ? first : second;
    return ir_.select(keeps_first ? b.only_if : a.only_if, either != nullptr ? either : open_end(op, kept->type), kept);
  };
  Box both{.columns = a.columns};
  both.columns.insert(b.columns.begin(), b.columns.end());
  for (auto& [column, interval] : both.columns) {
    const Interval first = a.columns.contains(column) ? a.columns.at(column) : Interval{.is_point = true};
    const Interval second = b.columns.contains(column) ? b.columns.at(column) : Interval{.is_point = true};
    interval = {end(Op::Min, first.low, second.low), end(Op::Max, first.high, second.high),
                first.is_point && second.is_point};
  }
  std::erase_if(both.columns,
                [](const auto& entry) { return entry.second.low == nullptr && entry.second.high == nullptr; });
  std::ranges::set_intersection(a.facts, b.facts, std::inserter(both.facts, both.facts.end()));
  if (a.only_if != nullptr && b.only_if != nullptr) both.only_if = ir_.binary(Op::Or, a.only_if, b.only_if);
  return both;
}

const Box& BoxFinder::of(Node* condition, bool holds) {
  const auto known = known_.find({condition, holds});
  return known != known_.end() ? known->second : known_[{condition, holds}] = find(*condition, holds);
}

Box BoxFinder::find(Node& condition, bool holds) {
  if (condition.is_const()) return {.is_empty = condition.is_const(holds ? 0 : 1)};
  if (!varies(&condition))
    return {.only_if = !takes_conditions_ ? nullptr : holds ? &condition : ir_.negation(&condition)};
  const Op op = condition.op;
  if (op == Op::Not) return of(condition.operand(), !holds);
  if (op == Op::And || op == Op::Or) {
    const Box& left = of(condition.left(), holds);
    const Box& right = of(condition.right(), holds);
    return (op == Op::And) == holds ? meet(left, right) : hull(left, right);
  }
  if (op == Op::Select) {
    const auto [choice, if_true, if_false] = condition.as<ir::Select>();
    const auto arm = [&](bool is_chosen, Node* value) -> Box {
      if (value == choice && is_chosen != holds) return {.is_empty = true};
      const Box& chosen = of(choice, is_chosen);
      return meet(chosen, of(value, holds));
    };
    const Box first = arm(true, if_true);
    return hull(first, arm(false, if_false));
  }
  if (op == Op::Eq && condition.left()->type == Ty::Bool) {
    const auto side = [&](bool is_true) {
      const Box& left = of(condition.left(), is_true);
      return meet(left, of(condition.right(), is_true == holds));
    };
    const Box first = side(true);
    return hull(first, side(false));
  }
  if (!ir::is_comparison(op) || condition.left()->type == Ty::Bool) return {};
  Node* a = condition.left();
  Node* b = condition.right();
  if (op != Op::Eq) return holds ? of_order(a, b, op == Op::Lt, false) : of_order(b, a, op == Op::Le, true);
  if (!holds)
    return b->is_const(0) && (a->calls(Intrinsic::Near) || a->calls(Intrinsic::FloatNear)) ? of_nearness(*a) : Box{};
  if (varies(a) == varies(b)) return {};
  return varies(a) ? of_equality(a, b) : of_equality(b, a);
}

/// `less` is at most `more`, or below it if strict; or if it is negated, one of them is NaN.
Box BoxFinder::of_order(Node* less, Node* more, bool is_strict, bool is_negated) {
  const bool is_lower_bound = !varies(less);
  Node* value = is_lower_bound ? more : less;
  Node* limit = is_lower_bound ? less : more;
  if (is_strict && limit->is_const() && limit->type == Ty::I64)
    limit = combine(is_lower_bound ? Op::Add : Op::Sub, limit, ir_.integer(1), is_lower_bound);
  const Interval interval =
      is_lower_bound ? Interval{limit, nullptr} : Interval{nullptr, varies(limit) ? magnitudes_.of(limit) : limit};
  Box box = within(value, interval);
  return is_negated && value->type == Ty::F32 ? unless_inexact(value, std::move(box)) : box;
}

Box BoxFinder::of_equality(Node* value, Node* wanted) {
  Node* stored = value->type == Ty::I64 ? stored_reference(*value) : nullptr;
  if (stored == nullptr) return within(value, {wanted, wanted, value->type != Ty::F32});
  Node* is_none = ir_.test(Op::Eq, wanted, int64_t{0});
  return within(stored, {ir_.select(is_none, ir_.integer(ir::kMinInt), wanted),
                         ir_.select(is_none, ir_.integer(ir::kMaxInt), wanted), true});
}

Box BoxFinder::of_nearness(const Node& call) {
  constexpr size_t kAxes = 3;
  const ir::OperandList arguments = call.as<ir::IntrinsicCall>().arguments;
  Node* reach = varies(arguments[2 * kAxes]) ? magnitudes_.of(arguments[2 * kAxes]) : arguments[2 * kAxes];
  if (reach == nullptr) return {};
  Box box;
  for (size_t axis = 0; axis < kAxes; ++axis) {
    Node* own = arguments[axis];
    Node* centre = arguments[kAxes + axis];
    if (varies(centre)) std::swap(own, centre);
    if (varies(centre) || !varies(own)) continue;
    Interval interval = {combine(Op::Sub, centre, loosened(reach, true), false),
                         combine(Op::Add, centre, loosened(reach, true), true)};
    if (reach->type != Ty::F32) {
      Node* is_endless = ir_.test(Op::Eq, reach, ir::kMaxInt);
      interval = {ir_.select(is_endless, ir_.integer(ir::kMinInt), interval.low),
                  ir_.select(is_endless, reach, interval.high)};
    }
    box = meet(std::move(box), within(own, interval));
  }
  return box;
}

Box BoxFinder::within(Node* value, Interval interval, int depth) {
  const auto [low, high, is_point] = interval;
  if (!varies(value) || (low == nullptr && high == nullptr) || ++depth == kDeepestTerm) return {};
  const Op op = value->op;
  if (value == flat_.row) return {.columns = {{Box::kCounter, interval}}};
  if (op == Op::Find) return low != nullptr && low->range.low >= 0 ? Box{.facts = {{value->id, value}}} : Box{};
  if (op == Op::Select && value->type == Ty::I64) return within_choice(value->as<ir::Select>(), interval, depth);
  if (op == Op::Load && ir::row_of(*value) == flat_.row)
    return {.columns = {{{value->memory, ir::element_of(*value)->constant()}, interval}}};
  if (op == Op::Add || op == Op::Sub) {
    Box terms = within_sum(value, interval, depth);
    return value->type == Ty::F32 ? terms : unless_inexact(value, std::move(terms));
  }
  if (op == Op::Min || op == Op::Max) {
    const Interval each = op == Op::Min ? Interval{low, nullptr} : Interval{nullptr, high};
    Box left = within(value->left(), each, depth);
    return meet(std::move(left), within(value->right(), each, depth));
  }
  const bool is_product = op == Op::Mul && value->type == Ty::I64;
  if ((is_product && !varies(value->left())) || ((is_product || op == Op::FloorDiv) && !varies(value->right())))
    return within_multiple(value, interval, depth);
  if (high == nullptr) return {};
  if (is_product && value->left() != value->right()) return within_natural_product(value, high, depth);
  if (op == Op::Mul && value->left() == value->right()) {
    if (value->type == Ty::F32) return within(value->left(), around_zero(root(Intrinsic::FloatSqrt, high)), depth);
    return unless_inexact(value, within(value->left(), around_zero(root(Intrinsic::IntSqrt, high)), depth));
  }
  if (Node* inner = float_under_abs(*value)) return within(inner, around_zero(high), depth);
  if (is_float_max(*value)) {
    Box first = within(value->as<ir::Select>().if_true, {nullptr, high}, depth);
    return unless_inexact(value,
                          meet(std::move(first), within(value->as<ir::Select>().if_false, {nullptr, high}, depth)));
  }
  if (value->calls(Intrinsic::FixedMul)) {
    const ir::OperandList factors = value->as<ir::IntrinsicCall>().arguments;
    if (factors.front() != factors.back()) return {};
    return unless_inexact(value, within(factors.front(), around_zero(root(Intrinsic::FixedSqrt, high)), depth));
  }
  return op == Op::Helper ? within_call(*value, high, depth) : Box{};
}

Box BoxFinder::within_choice(const ir::Select& choice, Interval interval, int depth) {
  const auto arm = [&](bool is_chosen, Node* value) -> Box {
    const bool is_outside = (interval.low != nullptr && value->range.high < interval.low->range.low) ||
                            (interval.high != nullptr && value->range.low > interval.high->range.high);
    if (is_outside) return {.is_empty = true};
    const Box& chosen = of(choice.condition, is_chosen);
    return meet(chosen, within(value, interval, depth));
  };
  const Box first = arm(true, choice.if_true);
  return hull(first, arm(false, choice.if_false));
}

/// Of a product or quotient by something that is the same for every row. That keeps order if it is positive.
Box BoxFinder::within_multiple(Node* value, Interval interval, int depth) {
  const bool is_swapped = !varies(value->left());
  Node* own = is_swapped ? value->right() : value->left();
  Node* factor = is_swapped ? value->left() : value->right();
  if (factor->range.high <= 0) return {};
  const auto divided = [&](Node* end) { return end == nullptr ? nullptr : ir_.binary(Op::FloorDiv, end, factor); };
  if (value->op == Op::Mul) {
    Node* low = divided(interval.low);
    interval = {low, divided(interval.high)};
  } else {
    Node* past = combine(Op::Add, interval.high, ir_.integer(1), true);
    interval = {combine(Op::Mul, interval.low, factor, false), combine(Op::Mul, past, factor, true)};
  }
  Box box = within(own, interval, depth);
  if (value->op == Op::Mul) box = unless_inexact(value, std::move(box));
  return provided(ir_.test(Op::Lt, ir_.integer(0), factor), std::move(box));
}

/// Where one factor is at least 1, the other is no more than the product, or than 0.
Box BoxFinder::within_natural_product(Node* value, Node* high, int depth) {
  const auto factor = [&](Node* own, const Node* other) {
    if (other->range.low < 1) return Box{};
    Node* most = ir_.binary(Op::FloorDiv, ir_.binary(Op::Max, high, int64_t{0}), other->range.low);
    return unless_inexact(value, within(own, {nullptr, most}, depth));
  };
  Box first = factor(value->left(), value->right());
  return meet(std::move(first), factor(value->right(), value->left()));
}

Box BoxFinder::within_sum(Node* value, Interval interval, int depth) {
  Node* a = value->left();
  Node* b = value->right();
  Node* low = loosened(interval.low, false);
  Node* high = loosened(interval.high, true);
  const bool adds = value->op == Op::Add;
  if (adds && !varies(a)) std::swap(a, b);
  if (!varies(b)) {
    const Op inverse = adds ? Op::Sub : Op::Add;
    return within(a, {combine(inverse, low, b, false), combine(inverse, high, b, true), interval.is_point}, depth);
  }
  if (!varies(a))
    return within(b, {combine(Op::Sub, a, high, false), combine(Op::Sub, a, low, true), interval.is_point}, depth);
  // One term can be over the limit only by as much as the other is below 0.
  const auto term = [&](Node* own, Node* other) -> Box {
    if (adds && is_natural(*other)) return within(own, {nullptr, interval.high}, depth);
    return own->op == Op::Load || high == nullptr
               ? Box{}
               : within(own, {nullptr, combine(Op::Add, high, magnitudes_.of(other), true)}, depth);
  };
  Box first = term(a, b);
  return adds ? meet(std::move(first), term(b, a)) : first;
}

Box BoxFinder::within_call(const Node& call, Node* high, int depth) {
  const auto [callee, arguments] = call.as<ir::IntrinsicCall>();
  if (callee == Intrinsic::FloatSqrt) {
    return within(arguments.front(), {nullptr, combine(Op::Mul, loosened(high, true), loosened(high, true), true)},
                  depth);
  }
  if (callee != Intrinsic::IntSqrt && callee != Intrinsic::FixedSqrt && callee != Intrinsic::FixedLength) return {};
  Node* past = combine(Op::Add, ir_.binary(Op::Max, high, int64_t{0}), ir_.integer(1), true);
  if (callee == Intrinsic::FixedLength) {
    const Interval each =
        around_zero(combine(Op::Add, past, ir_.binary(Op::Add, ir_.binary(Op::Shr, past, 19), 2), true));
    Box box;
    for (Node* element : arguments) box = meet(std::move(box), within(element, each, depth));
    return box;
  }
  // A fixed square is a millionth of the product. Each factor gives up three digits, rounded up.
  if (callee == Intrinsic::FixedSqrt) past = ir_.binary(Op::Add, ir_.binary(Op::FloorDiv, past, 1000), 1);
  return within(arguments.front(), {nullptr, combine(Op::Mul, past, past, true)}, depth);
}

}  // namespace relc::optimise

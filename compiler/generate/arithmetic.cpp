// Conversions, operators and built-in functions, each with the checks that go before it.
#include <array>
#include <cstdlib>

#include "compiler/generate/generator.h"
#include "compiler/generate/nearness.h"
#include "compiler/ir/infer_range.h"
#include "compiler/sema/exact_operands.h"
#include "runtime/engine/world_hash.h"

namespace relc::generate {
namespace {

constexpr ir::Range kNatural{0, ir::kMaxInt};
/// The ints that widen to a fixed.
constexpr ir::Range kWholeFixed{ir::kMinInt / rel::kFixedOne, ir::kMaxInt / rel::kFixedOne};

TypeKind kind_of(const Expr* numbers) { return numbers->type->innermost()->kind; }

/// The int that a fixed is known to equal, or null. Multiplying by one needs no rounding.
Node* whole_number(ir::Builder& ir, Node* fixed) {
  if (fixed->is_const())
    return fixed->constant() % rel::kFixedOne == 0 ? ir.integer(fixed->constant() / rel::kFixedOne) : nullptr;
  return fixed->op == Op::Mul && fixed->right()->is_const(rel::kFixedOne) ? fixed->left() : nullptr;
}

/// `divisor` is positive.
Node* divide_toward_zero(ir::Builder& ir, Node* value, int64_t divisor) {
  Node* bias = ir.select(ir.not_negative(value), ir.integer(0), ir.integer(divisor - 1));
  return ir.binary(Op::FloorDiv, ir.binary(Op::Add, value, bias), divisor);
}

/// `Eq`, `Lt` or `Le` of two scalars that have one type, or are an int and a fixed.
Node* test_scalars(ir::Builder& ir, Op op, TypeKind left, Node* a, TypeKind right, Node* b) {
  if (left == right) return ir.test(op, a, b);
  const bool is_first_whole = left == TypeKind::Int;
  Node* whole = is_first_whole ? a : b;
  Node* fixed = is_first_whole ? b : a;
  const auto test = [&](Node* own, Node* other) {
    return is_first_whole ? ir.test(op, own, other) : ir.test(op, other, own);
  };
  if (fixed->is_const()) {
    Node* below = ir.binary(Op::FloorDiv, fixed, rel::kFixedOne);
    if (fixed->constant() % rel::kFixedOne == 0) return test(whole, below);
    if (op == Op::Eq) return ir.boolean(false);
    return is_first_whole ? ir.test(Op::Le, whole, below) : ir.test(Op::Lt, below, whole);
  }
  // An int that does not widen lies beyond every fixed, on the side of its sign.
  Node* widens = ir.within(whole, kWholeFixed);
  Node* widened = test(ir.binary(Op::Mul, whole, rel::kFixedOne), fixed);
  return widens->is_const(1) ? widened : ir.select(widens, widened, test(whole, ir.integer(0)));
}

Node* sign_of(ir::Builder& ir, Node* value) {
  if (value->type != Ty::F32) return ir.binary(Op::Min, ir.binary(Op::Max, value, -1), 1);
  Node* zero = ir.function().constant(Ty::F32, 0);
  Node* above = ir.to_word(ir.test(Op::Lt, zero, value));
  return ir.binary(Op::Sub, above, ir.to_word(ir.test(Op::Lt, value, zero)));
}

/// SplitMix64's output for a state.
Node* mix(ir::Builder& ir, Node* state) {
  const auto fold_in = [&](Node* bits, int64_t shift) {
    return ir.binary(Op::Xor, bits, ir.binary(Op::ShrUnsigned, bits, shift));
  };
  Node* next = ir.binary(Op::Mul, fold_in(state, 30), static_cast<int64_t>(0xBF58476D1CE4E5B9));
  return fold_in(ir.binary(Op::Mul, fold_in(next, 27), static_cast<int64_t>(0x94D049BB133111EB)), 31);
}

/// With one zero and one NaN.
Node* hashed_float(ir::Builder& ir, Node* bits) {
  constexpr int64_t kInfinity = 0x7F800000;
  Node* magnitude = ir.binary(Op::And, bits, INT32_MAX);
  Node* number = ir.select(ir.not_zero(magnitude), bits, ir.integer(0));
  return ir.select(ir.test(Op::Le, magnitude, kInfinity), number, ir.integer(rel::kCanonicalNan));
}

}  // namespace

Value Generator::evaluate(const Expr& expr, const expr::Convert& conversion, Node* gap) {
  const Expr& operand = *conversion.value;
  const Value value = evaluate(operand, conversion.is_cast ? nullptr : gap);
  return build(expr.type, [&](Node* index) {
    return convert(word_at(value, index), operand.type->innermost(), expr.type->innermost(), expr.at);
  });
}

Node* Generator::convert(Node* value, const Type* from, const Type* to, Span at) {
  const rel::Site out_of_range = site(Cause::OutOfRange, at);
  const auto need_fit = [&](Intrinsic fits) { ir_.check(ir_.not_zero(ir_.intrinsic(fits, {value})), out_of_range); };
  if (to->is(TypeKind::Reference)) {
    const bool widens = from->is(TypeKind::Reference) && (to->declaration < 0 || to == from);
    return widens ? value : validated(value, to->declaration);
  }
  if (from->kind == to->kind) {
    if (to->is_bounded()) ir_.check(holds(to, value), out_of_range);
    return value;
  }
  if (to->is(TypeKind::Bool)) return from->is(TypeKind::Reference) ? is_some(value, from) : ir_.not_zero(value);
  if (from->is(TypeKind::Bool)) value = ir_.to_word(value);
  if (to->is(TypeKind::Float)) {
    if (from->is(TypeKind::Fixed)) return ir_.intrinsic(Intrinsic::FixedToFloat, {value});
    return ir_.unary(Op::IntToFloat, Ty::F32, value);
  }
  if (to->is(TypeKind::Fixed)) {
    if (!from->is(TypeKind::Float)) return checked(Op::Mul, value, ir_.integer(rel::kFixedOne), at);
    need_fit(Intrinsic::FloatFitsFixed);
    return ir_.intrinsic(Intrinsic::FloatToFixed, {value});
  }
  if (from->is(TypeKind::Float)) {
    need_fit(Intrinsic::FloatFitsInt);
    value = ir_.intrinsic(Intrinsic::FloatToInt, {value});
  } else if (from->is(TypeKind::Fixed)) {
    value = divide_toward_zero(ir_, value, rel::kFixedOne);
  }
  ir_.check(ir_.within(value, {to->low, to->high}), out_of_range);
  return value;
}

/// Makes each word of a value with `operate`, from one word of each operand. A scalar gives the same word every time.
Value Generator::map_elements(const Type* type, const std::vector<Value>& operands,
                              const std::function<Node*(std::span<Node* const>)>& operate) {
  return build(type, [&](Node* index) {
    std::vector<Node*> words;
    words.reserve(operands.size());
    for (const Value& operand : operands) words.push_back(word_at(operand, index));
    return operate(words);
  });
}

Value Generator::evaluate(const Expr& expr, const expr::Unary& operation, Node* /*gap*/) {
  const Value operand = evaluate(*operation.operand);
  return build(expr.type, [&](Node* index) { return unary(operation.op, word_at(operand, index), expr.at); });
}

Value Generator::evaluate(const Expr& expr, const expr::Binary& operation, Node* /*gap*/) {
  const std::array sides = exact_operands(operation);
  const std::vector<Value> operands = evaluate_all(sides);
  if (operation.op == BinaryOperator::MatrixProduct) return matrix_product(expr, operation.right->type, operands);
  const TypeKind kind = kind_of(sides[0]);
  return map_elements(expr.type, operands, [&](std::span<Node* const> x) {
    if (kind == kind_of(sides[1])) return binary(operation.op, kind, x[0], x[1], expr.at);
    return with_whole(operation.op, x[0], x[1], kind == TypeKind::Int, expr.at);
  });
}

Value Generator::evaluate(const Expr& /*expr*/, const expr::Compare& comparison, Node* /*gap*/) {
  const std::array sides = exact_operands(comparison);
  const std::vector<Value> operands = evaluate_all(sides);
  const auto order = [&](Op test, size_t lower, size_t higher) -> Value {
    const auto rank = [&](Node* value) { return value->type == Ty::Bool ? ir_.to_word(value) : value; };
    Node* left = rank(operands[lower].scalar);
    return {
        test_scalars(ir_, test, kind_of(sides[lower]), left, kind_of(sides[higher]), rank(operands[higher].scalar))};
  };
  switch (comparison.op) {
    case Comparison::Equal: return {equality(comparison, operands)};
    case Comparison::NotEqual: return {ir_.negation(equality(comparison, operands))};
    case Comparison::Less: return order(Op::Lt, 0, 1);
    case Comparison::LessEqual: return order(Op::Le, 0, 1);
    case Comparison::Greater: return order(Op::Lt, 1, 0);
    case Comparison::GreaterEqual: return order(Op::Le, 1, 0);
  }
  std::abort();
}

Value Generator::evaluate(const Expr& expr, const expr::BuiltinCall& call, Node* /*gap*/) {
  using Words = std::span<Node* const>;
  const std::vector<Value> operands = evaluate_all(call.arguments);
  const TypeKind kind = kind_of(call.arguments[0]);
  const Span at = expr.at;
  const auto map = [&](const std::function<Node*(Words)>& operate) {
    return map_elements(expr.type, operands, operate);
  };
  const auto reduce = [&](Op op) {
    return map([&](Words x) {
      Node* result = x[0];
      for (Node* next : x.subspan(1)) result = extreme(op, result, next);
      return result;
    });
  };
  switch (call.builtin) {
    case Builtin::Min: return reduce(Op::Min);
    case Builtin::Max: return reduce(Op::Max);
    case Builtin::Clamp: return map([&](Words x) { return extreme(Op::Min, extreme(Op::Max, x[0], x[1]), x[2]); });
    case Builtin::Abs: return map([&](Words x) { return absolute(x[0], at); });
    case Builtin::Floor:
    case Builtin::Ceil:
    case Builtin::Round: return map([&](Words x) { return round_to_int(call.builtin, x[0], at); });
    case Builtin::Sqrt: return map([&](Words x) { return root(kind, x[0], at); });
    case Builtin::Pow: return map([&](Words x) { return power(kind, x[0], x[1], at); });
    case Builtin::Popcount: return map([&](Words x) { return ir_.intrinsic(Intrinsic::Popcount, {x[0]}); });
    case Builtin::Length: return {ir_.integer(call.arguments[0]->type->length)};
    case Builtin::Chance: return {ir_.test(Op::Lt, draw(ir_.integer(rel::kFixedOne)), operands[0].scalar)};
    case Builtin::Near: {
      const Type* vector = call.arguments[0]->type;
      const auto each_axis = [&](const AxisVisitor& visit) {
        each_index(vector->length, [&](Node* axis) {
          Node* a = word_at(operands[0], axis);
          visit(a, word_at(operands[1], axis));
        });
      };
      return {write_nearness(ir_, {vector, each_axis, call.arguments[2]->type, operands[2].scalar})};
    }
    case Builtin::Sign: return map([&](Words x) { return sign_of(ir_, x[0]); });
    case Builtin::Scale: return map([&](Words x) { return scale(x[0], x[1], x[2], at); });
    case Builtin::WrappingAdd: return map([&](Words x) { return ir_.binary(Op::Add, x[0], x[1]); });
    case Builtin::WrappingMul: return map([&](Words x) { return ir_.binary(Op::Mul, x[0], x[1]); });
    case Builtin::UnsignedShift:
      ir_.check(ir_.within(operands[1].scalar, {0, 63}), site(Cause::OutOfRange, at));
      return map([&](Words x) { return ir_.binary(Op::ShrUnsigned, x[0], x[1]); });
    case Builtin::Hash: return {hash(call.arguments, operands)};
    case Builtin::Log10:
    case Builtin::Ln:
    case Builtin::Exp: break;  // They take bigs alone.
  }
  std::abort();
}

Node* Generator::equality(const expr::Compare& comparison, const std::vector<Value>& operands) {
  const auto side = [&](size_t which, Node* index) {
    const Type* type = (which == 0 ? comparison.left : comparison.right)->type->innermost();
    Node* word = word_at(operands[which], index);
    return type->is(TypeKind::Reference) ? alive(word, type) : word;
  };
  const std::array sides = exact_operands(comparison);
  const auto equal_at = [&](Node* index) {
    Node* left = side(0, index);
    return test_scalars(ir_, Op::Eq, kind_of(sides[0]), left, kind_of(sides[1]), side(1, index));
  };
  const Type* type = comparison.left->type;
  if (!type->is_array()) return equal_at(ir_.integer(0));
  Node* all = ir_.variable(Ty::Bool, ir_.boolean(true));
  each_index(type->words, [&](Node* index) {
    Node* same = equal_at(index);
    ir_.set(all, ir_.binary(Op::And, ir_.get(all), same));
  });
  return ir_.get(all);
}

/// A vector is a row on the left and a column on the right.
Value Generator::matrix_product(const Expr& expr, const Type* right_type, const std::vector<Value>& operands) {
  const TypeKind kind = expr.type->innermost()->kind;
  const int64_t inner = right_type->length;
  const int64_t columns = right_type->words / inner;
  return build(expr.type, [&](Node* index) {
    Node* row_start = ir_.binary(Op::Mul, ir_.binary(Op::FloorDiv, index, columns), inner);
    Node* column = ir_.binary(Op::FloorMod, index, columns);
    const auto product = [&](Node* k) {
      Node* left = word_at(operands[0], ir_.binary(Op::Add, row_start, k));
      Node* right = word_at(operands[1], ir_.binary(Op::Add, ir_.binary(Op::Mul, k, columns), column));
      return multiply(kind, left, right, expr.at);
    };
    Node* total = ir_.variable(type_of(expr.type), product(ir_.integer(0)));
    each_index(inner - 1, [&](Node* before) {
      Node* term = product(ir_.binary(Op::Add, before, 1));
      ir_.set(total, checked(Op::Add, ir_.get(total), term, expr.at));
    });
    return ir_.get(total);
  });
}

Node* Generator::unary(UnaryOperator op, Node* a, Span at) {
  switch (op) {
    case UnaryOperator::Negate:
      if (a->type != Ty::F32) return checked(Op::Sub, ir_.integer(0), a, at);
      return a->is_const() ? ir_.function().constant(Ty::F32, a->constant() ^ 0x80000000)
                           : ir_.unary(Op::Neg, Ty::F32, a);
    case UnaryOperator::BitNot: return ir_.binary(Op::Xor, a, -1);
    case UnaryOperator::Not: return ir_.negation(a);
  }
  std::abort();
}

Node* Generator::binary(BinaryOperator op, TypeKind kind, Node* a, Node* b, Span at) {
  switch (op) {
    case BinaryOperator::Add: return checked(Op::Add, a, b, at);
    case BinaryOperator::Subtract: return checked(Op::Sub, a, b, at);
    case BinaryOperator::Multiply:
    case BinaryOperator::MatrixProduct: return multiply(kind, a, b, at);
    case BinaryOperator::Divide:
    case BinaryOperator::Modulo: return divide(op, kind, a, b, at);
    case BinaryOperator::BitAnd: return ir_.binary(Op::And, a, b);
    case BinaryOperator::BitOr: return ir_.binary(Op::Or, a, b);
    case BinaryOperator::BitXor: return ir_.binary(Op::Xor, a, b);
    case BinaryOperator::ShiftLeft:
    case BinaryOperator::ShiftRight:
      ir_.check(ir_.within(b, {0, 63}), site(Cause::OutOfRange, at));
      return ir_.binary(op == BinaryOperator::ShiftLeft ? Op::Shl : Op::Shr, a, b);
  }
  std::abort();
}

Node* Generator::checked(Op op, Node* a, Node* b, Span at) {
  if (a->type != Ty::F32) ir_.check(ir_.negation(ir_.test(ir::overflow_test_of(op), a, b)), site(Cause::Overflow, at));
  return ir_.binary(op, a, b);
}

Node* Generator::checked_helper(Intrinsic overflows, Intrinsic helper, Node* a, Node* b, Span at) {
  ir_.check(ir_.test(Op::Eq, ir_.intrinsic(overflows, {a, b}), int64_t{0}), site(Cause::Overflow, at));
  return ir_.intrinsic(helper, {a, b});
}

Node* Generator::multiply(TypeKind kind, Node* a, Node* b, Span at) {
  if (kind != TypeKind::Fixed) return checked(Op::Mul, a, b, at);
  if (Node* whole = whole_number(ir_, b)) return checked(Op::Mul, a, whole, at);
  if (Node* whole = whole_number(ir_, a)) return checked(Op::Mul, b, whole, at);
  return checked_helper(Intrinsic::FixedMulOverflows, Intrinsic::FixedMul, a, b, at);
}

Node* Generator::divide(BinaryOperator op, TypeKind kind, Node* a, Node* b, Span at) {
  if (kind == TypeKind::Float) return ir_.binary(Op::Div, a, b);
  ir_.check(ir_.not_zero(b), site(Cause::DivideByZero, at));
  if (op == BinaryOperator::Divide && kind == TypeKind::Fixed) {
    const Node* whole = whole_number(ir_, b);
    if (whole != nullptr && whole->is_const() && whole->constant() > 0)
      return divide_toward_zero(ir_, a, whole->constant());
    return checked_helper(Intrinsic::FixedDivOverflows, Intrinsic::FixedDiv, a, b, at);
  }
  if (op == BinaryOperator::Modulo) return ir_.binary(Op::FloorMod, a, b);
  Node* is_least = ir_.test(Op::Eq, a, ir::kMinInt);
  ir_.check(ir_.negation(ir_.binary(Op::And, is_least, ir_.test(Op::Eq, b, -1))), site(Cause::Overflow, at));
  return ir_.binary(Op::FloorDiv, a, b);
}

Node* Generator::scale(Node* value, Node* numerator, Node* denominator, Span at) {
  ir_.check(ir_.not_zero(denominator), site(Cause::DivideByZero, at));
  const bool is_short = ir::exact_range(Op::Mul, value->range, numerator->range).fits();
  if (is_short && denominator->is_const() && denominator->constant() > 0) {
    return divide_toward_zero(ir_, ir_.binary(Op::Mul, value, numerator), denominator->constant());
  }
  Node* overflows = ir_.intrinsic(Intrinsic::ScaleOverflows, {value, numerator, denominator});
  ir_.check(ir_.test(Op::Eq, overflows, int64_t{0}), site(Cause::Overflow, at));
  return ir_.intrinsic(Intrinsic::Scale, {value, numerator, denominator});
}

/// The product or quotient of an int and a fixed, in either order.
Node* Generator::with_whole(BinaryOperator op, Node* a, Node* b, bool is_first_whole, Span at) {
  if (op == BinaryOperator::Multiply) return is_first_whole ? checked(Op::Mul, b, a, at) : checked(Op::Mul, a, b, at);
  return scale(a, ir_.integer(is_first_whole ? rel::kFixedOne * rel::kFixedOne : 1), b, at);
}

Node* Generator::hash(Operands arguments, const std::vector<Value>& values) {
  Node* state = ir_.variable(Ty::I64, ir_.integer(0), "hash");
  for (size_t i = 0; i < arguments.size(); ++i) {
    each_index(arguments[i]->type->words, [&](Node* index) {
      Node* word = outgoing_word(values[i], arguments[i]->type, index);
      if (kind_of(arguments[i]) == TypeKind::Float) word = hashed_float(ir_, word);
      Node* next = ir_.binary(Op::Add, ir_.get(state), static_cast<int64_t>(rel::kGoldenGamma));
      ir_.set(state, mix(ir_, ir_.binary(Op::Add, next, word)));
    });
  }
  return ir_.get(state);
}

/// `op` is `Min` or `Max`.
Node* Generator::extreme(Op op, Node* a, Node* b) {
  const bool least = op == Op::Min;
  if (a->type == Ty::Bool) return ir_.binary(least ? Op::And : Op::Or, a, b);
  if (a->type == Ty::I64) return ir_.binary(op, a, b);
  return ir_.select(least ? ir_.test(Op::Lt, b, a) : ir_.test(Op::Lt, a, b), b, a);
}

Node* Generator::absolute(Node* value, Span at) {
  if (value->type == Ty::F32) return ir_.from_word(ir_.binary(Op::And, ir_.to_word(value), INT32_MAX), Ty::F32);
  return ir_.binary(Op::Max, ir_.binary(Op::Max, value, checked(Op::Sub, ir_.integer(0), value, at)), int64_t{0});
}

/// `how` is `Floor`, `Ceil` or `Round`, and the value is a fixed or a float.
Node* Generator::round_to_int(Builtin how, Node* value, Span at) {
  if (value->type != Ty::F32) {
    if (how == Builtin::Floor) return ir_.binary(Op::FloorDiv, value, rel::kFixedOne);
    return ir_.intrinsic(how == Builtin::Ceil ? Intrinsic::FixedCeil : Intrinsic::FixedRound, {value});
  }
  ir_.check(ir_.not_zero(ir_.intrinsic(Intrinsic::FloatFitsInt, {value})), site(Cause::OutOfRange, at));
  if (how == Builtin::Floor) return ir_.intrinsic(Intrinsic::FloatFloor, {value});
  return ir_.intrinsic(how == Builtin::Ceil ? Intrinsic::FloatCeil : Intrinsic::FloatRound, {value});
}

Node* Generator::root(TypeKind kind, Node* value, Span at) {
  if (kind == TypeKind::Float) return ir_.intrinsic(Intrinsic::FloatSqrt, {value});
  ir_.check(ir_.not_negative(value), site(Cause::OutOfRange, at));
  if (kind == TypeKind::Fixed) return ir_.intrinsic(Intrinsic::FixedSqrt, {value});
  return ir_.intrinsic(Intrinsic::IntSqrt, {value});
}

Node* Generator::power(TypeKind kind, Node* base, Node* exponent, Span at) {
  ir_.check(ir_.not_negative(exponent), site(Cause::OutOfRange, at));
  if (kind == TypeKind::Float) return ir_.intrinsic(Intrinsic::FloatPow, {base, exponent});
  if (exponent->is_const(2)) return multiply(kind, base, base, at);
  if (kind == TypeKind::Fixed)
    return checked_helper(Intrinsic::FixedPowOverflows, Intrinsic::FixedPow, base, exponent, at);
  return checked_helper(Intrinsic::IntPowOverflows, Intrinsic::IntPow, base, exponent, at);
}

/// One step of SplitMix64, scaled to an index below `count`. That is unsigned, and if `may_be_all`, 0 stands for 2^64.
Node* Generator::draw(Node* count, bool may_be_all) {
  const ir::Memory random{Space::Random};
  Node* state =
      ir_.binary(Op::Add, ir_.load(Ty::I64, random, ir_.integer(0), nullptr), static_cast<int64_t>(rel::kGoldenGamma));
  ir_.store(random, ir_.integer(0), nullptr, state, ++steps_);
  Node* next = mix(ir_, state);
  const bool is_small = count->range.within(kNatural);
  const ir::Range indexes = is_small ? ir::Range{0, std::max<int64_t>(count->range.high - 1, 0)} : ir::Range{};
  Node* index = ir_.intrinsic(Intrinsic::MulHigh, {next, count}, indexes);
  return may_be_all ? ir_.select(ir_.not_zero(count), index, next) : index;
}

}  // namespace relc::generate

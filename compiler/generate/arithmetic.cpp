// Conversions, operators and built-in functions, each with the checks that go before it.
#include "compiler/generate/generator.h"
#include "compiler/ir/infer_range.h"
#include "runtime/engine/world_hash.h"

namespace relc::generate {
namespace {

constexpr ir::Range kNatural{0, ir::kMaxInt};
constexpr ir::Range kFlag{0, 1};

/// The int that a fixed is known to equal, or null. Multiplying by one needs no rounding.
Node* whole_number(ir::Builder& ir, Node* fixed) {
  if (fixed->is_const())
    return fixed->number % rel::kFixedOne == 0 ? ir.integer(fixed->number / rel::kFixedOne) : nullptr;
  return fixed->op == Op::Mul && fixed->args[1]->is_const(rel::kFixedOne) ? fixed->args[0] : nullptr;
}

/// `divisor` is positive.
Node* divide_toward_zero(ir::Builder& ir, Node* value, int64_t divisor) {
  Node* bias = ir.select(ir.not_negative(value), ir.integer(0), ir.integer(divisor - 1));
  return ir.binary(Op::FloorDiv, ir.binary(Op::Add, value, bias), divisor);
}

}  // namespace

Value Generator::conversion(const Expr& expr, Node* gap) {
  const Expr& operand = *expr.operands[0];
  const Value value = evaluate(operand, expr.is_cast ? nullptr : gap);
  return build(expr.type, [&](Node* index) {
    return convert(word_at(value, index), operand.type->innermost(), expr.type->innermost(), expr.at);
  });
}

Node* Generator::convert(Node* value, const Type* from, const Type* to, Span at) {
  const rel::Site out_of_range = site(Cause::OutOfRange, at);
  const auto need_fit = [&](std::string_view fits) {
    ir_.check(ir_.not_zero(ir_.helper(fits, Ty::I64, {value}, kFlag)), out_of_range);
  };
  if (to->is(TypeKind::Reference)) {
    const bool widens = from->is(TypeKind::Reference) && (to->declaration < 0 || to == from);
    return widens ? value : validated(value, to->declaration);
  }
  if (from->kind == to->kind && !to->is_range()) return value;
  if (to->is(TypeKind::Bool)) return from->is(TypeKind::Reference) ? is_some(value, from) : ir_.not_zero(value);
  if (from->is(TypeKind::Bool)) value = ir_.to_word(value);
  if (to->is(TypeKind::Float)) {
    if (from->is(TypeKind::Fixed)) return ir_.helper("rel_fixed_to_float", Ty::F32, {value});
    return ir_.emit(Op::IntToFloat, Ty::F32, {value});
  }
  if (to->is(TypeKind::Fixed)) {
    if (!from->is(TypeKind::Float)) return checked(Op::Mul, value, ir_.integer(rel::kFixedOne), at);
    need_fit("rel_float_fits_fixed");
    return ir_.helper("rel_float_to_fixed", Ty::I64, {value});
  }
  if (from->is(TypeKind::Float)) {
    need_fit("rel_float_fits_int");
    value = ir_.helper("rel_float_to_int", Ty::I64, {value});
  } else if (from->is(TypeKind::Fixed)) {
    value = divide_toward_zero(ir_, value, rel::kFixedOne);
  }
  ir_.check(ir_.within(value, {to->low, to->high}), out_of_range);
  return value;
}

Value Generator::operation(const Expr& expr) {
  const std::vector<Value> operands = evaluate_all(expr.operands);
  const Type* type = expr.operands[0]->type;
  switch (expr.op) {
    case Operator::Equal:
    case Operator::NotEqual: return equality(expr, operands);
    case Operator::MatrixProduct: return matrix_product(expr, operands);
    case Operator::Length: return {ir_.integer(type->length)};
    default: break;
  }
  return build(expr.type, [&](Node* index) {
    std::vector<Node*> words;
    words.reserve(operands.size());
    for (const Value& operand : operands) words.push_back(word_at(operand, index));
    return scalar_operation(expr.op, type->innermost()->kind, words, expr.at);
  });
}

Value Generator::equality(const Expr& expr, const std::vector<Value>& operands) {
  const auto side = [&](size_t which, Node* index) {
    const Type* type = expr.operands[which]->type->innermost();
    Node* word = word_at(operands[which], index);
    return type->is(TypeKind::Reference) ? alive(word, type) : word;
  };
  const auto equal_at = [&](Node* index) {
    Node* left = side(0, index);
    return ir_.test(Op::Eq, left, side(1, index));
  };
  Node* equal = nullptr;
  if (const Type* type = expr.operands[0]->type; type->is_array()) {
    Node* all = ir_.variable(Ty::Bool, ir_.boolean(true));
    each_index(type->words, [&](Node* index) {
      Node* same = equal_at(index);
      ir_.set(all, ir_.binary(Op::And, ir_.get(all), same));
    });
    equal = ir_.get(all);
  } else {
    equal = equal_at(ir_.integer(0));
  }
  return {expr.op == Operator::Equal ? equal : ir_.negation(equal)};
}

/// A vector is a row on the left and a column on the right.
Value Generator::matrix_product(const Expr& expr, const std::vector<Value>& operands) {
  const TypeKind kind = expr.type->innermost()->kind;
  const int64_t inner = expr.operands[1]->type->length;
  const int64_t columns = expr.operands[1]->type->words / inner;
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

Node* Generator::scalar_operation(Operator op, TypeKind kind, const std::vector<Node*>& operands, Span at) {
  Node* a = operands[0];
  Node* b = operands.back();
  const auto rank = [&](Node* value) { return value->type == Ty::Bool ? ir_.to_word(value) : value; };
  const auto compare = [&](Op comparison, Node* left, Node* right) {
    Node* first = rank(left);
    return ir_.test(comparison, first, rank(right));
  };
  switch (op) {
    case Operator::Add: return checked(Op::Add, a, b, at);
    case Operator::Subtract: return checked(Op::Sub, a, b, at);
    case Operator::Multiply: return multiply(kind, a, b, at);
    case Operator::Divide:
    case Operator::Modulo: return divide(op, kind, a, b, at);
    case Operator::Negate:
      if (kind != TypeKind::Float) return checked(Op::Sub, ir_.integer(0), a, at);
      return a->is_const() ? ir_.function().constant(Ty::F32, a->number ^ 0x80000000) : ir_.emit(Op::Neg, Ty::F32, {a});
    case Operator::Min:
    case Operator::Max:
      for (Node* next : std::span(operands).subspan(1)) a = extreme(op, a, next);
      return a;
    case Operator::Clamp: return extreme(Operator::Min, extreme(Operator::Max, a, operands[1]), b);
    case Operator::Abs:
      if (kind == TypeKind::Float) return ir_.from_word(ir_.binary(Op::And, ir_.to_word(a), INT32_MAX), Ty::F32);
      return ir_.binary(Op::Max, ir_.binary(Op::Max, a, checked(Op::Sub, ir_.integer(0), a, at)), int64_t{0});
    case Operator::BitAnd: return ir_.binary(Op::And, a, b);
    case Operator::BitOr: return ir_.binary(Op::Or, a, b);
    case Operator::BitXor: return ir_.binary(Op::Xor, a, b);
    case Operator::BitNot: return ir_.binary(Op::Xor, a, -1);
    case Operator::ShiftLeft:
    case Operator::ShiftRight:
      ir_.check(ir_.within(b, {0, 63}), site(Cause::OutOfRange, at));
      return ir_.binary(op == Operator::ShiftLeft ? Op::Shl : Op::Shr, a, b);
    case Operator::Less: return compare(Op::Lt, a, b);
    case Operator::LessEqual: return compare(Op::Le, a, b);
    case Operator::Greater: return compare(Op::Lt, b, a);
    case Operator::GreaterEqual: return compare(Op::Le, b, a);
    case Operator::Not: return ir_.negation(a);
    case Operator::Floor:
    case Operator::Ceil:
    case Operator::Round: return round_to_int(op, kind, a, at);
    case Operator::Sqrt: return root(kind, a, at);
    case Operator::Pow: return power(kind, a, b, at);
    case Operator::Popcount: return ir_.helper("rel_popcount", Ty::I64, {a}, {0, 64});
    case Operator::Chance: return ir_.test(Op::Lt, draw(ir_.integer(rel::kFixedOne)), a);
    default: return nullptr;  // `operation` deals with the rest.
  }
}

Node* Generator::checked(Op op, Node* a, Node* b, Span at) {
  if (a->type != Ty::F32) ir_.check(ir_.negation(ir_.test(ir::overflow_test_of(op), a, b)), site(Cause::Overflow, at));
  return ir_.binary(op, a, b);
}

Node* Generator::checked_helper(std::string_view overflows, std::string_view helper, Node* a, Node* b, Span at) {
  ir_.check(ir_.test(Op::Eq, ir_.helper(overflows, Ty::I64, {a, b}, kFlag), int64_t{0}), site(Cause::Overflow, at));
  return ir_.helper(helper, Ty::I64, {a, b});
}

Node* Generator::multiply(TypeKind kind, Node* a, Node* b, Span at) {
  if (kind != TypeKind::Fixed) return checked(Op::Mul, a, b, at);
  if (Node* whole = whole_number(ir_, b)) return checked(Op::Mul, a, whole, at);
  if (Node* whole = whole_number(ir_, a)) return checked(Op::Mul, b, whole, at);
  return checked_helper("rel_fixed_mul_overflows", "rel_fixed_mul", a, b, at);
}

Node* Generator::divide(Operator op, TypeKind kind, Node* a, Node* b, Span at) {
  if (kind == TypeKind::Float) return ir_.binary(Op::Div, a, b);
  ir_.check(ir_.not_zero(b), site(Cause::DivideByZero, at));
  if (op == Operator::Divide && kind == TypeKind::Fixed) {
    const Node* whole = whole_number(ir_, b);
    if (whole != nullptr && whole->is_const() && whole->number > 0) return divide_toward_zero(ir_, a, whole->number);
    return checked_helper("rel_fixed_div_overflows", "rel_fixed_div", a, b, at);
  }
  if (op == Operator::Modulo) return ir_.binary(Op::FloorMod, a, b);
  Node* is_least = ir_.test(Op::Eq, a, ir::kMinInt);
  ir_.check(ir_.negation(ir_.binary(Op::And, is_least, ir_.test(Op::Eq, b, -1))), site(Cause::Overflow, at));
  return ir_.binary(Op::FloorDiv, a, b);
}

Node* Generator::extreme(Operator op, Node* a, Node* b) {
  const bool least = op == Operator::Min;
  if (a->type == Ty::Bool) return ir_.binary(least ? Op::And : Op::Or, a, b);
  if (a->type == Ty::I64) return ir_.binary(least ? Op::Min : Op::Max, a, b);
  return ir_.select(least ? ir_.test(Op::Lt, b, a) : ir_.test(Op::Lt, a, b), b, a);
}

Node* Generator::round_to_int(Operator op, TypeKind kind, Node* value, Span at) {
  constexpr std::string_view kOfFloat[] = {"rel_float_floor", "rel_float_ceil", "rel_float_round"};

  constexpr int64_t kMostWhole = ir::kMaxInt / rel::kFixedOne + 1;
  const int which = static_cast<int>(op) - static_cast<int>(Operator::Floor);
  if (kind == TypeKind::Fixed) {
    if (op == Operator::Floor) return ir_.binary(Op::FloorDiv, value, rel::kFixedOne);
    return ir_.helper(op == Operator::Ceil ? "rel_fixed_ceil" : "rel_fixed_round", Ty::I64, {value},
                      {-kMostWhole, kMostWhole});
  }
  ir_.check(ir_.not_zero(ir_.helper("rel_float_fits_int", Ty::I64, {value}, kFlag)), site(Cause::OutOfRange, at));
  return ir_.helper(kOfFloat[which], Ty::I64, {value});
}

Node* Generator::root(TypeKind kind, Node* value, Span at) {
  if (kind == TypeKind::Float) return ir_.helper("rel_float_sqrt", Ty::F32, {value});
  ir_.check(ir_.not_negative(value), site(Cause::OutOfRange, at));
  if (kind == TypeKind::Fixed) return ir_.helper("rel_fixed_sqrt", Ty::I64, {value}, {0, int64_t{1} << 42});
  return ir_.helper("rel_int_sqrt", Ty::I64, {value}, {0, UINT32_MAX});
}

Node* Generator::power(TypeKind kind, Node* base, Node* exponent, Span at) {
  ir_.check(ir_.not_negative(exponent), site(Cause::OutOfRange, at));
  if (kind == TypeKind::Float) return ir_.helper("rel_float_pow", Ty::F32, {base, exponent});
  if (exponent->is_const(2)) return multiply(kind, base, base, at);
  if (kind == TypeKind::Fixed) return checked_helper("rel_fixed_pow_overflows", "rel_fixed_pow", base, exponent, at);
  return checked_helper("rel_int_pow_overflows", "rel_int_pow", base, exponent, at);
}

/// One step of SplitMix64, scaled to an index below `count`. That is unsigned, and if `may_be_all`, 0 stands for 2^64.
Node* Generator::draw(Node* count, bool may_be_all) {
  const ir::Slot random{Space::Random};
  Node* state =
      ir_.binary(Op::Add, ir_.load(Ty::I64, random, ir_.integer(0), nullptr), static_cast<int64_t>(rel::kGoldenGamma));
  ir_.store(random, ir_.integer(0), nullptr, state)->number = ++steps_;
  const auto fold_in = [&](Node* bits, int64_t shift) {
    return ir_.binary(Op::Xor, bits, ir_.binary(Op::ShrUnsigned, bits, shift));
  };
  Node* next = ir_.binary(Op::Mul, fold_in(state, 30), static_cast<int64_t>(0xBF58476D1CE4E5B9));
  next = fold_in(ir_.binary(Op::Mul, fold_in(next, 27), static_cast<int64_t>(0x94D049BB133111EB)), 31);
  const bool is_small = count->range.within(kNatural);
  const ir::Range indexes = is_small ? ir::Range{0, std::max<int64_t>(count->range.high - 1, 0)} : ir::Range{};
  Node* index = ir_.helper("rel_mul_high", Ty::I64, {next, count}, indexes);
  return may_be_all ? ir_.select(ir_.not_zero(count), index, next) : index;
}

}  // namespace relc::generate

// An operation on bigs becomes steps on their two words. `runtime/engine/big.h` has the same arithmetic as C++.
#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

#include "compiler/desugar/expander.h"
#include "compiler/sema/walk.h"
#include "runtime/engine/big.h"

namespace relc::desugaring {
namespace {

using rel::BigFunction;

bool holds_bigs(const Expr* value) { return value->type->innermost()->is(TypeKind::Big); }

/// Each method takes single values that have been evaluated.
class BigWriter {
 public:
  BigWriter(Rewriter& write, Span at, Block& out) : write_(write), at_(at), out_(out) {}

  const Expr* operate(const Expr& expr, const Type* type, const Exprs& x) {
    if (expr.is<expr::Unary>()) return negated(x[0]);
    if (expr.is<expr::Convert>()) return converted(x[0], type);
    if (const auto* operation = expr.as<expr::Binary>()) return arithmetic(operation->op, x[0], x[1]);
    if (const auto* test = expr.as<expr::Compare>()) return ordered(test->op, x[0], x[1]);
    return builtin(expr.as<expr::BuiltinCall>()->builtin, x);
  }

 private:
  const Expr* number(Word value) { return write_.integer(value, at_); }
  const Expr* bits(const Expr* big) { return write_.member(big, rel::kBigSignificand, at_); }
  const Expr* scale(const Expr* big) { return write_.member(big, rel::kBigScale, at_); }
  const Expr* test(Comparison op, const Expr* word, Word other) { return write_.compare(op, word, number(other), at_); }
  const Expr* step(BigStepOp op, Exprs operands) {
    return write_.let(write_.make(expr::BigStep{op, std::move(operands)}, write_.types().integer(), at_), out_);
  }
  const Expr* big(const Expr* significand, const Expr* power) {
    return write_.let(write_.make(expr::RecordOf{{{rel::kBigSignificand, significand}, {rel::kBigScale, power}}},
                                  write_.types().big(), at_),
                      out_);
  }

  const Expr* normal(const Expr* raw, const Expr* power) {
    power = write_.holder.freeze(power, out_);
    const Expr* result = big(step(BigStepOp::Significand, {raw, power}), step(BigStepOp::Scale, {raw, power}));
    write_.check(test(Comparison::GreaterEqual, scale(result), 0), rel::Cause::Overflow, at_, out_);
    return result;
  }

  const Expr* negated(const Expr* x) { return big(step(BigStepOp::Negated, {bits(x)}), scale(x)); }

  const Expr* arithmetic(BinaryOperator op, const Expr* a, const Expr* b) {
    const auto sum = [&](const Expr* x, const Expr* y) { return write_.builtin(Builtin::WrappingAdd, {x, y}, at_); };
    if (op == BinaryOperator::Multiply) {
      return normal(step(BigStepOp::Product, {bits(a), bits(b)}),
                    write_.plus(sum(scale(a), scale(b)), -rel::kBigUnitScale));
    }
    if (op == BinaryOperator::Divide) {
      write_.check(test(Comparison::NotEqual, scale(b), 0), rel::Cause::DivideByZero, at_, out_);
      const Expr* inverse = write_.builtin(Builtin::WrappingMul, {scale(b), number(-1)}, at_);
      return normal(step(BigStepOp::Quotient, {bits(a), bits(b)}),
                    write_.plus(sum(scale(a), inverse), rel::kBigUnitScale));
    }
    if (op == BinaryOperator::Subtract) b = negated(b);
    return normal(step(BigStepOp::Sum, {bits(a), scale(a), bits(b), scale(b)}),
                  write_.builtin(Builtin::Max, {scale(a), scale(b)}, at_));
  }

  const Expr* ordered(Comparison op, const Expr* a, const Expr* b) {
    if (op == Comparison::Greater || op == Comparison::LessEqual) std::swap(a, b);
    const bool is_strict = op == Comparison::Less || op == Comparison::Greater;
    return test(is_strict ? Comparison::NotEqual : Comparison::Equal,
                step(BigStepOp::Less, {bits(a), scale(a), bits(b), scale(b)}), 0);
  }

  const Expr* extreme(Comparison is_better, const Exprs& x) {
    const Expr* best = x[0];
    for (const Expr* next : std::span(x).subspan(1))
      best = write_.let(write_.choice(ordered(is_better, next, best), next, best), out_);
    return best;
  }

  const Expr* apply(BigFunction function, const Expr* x, const Expr* y) {
    const Expr* power =
        step(BigStepOp::Apply, {number(static_cast<Word>(function)), bits(x), scale(x), bits(y), scale(y)});
    const Expr* result = big(step(BigStepOp::Applied, {}), power);
    write_.check(test(Comparison::NotEqual, power, rel::kBigOverflow), rel::Cause::Overflow, at_, out_);
    write_.check(test(Comparison::NotEqual, power, rel::kBigOutOfRange), rel::Cause::OutOfRange, at_, out_);
    write_.check(test(Comparison::NotEqual, power, rel::kBigDivideByZero), rel::Cause::DivideByZero, at_, out_);
    return result;
  }

  const Expr* converted(const Expr* x, const Type* to) {
    if (x->type->is(TypeKind::Int)) return normal(step(BigStepOp::OfInt, {x}), number(rel::kBigUnitScale));
    if (to->is(TypeKind::Big)) {
      const Expr* word = big(write_.word(x), number(0));
      return apply(x->type->is(TypeKind::Fixed) ? BigFunction::FromFixed : BigFunction::FromFloat, word, word);
    }
    const BigFunction function = to->is(TypeKind::Int)     ? BigFunction::ToInt
                                 : to->is(TypeKind::Fixed) ? BigFunction::ToFixed
                                                           : BigFunction::ToFloat;
    return write_.as(to, bits(apply(function, x, x)));
  }

  const Expr* builtin(Builtin which, const Exprs& x) {
    const auto call = [&](BigFunction function) { return apply(function, x.front(), x.back()); };
    switch (which) {
      case Builtin::Min: return extreme(Comparison::Less, x);
      case Builtin::Max: return extreme(Comparison::Greater, x);
      case Builtin::Clamp: return extreme(Comparison::Less, {extreme(Comparison::Greater, {x[0], x[1]}), x[2]});
      case Builtin::Abs:
        return big(write_.binary(BinaryOperator::BitAnd, bits(x[0]), number(std::numeric_limits<Word>::max()), at_),
                   scale(x[0]));
      case Builtin::Sign: return write_.builtin(Builtin::Sign, {bits(x[0])}, at_);
      case Builtin::Floor: return call(BigFunction::Floor);
      case Builtin::Ceil: return call(BigFunction::Ceil);
      case Builtin::Round: return call(BigFunction::Round);
      case Builtin::Sqrt: return call(BigFunction::SquareRoot);
      case Builtin::Pow: return call(BigFunction::Power);
      case Builtin::Log10: return call(BigFunction::Log10);
      case Builtin::Ln: return call(BigFunction::Ln);
      case Builtin::Exp: return call(BigFunction::Exp);
      case Builtin::Popcount:
      case Builtin::Length:
      case Builtin::Chance:
      case Builtin::Near:
      case Builtin::Scale:
      case Builtin::WrappingAdd:
      case Builtin::WrappingMul:
      case Builtin::UnsignedShift:
      case Builtin::Hash: break;
    }
    std::abort();
  }

  Rewriter& write_;
  Span at_;
  Block& out_;
};

/// Whether it computes with bigs. To move them, or to test them for equality, is the same as for a record.
bool is_big_operation(const Expr& expr) {
  if (const auto* convert = expr.as<expr::Convert>()) return holds_bigs(&expr) != holds_bigs(convert->value);
  if (const auto* test = expr.as<expr::Compare>())
    return holds_bigs(test->left) && test->op != Comparison::Equal && test->op != Comparison::NotEqual;
  if (const auto* call = expr.as<expr::BuiltinCall>())
    return holds_bigs(call->arguments[0]) && call->builtin != Builtin::Length;
  return expr.is<expr::Unary, expr::Binary>() && holds_bigs(&expr);
}

/// On the left of `??`, what is widened may be missing.
const Expr* widen_if_present(Rewriter& write, const Expr& widening) {
  const Expr* value = widening.as<expr::Convert>()->value;
  const Span at = widening.at;
  Block steps;
  const Expr* is_present = write.let(write.truth(false, at), steps, true);
  const Expr* result = write.variable(widening.type, at, steps);
  stmt::Labelled present{write.add_label()};
  const Expr* found = write.holder.freeze(value, present.body, {present.label});
  write.add(stmt::Assign{{result, is_present}, {write.remake(widening, expr::Convert{found}), write.truth(true, at)}},
            at, present.body);
  write.add(std::move(present), at, steps);
  return write.remake(widening, expr::Folded{std::move(steps), is_present, result});
}

}  // namespace

const Expr* expand_big(Rewriter& write, const Expr& expr) {
  if (const auto* sides = expr.as<expr::Coalesce>()) {
    if (chain_operand(*sides->value) == nullptr || !is_big_operation(*sides->value)) return nullptr;
    return write.remake(expr, expr::Coalesce{widen_if_present(write, *sides->value), sides->fallback});
  }
  if (!is_big_operation(expr)) return nullptr;
  Exprs operands;
  for_each_child(expr, [&](const Expr& operand) { operands.push_back(&operand); });
  Block steps;
  operands = write.hold_all(operands, steps);
  const Expr* result = write.reserve(expr.type, expr.at, steps);
  operands.push_back(result);
  write.each_cell(expr.type, operands, expr.at, steps, [&](Exprs cells, Block& out) {
    const Expr* place = cells.back();
    cells.pop_back();
    write.assign(place, BigWriter(write, expr.at, out).operate(expr, place->type, cells), expr.at, out);
  });
  return write.sequence(std::move(steps), result);
}

}  // namespace relc::desugaring

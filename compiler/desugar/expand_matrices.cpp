// The power of a matrix, and the product of matrices of bigs, become loops.
#include <utility>

#include "compiler/desugar/expander.h"

namespace relc::desugaring {
namespace {

const Expr* power(Rewriter& write, const Expr& expr, const expr::BuiltinCall& call) {
  constexpr int kBits = 63;
  const Span at = expr.at;
  const auto number = [&](Word value) { return write.integer(value, at); };
  Block steps;
  const Expr* base = write.let(call.arguments[0], steps, true);
  const Expr* bits = write.let(call.arguments[1], steps, true);
  write.check(write.compare(Comparison::GreaterEqual, bits, number(0), at), rel::Cause::OutOfRange, at, steps);
  const Expr* result = write.variable(expr.type, at, steps);
  const Expr* index = write.counter(at);
  Block diagonal;
  write.assign(write.element(write.element(result, index, at), index, at),
               write.make(expr::Convert{number(1)}, expr.type->innermost(), at), at, diagonal);
  write.count(index, number(0), number(expr.type->length), diagonal, at, steps);

  const auto times_base = [&](const Expr* matrix) {
    return write.statement(stmt::Assign{{matrix}, {write.binary(BinaryOperator::MatrixProduct, matrix, base, at)}}, at);
  };
  Block step;
  write.when(write.is_some(write.binary(BinaryOperator::BitAnd, bits, number(1), at)), {times_base(result)}, step);
  write.assign(bits, write.binary(BinaryOperator::ShiftRight, bits, number(1), at), at, step);
  write.when(write.is_some(bits), {times_base(base)}, step, {write.statement(stmt::Break{}, at)});
  write.count(write.counter(at), number(0), number(kBits), step, at, steps);
  return write.sequence(std::move(steps), result);
}

/// A vector is a row on the left, and a column on the right.
const Expr* product_of_bigs(Rewriter& write, const Expr& expr, const expr::Binary& product) {
  const Span at = expr.at;
  Block steps;
  const Exprs sides = write.hold_all({product.left, product.right}, steps);
  const Expr* result = write.variable(expr.type, at, steps);
  const Expr* row = sides[0]->type->element->is_array() ? write.counter(at) : nullptr;
  const Expr* column = sides[1]->type->element->is_array() ? write.counter(at) : nullptr;
  const Expr* inner = write.counter(at);
  const auto at_index = [&](const Expr* whole, const Expr* index) {
    return index != nullptr ? write.element(whole, index, at) : whole;
  };
  const Expr* cell = at_index(at_index(result, row), column);
  const Expr* term = write.binary(BinaryOperator::Multiply, at_index(at_index(sides[0], row), inner),
                                  at_index(at_index(sides[1], inner), column), at);
  Block body;
  write.assign(cell, write.binary(BinaryOperator::Add, cell, term, at), at, body);
  const auto repeat = [&](const Expr* index, const Type* array) {
    if (index != nullptr)
      write.count(index, write.integer(0, at), write.integer(array->length, at), std::exchange(body, {}), at, body);
  };
  repeat(inner, sides[1]->type);
  repeat(column, sides[1]->type->element);
  repeat(row, sides[0]->type);
  append(steps, body);
  return write.sequence(std::move(steps), result);
}

}  // namespace

const Expr* expand_matrix(Rewriter& write, const Expr& expr) {
  if (const auto* call = expr.as<expr::BuiltinCall>()) {
    return call->builtin == Builtin::Pow && expr.type->is_array() ? power(write, expr, *call) : nullptr;
  }
  const auto* product = expr.as<expr::Binary>();
  const bool is_of_bigs =
      product != nullptr && product->op == BinaryOperator::MatrixProduct && expr.type->is_compound();
  return is_of_bigs ? product_of_bigs(write, expr, *product) : nullptr;
}

}  // namespace relc::desugaring

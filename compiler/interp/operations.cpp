// Evaluates operators and built-in functions, on scalars and on arrays.
#include <iterator>

#include "compiler/interp/machine.h"

namespace relc::interp {

Word Machine::scalar_operation(const Expr& expr) {
  const Expr& first = *expr.operands[0];
  const TypeKind kind = first.type->kind;
  const bool is_binary =
      expr.operands.size() == 2 && expr.op != Operator::Pow && kind != TypeKind::Array && kind != TypeKind::Reference;
  if (!is_binary) return other_scalar_operation(expr);
  const Word left = scalar(first);
  const Word right = scalar(*expr.operands[1]);
  meter_.spend(1);
  return binary(expr.op, kind, left, right, expr.at);
}

[[gnu::noinline]] Word Machine::other_scalar_operation(const Expr& expr) {
  const Expr& first = *expr.operands[0];
  switch (expr.op) {
    case Operator::Equal:
    case Operator::NotEqual: return are_equal(first, *expr.operands[1]) == (expr.op == Operator::Equal);
    case Operator::Length: {
      Value scratch;
      locate(first, scratch, Gap::Faults);
      return first.type->length;
    }
    case Operator::MatrixProduct: {
      Word product = 0;
      multiply_matrices(expr, &product);
      return product;
    }
    default: {
      Value operands;
      evaluate_all(expr.operands, operands);
      return operate(expr, operands.data());
    }
  }
}

void Machine::array_operation(const Expr& expr, Word* out) {
  if (expr.op == Operator::MatrixProduct) {
    multiply_matrices(expr, out);
    return;
  }
  Value values;
  evaluate_all(expr.operands, values);
  const Value operands(std::ssize(expr.operands));
  for (int64_t i = 0; i < expr.type->words; ++i) {
    const Word* value = values.data();
    Word* next = operands.data();
    for (const Expr* operand : expr.operands) {
      *next++ = value[operand->type->is_array() ? i : 0];
      value += operand->type->words;
    }
    out[i] = operate(expr, operands.data());
  }
}

/// One element of the result, from one word of each operand.
Word Machine::operate(const Expr& expr, const Word* operands) {
  meter_.spend(1);
  const TypeKind kind = expr.operands[0]->type->innermost()->kind;
  switch (expr.op) {
    case Operator::Clamp:
      return binary(Operator::Min, kind, binary(Operator::Max, kind, operands[0], operands[1], {}), operands[2], {});
    case Operator::Pow: return power(kind, operands[0], operands[1], expr.at, meter_);
    case Operator::Chance: return draw(store_.random_state, rel::kFixedOne) < operands[0];
    case Operator::Min:
    case Operator::Max: {
      meter_.spend(std::ssize(expr.operands) - 2);
      Word best = operands[0];
      for (size_t k = 1; k < expr.operands.size(); ++k) best = binary(expr.op, kind, best, operands[k], {});
      return best;
    }
    default:
      return expr.operands.size() == 1 ? unary(expr.op, kind, operands[0], expr.at)
                                       : binary(expr.op, kind, operands[0], operands[1], expr.at);
  }
}

bool Machine::are_equal(const Expr& left, const Expr& right) {
  const Type& type = *left.type;
  const Value a(type.words);
  const Value b(type.words);
  evaluate(left, a.data());
  evaluate(right, b.data());
  drop_dead_references(type, a.data());
  drop_dead_references(type, b.data());
  meter_.spend(type.words);
  for (int64_t i = 0; i < type.words; ++i) {
    if (binary(Operator::Equal, type.innermost()->kind, a[i], b[i], {}) == 0) return false;
  }
  return true;
}

/// A vector on the left is one row, and on the right one column.
void Machine::multiply_matrices(const Expr& expr, Word* out) {
  const Type& left_type = *expr.operands[0]->type;
  const Type& right_type = *expr.operands[1]->type;
  const Value left(left_type.words);
  const Value right(right_type.words);
  evaluate(*expr.operands[0], left.data());
  evaluate(*expr.operands[1], right.data());
  const TypeKind kind = left_type.innermost()->kind;
  const int64_t terms = right_type.length;
  const int64_t columns = right_type.words / terms;
  for (int64_t cell = 0; cell < expr.type->words; ++cell) {
    meter_.spend(terms);
    for (int64_t k = 0; k < terms; ++k) {
      const Word product = binary(Operator::Multiply, kind, left[cell / columns * terms + k],
                                  right[k * columns + cell % columns], expr.at);
      out[cell] = k == 0 ? product : binary(Operator::Add, kind, out[cell], product, expr.at);
    }
  }
}

}  // namespace relc::interp

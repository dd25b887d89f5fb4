// An int beside a fixed, in `*`, `/` or a comparison, takes part exactly.
//
// The checked program still has the `Convert` that widens it, which says what the int stands for and keeps the rules
// hash as it was. That one `Convert` cannot overflow, so whatever evaluates it apart from its operation must look
// through it.
#pragma once

#include <array>

#include "compiler/sema/code.h"

namespace relc {

/// The int, or the array of them, that `operand` widens to fixed unasked; or else `operand` itself.
inline const Expr* before_widening(const Expr* operand) {
  const auto* convert = operand->as<expr::Convert>();
  const bool widens = convert != nullptr && !convert->is_cast && operand->type->innermost()->is(TypeKind::Fixed);
  return widens ? convert->value : operand;
}

/// What is evaluated for each side. One may be an int while the other is a fixed.
inline std::array<const Expr*, 2> exact_operands(const expr::Compare& comparison) {
  return {before_widening(comparison.left), before_widening(comparison.right)};
}

inline std::array<const Expr*, 2> exact_operands(const expr::Binary& operation) {
  if (operation.op != BinaryOperator::Multiply && operation.op != BinaryOperator::Divide) {
    return {operation.left, operation.right};
  }
  return {before_widening(operation.left), before_widening(operation.right)};
}

}  // namespace relc

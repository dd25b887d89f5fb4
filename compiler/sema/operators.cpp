// The types of operators.
#include <limits>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/code_checker.h"
#include "compiler/sema/exact_operands.h"
#include "compiler/sema/shapes.h"

namespace relc::sema {
namespace {

bool holds_numbers(const Type* type) { return is_number(type->innermost()); }
bool holds_ordered(const Type* type) { return is_ordered(type->innermost()); }
bool holds_exact_numbers(const Type* type) {
  return is_integer(type->innermost()) || type->innermost()->is(TypeKind::Fixed);
}
bool is_vector_or_matrix(const Type* type) { return holds_numbers(type) && type->is_array() && rank(type) <= 2; }

std::string operands_of(std::string_view word) { return concat("the operands of `", word, '`'); }

}  // namespace

bool CodeChecker::accepts(std::string_view word, const Exprs& operands, bool (*fits)(const Type*),
                          std::string_view wanted) {
  for (const Expr* operand : operands) {
    if (failed(operand)) return false;
    if (fits(operand->type)) continue;
    Diagnostic& bad =
        diagnostics_.report(diag::kBadOperand, operand->span, word, wanted, build_.name_of(operand->type));
    if (!fits(types_.integer())) return false;
    if (operand->type->is(TypeKind::Enum)) bad.help("`as int` gives a member's position");
    if (operand->type->is(TypeKind::Reference)) bad.help("name one of its fields, or its `.id`");
    return false;
  }
  return true;
}

const Type* CodeChecker::unify_numbers(std::string_view word, Exprs& operands, Span at) {
  if (!accepts(word, operands, holds_numbers, "numbers")) return build_.poison();
  return build_.unify(operands, operands_of(word), at, {.spreads_scalars = true, .counts_bools = true});
}

const Type* CodeChecker::unify_ordered(std::string_view word, Exprs& operands, Span at) {
  if (!accepts(word, operands, holds_ordered, "numbers or enums")) return build_.poison();
  return build_.unify(operands, operands_of(word), at, {.spreads_scalars = true});
}

const Type* CodeChecker::unify_integers(std::string_view word, Exprs& operands, Span at, bool keeps_bools) {
  if (!accepts(word, operands, is_integer, keeps_bools ? "`int` or `bool`" : "`int`")) return build_.poison();
  return build_.unify(operands, operands_of(word), at, {.counts_bools = !keeps_bools});
}

const Expr* CodeChecker::unary(const syntax::Expr& written) {
  Exprs only = {value(*written.operands[0])};
  const auto giving = [&](UnaryOperator op, const Type* type) {
    return build_.operation(expr::Unary{op, only[0]}, type, written);
  };
  if (written.op == syntax::Operator::Not) {
    only[0] = build_.condition(only[0]);
    return giving(UnaryOperator::Not, types_.boolean());
  }
  if (written.op == syntax::Operator::BitNot)
    return giving(UnaryOperator::BitNot, unify_integers("~", only, written.at));
  if (const auto* literal = only[0]->as<expr::Literal>()) {
    const Type* type = only[0]->type;
    if (type->is(TypeKind::Float)) {
      return build_.literal(type, rel::word_from_float(-rel::float_from_word(literal->word)), written);
    }
    if ((type->is(TypeKind::Int) || type->is(TypeKind::Fixed)) && literal->word != std::numeric_limits<Word>::min()) {
      return build_.literal(type, -literal->word, written);
    }
  }
  return giving(UnaryOperator::Negate, unify_numbers("-", only, written.at));
}

const Expr* CodeChecker::binary(syntax::Operator op, const Expr* left, const Expr* right, Origin origin) {
  using Written = syntax::Operator;
  const std::string_view word = syntax::spelling(op);
  switch (op) {
    case Written::Or:
    case Written::And:
      return build_.make(expr::Logical{op == Written::And, build_.condition(left), build_.condition(right)},
                         types_.boolean(), origin);
    case Written::Equal: return comparison(Comparison::Equal, word, {left, right}, origin);
    case Written::NotEqual: return comparison(Comparison::NotEqual, word, {left, right}, origin);
    case Written::Less: return comparison(Comparison::Less, word, {left, right}, origin);
    case Written::LessEqual: return comparison(Comparison::LessEqual, word, {left, right}, origin);
    case Written::Greater: return comparison(Comparison::Greater, word, {left, right}, origin);
    case Written::GreaterEqual: return comparison(Comparison::GreaterEqual, word, {left, right}, origin);
    case Written::Coalesce: return coalesce({left, right}, origin);
    case Written::BitOr: return bitwise(BinaryOperator::BitOr, word, {left, right}, origin);
    case Written::BitXor: return bitwise(BinaryOperator::BitXor, word, {left, right}, origin);
    case Written::BitAnd: return bitwise(BinaryOperator::BitAnd, word, {left, right}, origin);
    case Written::ShiftLeft: return bitwise(BinaryOperator::ShiftLeft, word, {left, right}, origin);
    case Written::ShiftRight: return bitwise(BinaryOperator::ShiftRight, word, {left, right}, origin);
    case Written::Add: return arithmetic(BinaryOperator::Add, word, {left, right}, origin);
    case Written::Subtract: return arithmetic(BinaryOperator::Subtract, word, {left, right}, origin);
    case Written::Multiply: return arithmetic(BinaryOperator::Multiply, word, {left, right}, origin);
    case Written::Divide: return arithmetic(BinaryOperator::Divide, word, {left, right}, origin);
    case Written::Modulo: return arithmetic(BinaryOperator::Modulo, word, {left, right}, origin);
    case Written::MatrixProduct: return matrix_product({left, right}, origin);
    case Written::Not:
    case Written::Negate:
    case Written::BitNot: break;
  }
  return build_.error(origin);
}

const Expr* CodeChecker::arithmetic(BinaryOperator op, std::string_view word, Exprs operands, Origin origin) {
  if (op == BinaryOperator::Modulo && !accepts(word, operands, holds_exact_numbers, "`int` or `fixed`")) {
    return build_.error(origin);
  }
  const Type* type = unify_numbers(word, operands, origin.at);
  const Expr* result = build_.operation(expr::Binary{op, operands[0], operands[1]}, type, origin);
  if (op == BinaryOperator::Divide && !failed(result)) warn_of_zero_quotient(*result);
  return result;
}

void CodeChecker::warn_of_zero_quotient(const Expr& quotient) {
  const auto sides = exact_operands(*quotient.as<expr::Binary>());
  const std::optional<Word> dividend = known_word(*sides[0]);
  const std::optional<Word> divisor = known_word(*sides[1]);
  if (!dividend || !divisor || *dividend == 0 || *divisor == 0 || quotient.type->is(TypeKind::Float)) return;
  const auto unit = [](const Type* type) { return type->is(TypeKind::Fixed) ? rel::kFixedOne : 1; };
  const __int128 cut =
      __int128{*dividend} * unit(sides[1]->type) * unit(quotient.type) / (__int128{*divisor} * unit(sides[0]->type));
  if (cut != 0 || (quotient.type->is(TypeKind::Int) && (*dividend < 0) != (*divisor < 0))) return;
  diagnostics_.report(diag::kZeroQuotient, quotient.at)
      .help(quotient.type->is(TypeKind::Int) ? "`int / int` rounds down; for a fraction, write `1.0 / 2`"
                                             : "a `fixed` has six places; a `big`, such as `1e0 / 3`, has more");
}

const Expr* CodeChecker::comparison(Comparison op, std::string_view word, Exprs operands, Origin origin) {
  const bool orders = op != Comparison::Equal && op != Comparison::NotEqual;
  if (orders && !accepts(word, operands, is_ordered, "single numbers or enums")) return build_.error(origin);
  const Type* left = operands[0]->type->innermost();
  const Type* right = operands[1]->type->innermost();
  if (left->is(TypeKind::Reference) && right->is(TypeKind::Reference) && !widens(left, right) && !widens(right, left)) {
    diagnostics_.report(diag::kUnrelatedReferences, origin.at, build_.name_of(left), build_.name_of(right));
    return build_.error(origin);
  }
  if (failed(build_.unify(operands, operands_of(word), origin.at, {.counts_bools = orders}))) {
    return build_.error(origin);
  }
  return build_.operation(expr::Compare{op, operands[0], operands[1]}, types_.boolean(), origin);
}

const Expr* CodeChecker::bitwise(BinaryOperator op, std::string_view word, Exprs operands, Origin origin) {
  const bool is_shift = op == BinaryOperator::ShiftLeft || op == BinaryOperator::ShiftRight;
  const Type* type = unify_integers(word, operands, origin.at, !is_shift);
  return build_.operation(expr::Binary{op, operands[0], operands[1]}, type, origin);
}

const Expr* CodeChecker::matrix_product(Exprs operands, Origin origin) {
  if (!accepts("@", operands, is_vector_or_matrix, "vectors or matrices of numbers")) return build_.error(origin);
  const Type* left = operands[0]->type;
  const Type* right = operands[1]->type;
  const int64_t inner = rank(left) == 2 ? left->element->length : left->length;
  const Type* scalar = common_scalar(types_, left->innermost(), right->innermost());
  if (scalar == nullptr || inner != right->length) {
    diagnostics_.report(diag::kMatrixShapes, origin.at, build_.name_of(left), build_.name_of(right))
        .note(scalar == nullptr ? "`fixed` and `float` have no common type: a `float` is written `0.5f`"
                                : concat("the left side has ", counted(inner, "column"), ", and the right side has ",
                                         counted(right->length, "row")));
    return build_.error(origin);
  }
  if (scalar->is(TypeKind::Bool)) scalar = types_.integer();
  const Type* type = with_scalar(types_, right->element, scalar);
  if (rank(left) == 2) type = build_.array_type(type, left->length, left->declaration, origin.at);
  return build_.operation(
      expr::Binary{BinaryOperator::MatrixProduct, build_.widen(operands[0], scalar), build_.widen(operands[1], scalar)},
      type, origin);
}

const Expr* CodeChecker::coalesce(Exprs operands, Origin origin) {
  const Type* type = build_.unify(operands, operands_of("??"), origin.at);
  return build_.make(expr::Coalesce{operands[0], operands[1]}, type, origin);
}

}  // namespace relc::sema

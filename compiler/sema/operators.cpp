// The types of operators.
#include <limits>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/code_checker.h"
#include "compiler/sema/shapes.h"

namespace relc::sema {
namespace {

bool holds_numbers(const Type* type) { return is_number(type->innermost()); }
bool holds_ordered(const Type* type) { return is_ordered(type->innermost()); }
bool holds_exact_numbers(const Type* type) { return holds_numbers(type) && !type->innermost()->is(TypeKind::Float); }
bool is_vector_or_matrix(const Type* type) { return holds_numbers(type) && type->is_array() && rank(type) <= 2; }

std::string operands_of(std::string_view word) { return concat("the operands of `", word, '`'); }

}  // namespace

bool CodeChecker::accepts(std::string_view word, const Operands& operands, bool (*fits)(const Type*),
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

const Expr* CodeChecker::unary(const syntax::Expr& written) {
  const Expr* operand = value(*written.operands[0]);
  if (written.op == syntax::Operator::Not) {
    return build_.operation(Operator::Not, types_.boolean(), written, {build_.condition(operand)});
  }
  if (written.op == syntax::Operator::BitNot) return bitwise(Operator::BitNot, "~", {operand}, written);
  if (operand->kind == ExprKind::Literal && operand->type->is(TypeKind::Float)) {
    return build_.literal(operand->type, rel::word_from_float(-rel::float_from_word(operand->word)), written);
  }
  if (operand->kind == ExprKind::Literal && (operand->type->is(TypeKind::Int) || operand->type->is(TypeKind::Fixed)) &&
      operand->word != std::numeric_limits<Word>::min()) {
    return build_.literal(operand->type, -operand->word, written);
  }
  return arithmetic(Operator::Negate, "-", {operand}, written);
}

const Expr* CodeChecker::binary(syntax::Operator op, const Expr* left, const Expr* right, Origin origin) {
  using Written = syntax::Operator;
  const std::string_view word = syntax::spelling(op);
  switch (op) {
    case Written::Or:
    case Written::And:
      return build_.make(op == Written::Or ? ExprKind::Or : ExprKind::And, types_.boolean(), origin,
                         {build_.condition(left), build_.condition(right)});
    case Written::Equal: return comparison(Operator::Equal, word, {left, right}, origin);
    case Written::NotEqual: return comparison(Operator::NotEqual, word, {left, right}, origin);
    case Written::Less: return comparison(Operator::Less, word, {left, right}, origin);
    case Written::LessEqual: return comparison(Operator::LessEqual, word, {left, right}, origin);
    case Written::Greater: return comparison(Operator::Greater, word, {left, right}, origin);
    case Written::GreaterEqual: return comparison(Operator::GreaterEqual, word, {left, right}, origin);
    case Written::Coalesce: return coalesce({left, right}, origin);
    case Written::BitOr: return bitwise(Operator::BitOr, word, {left, right}, origin);
    case Written::BitXor: return bitwise(Operator::BitXor, word, {left, right}, origin);
    case Written::BitAnd: return bitwise(Operator::BitAnd, word, {left, right}, origin);
    case Written::ShiftLeft: return bitwise(Operator::ShiftLeft, word, {left, right}, origin);
    case Written::ShiftRight: return bitwise(Operator::ShiftRight, word, {left, right}, origin);
    case Written::Add: return arithmetic(Operator::Add, word, {left, right}, origin);
    case Written::Subtract: return arithmetic(Operator::Subtract, word, {left, right}, origin);
    case Written::Multiply: return arithmetic(Operator::Multiply, word, {left, right}, origin);
    case Written::Divide: return arithmetic(Operator::Divide, word, {left, right}, origin);
    case Written::Modulo: return arithmetic(Operator::Modulo, word, {left, right}, origin);
    case Written::MatrixProduct: return matrix_product({left, right}, origin);
    default: return build_.error(origin);
  }
}

const Expr* CodeChecker::arithmetic(Operator op, std::string_view word, Operands operands, Origin origin) {
  const bool only_compares = op == Operator::Min || op == Operator::Max || op == Operator::Clamp;
  const bool fits = only_compares            ? accepts(word, operands, holds_ordered, "numbers or enums")
                    : op == Operator::Modulo ? accepts(word, operands, holds_exact_numbers, "`int` or `fixed`")
                                             : accepts(word, operands, holds_numbers, "numbers");
  if (!fits) return build_.error(origin);
  const Type* type =
      build_.unify(operands, operands_of(word), origin.at, {.spreads_scalars = true, .counts_bools = !only_compares});
  return build_.operation(op, type, origin, std::move(operands));
}

const Expr* CodeChecker::comparison(Operator op, std::string_view word, Operands operands, Origin origin) {
  const bool orders = op != Operator::Equal && op != Operator::NotEqual;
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
  return build_.operation(op, types_.boolean(), origin, std::move(operands));
}

const Expr* CodeChecker::bitwise(Operator op, std::string_view word, Operands operands, Origin origin) {
  const bool takes_bools = op == Operator::BitAnd || op == Operator::BitOr || op == Operator::BitXor;
  if (!accepts(word, operands, is_integer, takes_bools ? "`int` or `bool`" : "`int`")) return build_.error(origin);
  const Type* type = build_.unify(operands, operands_of(word), origin.at, {.counts_bools = !takes_bools});
  return build_.operation(op, type, origin, std::move(operands));
}

const Expr* CodeChecker::matrix_product(Operands operands, Origin origin) {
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
  return build_.operation(Operator::MatrixProduct, type, origin,
                          {build_.widen(operands[0], scalar), build_.widen(operands[1], scalar)});
}

const Expr* CodeChecker::coalesce(Operands operands, Origin origin) {
  const Type* type = build_.unify(operands, operands_of("??"), origin.at);
  return build_.make(ExprKind::Coalesce, type, origin, std::move(operands));
}

}  // namespace relc::sema

// Widening, conditions, `as` and common types.
#include <algorithm>
#include <limits>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/builder.h"
#include "compiler/sema/shapes.h"
#include "compiler/sema/walk.h"
#include "runtime/engine/chars.h"

namespace relc::sema {
namespace {

/// Whether `as` goes from one scalar type to the other where widening does not.
bool narrows(const Type* from, const Type* to) {
  switch (to->kind) {
    case TypeKind::Int: return is_ordered(from);
    case TypeKind::Fixed:
    case TypeKind::Float:
    case TypeKind::Big: return is_number(from);
    case TypeKind::Enum: return is_integer(from);
    case TypeKind::Bool:
    case TypeKind::Reference: return is_integer(from) || from->is(TypeKind::Reference);
    case TypeKind::Void:
    case TypeKind::Error:
    case TypeKind::Array:
    case TypeKind::Record:
    case TypeKind::List:
    case TypeKind::Union:
    case TypeKind::Text: break;
  }
  return false;
}

/// Whether it only chooses among its operands, or makes an array of them. An `if` also has its condition.
bool gathers_operands(const Expr& expr) {
  return expr.is<expr::If, expr::Coalesce, expr::ArrayOf, expr::ArrayFill, expr::ArrayFor>();
}

/// The type that an `as` passes through, so that each `Convert` is one step of the language's tables.
const Type* stepping_stone(TypeTable& types, const Type* from, const Type* to) {
  if (from == to) return from;
  if (to->is_bounded() && from->kind != to->kind) return plain(types, to);
  if (from->is(TypeKind::Bool) && to != types.integer()) return types.integer();
  if (from->is(TypeKind::Reference) && to->is(TypeKind::Reference) && !is_any_object(to)) return types.reference(-1);
  return from;
}

}  // namespace

bool is_bare_none(const Expr& expr) {
  if (!is_any_object(expr.type->innermost())) return false;
  bool result = expr.is<expr::Literal>() || gathers_operands(expr);
  for_each_child(expr, [&](const Expr& operand) {
    result = result && (operand.type->is(TypeKind::Bool) || is_bare_none(operand));
  });
  return result;
}

const Expr* Builder::retype_none(const Expr* value, const Type* scalar) {
  Expr& copy = program_.expressions.emplace_back(*value);
  copy.type = with_scalar(program_.types, value->type, scalar);
  replace_parts(copy, {.expression = [&](const Expr& operand) {
                  return operand.type->is(TypeKind::Bool) ? &operand : retype_none(&operand, scalar);
                }});
  return &copy;
}

const Expr* Builder::convert(const Expr* value, const Type* scalar) {
  if (const Expr* folded = fold_widening(value, scalar)) return folded;
  return make(expr::Convert{value}, with_scalar(program_.types, value->type, scalar), *value);
}

/// The `1` in `x + 1` is a literal of `x`'s type to every later pass. Gives null unless `value` is all literals.
const Expr* Builder::fold_widening(const Expr* value, const Type* scalar) {
  if (const auto* array = value->as<expr::ArrayOf>()) {
    Exprs elements;
    for (const Expr* element : array->elements) {
      elements.push_back(fold_widening(element, scalar));
      if (elements.back() == nullptr) return nullptr;
    }
    return make(expr::ArrayOf{elements}, with_scalar(program_.types, value->type, scalar), *value);
  }
  if (value->is<expr::Literal>() && scalar->is(TypeKind::Big)) {
    const Word word = value->as<expr::Literal>()->word;
    return big(value->type->is(TypeKind::Fixed) ? rel::big_from_fixed(word) : rel::big_from_int(word), *value);
  }
  if (!value->is<expr::Literal>() || !is_integer(value->type)) return nullptr;
  constexpr Word kLargestFixed = std::numeric_limits<Word>::max() / rel::kFixedOne;
  const Word word = value->as<expr::Literal>()->word;
  if (scalar->is(TypeKind::Int)) return literal(scalar, word, *value);
  if (scalar->is(TypeKind::Float)) return literal(scalar, rel::word_from_float(static_cast<float>(word)), *value);
  if (!scalar->is(TypeKind::Fixed) || word > kLargestFixed || word < -kLargestFixed) return nullptr;
  return literal(scalar, word * rel::kFixedOne, *value);
}

void Builder::warn_of_lost_fraction(const Expr& value, const Type* scalar) {
  if (!value.type->innermost()->is(TypeKind::Int) || !is_number(scalar) || is_integer(scalar)) return;
  if (value.is<expr::ArrayOf, expr::If>()) {
    for_each_child(value, [&](const Expr& operand) { warn_of_lost_fraction(operand, scalar); });
  }
  const auto* division = value.as<expr::Binary>();
  if (division == nullptr || division->op != BinaryOperator::Divide) return;
  diagnostics_.report(diag::kIntegerDivision, value.at, name_of(scalar))
      .help(concat("to keep the fraction write `a as ", name_of(scalar), " / b`; to drop it, `floor(a / b)`"));
}

const Expr* Builder::widen(const Expr* value, const Type* scalar) {
  const Type* from = value->type->innermost();
  scalar = plain(program_.types, scalar);
  if (failed(value) || plain(program_.types, from) == scalar) return value;
  if (is_bare_none(*value)) return retype_none(value, scalar);
  warn_of_lost_fraction(*value, scalar);
  if (from->is(TypeKind::Bool) && !scalar->is(TypeKind::Int)) value = convert(value, program_.types.integer());
  return convert(value, scalar);
}

const Expr* Builder::coerce(const Expr* value, const Type* wanted, Span declared) {
  if (failed(value) || failed(wanted)) return error(*value);
  const bool takes_none = wanted->innermost()->is(TypeKind::Reference) && same_shape(value->type, wanted);
  if (widens(value->type, wanted) || (takes_none && is_bare_none(*value))) return widen(value, wanted->innermost());
  const bool is_none = value->is<expr::Literal>() && is_bare_none(*value);
  Diagnostic& mismatch =
      diagnostics_.report(diag::kTypeMismatch, value->span, name_of(wanted), is_none ? "none" : name_of(value->type));
  if (declared.valid()) mismatch.label(declared, concat("declared as `", name_of(wanted), "` here"));
  advise(mismatch, *value, wanted);
  return error(*value);
}

/// Says how `value` could become a `wanted`.
void Builder::advise(Diagnostic& diagnostic, const Expr& value, const Type* wanted) {
  if (!same_shape(value.type, wanted)) return;
  const Type* from = value.type->innermost();
  const Type* to = plain(program_.types, wanted->innermost());
  if (from->is(TypeKind::Fixed) && to->is(TypeKind::Float)) {
    walk_expressions(value, [&](const Expr& part) {
      if (!part.is<expr::Literal>() || part.type != from || !diagnostic.fixes.empty()) return;
      const std::string_view written = program_.sources->text(part.span);
      if (written.find('.') == std::string_view::npos || !rel::is_digit(written.back())) return;
      diagnostic.fix(concat('`', written, "` is a `fixed`; a `float` is written `", written, "f`"), part.span,
                     concat(written, 'f'));
    });
    if (!diagnostic.fixes.empty()) return;
  }
  if (from->is(TypeKind::Big) && to->is(TypeKind::Float) && value.is<expr::RecordOf>()) {
    diagnostic.fix("that is a `big`; a `float` ends in `f`", value.span,
                   concat(program_.sources->text(value.span), 'f'));
    return;
  }
  if (wanted->is_array() || is_bare_none(value)) return;
  if (from->is(TypeKind::Reference) && to->is(TypeKind::Int)) {
    diagnostic.help("an object's number is its `.id`");
  } else if (to->is(TypeKind::Int) && is_number(from) && !from->is(TypeKind::Big)) {
    diagnostic.help("round it with `floor`, `ceil` or `round`, or cut it with `as int`");
  } else if (narrows(from, to) && (!from->is(TypeKind::Reference) || from->declaration < 0)) {
    diagnostic.help(concat("convert it with `as ", name_of(to), '`'));
  }
}

const Expr* Builder::condition(const Expr* value) {
  if (failed(value) || value->type->is(TypeKind::Bool)) return value;
  if (value->type->is(TypeKind::Int) || value->type->is(TypeKind::Reference)) {
    return convert(value, program_.types.boolean());
  }
  diagnostics_.report(diag::kBadCondition, value->span, name_of(value->type))
      .help("compare it with something, using `==` or `!=`");
  return error(*value);
}

const Expr* Builder::cast(const Expr* value, const Type* target, Origin origin) {
  if (failed(value) || failed(target)) return error(origin);
  const Type* from = value->type->innermost();
  const Type* to = target->innermost();
  if (!same_shape(value->type, target) || !(widens(from, to) || narrows(from, to))) {
    Diagnostic& bad = diagnostics_.report(diag::kBadCast, origin.at, name_of(value->type), name_of(target));
    if (value->type->is(TypeKind::Reference) && target->is(TypeKind::Int)) {
      advise(bad, *value, target);
    } else if (is_ordered(value->type) && is_ordered(target)) {
      bad.help(concat("go by way of `int`: `… as int as ", name_of(target), '`'));
    }
    return error(origin);
  }
  const Type* stone = stepping_stone(program_.types, from, to);
  if (from->is(TypeKind::Bool) && stone != from && !stone->is(TypeKind::Int))
    value = widen(value, program_.types.integer());
  if (stone != from) value = make(expr::Convert{value}, with_scalar(program_.types, target, stone), origin);
  Expr* result = make(expr::Convert{value, true}, target, origin);
  result->type = target;
  return result;
}

const Type* Builder::unify(Exprs& operands, std::string_view what, Span at, Mixing mixing) {
  if (any_failed(operands)) return poison();
  const Expr* shape = operands[0];
  const Expr* widest = operands[0];
  const Type* scalar = plain(program_.types, widest->type->innermost());
  bool all_none = is_bare_none(*widest);
  for (const Expr* operand : operands) {
    const bool spreads = mixing.spreads_scalars && operand->type->is_array() != shape->type->is_array();
    if (!spreads && !same_shape(shape->type, operand->type)) {
      report_no_common_type(*shape, *operand, what, at);
      return poison();
    }
    if (spreads && operand->type->is_array()) shape = operand;

    const Type* own = operand->type->innermost();
    const Type* common = common_scalar(program_.types, scalar, own);
    if (common == nullptr) {
      report_no_common_type(*widest, *operand, what, at);
      return poison();
    }
    if (is_bare_none(*operand)) continue;
    if (common != scalar) widest = operand;
    scalar = all_none ? own : common;
    all_none = false;
  }
  if (mixing.counts_bools && scalar->is(TypeKind::Bool)) scalar = program_.types.integer();
  for (const Expr*& operand : operands) operand = widen(operand, scalar);
  return with_scalar(program_.types, shape->type, scalar);
}

void Builder::report_no_common_type(const Expr& first, const Expr& second, std::string_view what, Span at) {
  Diagnostic& conflict = diagnostics_.report(diag::kNoCommonType, at, what, name_of(first.type), name_of(second.type));
  for (const Expr* side : {&first, &second}) conflict.label(side->span, concat('`', name_of(side->type), '`'));
  const bool first_yields = first.type->innermost()->is(TypeKind::Fixed) || first.type->is(TypeKind::Enum) ||
                            first.type->is(TypeKind::Reference);
  const Expr& odd = first_yields ? first : second;
  const Type* other = (first_yields ? second : first).type->innermost();
  if (!widens(odd.type->innermost(), other)) advise(conflict, odd, with_scalar(program_.types, odd.type, other));
}

}  // namespace relc::sema

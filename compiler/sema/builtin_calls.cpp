// Calls of the built-in functions and aggregates, typed as their rows in `builtins.def` say.
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/code_checker.h"
#include "compiler/sema/shapes.h"

namespace relc::sema {
namespace {

bool is_found_without_fault(const Expr& array) {
  if (const auto* field = array.as<expr::RecordField>()) return is_found_without_fault(*field->record);
  const auto* element = array.as<expr::Element>();
  if (element == nullptr) return array.is<expr::Local, expr::Global, expr::Constant>();
  const auto* index = element->index->as<expr::Literal>();
  return index != nullptr && index->word >= 0 && index->word < element->array->type->length &&
         is_found_without_fault(*element->array);
}

bool is_vector(const Type* type) { return type->is_array() && is_number(type->element) && !type->is_compound(); }

/// An int and a fixed are left as they are, since widening one could overflow.
const Expr* as_radius(Builder& build, TypeTable& types, const Expr* radius, const Type* vector) {
  if (vector->element->is(TypeKind::Float)) return build.coerce(radius, types.floating());
  return build.coerce(radius, is_integer(radius->type) ? types.integer() : types.fixed());
}

}  // namespace

const Expr* CodeChecker::builtin_call(const syntax::Expr& written) {
  const BuiltinFunction* function = find_builtin_function(written.name.text);
  const std::optional<Aggregate> which = find_aggregate(written.name.text);
  if (function == nullptr && !which) return nullptr;
  if (which == Aggregate::Random || (function != nullptr && function->typing == Typing::Draw)) {
    require_effects(written.name.span, "draw a random number");
  }
  if (written.kind == syntax::ExprKind::Aggregate) {
    if (which) return aggregate(written, *which);
    diagnostics_.report(diag::kWrongSortOfName, written.name.span, function->name, "a plain function", "an aggregate");
    return abandon(written);
  }
  if (!has_positional_arguments(written, which ? 1 : function->least_arguments,
                                function != nullptr ? function->most_arguments : 1)) {
    return abandon(written);
  }
  if (function == nullptr || (which && written.arguments.size() == 1)) return short_aggregate(written, *which);
  Exprs arguments;
  for (const syntax::Argument& argument : written.arguments) arguments.push_back(value(*argument.value));
  if (any_failed(arguments)) return build_.error(written);
  return builtin_function(*function, std::move(arguments), written);
}

const Expr* CodeChecker::power(Exprs arguments, Origin origin) {
  const auto is_base = [](const Type* type) {
    return is_number(type->innermost()) &&
           (rank(type) == 0 || (rank(type) == 2 && type->length == type->element->length));
  };
  if (!accepts("pow", {arguments[0]}, is_base, "a single number or a square matrix")) return build_.error(origin);
  const Type* base = arguments[0]->type;
  const bool is_big = !base->is_array() && (base->is(TypeKind::Big) || arguments[1]->type->is(TypeKind::Big));
  if (base->innermost()->is(TypeKind::Bool)) arguments[0] = build_.widen(arguments[0], types_.integer());
  if (is_big) arguments[0] = build_.coerce(arguments[0], types_.big());
  arguments[1] = build_.coerce(arguments[1], is_big ? types_.big() : types_.integer());
  if (!is_big && base->is(TypeKind::Fixed) && known_word(*arguments[1]).value_or(3) > 2) {
    diagnostics_.report(diag::kFixedPower, origin.at).help("a `big` is rounded once: write `1.15e0`, or `x as big`");
  }
  return build_.operation(expr::BuiltinCall{Builtin::Pow, arguments}, arguments[0]->type, origin);
}

const Expr* CodeChecker::builtin_function(const BuiltinFunction& row, Exprs arguments, Origin origin) {
  const Expr* first = arguments[0];
  const auto giving = [&](const Type* type) {
    return build_.operation(expr::BuiltinCall{*row.builtin, arguments}, type, origin);
  };
  switch (row.typing) {
    case Typing::Numbers: return giving(unify_numbers(row.name, arguments, origin.at));
    case Typing::Ordered: return giving(unify_ordered(row.name, arguments, origin.at));
    case Typing::Integers: return giving(unify_integers(row.name, arguments, origin.at));
    case Typing::OneNumber:
      if (!accepts(row.name, {first}, is_number, "a single number")) break;
      if (first->type->is(TypeKind::Bool)) arguments[0] = build_.widen(first, types_.integer());
      return giving(arguments[0]->type);
    case Typing::OneBig: arguments[0] = build_.coerce(first, types_.big()); return giving(types_.big());
    case Typing::Power: return power(std::move(arguments), origin);
    case Typing::Rounding:
      if (!accepts(row.name, arguments, is_number, "a single number")) break;
      if (const auto* division = first->as<expr::Binary>();
          division != nullptr && division->op == BinaryOperator::Divide && first->type->is(TypeKind::Int) &&
          row.builtin != Builtin::Floor) {
        diagnostics_.report(diag::kRoundedQuotient, first->at, row.name).help("keep the fraction: `a as fixed / b`");
      }
      if (first->type->is(TypeKind::Big)) return giving(first->type);
      return is_integer(first->type) ? build_.cast(first, types_.integer(), origin) : giving(types_.integer());
    case Typing::Length:
      if (!accepts(
              row.name, arguments, [](const Type* type) { return type->element != nullptr; }, "an array or a list"))
        break;
      if (!first->type->is_array())
        return build_.make(expr::RecordField{first, rel::kListLength}, types_.integer(), origin);
      // Then its length is a constant, and can size another array.
      if (is_found_without_fault(*first)) return build_.integer(first->type->length, origin);
      return giving(types_.integer());
    case Typing::Draw: arguments[0] = build_.coerce(first, types_.fixed()); return giving(types_.boolean());
    case Typing::Equality:
      return build_.widen(comparison(Comparison::Equal, row.name, std::move(arguments), origin), types_.integer());
    case Typing::Sign: {
      const Type* numbers = unify_numbers(row.name, arguments, origin.at);
      return giving(failed(numbers) ? numbers : with_scalar(types_, numbers, types_.integer()));
    }
    case Typing::Anything:
      if (!accepts(row.name, arguments, [](const Type* type) { return !type->has_text(); }, "anything but `text`"))
        break;
      return giving(types_.integer());
    case Typing::Distance: {
      Exprs ends = {first, arguments[1]};
      if (!accepts(row.name, ends, is_vector, "two vectors of numbers")) break;
      const Type* vector = unify_numbers(row.name, ends, origin.at);
      if (failed(vector)) break;
      arguments = {ends[0], ends[1], as_radius(build_, types_, arguments[2], vector)};
      return giving(types_.boolean());
    }
  }
  return build_.error(origin);
}

}  // namespace relc::sema

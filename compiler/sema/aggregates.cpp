// Sources, `for` clauses and aggregates.
#include <algorithm>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/code_checker.h"
#include "compiler/sema/effects.h"
#include "compiler/sema/shapes.h"

namespace relc::sema {
namespace {

bool tests_truth(Aggregate which) {
  return which == Aggregate::Count || which == Aggregate::Any || which == Aggregate::All;
}

bool picks_argument(Aggregate which) { return which == Aggregate::ArgMin || which == Aggregate::ArgMax; }

bool is_truth(const Type* type) { return type->is(TypeKind::Bool) || type->is(TypeKind::Reference); }

}  // namespace

Source CodeChecker::type_source(const Type* type, Span span) {
  if (type->is(TypeKind::Reference)) return source::Objects{type->declaration};
  const Type* ends = type->is(TypeKind::Fixed) ? types_.fixed() : types_.integer();
  return source::Range{build_.literal(ends, type->low, span), build_.literal(ends, type->high, span), true};
}

std::optional<BuiltinSource> CodeChecker::builtin_source(const syntax::Expr& written) {
  if (written.kind != syntax::ExprKind::Call) return std::nullopt;
  const std::optional<BuiltinSource> which = find_builtin_source(written.name.text);
  return which && find_callable(written.name) == kNoSymbol ? which : std::nullopt;
}

Clause CodeChecker::source(const syntax::Expr& grouped, const Type*& element, std::string_view user) {
  const syntax::Expr& written = ungrouped(grouped);
  const std::optional<BuiltinSource> builtin = builtin_source(written);
  if (!builtin) return {.source = plain_source(written, element, user), .span = written.span};
  if (!has_positional_arguments(written, 1, 1)) {
    element = build_.poison();
    return {.source = source::Elements{abandon(written)}, .span = written.span};
  }
  const syntax::Expr& inner = ungrouped(*written.arguments[0].value);
  if (builtin == BuiltinSource::Reachable) return {.source = reachable(inner, element), .span = written.span};
  Clause result = source(inner, element, "`reversed`");
  result.is_reversed = !result.is_reversed;
  if (!result.source.is<source::Range, source::Elements>() && !failed(element)) {
    diagnostics_.report(diag::kBadSource, inner.span, "`reversed`", program_.sources->text(inner.span))
        .help("for the newest object first, write `for x in … by -x.id`");
  }
  return result;
}

Source CodeChecker::reachable(const syntax::Expr& written, const Type*& element) {
  element = build_.poison();
  const SymbolId id = pattern_relation(written);
  if (id != kNoSymbol) session_.note_use(id, written.name.span);
  source::Pattern matches = id != kNoSymbol ? pattern(written, id) : source::Pattern{};
  if (id != kNoSymbol && matches.relation < 0) return matches;
  const std::vector<SymbolId> no_fields;
  const std::vector<SymbolId>& fields = id != kNoSymbol ? session_.object_scopes[matches.relation].fields : no_fields;
  const auto key_type = [&](int32_t key) { return session_.type_of(fields[key], written.span); };
  if (matches.keys.size() != 2 || std::ranges::count(matches.keys, nullptr) != 1 ||
      !(failed(key_type(0)) || key_type(0)->is(TypeKind::Reference)) ||
      !(failed(key_type(1)) || key_type(1)->is(TypeKind::Reference))) {
    diagnostics_.report(diag::kBadSource, written.span, "`reachable`", program_.sources->text(written.span))
        .note("it takes a relation with two reference keys, of which one is given and one is `_`");
    return source::Elements{build_.error(written)};
  }
  const int32_t from = matches.keys[0] != nullptr ? 0 : 1;
  element = key_type(1 - from);
  return source::Reachable{matches.relation, from, matches.keys[from]};
}

Source CodeChecker::range_source(const syntax::Expr& written, const Type*& element, bool takes_fixed) {
  Exprs ends = {value(*written.operands[0]), value(*written.operands[1])};
  const bool is_fixed = takes_fixed && (ends[0]->type->is(TypeKind::Fixed) || ends[1]->type->is(TypeKind::Fixed));
  element = is_fixed ? types_.fixed() : types_.integer();
  for (const Expr*& end : ends) end = build_.coerce(end, element);
  const std::optional<Word> first = known_word(*ends[0]);
  const std::optional<Word> last = known_word(*ends[1]);
  if (first && last && (*first > *last || (*first == *last && !written.inclusive))) {
    Diagnostic& empty = diagnostics_.report(diag::kEmptyLoop, written.span, program_.sources->text(written.span));
    if (*first > *last) empty.help("a range goes upward; to count down, use `reversed(…)`");
  }
  return source::Range{ends[0], ends[1], written.inclusive};
}

Source CodeChecker::plain_source(const syntax::Expr& written, const Type*& element, std::string_view user) {
  const bool takes_fixed = user == "`random`";
  if (written.kind == syntax::ExprKind::Range) return range_source(written, element, takes_fixed);
  if (const SymbolId relation = pattern_relation(written); relation != kNoSymbol) {
    session_.note_use(relation, written.name.span);
    source::Pattern matches = pattern(written, relation);
    element = matches.relation < 0 ? build_.poison() : types_.reference(matches.relation);
    return matches;
  }
  const Type* type = type_in_expression(written);
  const Expr* array = type == nullptr ? value(written) : nullptr;
  if (array != nullptr) {
    type = array->type;
    element = type->element != nullptr ? plain(types_, type->element) : nullptr;
  } else {
    const bool is_listed = type->is_range() || (takes_fixed && type->is(TypeKind::Fixed) && type->is_bounded()) ||
                           type->is(TypeKind::Enum) || (type->is(TypeKind::Reference) && !is_any_object(type));
    element = is_listed ? plain(types_, type) : nullptr;
  }
  Source result = array != nullptr ? source::Elements{array} : type_source(type, written.span);
  if (element != nullptr) return result;
  element = build_.poison();
  if (failed(type)) return result;
  Diagnostic& bad = diagnostics_.report(diag::kBadSource, written.span, user, build_.name_of(type));
  if (array != nullptr && type->is(TypeKind::Int)) {
    bad.fix("count up to it with a range", written.span, concat("0..", program_.sources->text(written.span)));
  } else if (array != nullptr && array->is<expr::Lookup>()) {
    bad.help("this is one fact or `none`; with `_` for a key, it is a pattern");
  } else {
    bad.note("a source is a kind, a relation, a pattern, a range, an enum, an array or a list");
  }
  return result;
}

Clause CodeChecker::clause(const syntax::Clause& written) {
  const Type* element = nullptr;
  Clause result = source(*written.source, element);
  result.span = written.span;
  if (written.limit != nullptr) {
    const Purity purity(*this, "a `limit`");
    result.limit = value_as(*written.limit, types_.integer());
  }
  result.local = declare_local(written.variable, element, LocalKind::Loop);
  if (written.filter != nullptr) {
    const Purity purity(*this, "a `where`", false);
    result.filter = condition(*written.filter);
  }
  if (written.key != nullptr) result.keys = keys(ungrouped(*written.key), result.local);
  return result;
}

Exprs CodeChecker::keys(const syntax::Expr& written, int32_t local) {
  const Purity purity(*this, "a key", false);
  Exprs result;
  if (written.kind != syntax::ExprKind::Array || written.operands.empty()) result.push_back(value(written));
  for (size_t i = 0; written.kind == syntax::ExprKind::Array && i < written.operands.size(); ++i) {
    result.push_back(value(*written.operands[i]));
  }
  if (!accepts("by", result, is_ordered, "numbers, enums or `bool`s")) return result;
  bool uses_element = false;
  for (const Expr* key : result) {
    for_each_effect(program_, *key, [&](const Effect& effect) {
      uses_element = uses_element || (effect.is<effect::ReadLocal>() && effect.as<effect::ReadLocal>()->local == local);
    });
  }
  if (!uses_element) {
    diagnostics_.report(diag::kIdleKey, written.span)
        .help("`by` orders the elements; for steps, scale the variable inside the loop");
  }
  return result;
}

const Expr* CodeChecker::aggregate(const syntax::Expr& written, Aggregate which) {
  const Purity purity(*this, "an aggregate");
  const Scope scope(*this, written.span);
  std::vector<Clause> clauses;
  for (const syntax::Clause& one : written.clauses) clauses.push_back(clause(one));
  const Expr* element = value(*written.operands[0]);
  if (picks_argument(which) && clauses.size() > 1) {
    diagnostics_.report(diag::kOneClause, clauses[1].span, written.name.text)
        .note("its result is the variable of that clause");
    return build_.error(written);
  }
  return finish_aggregate(written, which, element, std::move(clauses));
}

const Expr* CodeChecker::short_aggregate(const syntax::Expr& written, Aggregate which) {
  const Purity purity(*this, "an aggregate");
  const Type* type = nullptr;
  const syntax::Expr& argument = ungrouped(*written.arguments[0].value);
  Clause only = source(argument, type, concat('`', written.name.text, '`'));
  only.local = add_temporary(type, only.span);
  const auto* elements = only.source.as<source::Elements>();
  const bool counts_list = elements != nullptr && elements->array->type->is(TypeKind::List) && !is_truth(type);
  const bool all_are_true = only.source.is<source::Range>() || counts_list ? which == Aggregate::Count
                                                                           : elements == nullptr && tests_truth(which);
  const Expr* element =
      all_are_true ? build_.literal(types_.boolean(), 1, only.span) : read_local(only.local, only.span);
  return finish_aggregate(written, which, element, {only});
}

const Expr* CodeChecker::finish_aggregate(const syntax::Expr& written, Aggregate which, const Expr* element,
                                          std::vector<Clause> clauses) {
  if (failed(element)) return element;
  const std::string_view word = written.name.text;
  const Type* type = element->type;
  if (which == Aggregate::Sum) {
    const auto holds_numbers = [](const Type* one) { return is_number(one->innermost()); };
    if (!accepts(word, {element}, holds_numbers, "numbers, or arrays of them")) return build_.error(written);
    if (type->innermost()->is(TypeKind::Bool)) element = build_.widen(element, types_.integer());
    type = element->type;
  } else if (tests_truth(which)) {
    if (!is_truth(type)) {
      diagnostics_.report(diag::kBadOperand, element->span, word, "`bool`s or references", build_.name_of(type))
          .help(concat("say what is to be true: `", word, "(x != 0 for x in …)`, or `", word, "(true for x in …)`"));
      return build_.error(written);
    }
    element = build_.condition(element);
    type = which == Aggregate::Count ? types_.integer() : types_.boolean();
  } else if (which != Aggregate::First && which != Aggregate::Random) {
    if (!accepts(word, {element}, is_ordered, "single numbers or enums")) return build_.error(written);
    if (picks_argument(which)) type = function_.locals[clauses[0].local].type;
  }
  return build_.make(expr::Aggregate{which, std::move(clauses), element}, type, written);
}

}  // namespace relc::sema

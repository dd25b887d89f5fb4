// Sources, `for` clauses and aggregates.
#include <algorithm>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/code_checker.h"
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
  return source::Range{build_.integer(type->low, span), build_.integer(type->high, span), true};
}

Source CodeChecker::source(const syntax::Expr& grouped, const Type*& element, std::string_view user) {
  const syntax::Expr& written = ungrouped(grouped);
  if (written.kind == syntax::ExprKind::Range) {
    const auto end = [&](size_t side) { return build_.coerce(value(*written.operands[side]), types_.integer()); };
    element = types_.integer();
    return source::Range{end(0), end(1), written.inclusive};
  }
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
    element = type->is_array() ? plain(types_, type->element) : nullptr;
  } else {
    const bool is_listed =
        type->is_range() || type->is(TypeKind::Enum) || (type->is(TypeKind::Reference) && !is_any_object(type));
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
    bad.note("a source is a kind, a relation, a pattern, a range, an enum or an array");
  }
  return result;
}

Clause CodeChecker::clause(const syntax::Clause& written) {
  const Type* element = nullptr;
  Clause result{.source = source(*written.source, element), .span = written.span};
  result.local = declare_local(written.variable, element, Binding::Loop);
  if (written.filter != nullptr) result.filter = condition(*written.filter);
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
  Clause only{.source = source(argument, type, concat('`', written.name.text, '`')), .span = argument.span};
  only.local = add_temporary(type, only.span);
  const bool all_are_true = only.source.is<source::Range>() ? which == Aggregate::Count
                                                            : !only.source.is<source::Elements>() && tests_truth(which);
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
    if (!accepts(word, {element}, is_number, "single numbers")) return build_.error(written);
    if (type->is(TypeKind::Bool)) element = build_.widen(element, types_.integer());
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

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

/// Makes `clause` run over every value of an enum, range or object type.
void CodeChecker::type_source(Clause& clause, const Type* type) {
  if (type->is(TypeKind::Reference)) {
    clause.kind = SourceKind::Objects;
    clause.object_type = type->declaration;
    return;
  }
  clause.kind = SourceKind::Range;
  clause.inclusive = true;
  clause.operands = {build_.integer(type->low, clause.span), build_.integer(type->high, clause.span)};
}

Clause CodeChecker::source(const syntax::Expr& grouped, const Type*& element, std::string_view user) {
  const syntax::Expr& written = ungrouped(grouped);
  Clause result{.span = written.span};
  if (written.kind == syntax::ExprKind::Range) {
    for (const syntax::Expr* end : written.operands) {
      result.operands.push_back(build_.coerce(value(*end), types_.integer()));
    }
    result.inclusive = written.inclusive;
    element = types_.integer();
    return result;
  }
  if (const SymbolId relation = pattern_relation(written); relation != kNoSymbol) {
    session_.note_use(relation, written.name.span);
    result = pattern(written, relation);
    element = result.object_type < 0 ? build_.poison() : types_.reference(result.object_type);
    return result;
  }
  const Type* type = type_in_expression(written);
  if (type == nullptr) {
    result.kind = SourceKind::Array;
    result.operands = {value(written)};
    type = result.operands[0]->type;
    element = type->is_array() ? plain(types_, type->element) : nullptr;
  } else {
    const bool is_listed =
        type->is_range() || type->is(TypeKind::Enum) || (type->is(TypeKind::Reference) && !is_any_object(type));
    element = is_listed ? plain(types_, type) : nullptr;
    type_source(result, type);
  }
  if (element != nullptr) return result;
  element = build_.poison();
  if (failed(type)) return result;
  Diagnostic& bad = diagnostics_.report(diag::kBadSource, written.span, user, build_.name_of(type));
  if (result.kind == SourceKind::Array && type->is(TypeKind::Int)) {
    bad.fix("count up to it with a range", written.span, concat("0..", program_.sources->text(written.span)));
  } else if (result.kind == SourceKind::Array && result.operands[0]->kind == ExprKind::Lookup) {
    bad.help("this is one fact or `none`; with `_` for a key, it is a pattern");
  } else {
    bad.note("a source is a kind, a relation, a pattern, a range, an enum or an array");
  }
  return result;
}

Clause CodeChecker::clause(const syntax::Clause& written) {
  const Type* element = nullptr;
  Clause result = source(*written.source, element);
  result.span = written.span;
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
  Clause only = source(*written.arguments[0].value, type, concat('`', written.name.text, '`'));
  only.local = add_temporary(type, only.span);
  const bool all_are_true =
      only.kind == SourceKind::Range ? which == Aggregate::Count : only.kind != SourceKind::Array && tests_truth(which);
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
  Expr* expr = build_.make(ExprKind::Aggregate, type, written, {element});
  expr->aggregate = which;
  expr->clauses = std::move(clauses);
  return expr;
}

}  // namespace relc::sema

// The executor's aggregates and array comprehensions.
#include "compiler/prove/algebra.h"
#include "compiler/prove/executor.h"
#include "compiler/prove/values.h"
#include "compiler/sema/walk.h"

namespace relc::prove {
namespace {

bool adds_up(Aggregate aggregate) { return aggregate == Aggregate::Sum || aggregate == Aggregate::Count; }
bool tests(Aggregate aggregate) { return aggregate == Aggregate::Any || aggregate == Aggregate::All; }
bool stops_early(Aggregate aggregate) { return tests(aggregate) || aggregate == Aggregate::First; }
bool gives_position(Aggregate aggregate) { return aggregate == Aggregate::ArgMin || aggregate == Aggregate::ArgMax; }

/// Floats have no order here, so the element that they pick is as good as random.
bool picks_by_rank(const Expr& expr) {
  const bool is_extreme = expr.aggregate >= Aggregate::Min && expr.aggregate <= Aggregate::ArgMax;
  return is_extreme && expr.aggregate != Aggregate::First && !expr.operands[0]->type->is(TypeKind::Float);
}

}  // namespace

Term Executor::aggregate(const Expr& expr, bool in_chain) {
  const Partial all = gather(expr, 0);
  if (!adds_up(expr.aggregate) && !tests(expr.aggregate)) {
    if (expr.type->is(TypeKind::Reference)) return gate(all.found, all.value);
    need(all.found, in_chain);
    return all.value;
  }
  const bool is_float = expr.type->innermost()->is(TypeKind::Float);
  const Term value = is_float ? unknown(*expr.type) : tests(expr.aggregate) ? all.found : all.value;
  if (in_chain) need(either(unknown_truth(), negation(throughout(is_zero(value), *expr.type))), true);
  return expr.aggregate == Aggregate::All ? negation(value) : value;
}

/// The aggregate over this clause and those after it.
Executor::Partial Executor::gather(const Expr& expr, size_t clause) {
  if (clause < expr.clauses.size()) {
    Source source = source_of(expr.clauses[clause]);
    if (expr.aggregate == Aggregate::Random && source.points.size() > 1) source.is_listed = false;
    return source.is_listed ? gather_listed(expr, clause, source) : gather_unlisted(expr, clause, source);
  }
  const Term element = evaluate(*expr.operands[0]);
  const Aggregate kind = expr.aggregate;
  const Term zero = terms_.number(0);
  if (tests(kind)) return {kind == Aggregate::Any ? element : negation(element), zero, zero};
  const Term rank = kind == Aggregate::Max || kind == Aggregate::ArgMax ? -element : element;
  return {terms_.truth(true), gives_position(kind) ? local(expr.clauses[0].local) : element,
          picks_by_rank(expr) ? rank : zero};
}

/// The same for one value of the clause's variable.
Executor::Partial Executor::gather_at(const Expr& expr, size_t clause, const Source& source, Term point) {
  const size_t first_fact = facts_.size();
  const Term is_member = substitute(source.extent.condition, source.extent.variable, point);
  const Override<Term> guard(state_.guard, both(state_.guard, is_member));
  bind_local(expr.clauses[clause], source, point);
  const Expr* filter = expr.clauses[clause].filter;
  const Term passes = filter == nullptr ? terms_.truth(true) : evaluate(*filter);
  state_.guard = both(state_.guard, passes);
  Partial inner = gather(expr, clause + 1);
  // An element after the one that stops it is never evaluated, so it may well have faulted.
  if (stops_early(expr.aggregate)) facts_.resize(first_fact);
  const Term is_taken = source.is_listed ? both(is_member, passes) : passes;
  inner.found = both(is_taken, inner.found);
  if (adds_up(expr.aggregate)) inner.value = gate(is_taken, inner.value);
  return inner;
}

Executor::Partial Executor::gather_listed(const Expr& expr, size_t clause, const Source& source) {
  const Override<int64_t> copies(copies_, copies_ * std::max<int64_t>(1, std::ssize(source.points)));
  Partial best{terms_.truth(false), terms_.number(0), terms_.number(0)};
  Combination total;
  for (const Term point : source.points) {
    const Partial next = gather_at(expr, clause, source, point);
    if (adds_up(expr.aggregate)) {
      total.add(next.value);
      continue;
    }
    const Term wins = stops_early(expr.aggregate) ? terms_.truth(false)
                      : picks_by_rank(expr)       ? less(next.rank, best.rank)
                                                  : unknown_truth();
    const Term replaces = either(negation(best.found), both(next.found, wins));
    best = {either(best.found, next.found), choose(replaces, next.value, best.value),
            choose(replaces, next.rank, best.rank)};
  }
  if (adds_up(expr.aggregate)) best.value = total.build(terms_);
  return best;
}

Executor::Partial Executor::gather_unlisted(const Expr& expr, size_t clause, const Source& source) {
  const Extent& extent = source.extent;
  const size_t first_fact = facts_.size();
  scope_.push_back(extent.variable);
  const Partial each = gather_at(expr, clause, source, extent.variable);
  scope_.pop_back();
  assume(always(extent, take_facts(first_fact)));

  const Term zero = terms_.number(0);
  if (adds_up(expr.aggregate)) return {terms_.truth(false), sum(extent, each.value), zero};
  const bool is_never_filtered = each.found.equals(1) && !extent.size.is_null();
  const Term found = is_never_filtered ? less(zero, extent.size) : exists(extent, each.found);
  if (tests(expr.aggregate)) return {found, zero, zero};

  const Term winner = expr.aggregate == Aggregate::Random ? random_draw(false) : unknown_number();
  const auto of_winner = [&](Term term) { return substitute(term, extent.variable, winner); };
  assume(implies(found, of_winner(both(extent.condition, each.found))));
  if (picks_by_rank(expr) || expr.aggregate == Aggregate::First) {
    const Term margin = each.rank - of_winner(each.rank);
    assume(always(extent, implies(each.found, at_most(less(extent.variable, winner), margin))));
  }
  return {found, of_winner(each.value), of_winner(each.rank)};
}

Term Executor::comprehension(const Expr& expr) {
  const Clause& clause = expr.clauses[0];
  const Source source = source_of(clause);
  const int64_t stride = expr.type->element->words;
  const auto element = [&](Term point) {
    bind_local(clause, source, point);
    return evaluate(*expr.operands[0]);
  };
  bool has_effects = false;
  walk_expressions(*expr.operands[0], [&](const Expr& part) {
    has_effects = has_effects || part.kind == ExprKind::Spawn || part.kind == ExprKind::Link ||
                  (is_call(part) && part.kind != ExprKind::Can && program_.functions[part.index].changes_world());
  });
  const Term low = evaluate(*clause.operands[0]);
  if (source.is_listed || has_effects) {
    const Override<int64_t> copies(copies_, copies_ * expr.type->length);
    std::vector<Term> elements;
    for (int64_t i = 0; i < expr.type->length; ++i) elements.push_back(element(low + i));
    return array_of(elements, stride);
  }
  const Term variable = source.extent.variable;
  const size_t first_fact = facts_.size();
  scope_.push_back(variable);
  const Term each = element(variable);
  scope_.pop_back();
  facts_.resize(first_fact);
  const Term index = terms_.index();
  return substitute(each, {{variable, low + floor_divide(index, terms_.number(stride))},
                           {index, modulo(index, terms_.number(stride))}});
}

}  // namespace relc::prove

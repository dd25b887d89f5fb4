// The executor's aggregates and array comprehensions.
#include <llvm/Support/ErrorHandling.h>

#include "compiler/prove/algebra.h"
#include "compiler/prove/executor.h"
#include "compiler/prove/values.h"

namespace relc::prove {
namespace {

bool adds_up(Aggregate aggregate) { return aggregate == Aggregate::Sum || aggregate == Aggregate::Count; }
bool tests(Aggregate aggregate) { return aggregate == Aggregate::Any || aggregate == Aggregate::All; }
bool stops_early(Aggregate aggregate) { return tests(aggregate) || aggregate == Aggregate::First; }
bool gives_position(Aggregate aggregate) { return aggregate == Aggregate::ArgMin || aggregate == Aggregate::ArgMax; }

bool compares(Aggregate aggregate) {
  return aggregate == Aggregate::Min || aggregate == Aggregate::Max || gives_position(aggregate);
}

/// Floats have no order here, so the element that they pick is as good as random.
bool picks_by_rank(const expr::Aggregate& expr) {
  return compares(expr.aggregate) && !expr.element->type->is(TypeKind::Float);
}

/// Whether it gives one of its elements, or the position of one.
bool picks(Aggregate aggregate) {
  switch (aggregate) {
    case Aggregate::Sum:
    case Aggregate::Count:
    case Aggregate::Any:
    case Aggregate::All: return false;
    case Aggregate::Min:
    case Aggregate::Max:
    case Aggregate::First:
    case Aggregate::ArgMin:
    case Aggregate::ArgMax:
    case Aggregate::Random: return true;
  }
  llvm_unreachable("an aggregate has no case");
}

}  // namespace

Term Executor::aggregate(const expr::Aggregate& expr, const Type& result, bool in_chain) {
  const Partial all = gather(expr, 0);
  if (picks(expr.aggregate)) {
    if (result.is(TypeKind::Reference)) return gate(all.found, all.value);
    need(all.found, in_chain);
    return all.value;
  }
  const bool is_float = result.innermost()->is(TypeKind::Float);
  const Term value = is_float ? unknown(result) : tests(expr.aggregate) ? all.found : all.value;
  if (in_chain) need(either(unknown_truth(), negation(throughout(is_zero(value), result))), true);
  return expr.aggregate == Aggregate::All ? negation(value) : value;
}

/// The aggregate over this clause and those after it.
Executor::Partial Executor::gather(const expr::Aggregate& expr, size_t clause) {
  if (clause < expr.clauses.size()) {
    Traversal traversal = traversal_of(expr.clauses[clause].source);
    if (expr.aggregate == Aggregate::Random && traversal.points.size() > 1) traversal.is_listed = false;
    return traversal.is_listed ? gather_listed(expr, clause, traversal) : gather_unlisted(expr, clause, traversal);
  }
  const Term element = evaluate(*expr.element);
  const Aggregate kind = expr.aggregate;
  const Term zero = terms_.number(0);
  if (tests(kind)) return {kind == Aggregate::Any ? element : negation(element), zero, zero};
  const Term rank = kind == Aggregate::Max || kind == Aggregate::ArgMax ? -element : element;
  return {terms_.truth(true), gives_position(kind) ? local(expr.clauses[0].local) : element,
          picks_by_rank(expr) ? rank : zero};
}

/// The aggregate over the later clauses, for one value of this clause's variable.
Executor::Partial Executor::gather_at(const expr::Aggregate& expr, size_t clause, const Traversal& traversal,
                                      Term point) {
  const size_t first_assumption = assumptions_.size();
  const Term is_member = substitute(traversal.extent.condition, traversal.extent.variable, point);
  const Override<Term> guard(state_.guard, both(state_.guard, is_member));
  bind_local(expr.clauses[clause].local, traversal, point);
  const Expr* filter = expr.clauses[clause].filter;
  const Term passes = filter == nullptr ? terms_.truth(true) : evaluate(*filter);
  state_.guard = both(state_.guard, passes);
  Partial inner = gather(expr, clause + 1);
  // An element after the one that stops it is never evaluated, so it may well have faulted.
  if (stops_early(expr.aggregate)) assumptions_.resize(first_assumption);
  const Term is_taken = traversal.is_listed ? both(is_member, passes) : passes;
  inner.found = both(is_taken, inner.found);
  if (adds_up(expr.aggregate)) inner.value = gate(is_taken, inner.value);
  return inner;
}

Executor::Partial Executor::gather_listed(const expr::Aggregate& expr, size_t clause, const Traversal& traversal) {
  const Override<int64_t> copies(copies_, copies_ * std::max<int64_t>(1, std::ssize(traversal.points)));
  Partial best{terms_.truth(false), terms_.number(0), terms_.number(0)};
  Combination total;
  for (const Term point : traversal.points) {
    const Partial next = gather_at(expr, clause, traversal, point);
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

Executor::Partial Executor::gather_unlisted(const expr::Aggregate& expr, size_t clause, const Traversal& traversal) {
  const Extent& extent = traversal.extent;
  const size_t first_assumption = assumptions_.size();
  scope_.push_back(extent.variable);
  const Partial each = gather_at(expr, clause, traversal, extent.variable);
  scope_.pop_back();
  assume(always(extent, take_assumptions(first_assumption)));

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

Term Executor::comprehension(const expr::ArrayFor& array, const Type& type) {
  const Term low = terms_.number(array.first);
  const Traversal traversal = range_traversal(low, low + type.length);
  const int64_t stride = type.element->words;
  const auto element = [&](Term point) {
    bind_local(array.local, traversal, point);
    return evaluate(*array.element);
  };
  if (traversal.is_listed || can_change_world(program_, *array.element)) {
    const Override<int64_t> copies(copies_, copies_ * type.length);
    std::vector<Term> elements;
    for (int64_t i = 0; i < type.length; ++i) elements.push_back(element(low + i));
    return array_of(elements, stride);
  }
  const Term variable = traversal.extent.variable;
  const size_t first_assumption = assumptions_.size();
  scope_.push_back(variable);
  const Term each = element(variable);
  scope_.pop_back();
  assumptions_.resize(first_assumption);
  const Term index = terms_.index();
  return substitute(each, {{variable, low + floor_divide(index, terms_.number(stride))},
                           {index, modulo(index, terms_.number(stride))}});
}

}  // namespace relc::prove

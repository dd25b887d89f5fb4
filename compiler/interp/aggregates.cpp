// Evaluates `sum`, `count` and the other aggregates.
#include <algorithm>

#include "compiler/interp/machine.h"
#include "compiler/interp/walk.h"

namespace relc::interp {
namespace {

bool stops_early(Aggregate kind) {
  return kind == Aggregate::Any || kind == Aggregate::All || kind == Aggregate::First;
}

bool has_one_unfiltered_clause(const Expr& aggregate, SourceKind kind) {
  const Clause& clause = aggregate.clauses.front();
  return aggregate.clauses.size() == 1 && clause.kind == kind && clause.filter == nullptr;
}

}  // namespace

/// Calls `visit()` with the locals set for each element in turn. Returns true once a call says to stop.
template <typename Visit>
bool Machine::visit_elements(const Expr& expr, size_t clause, Visit& visit) {
  if (clause == expr.clauses.size()) return visit();
  Walk walk(*this, expr.clauses[clause]);
  if (!stops_early(expr.aggregate) && expr.clauses[clause].kind == SourceKind::Range) meter_.foresee(walk.size());
  while (walk.next()) {
    if (visit_elements(expr, clause + 1, visit)) return true;
  }
  return false;
}

bool Machine::aggregate(const Expr& expr, Word* out) {
  std::fill_n(out, expr.type->words, expr.aggregate == Aggregate::All ? 1 : 0);
  if (stops_early(expr.aggregate)) return search(expr, out);
  switch (expr.aggregate) {
    case Aggregate::Sum: return sum(expr, out);
    case Aggregate::Count: return count(expr, out);
    case Aggregate::Random: return choose(expr, out);
    default: return find_extreme(expr, out);
  }
}

void Machine::aggregate_or_fault(const Expr& expr, Word* out) {
  if (aggregate(expr, out)) return;
  switch (expr.aggregate) {
    case Aggregate::Sum:
    case Aggregate::Count:
    case Aggregate::Any:
    case Aggregate::All: return;
    default:
      if (!expr.type->is(TypeKind::Reference)) fault(Cause::Empty, expr.at);
  }
}

bool Machine::search(const Expr& expr, Word* out) {
  bool has_element = false;
  auto is_decisive = [&] {
    has_element = true;
    evaluate(*expr.operands[0], out);
    return expr.aggregate == Aggregate::First || (*out != 0) == (expr.aggregate == Aggregate::Any);
  };
  visit_elements(expr, 0, is_decisive);
  return has_element;
}

bool Machine::sum(const Expr& expr, Word* out) {
  const bool is_float = expr.type->is(TypeKind::Float);
  Wide total = 0;
  bool has_element = false;
  auto add = [&] {
    has_element = true;
    const Word term = scalar(*expr.operands[0]);
    total = is_float ? binary(Operator::Add, TypeKind::Float, static_cast<Word>(total), term, expr.at) : total + term;
    return false;
  };
  visit_elements(expr, 0, add);
  *out = narrow(total, expr.at);
  return has_element;
}

bool Machine::count(const Expr& expr, Word* out) {
  const Expr& element = *expr.operands[0];
  if (element.kind == ExprKind::Literal && element.word != 0) {
    if (has_one_unfiltered_clause(expr, SourceKind::Range)) {
      *out = narrow(Walk(*this, expr.clauses[0]).size(), expr.at);
      return *out != 0;
    }
    if (has_one_unfiltered_clause(expr, SourceKind::Objects)) {
      *out = static_cast<Word>(store_.objects(expr.clauses[0].object_type).size());
      return *out != 0;
    }
  }
  bool has_element = false;
  auto add = [&] {
    has_element = true;
    *out += scalar(element);
    return false;
  };
  visit_elements(expr, 0, add);
  return has_element;
}

bool Machine::find_extreme(const Expr& expr, Word* out) {
  const Expr& element = *expr.operands[0];
  const bool seeks_least = expr.aggregate == Aggregate::Min || expr.aggregate == Aggregate::ArgMin;
  const bool gives_argument = expr.aggregate == Aggregate::ArgMin || expr.aggregate == Aggregate::ArgMax;
  std::optional<Word> best;
  auto consider = [&] {
    const Word value = scalar(element);
    if (!best || binary(seeks_least ? Operator::Less : Operator::Greater, element.type->kind, value, *best, {}) != 0) {
      best = value;
      copy(gives_argument ? frame_->local(expr.clauses[0].local) : &value, *expr.type, out);
    }
    return false;
  };
  visit_elements(expr, 0, consider);
  return best.has_value();
}

bool Machine::choose(const Expr& expr, Word* out) {
  const Expr& element = *expr.operands[0];
  if (has_one_unfiltered_clause(expr, SourceKind::Range) && element.kind == ExprKind::Local &&
      element.index == expr.clauses[0].local) {
    const Walk range(*this, expr.clauses[0]);
    if (range.size() == 0) return false;
    *out = static_cast<Word>(range.first() + draw(store_.random_state, range.size()));
    return true;
  }
  Wide elements = 0;
  auto count_one = [&] {
    evaluate(element, out);
    ++elements;
    return false;
  };
  visit_elements(expr, 0, count_one);
  if (elements == 0) return false;
  // The elements are pure, so they are found again instead of kept. A `can` among them must see the old random state.
  uint64_t state = store_.random_state;
  Wide to_skip = draw(state, elements);
  auto is_chosen = [&] { return to_skip-- == 0; };
  visit_elements(expr, 0, is_chosen);
  evaluate(element, out);
  store_.random_state = state;
  return true;
}

}  // namespace relc::interp

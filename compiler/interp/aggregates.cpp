// Evaluates `sum`, `count` and the other aggregates.
#include <algorithm>
#include <cstdlib>

#include "compiler/interp/big_numbers.h"
#include "compiler/interp/machine.h"
#include "compiler/interp/walk.h"

namespace relc::interp {
namespace {

bool stops_early(Aggregate kind) {
  return kind == Aggregate::Any || kind == Aggregate::All || kind == Aggregate::First;
}

bool has_value_when_empty(Aggregate kind) {
  return kind == Aggregate::Sum || kind == Aggregate::Count || kind == Aggregate::Any || kind == Aggregate::All;
}

/// The source of the only clause, if it is of this kind and has no filter.
template <typename Kind>
const Kind* sole_source(const expr::Aggregate& aggregate) {
  const Clause& clause = aggregate.clauses.front();
  return aggregate.clauses.size() == 1 && clause.filter == nullptr && !clause.has_options() ? clause.source.as<Kind>()
                                                                                            : nullptr;
}

}  // namespace

View Machine::locate(const Expr& expr, const expr::Aggregate& aggregate, Value& scratch, Gap gap) {
  if (fold(expr, aggregate, scratch.reset(expr.type->words))) return {scratch.data()};
  if (gap == Gap::IsMissing) return {};
  if (!has_value_when_empty(aggregate.aggregate) && !expr.type->is(TypeKind::Reference)) fault(Cause::Empty, expr.at);
  return {scratch.data()};
}

bool Machine::visit_elements(std::span<const Clause> clauses, bool visits_all, const std::function<bool()>& visit) {
  if (clauses.empty()) return visit();
  Walk walk(*this, clauses[0]);
  if (visits_all && clauses[0].source.is<source::Range>() && !clauses[0].has_options()) meter_.foresee(walk.size());
  const auto visit_each = [&] {
    while (walk.next()) {
      if (visit_elements(clauses.subspan(1), visits_all, visit)) return true;
    }
    return false;
  };
  return noting(visit_each, [&](const Failure&) { walk.note(); });
}

bool Machine::visit_elements(const expr::Aggregate& aggregate, const std::function<bool()>& visit) {
  return visit_elements(aggregate.clauses, !stops_early(aggregate.aggregate), visit);
}

bool Machine::fold(const Expr& expr, const expr::Aggregate& aggregate, Word* out) {
  if (!expr.type->has_list) std::fill_n(out, expr.type->words, aggregate.aggregate == Aggregate::All ? 1 : 0);
  switch (aggregate.aggregate) {
    case Aggregate::Sum: return sum(expr, aggregate, out);
    case Aggregate::Count: return count(expr, aggregate, out);
    case Aggregate::Any:
    case Aggregate::All:
    case Aggregate::First: return search(aggregate, out);
    case Aggregate::Min:
    case Aggregate::ArgMin: return find_extreme(expr, aggregate, Comparison::Less, out);
    case Aggregate::Max:
    case Aggregate::ArgMax: return find_extreme(expr, aggregate, Comparison::Greater, out);
    case Aggregate::Random: return choose(aggregate, out);
  }
  std::abort();
}

bool Machine::search(const expr::Aggregate& aggregate, Word* out) {
  bool has_element = false;
  auto is_decisive = [&] {
    has_element = true;
    evaluate(*aggregate.element, out);
    return aggregate.aggregate == Aggregate::First || (*out != 0) == (aggregate.aggregate == Aggregate::Any);
  };
  visit_elements(aggregate, is_decisive);
  return has_element;
}

bool Machine::sum(const Expr& expr, const expr::Aggregate& aggregate, Word* out) {
  const Type& type = *expr.type;
  const int64_t count = type.leaves[0].count();
  const TypeKind kind = type.innermost()->kind;
  const bool is_exact = kind != TypeKind::Float && kind != TypeKind::Big;
  std::vector<Wide> totals(is_exact ? count : 0);
  const Value term(type.words);
  bool has_element = false;
  visit_elements(aggregate, [&] {
    has_element = true;
    evaluate(*aggregate.element, term.data());
    meter_.spend(count - 1);
    for (int64_t i = 0; i < count; ++i) {
      if (is_exact) totals[i] += term[i];
      if (kind == TypeKind::Float) out[i] = binary(BinaryOperator::Add, kind, out[i], term[i], expr.at);
      if (kind == TypeKind::Big)
        put_big(type, out, i, binary(BinaryOperator::Add, big_of(type, out, i), big_of(type, term.data(), i), expr.at));
    }
    return false;
  });
  for (const Wide total : totals) *out++ = narrow(total, expr.at);
  return has_element;
}

bool Machine::count(const Expr& expr, const expr::Aggregate& aggregate, Word* out) {
  const Expr& element = *aggregate.element;
  if (const auto* literal = element.as<expr::Literal>(); literal != nullptr && literal->word != 0) {
    if (sole_source<source::Range>(aggregate) != nullptr) {
      *out = narrow(Walk(*this, aggregate.clauses[0]).size(), expr.at);
      return *out != 0;
    }
    if (const auto* objects = sole_source<source::Objects>(aggregate)) {
      *out = static_cast<Word>(store_.objects(objects->object_type).size());
      return *out != 0;
    }
  }
  bool has_element = false;
  auto add = [&] {
    has_element = true;
    *out += scalar(element);
    return false;
  };
  visit_elements(aggregate, add);
  return has_element;
}

bool Machine::find_extreme(const Expr& expr, const expr::Aggregate& aggregate, Comparison is_better, Word* out) {
  const Expr& element = *aggregate.element;
  const bool gives_argument = aggregate.aggregate == Aggregate::ArgMin || aggregate.aggregate == Aggregate::ArgMax;
  const TypeKind kind = element.type->kind;
  std::optional<Big> best;  // Any other number takes the first word alone.
  auto consider = [&] {
    Word words[2] = {};
    evaluate(element, words);
    const Big value = {words[0], words[1]};
    if (!best || (kind == TypeKind::Big ? compare(is_better, value, *best)
                                        : compare(is_better, kind, words[0], best->significand))) {
      best = value;
      copy({gives_argument ? frame_->local(aggregate.clauses[0].local) : words}, *expr.type, {out});
    }
    return false;
  };
  visit_elements(aggregate, consider);
  return best.has_value();
}

bool Machine::choose(const expr::Aggregate& aggregate, Word* out) {
  const Expr& element = *aggregate.element;
  const auto* read = element.as<expr::Local>();
  if (sole_source<source::Range>(aggregate) != nullptr && read != nullptr &&
      read->local == aggregate.clauses[0].local) {
    const Walk range(*this, aggregate.clauses[0]);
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
  visit_elements(aggregate, count_one);
  if (elements == 0) return false;
  // The elements are pure, so they are found again instead of kept. A `can` among them must see the old random state.
  uint64_t state = store_.random_state;
  Wide to_skip = draw(state, elements);
  auto is_chosen = [&] { return to_skip-- == 0; };
  visit_elements(aggregate, is_chosen);
  evaluate(element, out);
  store_.random_state = state;
  return true;
}

}  // namespace relc::interp

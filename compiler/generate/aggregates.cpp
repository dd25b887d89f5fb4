// Aggregates, as loops.
#include "compiler/generate/generator.h"
#include "compiler/sema/visit.h"

namespace relc::generate {
namespace {

/// A `random` among at most so many words keeps its elements, and a larger one evaluates them twice.
constexpr int64_t kKeptWords = 64;

bool is_true(const Expr& element) {
  const auto* literal = element.as<expr::Literal>();
  return literal != nullptr && literal->word == 1;
}

bool is_one_unfiltered_loop(const expr::Aggregate& aggregate) {
  return aggregate.clauses.size() == 1 && aggregate.clauses[0].filter == nullptr;
}

/// The range, if the aggregate is over `x for x in a..b` or counts such a range.
const source::Range* bare_range(const expr::Aggregate& aggregate) {
  const Clause& clause = aggregate.clauses[0];
  const auto* local = aggregate.element->as<expr::Local>();
  const bool is_bare = aggregate.aggregate == Aggregate::Count ? is_true(*aggregate.element)
                                                               : local != nullptr && local->local == clause.local;
  return is_bare && is_one_unfiltered_loop(aggregate) ? clause.source.as<source::Range>() : nullptr;
}

/// No fewer than the elements that the clauses can give, judged without evaluating anything.
int64_t most_elements(const Program& program, const std::vector<Clause>& clauses) {
  const auto known = [&](const Expr& end, Word otherwise) -> __int128_t {
    if (const auto* name = end.as<expr::Constant>()) return program.constants[name->constant].value[0];
    const auto* literal = end.as<expr::Literal>();
    return literal != nullptr ? literal->word : otherwise;
  };
  __int128_t most = 1;
  for (const Clause& clause : clauses) {
    const auto iterations = visit_core<__int128_t>(
        clause.source, [](const source::Objects&) { return INT32_MAX; },
        [](const source::Pattern&) { return INT32_MAX; },
        [](const source::Elements& elements) { return elements.array->type->length; },
        [&](const source::Range& range) {
          return known(*range.end, ir::kMaxInt) - known(*range.first, ir::kMinInt) + (range.includes_end ? 1 : 0);
        });
    most = std::min<__int128_t>(most * std::clamp<__int128_t>(iterations, 1, ir::kMaxInt), ir::kMaxInt);
  }
  return static_cast<int64_t>(most);
}

}  // namespace

Value Generator::evaluate(const Expr& expr, const expr::Aggregate& aggregate, Node* gap) {
  switch (aggregate.aggregate) {
    case Aggregate::Sum: return sum(expr, aggregate, gap);
    case Aggregate::Count: return count(expr, aggregate, gap);
    case Aggregate::Any:
    case Aggregate::All: return quantifier(aggregate, gap);
    case Aggregate::Min:
    case Aggregate::Max:
      return type_of(expr.type) == Ty::I64 ? extreme_integer(expr, aggregate, gap) : best(expr, aggregate, gap);
    case Aggregate::ArgMin:
    case Aggregate::ArgMax: return best(expr, aggregate, gap);
    case Aggregate::First: return first(expr, aggregate, gap);
    case Aggregate::Random: {
      const source::Range* range = bare_range(aggregate);
      return range != nullptr ? random_in_range(expr, *range, gap) : random_element(expr, aggregate, gap);
    }
  }
  std::abort();
}

/// For an aggregate that has a value without any element, and is missing all the same on the left of a `??`.
void Generator::fold(const expr::Aggregate& aggregate, Node* gap, const Action& body) {
  if (gap == nullptr) return iterate_all(aggregate.clauses, body);
  Node* seen = ir_.variable(Ty::Bool, ir_.boolean(false));
  iterate_all(aggregate.clauses, [&] {
    ir_.set(seen, ir_.boolean(true));
    body();
  });
  need(ir_.get(seen), {}, gap);
}

void Generator::need_element(Node* has_element, const Expr& expr, Node* gap) {
  if (gap != nullptr) return need(has_element, expr.at, gap);
  ir_.check(has_element, site(Cause::Empty, expr.at));
}

void Generator::without_element(const Expr& expr, Node* gap, const View& result) {
  if (gap != nullptr) return ir_.leave(gap);
  if (expr.type->is(TypeKind::Reference)) return write(result, {ir_.integer(0)});
  ir_.fail(site(Cause::Empty, expr.at));
}

/// An exact sum wraps, and counts how often it went over the top and under the bottom: it fits if those cancel.
Value Generator::sum(const Expr& expr, const expr::Aggregate& aggregate, Node* gap) {
  Node* total = ir_.variable(type_of(expr.type), literal(expr.type, 0), "sum");
  Node* carry = ir_.variable(Ty::I64, ir_.integer(0), "carry");
  const int64_t most = most_elements(program_, aggregate.clauses);
  bool may_wrap = false;
  fold(aggregate, gap, [&] {
    Node* term = scalar(*aggregate.element);
    Node* before = ir_.get(total);
    ir_.set(total, ir_.binary(Op::Add, before, term));
    may_wrap = term->type != Ty::F32 && term->range.magnitude() >= ir::kMaxInt / most;
    if (!may_wrap) return;
    Node* sign = ir_.select(ir_.not_negative(term), ir_.integer(1), ir_.integer(-1));
    Node* wrapped = ir_.select(ir_.test(Op::AddOverflows, before, term), sign, ir_.integer(0));
    ir_.set(carry, ir_.binary(Op::Add, ir_.get(carry), wrapped));
  });
  if (may_wrap) ir_.check(ir_.test(Op::Eq, ir_.get(carry), int64_t{0}), site(Cause::Overflow, expr.at));
  return {ir_.get(total)};
}

Value Generator::count(const Expr& expr, const expr::Aggregate& aggregate, Node* gap) {
  const auto* objects = aggregate.clauses[0].source.as<source::Objects>();
  const Expr& element = *aggregate.element;
  Node* size = nullptr;
  if (const source::Range* range = bare_range(aggregate)) {
    Node* from = scalar(*range->first);
    Node* to = scalar(*range->end);
    Node* result = ir_.variable(Ty::I64, ir_.integer(0));
    ir_.if_then(ir_.test(Op::Le, from, to), [&] {
      Node* distance = checked(Op::Sub, to, from, expr.at);
      ir_.set(result, checked(Op::Add, distance, ir_.integer(range->includes_end ? 1 : 0), expr.at));
    });
    size = ir_.get(result);
  } else if (objects != nullptr && is_one_unfiltered_loop(aggregate) && is_true(element)) {
    size = ir_.add(Op::Count, ir::TableSize{ir::table_memory(objects->object_type)});
  }
  if (size != nullptr) {
    if (gap != nullptr) need(ir_.not_zero(size), expr.at, gap);
    return {size};
  }
  Node* total = ir_.variable(Ty::I64, ir_.integer(0), "count");
  total->range = total->declared = {0, most_elements(program_, aggregate.clauses)};
  fold(aggregate, gap, [&] {
    Node* one = ir_.to_word(scalar(element));
    ir_.set(total, ir_.binary(Op::Add, ir_.get(total), one));
  });
  return {ir_.get(total)};
}

Value Generator::quantifier(const expr::Aggregate& aggregate, Node* gap) {
  const bool is_any = aggregate.aggregate == Aggregate::Any;
  Node* result = ir_.variable(Ty::Bool, ir_.boolean(!is_any));
  ir_.block([&](Node* done) {
    fold(aggregate, gap, [&] {
      Node* element = scalar(*aggregate.element);
      ir_.if_then(is_any ? element : ir_.negation(element), [&] {
        ir_.set(result, ir_.boolean(is_any));
        ir_.leave(done);
      });
    });
  });
  return {ir_.get(result)};
}

/// Equal integers are alike, so the order does not matter, and the loop can be a bulk one.
Value Generator::extreme_integer(const Expr& expr, const expr::Aggregate& aggregate, Node* gap) {
  const bool least = aggregate.aggregate == Aggregate::Min;
  Node* seen = ir_.variable(Ty::Bool, ir_.boolean(false));
  Node* best = ir_.variable(Ty::I64, nullptr, least ? "min" : "max");
  iterate_all(aggregate.clauses, [&] {
    Node* value = scalar(*aggregate.element);
    best->range = best->declared = value->range;
    best->assign(ir::Var{ir_.integer(least ? value->range.high : value->range.low)});
    ir_.set(seen, ir_.boolean(true));
    ir_.set(best, ir_.binary(least ? Op::Min : Op::Max, ir_.get(best), value));
  });
  need_element(ir_.get(seen), expr, gap);
  return {ir_.get(best)};
}

Value Generator::first(const Expr& expr, const expr::Aggregate& aggregate, Node* gap) {
  const View result = temporary(expr.type);
  ir_.block([&](Node* done) {
    iterate_all(aggregate.clauses, [&] {
      write(result, evaluate(*aggregate.element));
      ir_.leave(done);
    });
    without_element(expr, gap, result);
  });
  return read(result);
}

/// `argmin` and `argmax`, and `min` and `max` of floats and bools.
Value Generator::best(const Expr& expr, const expr::Aggregate& aggregate, Node* gap) {
  const Expr& element = *aggregate.element;
  const View result = temporary(expr.type);
  const bool least = aggregate.aggregate == Aggregate::Min || aggregate.aggregate == Aggregate::ArgMin;
  const bool gives_source = aggregate.aggregate == Aggregate::ArgMin || aggregate.aggregate == Aggregate::ArgMax;
  Node* seen = ir_.variable(Ty::Bool, ir_.boolean(false));
  const Ty rank_type = type_of(element.type) == Ty::F32 ? Ty::F32 : Ty::I64;
  Node* best = ir_.variable(rank_type, ir_.function().constant(rank_type, 0));
  iterate_all(aggregate.clauses, [&] {
    Node* value = scalar(element);
    Node* rank = value->type == Ty::Bool ? ir_.to_word(value) : value;
    Node* better = least ? ir_.test(Op::Lt, rank, ir_.get(best)) : ir_.test(Op::Lt, ir_.get(best), rank);
    ir_.if_then(ir_.binary(Op::Or, ir_.negation(ir_.get(seen)), better), [&] {
      ir_.set(seen, ir_.boolean(true));
      ir_.set(best, rank);
      write(result, gives_source ? frame_->values[aggregate.clauses[0].local] : Value{value});
    });
  });
  ir_.if_then(ir_.negation(ir_.get(seen)), [&] { without_element(expr, gap, result); });
  return read(result);
}

Value Generator::random_in_range(const Expr& expr, const source::Range& range, Node* gap) {
  Node* from = scalar(*range.first);
  Node* to = scalar(*range.end);
  Node* has_element = ir_.test(range.includes_end ? Op::Le : Op::Lt, from, to);
  need_element(has_element, expr, gap);
  // The size is unsigned, and wraps to 0 for the range of all ints.
  Node* size = ir_.binary(Op::Add, ir_.binary(Op::Sub, to, from), range.includes_end ? 1 : 0);
  return {ir_.binary(Op::Add, from,
                     draw(size, range.includes_end && from->range.has(ir::kMinInt) && to->range.has(ir::kMaxInt)))};
}

Value Generator::random_element(const Expr& expr, const expr::Aggregate& aggregate, Node* gap) {
  const int64_t most = most_elements(program_, aggregate.clauses);
  const bool keeps = most <= kKeptWords / expr.type->words;
  const View kept = keeps ? view_of(ir_.function().add_array(most * expr.type->words), expr.type) : View{};
  Node* size = ir_.variable(Ty::I64, ir_.integer(0));
  size->range = size->declared = {0, most};
  iterate_all(aggregate.clauses, [&] {
    const Value value = evaluate(*aggregate.element);
    if (keeps) write(element(kept, expr.type, ir_.get(size)), value);
    ir_.set(size, ir_.binary(Op::Add, ir_.get(size), 1));
  });
  const View result = temporary(expr.type);
  const auto choose = [&] {
    if (keeps) return write(result, read(element(kept, expr.type, draw(ir_.get(size)))));
    // The elements are pure, but one may ask what `can` be done with the generator as it was.
    const ir::Memory random{Space::Random};
    Node* before = ir_.load(Ty::I64, random, ir_.integer(0), nullptr);
    Node* left = ir_.variable(Ty::I64, draw(ir_.get(size)));
    Node* after = ir_.load(Ty::I64, random, ir_.integer(0), nullptr);
    ir_.store(random, ir_.integer(0), nullptr, before);
    ir_.block([&](Node* done) {
      iterate_all(aggregate.clauses, [&] {
        ir_.if_then(ir_.test(Op::Eq, ir_.get(left), int64_t{0}), [&] {
          write(result, evaluate(*aggregate.element));
          ir_.leave(done);
        });
        ir_.set(left, ir_.binary(Op::Sub, ir_.get(left), 1));
      });
    });
    ir_.store(random, ir_.integer(0), nullptr, after);
  };
  ir_.if_else(ir_.not_zero(ir_.get(size)), choose, [&] { without_element(expr, gap, result); });
  return read(result);
}

}  // namespace relc::generate

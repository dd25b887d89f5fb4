// Aggregates, as loops.
#include "compiler/generate/generator.h"

namespace relc::generate {
namespace {

/// A `random` among at most so many words keeps its elements, and a larger one evaluates them twice.
constexpr int64_t kKeptWords = 64;

/// Whether it is `x for x in a..b`, or counts such a range.
bool is_bare_range(const Expr& expr) {
  const Clause& clause = expr.clauses[0];
  const Expr& element = *expr.operands[0];
  return expr.clauses.size() == 1 && clause.kind == SourceKind::Range && clause.filter == nullptr &&
         (expr.aggregate == Aggregate::Count ? element.kind == ExprKind::Literal && element.word == 1
                                             : element.kind == ExprKind::Local && element.index == clause.local);
}

/// No fewer than the elements that the clauses can give, judged without evaluating anything.
int64_t most_elements(const Program& program, const std::vector<Clause>& clauses) {
  const auto known = [&](const Expr& expr, Word otherwise) {
    if (expr.kind == ExprKind::Constant) return program.constants[expr.index].value[0];
    return expr.kind == ExprKind::Literal ? expr.word : otherwise;
  };
  __int128_t most = 1;
  for (const Clause& clause : clauses) {
    __int128_t turns = INT32_MAX;
    if (clause.kind == SourceKind::Array) turns = clause.operands[0]->type->length;
    if (clause.kind == SourceKind::Range) {
      turns = __int128_t{known(*clause.operands[1], ir::kMaxInt)} - known(*clause.operands[0], ir::kMinInt) +
              (clause.inclusive ? 1 : 0);
    }
    most = std::min<__int128_t>(most * std::clamp<__int128_t>(turns, 1, ir::kMaxInt), ir::kMaxInt);
  }
  return static_cast<int64_t>(most);
}

}  // namespace

Value Generator::aggregate(const Expr& expr, Node* gap) {
  switch (expr.aggregate) {
    case Aggregate::Sum: return sum(expr, gap);
    case Aggregate::Count: return count(expr, gap);
    case Aggregate::Any:
    case Aggregate::All: return quantifier(expr, gap);
    case Aggregate::Min:
    case Aggregate::Max: return type_of(expr.type) == Ty::I64 ? extreme_integer(expr, gap) : pick(expr, gap);
    case Aggregate::Random: return is_bare_range(expr) ? random_in_range(expr, gap) : random_element(expr, gap);
    default: return pick(expr, gap);
  }
}

/// For an aggregate that has a value without any element, and is missing all the same on the left of a `??`.
void Generator::fold(const Expr& expr, Node* gap, const Action& body) {
  if (gap == nullptr) return iterate_all(expr.clauses, body);
  Node* seen = ir_.variable(Ty::Bool, ir_.boolean(false));
  iterate_all(expr.clauses, [&] {
    ir_.set(seen, ir_.boolean(true));
    body();
  });
  need(ir_.get(seen), expr.at, gap);
}

void Generator::need_element(Node* has_element, const Expr& expr, Node* gap) {
  if (gap != nullptr) return need(has_element, expr.at, gap);
  ir_.check(has_element, site(Cause::Empty, expr.at));
}

void Generator::without_element(const Expr& expr, Node* gap, const Place& result) {
  if (gap != nullptr) return ir_.leave(gap);
  if (expr.type->is(TypeKind::Reference)) return write(result, {ir_.integer(0)});
  ir_.fail(site(Cause::Empty, expr.at));
}

/// An exact sum wraps, and counts how often it went over the top and under the bottom: it fits if those cancel.
Value Generator::sum(const Expr& expr, Node* gap) {
  Node* total = ir_.variable(type_of(expr.type), literal(expr.type, 0), "sum");
  Node* carry = ir_.variable(Ty::I64, ir_.integer(0), "carry");
  const int64_t most = most_elements(program_, expr.clauses);
  bool may_wrap = false;
  fold(expr, gap, [&] {
    Node* term = scalar(*expr.operands[0]);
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

Value Generator::count(const Expr& expr, Node* gap) {
  const Clause& clause = expr.clauses[0];
  const Expr& element = *expr.operands[0];
  Node* size = nullptr;
  if (is_bare_range(expr)) {
    Node* from = scalar(*clause.operands[0]);
    Node* to = scalar(*clause.operands[1]);
    Node* result = ir_.variable(Ty::I64, ir_.integer(0));
    ir_.if_then(ir_.test(Op::Le, from, to), [&] {
      Node* distance = checked(Op::Sub, to, from, expr.at);
      ir_.set(result, checked(Op::Add, distance, ir_.integer(clause.inclusive ? 1 : 0), expr.at));
    });
    size = ir_.get(result);
  } else if (expr.clauses.size() == 1 && clause.kind == SourceKind::Objects && clause.filter == nullptr &&
             element.kind == ExprKind::Literal && element.word == 1) {
    size = ir_.emit(Op::Count, Ty::I64, {Space::Table, clause.object_type});
  }
  if (size != nullptr) {
    if (gap != nullptr) need(ir_.not_zero(size), expr.at, gap);
    return {size};
  }
  Node* total = ir_.variable(Ty::I64, ir_.integer(0), "count");
  total->range = total->declared = {0, most_elements(program_, expr.clauses)};
  fold(expr, gap, [&] {
    Node* one = ir_.to_word(scalar(element));
    ir_.set(total, ir_.binary(Op::Add, ir_.get(total), one));
  });
  return {ir_.get(total)};
}

Value Generator::quantifier(const Expr& expr, Node* gap) {
  const bool is_any = expr.aggregate == Aggregate::Any;
  Node* result = ir_.variable(Ty::Bool, ir_.boolean(!is_any));
  ir_.block([&](Node* done) {
    fold(expr, gap, [&] {
      Node* element = scalar(*expr.operands[0]);
      ir_.if_then(is_any ? element : ir_.negation(element), [&] {
        ir_.set(result, ir_.boolean(is_any));
        ir_.leave(done);
      });
    });
  });
  return {ir_.get(result)};
}

/// Equal integers are alike, so the order does not matter, and the loop can be a bulk one.
Value Generator::extreme_integer(const Expr& expr, Node* gap) {
  const bool least = expr.aggregate == Aggregate::Min;
  Node* seen = ir_.variable(Ty::Bool, ir_.boolean(false));
  Node* best = ir_.variable(Ty::I64, nullptr, least ? "min" : "max");
  iterate_all(expr.clauses, [&] {
    Node* value = scalar(*expr.operands[0]);
    best->range = best->declared = value->range;
    best->args = {ir_.integer(least ? value->range.high : value->range.low)};
    ir_.set(seen, ir_.boolean(true));
    ir_.set(best, ir_.binary(least ? Op::Min : Op::Max, ir_.get(best), value));
  });
  need_element(ir_.get(seen), expr, gap);
  return {ir_.get(best)};
}

/// `first`, `argmin` and `argmax`, and `min` and `max` of floats and bools.
Value Generator::pick(const Expr& expr, Node* gap) {
  const Expr& element = *expr.operands[0];
  const Place result = temporary(expr.type);
  if (expr.aggregate == Aggregate::First) {
    ir_.block([&](Node* done) {
      iterate_all(expr.clauses, [&] {
        write(result, evaluate(element));
        ir_.leave(done);
      });
      without_element(expr, gap, result);
    });
    return read(result);
  }
  const bool least = expr.aggregate == Aggregate::Min || expr.aggregate == Aggregate::ArgMin;
  const bool gives_source = expr.aggregate == Aggregate::ArgMin || expr.aggregate == Aggregate::ArgMax;
  Node* seen = ir_.variable(Ty::Bool, ir_.boolean(false));
  const Ty rank_type = type_of(element.type) == Ty::F32 ? Ty::F32 : Ty::I64;
  Node* best = ir_.variable(rank_type, ir_.function().constant(rank_type, 0));
  iterate_all(expr.clauses, [&] {
    Node* value = scalar(element);
    Node* rank = value->type == Ty::Bool ? ir_.to_word(value) : value;
    Node* better = least ? ir_.test(Op::Lt, rank, ir_.get(best)) : ir_.test(Op::Lt, ir_.get(best), rank);
    ir_.if_then(ir_.binary(Op::Or, ir_.negation(ir_.get(seen)), better), [&] {
      ir_.set(seen, ir_.boolean(true));
      ir_.set(best, rank);
      write(result, gives_source ? frame_->values[expr.clauses[0].local] : Value{value});
    });
  });
  ir_.if_then(ir_.negation(ir_.get(seen)), [&] { without_element(expr, gap, result); });
  return read(result);
}

Value Generator::random_in_range(const Expr& expr, Node* gap) {
  const Clause& clause = expr.clauses[0];
  Node* from = scalar(*clause.operands[0]);
  Node* to = scalar(*clause.operands[1]);
  Node* has_element = ir_.test(clause.inclusive ? Op::Le : Op::Lt, from, to);
  need_element(has_element, expr, gap);
  // The size is unsigned, and wraps to 0 for the range of all ints.
  Node* size = ir_.binary(Op::Add, ir_.binary(Op::Sub, to, from), clause.inclusive ? 1 : 0);
  return {ir_.binary(Op::Add, from,
                     draw(size, clause.inclusive && from->range.has(ir::kMinInt) && to->range.has(ir::kMaxInt)))};
}

Value Generator::random_element(const Expr& expr, Node* gap) {
  const int64_t most = most_elements(program_, expr.clauses);
  const bool keeps = most <= kKeptWords / expr.type->words;
  const Place kept = keeps ? place_in(ir_.function().add_array(most * expr.type->words), expr.type) : Place{};
  Node* size = ir_.variable(Ty::I64, ir_.integer(0));
  size->range = size->declared = {0, most};
  iterate_all(expr.clauses, [&] {
    const Value value = evaluate(*expr.operands[0]);
    if (keeps) write(element(kept, expr.type, ir_.get(size)), value);
    ir_.set(size, ir_.binary(Op::Add, ir_.get(size), 1));
  });
  const Place result = temporary(expr.type);
  const auto choose = [&] {
    if (keeps) return write(result, read(element(kept, expr.type, draw(ir_.get(size)))));
    // The elements are pure, but one may ask what `can` be done with the generator as it was.
    const ir::Slot random{Space::Random};
    Node* before = ir_.load(Ty::I64, random, ir_.integer(0), nullptr);
    Node* left = ir_.variable(Ty::I64, draw(ir_.get(size)));
    Node* after = ir_.load(Ty::I64, random, ir_.integer(0), nullptr);
    ir_.store(random, ir_.integer(0), nullptr, before);
    ir_.block([&](Node* done) {
      iterate_all(expr.clauses, [&] {
        ir_.if_then(ir_.test(Op::Eq, ir_.get(left), int64_t{0}), [&] {
          write(result, evaluate(*expr.operands[0]));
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

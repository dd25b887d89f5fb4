// An aggregate becomes loops if it has a source that is not plain, or elements that are more than later stages take.
#include <algorithm>
#include <cstdlib>
#include <utility>

#include "compiler/desugar/expander.h"
#include "compiler/sema/shapes.h"

namespace relc::desugaring {
namespace {

class Folder {
 public:
  Folder(Rewriter& write, const Expr& expr, const expr::Aggregate& aggregate)
      : write_(write),
        type_(expr.type),
        at_(expr.at),
        which_(aggregate.aggregate),
        clauses_(aggregate.clauses),
        element_(aggregate.element) {}

  expr::Folded fold() {
    has_element_ = write_.let(write_.truth(false, at_), steps_, true);
    const bool has_default = which_ == Aggregate::Sum || which_ == Aggregate::Count || which_ == Aggregate::Any ||
                             which_ == Aggregate::All || type_->is(TypeKind::Reference);
    const Expr* result = value();
    return {std::move(steps_), has_element_, result, !has_default};
  }

 private:
  const Expr* value() {
    switch (which_) {
      case Aggregate::Sum:
        return type_->innermost()->is(TypeKind::Float) || type_->is_compound() ? rounded_sum() : exact_sum();
      case Aggregate::Count: return count();
      case Aggregate::Any:
      case Aggregate::All:
      case Aggregate::First: return search();
      case Aggregate::Min:
      case Aggregate::ArgMin: return extreme(Comparison::Less);
      case Aggregate::Max:
      case Aggregate::ArgMax: return extreme(Comparison::Greater);
      case Aggregate::Random: return choose();
    }
    std::abort();
  }

  const Expr* number(Word value) { return write_.integer(value, at_); }
  const Expr* operate(BinaryOperator op, const Expr* left, Word right) {
    return write_.binary(op, left, number(right), at_);
  }
  void add_to(const Expr* total, const Expr* term, Block& out) {
    write_.assign(total, write_.builtin(Builtin::WrappingAdd, {total, term}, at_), at_, out);
  }

  Block loops(Block body, bool notes_first = true) {
    const Stmt* note = write_.statement(stmt::Assign{{has_element_}, {write_.truth(true, at_)}}, at_);
    body.insert(notes_first ? body.begin() : body.end(), note);
    return nested_loops(write_, clauses_, std::move(body));
  }

  const Expr* rounded_sum() {
    const Expr* total = write_.variable(type_, at_, steps_);
    Block add;
    write_.assign(total, write_.binary(BinaryOperator::Add, total, element_, at_), at_, add);
    append(steps_, loops(add));
    return total;
  }

  /// The halves of the terms are added apart, so that only the total has to fit.
  const Expr* exact_sum() {
    constexpr int kHalf = 32;
    const Type* words = sema::with_scalar(write_.types(), type_, write_.types().integer());
    const Expr* high = write_.variable(words, at_, steps_);
    const Expr* low = write_.variable(words, at_, steps_);
    const auto carry = [&](const Exprs& halves, Block& out) {
      const Expr* carried = operate(BinaryOperator::ShiftRight, halves[1], kHalf);
      write_.assign(halves[0], write_.binary(BinaryOperator::Add, halves[0], carried, at_), at_, out);
      write_.assign(halves[1], operate(BinaryOperator::BitAnd, halves[1], UINT32_MAX), at_, out);
    };
    const bool are_few = clauses_.size() == 1 && !clauses_[0].source.is<source::Range>();
    Block add;
    const Expr* term = write_.hold_all({element_}, add)[0];
    write_.each_cell(type_, {high, low, term}, at_, add, [&](const Exprs& cell, Block& out) {
      add_to(cell[0], operate(BinaryOperator::ShiftRight, write_.word(cell[2]), kHalf), out);
      add_to(cell[1], operate(BinaryOperator::BitAnd, write_.word(cell[2]), UINT32_MAX), out);
      if (!are_few) carry(cell, out);
    });
    append(steps_, loops(add));
    const Expr* total = write_.variable(type_, at_, steps_);
    write_.each_cell(type_, {high, low, total}, at_, steps_, [&](const Exprs& cell, Block& out) {
      carry(cell, out);
      const Expr* upper = operate(BinaryOperator::Multiply, cell[0], Word{1} << kHalf);
      write_.assign(cell[2], write_.as(cell[2]->type, write_.binary(BinaryOperator::BitOr, upper, cell[1], at_)), at_,
                    out);
    });
    return total;
  }

  const Expr* count() {
    const Expr* total = write_.variable(type_, at_, steps_);
    Block add;
    add_to(total, write_.word(element_), add);
    append(steps_, loops(add));
    return total;
  }

  const Expr* search() {
    const bool is_first = which_ == Aggregate::First;
    const Expr* result = is_first ? write_.variable(type_, at_, steps_)
                                  : write_.let(write_.truth(which_ == Aggregate::All, at_), steps_, true);
    if (is_first && clauses_.size() == 1 && !clauses_[0].keys.empty() && clauses_[0].limit == nullptr)
      clauses_[0].limit = number(1);
    const int32_t found = write_.add_label();
    Block take;
    write_.assign(result, is_first ? element_ : write_.truth(which_ == Aggregate::Any, at_), at_, take);
    write_.add(stmt::Leave{found}, at_, take);
    if (!is_first)
      take = {write_.statement(stmt::If{which_ == Aggregate::Any ? element_ : write_.negation(element_), take}, at_)};
    write_.add(stmt::Labelled{found, loops(take)}, at_, steps_);
    return result;
  }

  const Expr* extreme(Comparison is_better) {
    const bool gives_argument = which_ == Aggregate::ArgMin || which_ == Aggregate::ArgMax;
    const Expr* best = write_.variable(element_->type, at_, steps_);
    const Expr* result = gives_argument ? write_.variable(type_, at_, steps_) : best;
    Block consider;
    const Expr* value = write_.let(element_, consider);
    Block keep;
    write_.assign(best, value, at_, keep);
    if (gives_argument) write_.assign(result, write_.read(clauses_[0].local, at_), at_, keep);
    write_.when(write_.binary(BinaryOperator::BitOr, write_.negation(has_element_),
                              write_.compare(is_better, value, best, at_), at_),
                keep, consider);
    append(steps_, loops(consider, false));
    return result;
  }

  /// From a bare array or list it takes one element. Any others are kept in a scratch vector first.
  const Expr* choose() {
    const Clause& first = clauses_[0];
    const auto* elements = first.source.as<source::Elements>();
    const bool is_bare = elements != nullptr && clauses_.size() == 1 && first.filter == nullptr &&
                         !first.has_options() && element_->is<expr::Local>() && local_of(element_) == first.local;
    const Expr* result = write_.variable(type_, at_, steps_);
    const Expr* index = write_.counter(at_);
    const Expr* count = nullptr;
    const Expr* chosen = nullptr;
    if (is_bare) {
      const Expr* list = write_.hold_all({elements->array}, steps_)[0];
      count = write_.length(list, at_);
      chosen = write_.element(list, index, at_);
    } else {
      const int32_t vector = write_.program().scratch_vectors++;
      write_.work(ScratchOp::Resize, vector, {number(0)}, at_, steps_);
      Block add;
      write_.work(ScratchOp::Push, vector, {element_}, at_, add);
      append(steps_, nested_loops(write_, clauses_, add));
      count =
          operate(BinaryOperator::Divide, write_.scratch(ScratchOp::Size, vector, {}, index->type, at_), type_->words);
      chosen =
          write_.scratch(ScratchOp::Read, vector, {operate(BinaryOperator::Multiply, index, type_->words)}, type_, at_);
    }
    count = write_.holder.freeze(count, steps_);
    const Expr* drawn = write_.counter(at_);
    const expr::Aggregate draw{
        Aggregate::Random, {{source::Range{number(0), count}, local_of(drawn), nullptr, at_}}, drawn};
    Block take;
    write_.add(stmt::Let{local_of(index), write_.make(draw, index->type, at_)}, at_, take);
    write_.assign(result, chosen, at_, take);
    write_.assign(has_element_, write_.compare(Comparison::Greater, count, number(0), at_), at_, steps_);
    write_.when(has_element_, take, steps_);
    return result;
  }

  Rewriter& write_;
  const Type* type_;
  Span at_;
  Aggregate which_;
  std::vector<Clause> clauses_;
  const Expr* element_;
  const Expr* has_element_ = nullptr;
  Block steps_;
};

}  // namespace

const Expr* expand_aggregate(Rewriter& write, const Expr& expr, const expr::Aggregate& aggregate) {
  const Type* element = aggregate.element->type;
  const bool is_simple = aggregate.aggregate == Aggregate::Sum ? element->is_scalar() : !element->is_compound();
  if (is_simple && std::ranges::all_of(aggregate.clauses, is_plain)) return nullptr;
  return write.remake(expr, Folder(write, expr, aggregate).fold());
}

}  // namespace relc::desugaring

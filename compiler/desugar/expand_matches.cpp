// A `match` becomes a chain of `if`s. Its arms cover every value, so the last needs no test.
#include <algorithm>
#include <limits>
#include <ranges>
#include <utility>

#include "compiler/desugar/expander.h"

namespace relc::desugaring {
namespace {

/// The value that is matched. Guards are pure, so it can stay where it is until an arm has taken its fields.
class Subject {
 public:
  Subject(Rewriter& write, const Expr* value, Block& out)
      : write_(write), at_(value->at), value_(write.hold_all({value}, out)[0]) {
    const bool is_union = value->type->is(TypeKind::Union);
    word_ = write.holder.freeze(write.word(is_union ? write.member(value_, rel::kUnionCase, at_) : value_), out);
  }

  const Expr* passes(const ArmTest& test) {
    Exprs any;
    for (const Alternative& pattern : test.alternatives) any.push_back(fits(pattern));
    const Expr* fitting = write_.join(false, any);
    return test.guard == nullptr ? fitting
                                 : write_.join(true, Exprs{fitting, write_.sequence(bindings(test), test.guard)});
  }

  Block bindings(const ArmTest& test) {
    Block out;
    for (const auto& [local, last_member] : test.alternatives.back().bindings) {
      const Expr* field = write_.member(value_, last_member, at_);
      for (const Alternative& pattern : test.alternatives | std::views::reverse | std::views::drop(1)) {
        const int32_t member = std::ranges::find(pattern.bindings, local, &Binding::local)->member;
        field = write_.choice(fits(pattern), write_.member(value_, member, at_), field);
      }
      write_.add(stmt::Let{local, field}, at_, out);
    }
    return out;
  }

 private:
  const Expr* fits(const Alternative& pattern) {
    const auto test = [&](Comparison op, Word end) { return write_.compare(op, word_, write_.integer(end, at_), at_); };
    if (pattern.low == pattern.high) return test(Comparison::Equal, pattern.low);
    return write_.binary(BinaryOperator::BitAnd, test(Comparison::GreaterEqual, pattern.low),
                         test(Comparison::LessEqual, pattern.high), at_);
  }

  Rewriter& write_;
  Span at_;
  const Expr* value_;
  const Expr* word_ = nullptr;  ///< The value itself, or its case.
};

}  // namespace

const Expr* expand_match(Rewriter& write, const expr::Match& match) {
  Block before;
  Subject subject(write, match.subject, before);
  const Expr* chain = nullptr;
  for (const auto& [test, value] : match.arms | std::views::reverse) {
    const Expr* taken = write.sequence(subject.bindings(test), value);
    chain = chain == nullptr ? taken : write.choice(subject.passes(test), taken, chain);
  }
  return write.sequence(std::move(before), chain);
}

void expand_match(Rewriter& write, const stmt::Match& match, Span span, Block& out) {
  Subject subject(write, match.subject, out);
  Block chain;
  for (const stmt::Match::Arm& arm : match.arms | std::views::reverse) {
    Block taken = subject.bindings(arm.test);
    append(taken, arm.body);
    if (&arm != &match.arms.back()) taken = {write.statement(stmt::If{subject.passes(arm.test), taken, chain}, span)};
    chain = std::move(taken);
  }
  append(out, chain);
}

}  // namespace relc::desugaring

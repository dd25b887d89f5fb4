// Puts terms to Z3, in linear integer arithmetic with unknown functions.
#include "compiler/prove/solver.h"

#include <z3++.h>

#include <algorithm>
#include <optional>

#include "compiler/base/text.h"
#include "compiler/prove/algebra.h"
#include "compiler/prove/grounding.h"

namespace relc::prove {
namespace {

/// Making a term costs about as much as this many of Z3's units.
constexpr int64_t kWorkInStep = 3;
/// What setting up a question costs, however small it is.
constexpr int64_t kWorkInQuestion = 2000;
constexpr int kRounds = 8;

/// One question.
class Query {
 public:
  Query(z3::context& context, int64_t work_in_round) : context_(context), solver_(context, z3::solver::simple()) {
    z3::params parameters(context);
    parameters.set("rlimit", static_cast<unsigned>(work_in_round));
    parameters.set("arith.solver", 2U);
    parameters.set("ctrl_c", false);  // Or Z3 would take the signal for itself, and only give up on this question.
    solver_.set(parameters);
    work_before_ = work_of_context();
  }

  int64_t work() const { return work_of_context() - work_before_; }

  Verdict check(const std::vector<Term>& lemmas) {
    for (const Term lemma : lemmas) solver_.add(truth(lemma));
    const z3::check_result result = solver_.check();
    if (result == z3::sat) model_ = solver_.get_model();
    return result == z3::unsat ? Verdict::Impossible : result == z3::sat ? Verdict::Possible : Verdict::Unknown;
  }

  /// The model of the last check that found one.
  Model model(const std::vector<Term>& watched) {
    Model model;
    if (!model_) return model;
    for (const Term term : watched) model.watched.push_back(value_of(term));
    for (size_t i = 0; i < applications_.size(); ++i) {
      Model::Application entry{.term = applications_[i], .value = value_of(applications_[i])};
      for (const Term operand : entry.term->operands) entry.operands.push_back(value_of(operand));
      model.applications.push_back(std::move(entry));
    }
    return model;
  }

 private:
  int64_t work_of_context() const {
    const z3::stats statistics = solver_.statistics();
    for (unsigned i = 0; i < statistics.size(); ++i) {
      if (statistics.key(i) != "rlimit count") continue;
      return statistics.is_uint(i) ? statistics.uint_value(i) : static_cast<int64_t>(statistics.double_value(i));
    }
    return 0;
  }

  /// A value that does not fit a word is cut to fit.
  Integer value_of(Term term) {
    const z3::expr value = model_->eval(number(term), true);
    int64_t word = 0;
    if (!value.is_numeral_i64(word)) word = (value > 0).simplify().is_true() ? INT64_MAX : INT64_MIN;
    return Integer(word);
  }

  z3::expr constant(const Integer& value) {
    const std::optional<int64_t> word = narrow(value);
    return word ? context_.int_val(*word) : context_.int_val(decimal(value).c_str());
  }

  z3::expr number(Term term) {
    if (term.is_number()) return constant(term->constant);
    const z3::expr value = translate(term);
    return value.is_bool() ? z3::ite(value, context_.int_val(1), context_.int_val(0)) : value;
  }

  z3::expr truth(Term term) { return term.is_number() ? context_.bool_val(term.equals(1)) : translate(term); }

  z3::expr translate(Term term) {
    if (const auto known = translated_.find(term); known != translated_.end()) return known->second;
    if (term.is(Op::Apply)) applications_.push_back(term);
    return translated_.emplace(term, build(term)).first->second;
  }

  z3::expr build(Term term) {
    z3::expr_vector parts(context_);
    switch (term->op) {
      case Op::Linear:
        if (term->is_truth) return !truth(term.operand(0));
        for (size_t i = 0; i < term->weights.size(); ++i)
          parts.push_back(constant(term->weights[i]) * number(term.operand(i)));
        return z3::sum(parts) + constant(term->constant);
      case Op::Choice: return z3::ite(truth(term.operand(0)), number(term.operand(1)), number(term.operand(2)));
      case Op::IsZero: return is_equal(term.operand(0));
      case Op::NotNegative: return number(term.operand(0)) >= 0;
      case Op::And:
        for (const Term operand : term->operands) parts.push_back(truth(operand));
        return z3::mk_and(parts);
      case Op::Apply: return unknown(concat("symbol ", term->index), term->operands, term->is_truth);
      case Op::Product: return product(term->operands);
      case Op::Floor:
        if (term.operand(1).is_number()) return number(term.operand(0)) / number(term.operand(1));
        return unknown("floor", term->operands, false);
      case Op::Quotient: return unknown("quotient", term->operands, false);
      case Op::Variable:
      case Op::Sum:
      case Op::Exists:
      case Op::Always: break;
    }
    return unknown(concat("term ", term->id), {}, term->is_truth);
  }

  /// `a == b` reaches congruence closure directly, which `a - b == 0` does not.
  z3::expr is_equal(Term difference) {
    const bool is_pair = difference.is(Op::Linear) && difference->operands.size() == 2 && difference->constant == 0 &&
                         difference->weights[0] == -difference->weights[1];
    return is_pair ? number(difference.operand(0)) == number(difference.operand(1)) : number(difference) == 0;
  }

  z3::expr product(std::vector<Term> factors) {
    const std::string name = concat("product ", factors.size());
    z3::expr value = unknown(name, factors, false);
    std::reverse(factors.begin(), factors.end());
    solver_.add(value == unknown(name, factors, false));
    return value;
  }

  z3::expr unknown(const std::string& name, const std::vector<Term>& operands, bool is_truth) {
    z3::sort_vector domain(context_);
    z3::expr_vector arguments(context_);
    for (const Term operand : operands) {
      domain.push_back(context_.int_sort());
      arguments.push_back(number(operand));
    }
    return context_.function(name.c_str(), domain, is_truth ? context_.bool_sort() : context_.int_sort())(arguments);
  }

  z3::context& context_;
  z3::solver solver_;
  int64_t work_before_ = 0;
  std::optional<z3::model> model_;
  TermMap<z3::expr> translated_;
  std::vector<Term> applications_;
};

Term has_sign(Term gain, Sign sign) {
  if (sign == Sign::NotZero) return negation(is_zero(gain));
  return not_negative((sign == Sign::Positive ? gain : -gain) + -1);
}

}  // namespace

class Solver::Context : public z3::context {};

Solver::Solver() = default;
Solver::~Solver() = default;

Answer Solver::solve(Term assumptions, Term gain, Sign sign, const std::vector<Term>& watched) {
  Answer answer;
  std::optional<Query> query;
  const StepLimit limit(assumptions.terms(), budget_.each / kWorkInStep);
  try {
    const Term claim = both(assumptions, has_sign(gain, sign));
    if (claim.is_number()) return {claim.equals(0) ? Verdict::Impossible : Verdict::Possible};
    if (is_spent()) return answer;
    if (!has_started()) context_ = std::make_unique<Context>();
    query.emplace(*context_, budget_.each);
    Grounding grounding(claim, gain);
    for (int round = 0; round < kRounds; ++round) {
      const std::vector<Term> lemmas = grounding.next_round();
      if (lemmas.empty()) continue;
      answer.verdict = query->check(lemmas);
      if (answer.verdict != Verdict::Possible || !grounding.has_binders()) break;
    }
  } catch (const OutOfSteps&) {
    answer.verdict = Verdict::Unknown;
  }
  const int64_t work = kWorkInQuestion + limit.used() * kWorkInStep + (query ? query->work() : 0);
  budget_.all -= work;
  work_ += work;
  if (query && answer.verdict != Verdict::Impossible) answer.model = query->model(watched);
  return answer;
}

}  // namespace relc::prove

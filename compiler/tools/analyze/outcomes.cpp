// Takes a call's gains apart by their conditions.
#include "compiler/tools/analyze/outcomes.h"

#include <algorithm>

#include "compiler/prove/algebra.h"
#include "compiler/prove/binders.h"

namespace relc::analyze {
namespace {

using prove::Op;
using prove::Term;

constexpr int32_t kMostCases = 64;

/// A condition that the value hangs on, or null.
Term first_condition(Term gain) {
  for (const prove::Combination::Part& part : prove::Combination(gain).parts) {
    if (part.atom->is_truth) return part.atom;
    if (part.atom.is(Op::Choice)) return part.atom.operand(0);
  }
  return {};
}

bool is_drawn(Term term) {
  return contains(term, [](Term part) { return part.is(Op::Apply) && part.terms().symbol(part).is_drawn; });
}

class CaseSplitter {
 public:
  explicit CaseSplitter(prove::Session& session) : session_(session) {}

  /// `assumptions` may hold.
  void split(Term assumptions, std::vector<Term> gains) {
    if (outcomes.is_random && !outcomes.is_complete) cases_left_ = 0;  // No other case can change the answer.
    if (--cases_left_ < 0) return give_up();
    for (const Term gain : gains) {
      const Term condition = first_condition(gain);
      if (!condition.is_null()) return split_on(condition, assumptions, gains);
    }
    Row effect;
    for (int32_t i = 0; i < std::ssize(gains); ++i) {
      const std::optional<Integer> amount = session_.only_value(assumptions, gains[i]);
      if (!amount && is_drawn(gains[i])) outcomes.is_random = true;
      if (!amount) return give_up();
      if (*amount != 0) effect[i] = *amount;
    }
    if (std::count(outcomes.effects.begin(), outcomes.effects.end(), effect) == 0) outcomes.effects.push_back(effect);
  }

  Outcomes outcomes;

 private:
  void give_up() { outcomes.is_complete = false; }

  void split_on(Term condition, Term assumptions, const std::vector<Term>& gains) {
    for (const bool holds : {true, false}) {
      const Term case_assumptions = both(assumptions, holds ? condition : negation(condition));
      if (cases_left_ >= 0 && !session_.is_possible(case_assumptions)) continue;
      if (is_drawn(condition)) outcomes.is_random = true;
      std::vector<Term> case_gains;
      for (const Term gain : gains) case_gains.push_back(substitute(gain, condition, gain.terms().truth(holds)));
      split(case_assumptions, std::move(case_gains));
    }
  }

  prove::Session& session_;
  int32_t cases_left_ = kMostCases;
};

}  // namespace

Outcomes outcomes_of(prove::Session& session, const std::vector<Stock>& stocks, const Call& call) {
  std::vector<Term> gains = call.gains;
  for (size_t i = 0; i < stocks.size(); ++i) {
    if (stocks[i].role == StockRole::Attribute) gains[i] = session.terms().number(0);
  }
  CaseSplitter splitter(session);
  splitter.split(call.assumptions, std::move(gains));
  Outcomes& outcomes = splitter.outcomes;
  if (outcomes.is_complete && outcomes.effects.size() <= 1) outcomes.is_random = false;
  return outcomes.is_random ? Outcomes{.is_complete = false, .is_random = true} : outcomes;
}

}  // namespace relc::analyze

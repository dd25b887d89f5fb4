// Runs functions within a budget, and sums up those that are too big to follow.
#include "compiler/prove/session.h"

#include <algorithm>

#include "compiler/prove/algebra.h"
#include "compiler/prove/executor.h"
#include "compiler/prove/values.h"

namespace relc::prove {
namespace {

constexpr int64_t kStepsPerRun = 3'000'000;
constexpr Strategy kMeasuring{.largest_call = 100'000, .most_iterations = 4096, .is_measuring = true};

}  // namespace

bool Summary::is_complete() const { return std::find(gains.begin(), gains.end(), Term()) == gains.end(); }

bool is_public_rule(const Function& function) { return !function.is_private && function.is_transaction(); }

Term Session::constant(int32_t index) {
  Term& value = constants_[index];
  if (value.is_null()) value = constant_of(terms_, program_.constants[index].value);
  return value;
}

std::optional<Quantity> Session::measure(int32_t formula) {
  const std::optional<Run> reading = run(formula, kMeasuring);
  if (!reading) return std::nullopt;
  try {
    const StepLimit limit(terms_, kStepsPerRun);
    return quantity_of(world_, reading->result);
  } catch (const OutOfSteps&) {
    return std::nullopt;
  }
}

void Session::track(std::vector<Quantity> quantities) {
  quantities_ = std::move(quantities);
  summaries_.clear();
}

bool Session::may_change(int32_t function, const Quantity& quantity) {
  return effects_.of_function(function).cells.anyCommon(quantity.cells);
}

std::optional<Run> Session::run(int32_t function, const Strategy& strategy, std::vector<Term> arguments) {
  try {
    const StepLimit limit(terms_, kStepsPerRun);
    Run run = Executor(*this, strategy).run(function, std::move(arguments));
    run.steps = limit.used();
    return run;
  } catch (const OutOfSteps&) {
    return std::nullopt;
  }
}

const Summary& Session::summary(int32_t function) {
  if (const auto known = summaries_.find(function); known != summaries_.end()) return known->second;
  const StepLimit limit(terms_, INT64_MAX);
  Summary summary;
  for (const Quantity& quantity : quantities_) {
    summary.gains.push_back(may_change(function, quantity) ? Term() : terms_.number(0));
  }
  for (const Strategy& strategy : {kDirect, kModular}) {
    if (summary.is_complete()) break;
    const std::optional<Run> call = run(function, strategy, summary.parameters);
    if (!call) continue;
    summary.parameters = call->arguments;
    for (size_t i = 0; i < quantities_.size(); ++i) {
      if (summary.gains[i].is_null()) summary.gains[i] = summarised_gain(*call, i);
    }
  }
  return summaries_[function] = std::move(summary);
}

Term Session::summarised_gain(const Run& run, size_t quantity) {
  const Term gain = run.gains[quantity];
  const bool needs_more = contains(gain, [&](Term part) {
    const bool is_argument = std::find(run.arguments.begin(), run.arguments.end(), part) != run.arguments.end();
    return part.is(Op::Apply) && !(is_argument && part->operands.empty());
  });
  if (!needs_more) return gain;
  return is_balanced(run.assumptions, gain) ? terms_.number(0) : Term();
}

bool Session::is_balanced(Term assumptions, Term gain) {
  return solver_.solve(assumptions, gain, Sign::NotZero).verdict == Verdict::Impossible;
}

bool Session::is_possible(Term assumptions) { return !is_balanced(assumptions, terms_.number(1)); }

std::optional<Integer> Session::only_value(Term assumptions, Term term) {
  if (term.is_number()) return term->constant;
  const std::vector<Integer> sample = solver_.solve(assumptions, term, Sign::NotZero, {term}).model.watched;
  const Integer value = sample.empty() ? Integer(0) : sample[0];
  return is_balanced(assumptions, term - terms_.number(value)) ? std::optional(value) : std::nullopt;
}

}  // namespace relc::prove

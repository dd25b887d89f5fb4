// Each loop is a vertex of a linear program. Barring one of its steps at a time then leads to the others.
#include "compiler/tools/analyze/loops.h"

#include <algorithm>
#include <deque>
#include <set>

namespace relc::analyze {
namespace {

using matrix::add_multiple;
using matrix::cheapest_mix;
using matrix::entry;

/// Indexes of steps.
using StepSet = std::set<int32_t>;

constexpr size_t kMostLoops = 12;
constexpr size_t kMostSearches = 200;

StepSet support_of(const Row& mix) {
  StepSet steps;
  for (const auto& [step, times] : mix) steps.insert(step);
  return steps;
}

class LoopFinder {
 public:
  LoopFinder(const std::vector<Step>& steps, Economy& economy)
      : steps_(steps), economy_(economy), resources_(static_cast<int32_t>(economy.resources.size())) {}

  /// Takes each random yield in one way.
  void find_all(Luck luck) {
    StepSet spenders;
    for (int32_t step = 0; step < std::ssize(steps_); ++step) {
      if (steps_[step].luck != Luck::None && steps_[step].luck != luck) continue;
      const Row& effect = steps_[step].effect;
      const auto takes = [&](const auto& change) { return change.second < 0 || change.first >= resources_; };
      if (std::any_of(effect.begin(), effect.end(), takes)) spenders.insert(step);
    }
    std::deque<StepSet> waiting = {sustainable(spenders)};
    std::set<StepSet> tried;
    for (; !waiting.empty() && tried.size() < kMostSearches && economy_.loops.size() < kMostLoops;
         waiting.pop_front()) {
      if (!tried.insert(waiting.front()).second) continue;
      const StepSet loop = smallest_loop(waiting.front());
      std::set<std::pair<std::string, Row>> moves;
      for (const int32_t step : loop)
        moves.emplace(steps_[step].call, steps_[step].luck == Luck::None ? steps_[step].effect : Row());
      if (!loop.empty() && found_.insert(moves).second) report(loop);
      for (const int32_t step : loop) waiting.push_back(without(waiting.front(), step));
    }
    economy_.may_have_more_loops |= !waiting.empty();
  }

 private:
  /// A row for each stock, with a column for each step.
  std::map<int32_t, Row> matrix(const StepSet& allowed) const {
    std::map<int32_t, Row> rows;
    for (const int32_t step : allowed) {
      for (const auto& [stock, amount] : steps_[step].effect) rows[stock][step] = amount;
    }
    return rows;
  }

  /// Leaves out each step that spends what no other makes.
  StepSet sustainable(StepSet allowed) const {
    for (size_t before = SIZE_MAX; allowed.size() < before;) {
      before = allowed.size();
      for (const auto& [stock, row] : matrix(allowed)) {
        if (std::any_of(row.begin(), row.end(), [](const auto& change) { return change.second > 0; })) continue;
        for (const auto& [step, amount] : row) allowed.erase(step);
      }
    }
    return allowed;
  }

  StepSet without(StepSet allowed, int32_t step) const {
    allowed.erase(step);
    return sustainable(std::move(allowed));
  }

  /// A mix that gains this resource, or any.
  std::optional<Row> mix_of(const StepSet& allowed, std::optional<int32_t> wanted = std::nullopt) const {
    std::vector<Row> limits;
    Row target;
    for (const auto& [stock, row] : matrix(allowed)) {
      limits.push_back(row);
      if (stock >= resources_) add_multiple(limits.emplace_back(), row, Integer(-1));
      if (stock < resources_ && wanted.value_or(stock) == stock) add_multiple(target, row, Integer(1));
    }
    return cheapest_mix(limits, target, static_cast<int32_t>(steps_.size()));
  }

  /// Steps that make a loop, and of which none can be spared. Empty if there is no loop.
  StepSet smallest_loop(const StepSet& allowed) const {
    StepSet loop = support_of(mix_of(allowed).value_or(Row()));
    for (const int32_t step : StepSet(loop)) {
      if (!loop.contains(step)) continue;
      if (const std::optional<Row> smaller = mix_of(without(loop, step))) loop = support_of(*smaller);
    }
    return loop;
  }

  /// A gain can be taken in any resource of the loop. The one that the most steps of all touch is likely its money.
  void report(const StepSet& loop) {
    std::map<int32_t, int32_t> uses;
    for (const Step& step : steps_) {
      for (const auto& [stock, amount] : step.effect) ++uses[stock];
    }
    std::vector<int32_t> candidates;
    for (const auto& [stock, row] : matrix(loop)) candidates.push_back(stock);
    std::sort(candidates.begin(), candidates.end(),
              [&](int32_t a, int32_t b) { return std::pair(-uses[a], a) < std::pair(-uses[b], b); });
    for (const int32_t money : candidates) {
      if (const std::optional<Row> mix = mix_of(loop, money)) return add_loop(*mix, money);
    }
  }

  /// Orders the steps so that, money aside, each finds what it needs made by those before it, where that can be.
  void add_loop(Row mix, int32_t money) {
    ProfitLoop loop;
    bool spends = false;
    while (!mix.empty()) {
      const auto lacks = [&](const auto& candidate) {
        const Row& effect = steps_[candidate.first].effect;
        return std::count_if(effect.begin(), effect.end(), [&](const auto& change) {
          return change.first != money && entry(loop.gain, change.first) + change.second * candidate.second < 0;
        });
      };
      const auto next = std::min_element(mix.begin(), mix.end(), [&](auto& a, auto& b) { return lacks(a) < lacks(b); });
      Step& step = loop.recipe.emplace_back(steps_[next->first]);
      step.times = next->second;
      add_multiple(loop.gain, step.effect, step.times);
      step.effect.erase(step.effect.lower_bound(resources_), step.effect.end());
      for (const auto& [resource, amount] : step.effect) spends = spends || amount < 0;
      mix.erase(next);
    }
    if (spends) economy_.loops.push_back(std::move(loop));
  }

  const std::vector<Step>& steps_;
  Economy& economy_;
  int32_t resources_;
  std::set<std::set<std::pair<std::string, Row>>> found_;
};

}  // namespace

void find_profit_loops(const std::vector<Step>& steps, Economy& economy) {
  LoopFinder finder(steps, economy);
  finder.find_all(Luck::Least);
  if (std::ranges::count(steps, Luck::Mean, &Step::luck) > 0) finder.find_all(Luck::Mean);
}

}  // namespace relc::analyze

// A table of recipes is a row for each member. A count scales the row, so a few of its values speak for all.
#include "compiler/tools/analyze/tables.h"

#include <algorithm>

#include "compiler/tools/analyze/calls.h"

namespace relc::analyze {
namespace {

constexpr size_t kMostChoicesForSolver = 16;
constexpr size_t kMostNumbers = 2;

/// A gain with each unfollowed draw at its least, at its most, and twice its mean.
struct Spread {
  Integer least, most, twice_mean;
};

Spread spread_of(const Row& gain, const prove::Path& path) {
  const Integer base = matrix::entry(gain, prove::kOneColumn);
  Spread spread{base, base, base * 2};
  for (const auto& [column, ends] : path.draws) {
    const Integer weight = matrix::entry(gain, column);
    spread.least += weight * (weight < 0 ? ends.second : ends.first);
    spread.most += weight * (weight < 0 ? ends.first : ends.second);
    spread.twice_mean += weight * (Integer(ends.first) + ends.second);
  }
  return spread;
}

/// What some paths, of which the draws pick one, do to each stock.
struct Yield {
  Yield(const std::vector<prove::Path>& paths, const std::map<int32_t, int32_t>& stocks) {
    Integer all(1);
    std::set<int32_t> slots;
    for (const prove::Path& path : paths) {
      all = lcm(all, path.all_cases);
      for (const auto& [slot, row] : path.rows) slots.insert(slot);
    }
    for (const prove::Path& path : paths) calls += path.cases * (all / path.all_cases) * 2;
    Integer common = calls;
    for (const int32_t slot : slots) {
      if (!stocks.contains(slot)) continue;
      std::optional<Spread> total;
      for (const prove::Path& path : paths) {
        Spread one = spread_of(path.rows.contains(slot) ? path.gain(slot) : Row(), path);
        one.twice_mean *= path.cases * (all / path.all_cases);
        total = total ? Spread{std::min(total->least, one.least), std::max(total->most, one.most),
                               total->twice_mean + one.twice_mean}
                      : one;
      }
      if (total->least != 0) least[stocks.at(slot)] = total->least;
      if (total->most != 0) most[stocks.at(slot)] = total->most;
      if (total->twice_mean != 0) mean[stocks.at(slot)] = total->twice_mean;
      common = gcd(common, abs(total->twice_mean));
    }
    calls /= common;
    for (auto& [stock, amount] : mean) amount /= common;
  }

  Row least, most;
  Row mean;  ///< Of so many calls.
  Integer calls{0};
};

}  // namespace

std::optional<TableRule> TableRule::of(const prove::Matrices& matrices, int32_t rule) {
  std::optional<std::vector<prove::Path>> paths = matrices.paths_of(rule);
  if (!paths) return std::nullopt;
  const Function& function = matrices.program().functions[rule];
  TableRule table(matrices, rule);
  std::map<prove::Arguments, std::set<int32_t>> numbers;
  // A guard with an `and` or an `or` gives several paths that do the same.
  std::set<std::tuple<prove::Arguments, std::map<int32_t, Row>>> seen;
  for (prove::Path& path : *paths) {
    if (path.is_conditional && (path.all_cases != 1 || (table.general_.contains(path.arguments) &&
                                                        !seen.contains({path.arguments, path.rows}))))
      return std::nullopt;
    if (path.is_conditional && !seen.emplace(path.arguments, path.rows).second) continue;
    for (const auto& [slot, row] : path.rows) {
      for (const auto& [column, weight] : path.gain(slot)) {
        const int32_t parameter = column - matrices.slots();
        if (column == prove::kOneColumn || path.draws.contains(column)) continue;
        if (parameter < 0 || parameter >= std::ssize(function.parameters)) return std::nullopt;
        numbers[path.arguments].insert(parameter);
      }
    }
    table.general_[path.arguments].push_back(std::move(path));
  }
  for (const auto& [arguments, own] : table.general_) {
    const std::set<int32_t>& open = numbers[arguments];
    if (open.empty()) table.concrete_[arguments][arguments] = own;
    if (open.size() > kMostNumbers ||
        (!open.empty() && !table.sample(arguments, {open.begin(), open.end()}, arguments)))
      return std::nullopt;
  }
  return table;
}

bool TableRule::sample(const prove::Arguments& given, const std::vector<int32_t>& numbers,
                       const prove::Arguments& general) {
  if (numbers.empty()) {
    std::optional<std::vector<prove::Path>> paths = matrices_->paths_of(rule_, given);
    if (paths && !paths->empty() && paths->front().is_conditional) paths->resize(1);
    if (paths && !paths->empty()) concrete_[general][given] = std::move(*paths);
    return paths.has_value();
  }
  for (const Word value : values_of(*matrices_->program().functions[rule_].locals[numbers.back()].type, {})) {
    prove::Arguments more = given;
    more[numbers.back()] = value;
    if (!sample(more, {numbers.begin(), numbers.end() - 1}, general)) return false;
  }
  // Its guards want a value that was not tried.
  return given != general || concrete_.contains(general);
}

bool TableRule::is_large_or_random() const {
  return general_.size() > kMostChoicesForSolver || std::ranges::any_of(general_, [](const auto& choice) {
           return choice.second.size() > 1 || !choice.second[0].draws.empty();
         });
}

std::set<int32_t> TableRule::written_slots() const {
  std::set<int32_t> slots;
  for (const auto& [arguments, paths] : general_) {
    for (const prove::Path& path : paths) {
      for (const auto& [slot, row] : path.rows) slots.insert(slot);
    }
  }
  return slots;
}

std::string TableRule::text_of(const rel::Schema& schema, const prove::Arguments& arguments) const {
  std::vector<std::optional<Word>> leaves(matrices_->program().functions[rule_].parameters.size());
  for (const auto& [index, value] : arguments) leaves[index] = value;
  return call_text(matrices_->program(), schema, rule_, leaves);
}

TableRule::Findings TableRule::findings(const rel::Schema& schema, const std::map<int32_t, int32_t>& stocks) const {
  Findings found;
  for (const auto& [general, paths] : general_) {
    for (const prove::Path& path : paths) {
      std::map<int32_t, Row> by_column;
      for (const auto& [slot, row] : path.rows) {
        for (const auto& [column, weight] : stocks.contains(slot) ? path.gain(slot) : Row())
          by_column[column][stocks.at(slot)] = weight;
      }
      for (auto& [column, direction] : by_column) found.directions.push_back(std::move(direction));
    }
    Move move{matrices_->program().functions[rule_].name, text_of(schema, general)};
    std::vector<Row> effects;
    std::set<std::pair<Luck, Row>> directions;
    for (const auto& [arguments, outcomes] : concrete_.at(general)) {
      const Yield yield(outcomes, stocks);
      effects.insert(effects.end(), {yield.least, yield.most});
      const auto add_step = [&](const Row& effect, Luck luck, const Integer& calls) {
        if (effect.empty() || !directions.emplace(luck, matrix::primitive(effect)).second) return;
        found.steps.push_back({.call = text_of(schema, arguments),
                               .move = move.call,
                               .times = Integer(1),
                               .effect = effect,
                               .luck = luck,
                               .calls = calls});
      };
      add_step(yield.least, yield.least == yield.most ? Luck::None : Luck::Least, Integer(1));
      if (yield.least != yield.most) add_step(yield.mean, Luck::Mean, yield.calls);
    }
    for (const Row& effect : effects) {
      for (const auto& [stock, amount] : effect) {
        const auto [change, is_new] = move.changes.try_emplace(stock);
        (amount > 0 ? change->second.may_grow : change->second.may_shrink) = true;
        const auto is_same = [&](const Row& other) { return matrix::entry(other, stock) == amount; };
        if (is_new && std::ranges::all_of(effects, is_same)) change->second.amount = amount;
      }
    }
    found.moves.push_back(std::move(move));
  }
  return found;
}

}  // namespace relc::analyze

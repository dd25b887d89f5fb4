// Puts amounts, formulas and flows into words.
#include "compiler/tools/analyze/phrases.h"

#include <algorithm>

#include "compiler/base/text.h"

namespace relc::analyze {

using matrix::scaled;
using prove::decimal;

std::vector<Flow> flows_of(const Economy& economy, Direction direction) {
  std::vector<Flow> flows;
  for (const Move& move : economy.moves) {
    for (const auto& [resource, change] : move.changes) {
      if (!(direction == Direction::Source ? change.may_grow : change.may_shrink)) continue;
      flows.push_back(
          {&move, resource, change.amount ? amount_text(economy.resources[resource], abs(*change.amount)) : ""});
    }
  }
  std::sort(flows.begin(), flows.end(),
            [](const Flow& a, const Flow& b) { return std::pair(a.resource, a.move) < std::pair(b.resource, b.move); });
  return flows;
}

std::vector<std::string> flow_phrases(const std::vector<Flow>& flows, int32_t resource, Direction direction) {
  std::vector<std::string> phrases;
  for (const Flow& flow : flows) {
    if (flow.resource != resource) continue;
    phrases.push_back(flow.size.empty()
                          ? flow.move->call
                          : concat(flow.move->call, direction == Direction::Source ? " +" : " -", flow.size));
  }
  return phrases;
}

std::string amount_text(const Resource& resource, const Integer& amount) {
  if (!resource.is_fixed) return decimal(amount);
  std::string digits = decimal(abs(amount) % rel::kFixedOne + rel::kFixedOne).substr(1);
  while (digits.size() > 1 && digits.back() == '0') digits.pop_back();
  return concat(amount < 0 ? "-" : "", decimal(abs(amount) / rel::kFixedOne), '.', digits);
}

std::string amounts_text(const Economy& economy, const Row& effect, Direction direction) {
  std::vector<std::string> amounts;
  for (const auto& [index, amount] : effect) {
    const Resource& resource = economy.resources[index];
    if ((amount > 0) == (direction == Direction::Source))
      amounts.push_back(concat(amount_text(resource, abs(amount)), ' ', resource.name));
  }
  return amounts.empty() ? "nothing" : join(amounts, ", ");
}

std::string formula_text(const Economy& economy, const Row& weights) {
  std::string text;
  for (const auto& [resource, weight] : weights) {
    if (!text.empty()) text += weight < 0 ? " - " : " + ";
    if (abs(weight) != 1) append(text, decimal(abs(weight)), " * ");
    text += economy.resources[resource].name;
  }
  return text;
}

std::string step_text(const Step& step) { return concat(decimal(step.times * step.calls), " × ", step.call); }

std::string_view step_note(const Step& step) {
  if (step.luck != Luck::None) return step.luck == Luck::Mean ? "on average" : "at the least";
  return step.is_conditional ? "only in some worlds" : "";
}

std::string coverage_text(const Economy& economy) {
  if (economy.gaps.empty()) return "";
  std::string covered = concat("Covered in full: ", economy.rules - std::ssize(economy.gaps), " of ",
                               counted(economy.rules, "rule"), ".");
  if (economy.plays_tried == 0) return covered;
  return concat(covered, " For the rest, ", counted(economy.plays_tried, "short play"),
                economy.plays_tried == 1 ? " was" : " were", " tried.");
}

std::string step_amounts(const Economy& economy, const Step& step, Direction direction) {
  return amounts_text(economy, scaled(step.effect, step.times), direction);
}

Row spending_of(const ProfitLoop& loop) {
  Row spending;
  for (const Step& step : loop.recipe) {
    for (const auto& [resource, amount] : step.effect) {
      if (amount < 0) spending[resource] -= amount * step.times;
    }
  }
  return spending;
}

}  // namespace relc::analyze

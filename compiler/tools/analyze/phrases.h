// The wording that the text, the JSON and the page share.
#pragma once

#include <string>
#include <vector>

#include "compiler/tools/analyze/economy.h"

namespace relc::analyze {

enum class Direction : uint8_t { Source, Sink };

/// One move that makes or spends one resource.
struct Flow {
  const Move* move = nullptr;
  int32_t resource = 0;
  std::string size;  ///< Empty if it varies.
};

/// By resource, and then by move.
std::vector<Flow> flows_of(const Economy& economy, Direction direction);
/// "sell(wood) +1" and "tick()", for one resource among `flows`.
std::vector<std::string> flow_phrases(const std::vector<Flow>& flows, int32_t resource, Direction direction);

/// As the console shows a number of the resource's type.
std::string amount_text(const Resource& resource, const Integer& amount);
/// "1 gold, 2 bag[ore]": the entries of `effect` that have this direction.
std::string amounts_text(const Economy& economy, const Row& effect, Direction direction);
/// "gold + 3 * bag[wood]".
std::string formula_text(const Economy& economy, const Row& weights);
/// "2 × buy(ore)".
std::string step_text(const Step& step);
/// What the step spends or makes, all its times together.
std::string step_amounts(const Economy& economy, const Step& step, Direction direction);
/// All that one lap spends, before what it makes is counted.
Row spending_of(const ProfitLoop& loop);

/// When the step has its effect, unless that is always.
std::string_view step_note(const Step& step);
/// What the search for loops covered, unless that is everything.
std::string coverage_text(const Economy& economy);

constexpr std::string_view kScriptNote = "found by playing, after these lines in `relc run`:";
constexpr std::string_view kMoreLoopsNote = "The search stopped here, and there may be more.";

}  // namespace relc::analyze

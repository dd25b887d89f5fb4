// Every world of a game, with each step and each way that its draws can fall.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "compiler/tools/solve/every_draw.h"
#include "compiler/tools/solve/search.h"

namespace relc::play {

struct GameGraph {
  struct Outcome {
    uint32_t node = 0;
    /// If there are secrets: for each of the two players, a number for all that they see of the step and the new world.
    std::array<uint32_t, 2> seen{};
    double probability = 0;
  };
  struct Step {
    size_t first_outcome = 0;
    size_t outcomes = 0;
  };
  struct Node {
    size_t first_step = 0;
    uint32_t steps = 0;
    int32_t seat = 0;         ///< Who chooses among them.
    uint32_t moves_seen = 0;  ///< If there are secrets, a number for the list of them.
    bool is_goal = false;
  };

  std::span<const Step> steps_of(const Node& node) const { return {steps.data() + node.first_step, node.steps}; }
  std::span<const Outcome> outcomes_of(const Step& step) const {
    return {outcomes.data() + step.first_outcome, step.outcomes};
  }

  std::vector<Node> nodes;
  std::vector<Step> steps;  ///< The first makes a new world.
  std::vector<Outcome> outcomes;
  size_t seats = 0;
  std::vector<double> payoffs;  ///< By node and seat, where the node has no step.
  SearchResult found;           ///< It goes on past a goal, but not from one.
};

/// `draws` is the source that the game's rules use. Payoffs and seats are found only `for_value`.
GameGraph explore_chances(const Game& game, const SearchOptions& options, EveryDraw& draws, bool for_value);

}  // namespace relc::play

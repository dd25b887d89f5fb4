// What a game is worth to each player under best play.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/tools/solve/game_graph.h"

namespace relc::play {

struct GameValue {
  std::vector<double> payoffs;
  /// For an equilibrium that is only approached: what a player gains by a best response, averaged over the two.
  std::optional<double> exploitability;
};

// induction.cpp, for games without secrets.
GameValue value_by_induction(const GameGraph& graph);
/// How likely the goal is if every move is chosen to reach it.
double best_chance_of_goal(const GameGraph& graph);

// equilibrium.cpp, for two players with secrets.
GameValue value_by_regret(const GameGraph& graph, int64_t iterations, size_t byte_limit);

}  // namespace relc::play

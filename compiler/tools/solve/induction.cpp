// Backward induction. Where a game can come back to a world, the sweep is repeated until the values stand still.
#include <algorithm>
#include <cmath>
#include <utility>

#include "compiler/tools/play/error.h"
#include "compiler/tools/solve/values.h"

namespace relc::play {
namespace {

/// Each node comes after those that it leads to, but for cycles.
std::vector<uint32_t> children_first(const GameGraph& graph) {
  std::vector<uint32_t> order;
  std::vector<bool> is_seen(graph.nodes.size());
  std::vector<std::pair<uint32_t, bool>> stack;
  for (const GameGraph::Outcome& start : graph.outcomes_of(graph.steps[0])) stack.emplace_back(start.node, false);
  while (!stack.empty()) {
    const auto [node, is_done] = stack.back();
    stack.pop_back();
    if (is_done) order.push_back(node);
    if (is_seen[node]) continue;
    is_seen[node] = true;
    stack.emplace_back(node, true);
    for (const GameGraph::Step& step : graph.steps_of(graph.nodes[node])) {
      for (const GameGraph::Outcome& outcome : graph.outcomes_of(step)) stack.emplace_back(outcome.node, false);
    }
  }
  return order;
}

/// `values` has `seats` numbers for each node, which are right where it has no step. Gives those of a new world.
std::vector<double> induce(const GameGraph& graph, std::vector<double> values, size_t seats) {
  constexpr double kMostWork = 2e9;
  const auto expected = [&](const GameGraph::Step& step, size_t seat) {
    double sum = 0;
    for (const GameGraph::Outcome& outcome : graph.outcomes_of(step))
      sum += outcome.probability * values[outcome.node * seats + seat];
    return sum;
  };
  const std::vector<uint32_t> order = children_first(graph);
  for (double work = 0, change = 1; change > 1e-15; work += static_cast<double>(graph.outcomes.size())) {
    if (work > kMostWork) throw PlayError{"the value does not settle: play can go round in a circle"};
    change = 0;
    for (const uint32_t index : order) {
      const GameGraph::Node& node = graph.nodes[index];
      if (node.steps == 0) continue;
      const size_t chooser = seats == 1 ? 0 : node.seat;
      const GameGraph::Step best = std::ranges::max(
          graph.steps_of(node), {}, [&](const GameGraph::Step& step) { return expected(step, chooser); });
      for (size_t seat = 0; seat < seats; ++seat) {
        const double value = expected(best, seat);
        change = std::max(change, std::abs(value - std::exchange(values[index * seats + seat], value)) /
                                      std::max(1.0, std::abs(value)));
      }
    }
  }
  std::vector<double> start;
  for (size_t seat = 0; seat < seats; ++seat) start.push_back(expected(graph.steps[0], seat));
  return start;
}

}  // namespace

GameValue value_by_induction(const GameGraph& graph) { return {induce(graph, graph.payoffs, graph.seats)}; }

double best_chance_of_goal(const GameGraph& graph) {
  std::vector<double> values;
  for (const GameGraph::Node& node : graph.nodes) values.push_back(node.is_goal ? 1 : 0);
  return induce(graph, std::move(values), 1)[0];
}

}  // namespace relc::play

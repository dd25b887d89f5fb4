// CFR+ (Tammelin, 2014) on the tree of histories, which is laid out layer by layer so that each pass is one sweep.
#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <numeric>
#include <tuple>

#include "compiler/tools/play/error.h"
#include "compiler/tools/solve/values.h"

namespace relc::play {
namespace {

class RegretSolver {
 public:
  RegretSolver(const GameGraph& graph, size_t byte_limit) {
    using Knowledge = std::array<uint32_t, 2>;
    boost::unordered_flat_map<std::pair<uint32_t, uint32_t>, uint32_t> sequences;
    boost::unordered_flat_map<std::tuple<uint32_t, uint32_t, int32_t>, uint32_t> first_actions;
    std::vector<std::pair<uint32_t, Knowledge>> worlds = {{}};
    const auto add_children = [&](uint32_t parent, const GameGraph::Step& step, int32_t seat, uint32_t action) {
      for (const GameGraph::Outcome& outcome : graph.outcomes_of(step)) {
        Knowledge known = worlds[parent].second;
        for (const int player : {0, 1})
          known[player] =
              sequences.try_emplace({known[player], outcome.seen[player]}, sequences.size() + 1).first->second;
        worlds.emplace_back(outcome.node, known);
        histories_.push_back({parent, seat, action, outcome.probability});
      }
    };
    add_children(0, graph.steps[0], kChance, 0);
    for (uint32_t index = 1; index < histories_.size(); ++index) {
      if (histories_.size() * 2 * sizeof(History) > byte_limit)
        throw PlayError{"the game has too many different histories for the limit of --memory"};
      if (histories_[index].parent >= layers_.back()) layers_.push_back(index);
      const uint32_t world = worlds[index].first;
      const GameGraph::Node& node = graph.nodes[world];
      if (node.steps == 0)
        note_payoffs(histories_[index], graph.payoffs[2 * size_t{world}], graph.payoffs[2 * size_t{world} + 1]);
      if (node.steps == 1) add_children(index, graph.steps[node.first_step], kChance, 0);
      if (node.steps <= 1) continue;
      const auto [found, is_new] =
          first_actions.try_emplace({worlds[index].second[node.seat], node.moves_seen, node.seat}, actions_.size());
      const uint32_t first = found->second;
      if (is_new) {
        choices_.push_back({first, node.steps, node.seat, layers_.size()});
        actions_.resize(first + node.steps, {.share = 1.0 / node.steps});
      }
      for (uint32_t step = 0; step < node.steps; ++step)
        add_children(index, graph.steps[node.first_step + step], node.seat, first + step);
    }
    layers_.push_back(static_cast<uint32_t>(histories_.size()));
  }

  GameValue solve(int64_t iterations) {
    for (int64_t iteration = 1; iteration <= iterations; ++iteration) {
      for (const int32_t seat : {0, 1}) improve(seat, static_cast<double>(iteration));
    }
    for (const Choice& choice : choices_) share_out(choice, &Action::weight);
    const double first = value_for(0, false);
    return {{first, total_ - first}, std::max(0.0, (value_for(0, true) + value_for(1, true) - total_) / 2)};
  }

 private:
  static constexpr int32_t kChance = -1;

  struct History {
    uint32_t parent = 0;
    int32_t seat = kChance;  ///< Who chose `action`, on the way from the parent.
    uint32_t action = 0;
    double probability = 1;
    std::array<double, 2> payoffs{};
    double own_reach = 1;
    double others_reach = 1;
    double value = 0;
  };
  /// A move that a player can make, knowing what they do.
  struct Action {
    double share = 0;  ///< In the present strategy.
    double regret = 0;
    double weight = 0;  ///< In the average strategy.
    double value = 0;
    double own_reach = 0;
  };
  /// An information set.
  struct Choice {
    uint32_t first;
    uint32_t count;
    int32_t seat;
    size_t layer;  ///< The one that its actions lead into.
  };

  void note_payoffs(History& end, double first, double second) {
    if (has_total_ && std::abs(first + second - total_) > 1e-9)
      throw PlayError{"--value needs opposite payoffs in a game with secrets, and their sum varies"};
    end.payoffs = {first, second};
    total_ = first + second;
    has_total_ = true;
  }

  std::span<Action> actions_of(const Choice& choice) { return {actions_.data() + choice.first, choice.count}; }
  double share_of(const History& history) const { return history.seat == kChance ? 1 : actions_[history.action].share; }

  void share_out(const Choice& choice, double Action::* amount) {
    double sum = 0;
    for (const Action& action : actions_of(choice)) sum += action.*amount;
    for (Action& action : actions_of(choice)) action.share = sum > 0 ? action.*amount / sum : 1.0 / choice.count;
  }

  /// Also finds the value of each of the seat's actions. If it `responds`, the seat takes the best of them from then
  /// on.
  double value_for(int32_t seat, bool responds) {
    const std::vector<Action> before = responds ? actions_ : std::vector<Action>{};
    for (Action& action : actions_) action.value = 0;
    histories_[0].value = 0;
    for (History& history : std::span(histories_).subspan(1)) {
      const History& parent = histories_[history.parent];
      const bool is_own = history.seat == seat;
      history.own_reach = parent.own_reach * (is_own ? share_of(history) : 1);
      history.others_reach = parent.others_reach * history.probability * (is_own ? 1 : share_of(history));
      history.value = history.payoffs[seat];
      if (is_own) actions_[history.action].own_reach = parent.own_reach;
    }
    auto choice = choices_.rbegin();
    for (size_t layer = layers_.size() - 1; layer-- > 1;) {
      const std::span<History> all(histories_.data() + layers_[layer], layers_[layer + 1] - layers_[layer]);
      for (const History& history : all) {
        if (history.seat == seat) actions_[history.action].value += history.others_reach * history.value;
      }
      for (; responds && choice != choices_.rend() && choice->layer >= layer; ++choice) {
        if (choice->seat != seat) continue;
        const Action* best = &*std::ranges::max_element(actions_of(*choice), {}, &Action::value);
        for (Action& action : actions_of(*choice)) action.share = &action == best ? 1 : 0;
      }
      for (const History& history : all)
        histories_[history.parent].value += history.probability * share_of(history) * history.value;
    }
    if (responds) actions_ = before;
    return histories_[0].value;
  }

  void improve(int32_t seat, double weight) {
    value_for(seat, false);
    for (const Choice& choice : choices_) {
      if (choice.seat != seat) continue;
      double value = 0;
      for (const Action& action : actions_of(choice)) value += action.share * action.value;
      for (Action& action : actions_of(choice)) {
        action.regret = std::max(0.0, action.regret + action.value - value);
        action.weight += weight * action.own_reach * action.share;
      }
      share_out(choice, &Action::regret);
    }
  }

  std::vector<History> histories_{1};   ///< The first is before the world is made.
  std::vector<uint32_t> layers_ = {0};  ///< Where each starts.
  std::vector<Action> actions_;
  std::vector<Choice> choices_;
  double total_ = 0;
  bool has_total_ = false;
};

}  // namespace

GameValue value_by_regret(const GameGraph& graph, int64_t iterations, size_t byte_limit) {
  return RegretSolver(graph, byte_limit).solve(iterations);
}

}  // namespace relc::play

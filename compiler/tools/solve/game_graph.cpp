// Breadth first. The random state is set to 0 after each step, since every draw is followed anyway.
#include "compiler/tools/solve/game_graph.h"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <tuple>

#include "compiler/base/text.h"
#include "compiler/tools/play/layout.h"
#include "compiler/tools/play/play.h"
#include "compiler/tools/play/progress.h"
#include "compiler/tools/solve/state_codec.h"
#include "runtime/bots/strategy.h"
#include "runtime/view/view.h"

namespace relc::play {
namespace {

using Words = std::vector<uint64_t>;

/// Gives each different run of words a number, from 0.
class Numbering {
 public:
  uint32_t operator()(const Words& words) {
    const auto [found, is_new] = numbers_.try_emplace(words, static_cast<uint32_t>(numbers_.size()));
    if (is_new) bytes += words.size() * sizeof(uint64_t) + 64;
    return found->second;
  }

  size_t bytes = 0;

 private:
  boost::unordered_flat_map<Words, uint32_t> numbers_;
};

class ChanceExplorer {
 public:
  ChanceExplorer(const Game& game, const SearchOptions& options, EveryDraw& draws, bool for_value)
      : game_(game),
        options_(options),
        draws_(draws),
        for_value_(for_value),
        follows_views_(for_value && rel::has_secrets(game.schema)),
        codec_(game.schema, 0, follows_views_),
        here_(game),
        next_(game) {
    graph_.seats = for_value ? game.seats.size() : 0;
  }

  GameGraph run() {
    try {
      add_step(nullptr, [&] {
        next_.start(0);
        return true;
      });
      for (current_ = 0; current_ < graph_.nodes.size() && !is_stopped(); ++current_) expand();
    } catch (PlayError& error) {
      const std::vector<std::string> path = graph_.nodes.empty() ? std::vector<std::string>{} : path_to(current_);
      if (!path.empty()) error.message += concat(", after ", join(path, ", "), " with some draws");
      throw;
    }
    const auto goal = std::ranges::find_if(graph_.nodes, &GameGraph::Node::is_goal);
    if (goal != graph_.nodes.end()) graph_.found.path = path_to(goal - graph_.nodes.begin());
    return std::move(graph_);
  }

 private:
  struct Origin {
    Words state;
    uint32_t parent = 0;
    int64_t depth = 0;
    Words move;  ///< Its function, then its arguments.
  };

  bool is_stopped() {
    const size_t bytes = 3 * states_.bytes + sights_.bytes + graph_.outcomes.size() * sizeof(GameGraph::Outcome) +
                         graph_.steps.size() * sizeof(GameGraph::Step);
    if (bytes > options_.byte_limit) graph_.found.stop = SearchResult::Stop::Memory;
    if (progress_.is_due())
      progress_.show(static_cast<int64_t>(current_), graph_.found.states,
                     concat("of ", grouped(graph_.found.states), " states so far"));
    return bytes > options_.byte_limit;
  }

  static rel::Move move_in(const Words& words) {
    return {static_cast<int32_t>(words[0]), reinterpret_cast<const Word*>(words.data() + 1)};
  }

  std::vector<std::string> path_to(size_t node) const {
    std::vector<std::string> path;
    for (; origins_[node].depth > 0; node = origins_[node].parent)
      path.insert(path.begin(), here_.describe(move_in(origins_[node].move)));
    return path;
  }

  void expand() {
    here_.clear();
    if (!codec_.decode(origins_[current_].state.data(), here_.world())) throw out_of_memory_error();
    graph_.nodes[current_].first_step = graph_.steps.size();
    if (!graph_.nodes[current_].is_goal && !here_.ended()) {
      if (origins_[current_].depth == options_.depth) {
        graph_.found.stop = SearchResult::Stop::Depth;
      } else {
        add_steps();
      }
    }
    const auto steps = static_cast<uint32_t>(graph_.steps.size() - graph_.nodes[current_].first_step);
    graph_.nodes[current_].steps = steps;
    for (int32_t seat = 0; seat < static_cast<int32_t>(graph_.seats); ++seat) {
      double& payoff = graph_.payoffs.emplace_back();
      if (steps == 0 && rel::find_payoff(here_.world(), seat, payoff) != rel::Status::Ok) here_.payoff(seat);
    }
  }

  /// The moves that are legal for some way that their draws fall, each with its seat.
  std::vector<std::pair<Words, int32_t>> list_moves() {
    std::vector<std::pair<Words, int32_t>> all;
    bool is_first = true;
    draws_.for_each_way([&] {
      const rel::SeatMoves& moves = here_.moves_of(rel::kAnyone);
      for (size_t index = 0; index < moves.size(); ++index) {
        std::pair<Words, int32_t> move = {{static_cast<uint64_t>(moves[index].function)}, moves.mover(index)};
        move.first.insert(move.first.end(), moves[index].arguments,
                          moves[index].arguments + game_.schema.functions[moves[index].function].parameter_words);
        if (is_first || ((index >= all.size() || all[index] != move) && std::ranges::count(all, move) == 0))
          all.push_back(std::move(move));
      }
      is_first = false;
    });
    return all;
  }

  void add_steps() {
    const std::vector<std::pair<Words, int32_t>> moves = list_moves();
    Words listed;
    for (const auto& [words, seat] : moves) {
      const bool is_shared = moves.size() > 1 && graph_.seats > 1 && (seat == rel::kAnyone || seat != moves[0].second);
      if (is_shared)
        throw PlayError{concat("two players can move at once: `", here_.describe(move_in(moves[0].first)), "` and `",
                               here_.describe(move_in((&words == &moves[0].first ? moves[1].first : words))),
                               "` are not one player's")};
      listed.insert(listed.end(), words.begin(), words.end());
      add_step(
          &words,
          [&] {
            next_.copy_from(here_);
            if (next_.step(move_in(words))) return true;
            if (for_value_)
              throw PlayError{concat("whether `", here_.describe(move_in(words)), "` is legal depends on a draw")};
            return false;
          },
          seat);
    }
    if (!moves.empty()) graph_.nodes[current_].seat = std::max(moves[0].second, 0);
    if (follows_views_) graph_.nodes[current_].moves_seen = sights_(listed);
    const Words tick = {static_cast<uint64_t>(game_.tick)};
    if (!moves.empty() || game_.tick < 0) return;
    add_step(&tick, [&] {
      next_.copy_from(here_);
      return next_.tick();
    });
  }

  /// `play` takes the step in `next_`, and says whether it was ok.
  template <typename Take>
  void add_step(const Words* move, Take play, int32_t mover = rel::kAnyone) {
    std::array<Words, 2> moves_seen;
    for (int32_t seat = 0; seat < 2 && follows_views_ && move != nullptr; ++seat) {
      if (!view_.capture(here_.world(), seat) || !view_.see_move(here_.world(), move_in(*move), mover, seen_))
        throw out_of_memory_error();
      moves_seen[seat] = {(*move)[0], static_cast<uint64_t>(mover)};
      add_seen(moves_seen[seat]);
    }
    std::map<std::tuple<uint32_t, uint32_t, uint32_t>, double> chances;
    draws_.for_each_way([&] {
      if (!play()) return;
      const double probability = draws_.probability();
      next_.world().set_counters(next_.world().next_id(), 0);
      chances[{admit(move), sight_of(0, moves_seen[0]), sight_of(1, moves_seen[1])}] += probability;
    });
    if (chances.empty()) return;
    graph_.steps.push_back({graph_.outcomes.size(), chances.size()});
    for (const auto& [to, probability] : chances)
      graph_.outcomes.push_back({std::get<0>(to), {std::get<1>(to), std::get<2>(to)}, probability});
  }

  void add_seen(Words& words) const {
    words.push_back(seen_.words.size());
    words.insert(words.end(), seen_.words.begin(), seen_.words.end());
    words.insert(words.end(), seen_.hidden.begin(), seen_.hidden.end());
  }

  uint32_t sight_of(int32_t seat, Words words) {
    if (!follows_views_) return 0;
    key_.clear();
    if (!view_.capture(next_.world(), seat) || !view_.see_output(next_.world(), seen_) || !view_.append_key(key_))
      throw out_of_memory_error();
    add_seen(words);
    words.insert(words.end(), key_.begin(), key_.end());
    return sights_(words);
  }

  uint32_t admit(const Words* move) {
    const Words& state = codec_.encode(next_.world());
    const uint32_t node = states_(state);
    if (node < graph_.nodes.size()) return node;
    const int64_t depth = move == nullptr ? 0 : origins_[current_].depth + 1;
    origins_.push_back({state, static_cast<uint32_t>(current_), depth, move != nullptr ? *move : Words{}});
    graph_.nodes.push_back({.is_goal = options_.goal && next_.read(*options_.goal) != 0});
    SearchResult& found = graph_.found;
    ++found.states;
    found.by_depth.resize(depth + 1);
    ++found.by_depth.back();
    found.ended += next_.ended() ? 1 : 0;
    return node;
  }

  const Game& game_;
  const SearchOptions& options_;
  EveryDraw& draws_;
  bool for_value_;
  bool follows_views_;
  StateCodec codec_;
  Play here_;
  Play next_;
  Progress progress_;
  Numbering states_;
  Numbering sights_;
  std::vector<Origin> origins_;
  rel::PlayerView view_;
  rel::SeenWords seen_;
  rel::Buffer<Word> key_;
  size_t current_ = 0;
  GameGraph graph_;
};

}  // namespace

GameGraph explore_chances(const Game& game, const SearchOptions& options, EveryDraw& draws, bool for_value) {
  return ChanceExplorer(game, options, draws, for_value).run();
}

}  // namespace relc::play

// What a simulation has found so far. Tallies of different runs merge to the same whole in any order.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "compiler/tools/play/game.h"
#include "compiler/tools/sim/distribution.h"

namespace relc::play {

/// All that decides a report.
struct Experiment {
  std::string game;  ///< The source file's base name.
  uint64_t rules_hash = 0;
  int64_t runs = 1000;
  int64_t steps = 1000;
  uint64_t seed = 0;
  std::string maximize;
  std::vector<std::string> bots;  ///< Each `--bot`, as it was given.
  std::string constant;           ///< The one that `--set` changes, and its value here.
  std::string value;

  bool operator==(const Experiment&) const = default;
  template <typename Archive>
  void transfer(Archive& archive) {
    archive(game, rules_hash, runs, steps, seed, maximize, bots, constant, value);
  }
};

/// Only so many runs, from the first, are sampled while they go on. That is plenty for a chart, and costs little.
constexpr int64_t kSampledRuns = 10000;

/// The step after which a sample is taken: every step at first, then sixteen in each doubling.
int64_t step_of_sample(size_t sample);

struct Series {
  std::string name;
  std::vector<std::string> members;  ///< Of an enum.
  Distribution at_end;
  std::vector<Distribution> samples;  ///< Of the runs that got so far. An enum has none.

  void add_sample(size_t sample, Word value);
  template <typename Archive>
  void transfer(Archive& archive) {
    archive(name, members, at_end, samples);
  }
};

struct SeatTally {
  std::string name;
  Distribution payoffs;
  int64_t wins = 0;  ///< The runs in which it alone had the most.

  template <typename Archive>
  void transfer(Archive& archive) {
    archive(name, payoffs, wins);
  }
};

/// An action, or an action with one member as one of its arguments.
struct MoveTally {
  std::string name;  ///< `play`, `play(fireball, _)`.
  int64_t plays = 0;
  Distribution payoffs;  ///< Of each player who made it, once for each run.

  template <typename Archive>
  void transfer(Archive& archive) {
    archive(name, plays, payoffs);
  }
};

/// Calls `visit(function, parameter, member)` for each `MoveTally` of a game with players, in order. The parameter is
/// -1 for a whole action.
void for_each_tallied_move(const rel::Schema& schema, const std::function<void(int32_t, int32_t, int32_t)>& visit);

struct Tally {
  Tally() = default;
  Tally(const Game& game, const Experiment& experiment);

  void merge(const Tally& other);
  /// The runs that were stopped at the limit on steps.
  int64_t cut_off() const { return experiment.runs - ended - stuck; }
  template <typename Archive>
  void transfer(Archive& archive) {
    archive(experiment, ended, stuck, series, seats, moves);
  }

  Experiment experiment;
  int64_t ended = 0;
  int64_t stuck = 0;             ///< Runs that had not ended, and had no step to take.
  std::vector<Series> series;    ///< `steps`, then each of the game's measures.
  std::vector<SeatTally> seats;  ///< Empty without a `payoff`.
  std::vector<MoveTally> moves;
};

}  // namespace relc::play

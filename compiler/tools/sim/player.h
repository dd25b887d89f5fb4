// Plays whole runs of a simulation.
#pragma once

#include <cstdint>
#include <optional>

#include "compiler/tools/play/play.h"
#include "compiler/tools/sim/scorer.h"
#include "compiler/tools/sim/tally.h"
#include "runtime/bots/bot.h"

namespace relc::play {

class Player {
 public:
  Player(const Game& game, const Experiment& experiment, Reproduction* transcript = nullptr);

  /// What happens depends on the experiment and `run` alone. With `takes_samples` the tally follows it over time too.
  void play(int64_t run, bool takes_samples, Tally& tally);

 private:
  void seat_bots();
  void try_every_move();
  bool take_step(Tally& tally);
  bool guess_move(Tally& tally);
  bool make_move(rel::Move move, Tally& tally);
  bool let_bots_move(Tally& tally);
  rel::Move choose_among(const rel::MoveList& moves);
  void take_sample(size_t sample, int64_t step, Tally& tally);

  const Game& game_;
  const Experiment& experiment_;
  std::optional<Measure> maximized_;
  Play play_;
  Reproduction trial_transcript_;
  Play trial_;  ///< Where moves are tried, to see which leaves the most.
  rel::Candidates candidates_;
  rel::Dice dice_;  ///< The player's own, so that a script needs only the world's seed.
  Scorer scorer_;
  std::vector<rel::Strategy> strategies_;  ///< For each seat, unless all are `random`.
  rel::Bot bot_;
};

}  // namespace relc::play

// Plays whole runs of a simulation.
#pragma once

#include <cstdint>
#include <optional>

#include "compiler/tools/play/play.h"
#include "compiler/tools/sim/candidates.h"
#include "compiler/tools/sim/tally.h"

namespace relc::play {

class Player {
 public:
  Player(const Game& game, const Experiment& experiment, Reproduction* transcript = nullptr);

  /// What happens depends on the experiment and `run` alone. With `takes_samples` the tally follows it over time too.
  void play(int64_t run, bool takes_samples, Tally& tally);

 private:
  uint64_t draw();
  uint64_t draw_below(uint64_t count);
  void try_every_move();
  bool take_step();
  bool guess_move();
  rel::Move choose_among(const rel::MoveList& moves);
  void take_sample(size_t sample, int64_t step, Tally& tally);

  const Game& game_;
  const Experiment& experiment_;
  std::optional<Measure> maximized_;
  Play play_;
  Reproduction trial_transcript_;
  Play trial_;  ///< Where moves are tried, to see which leaves the most.
  Candidates candidates_;
  uint64_t random_state_ = 0;  ///< The player's own, so that a script needs only the world's seed.
  uint64_t next_draw_ = 0;     ///< Mixed while the rules run, so that the next move does not wait for it.
};

}  // namespace relc::play

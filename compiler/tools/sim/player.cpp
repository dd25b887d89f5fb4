// Chooses moves, uniformly or greedily, and records where they lead.
#include "compiler/tools/sim/player.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/engine/world_hash.h"

namespace relc::play {
namespace {

/// A number that orders as the value does, with NaN lowest.
Word rank_of(rel::ValueKind kind, Word value) {
  if (kind != rel::ValueKind::Float) return value;
  if (std::isnan(rel::float_from_word(value))) return INT64_MIN;
  const Word magnitude = value & 0x7FFFFFFF;
  return value == magnitude ? magnitude : -magnitude;
}

}  // namespace

Player::Player(const Game& game, const Experiment& experiment, Reproduction* transcript)
    : game_(game),
      experiment_(experiment),
      play_(game, transcript),
      trial_(game, transcript == nullptr ? nullptr : &trial_transcript_),
      candidates_(game.schema) {
  if (!experiment.maximize.empty()) maximized_ = game.find_measure(experiment.maximize, "--maximize");
}

void Player::play(int64_t run, bool takes_samples, Tally& tally) {
  random_state_ = rel::mix_bits(rel::mix_bits(experiment_.seed) + static_cast<uint64_t>(run) * rel::kGoldenGamma);
  next_draw_ = rel::mix_bits(random_state_ += rel::kGoldenGamma);
  play_.start(draw() >> 11);  // 53 bits pass through any JSON reader whole.
  int64_t steps = 0;
  for (size_t sample = 0;; ++steps) {
    if (takes_samples && steps == step_of_sample(sample)) take_sample(sample++, steps, tally);
    if (steps == experiment_.steps) break;
    if (run == 0) try_every_move();
    if (!take_step()) break;
  }
  if (play_.ended()) {
    ++tally.ended;
  } else if (steps < experiment_.steps) {
    ++tally.stuck;
  }
  tally.series[0].at_end.add(steps);
  for (size_t index = 0; index < game_.measures.size(); ++index) {
    tally.series[index + 1].at_end.add(play_.read(game_.measures[index]));
  }
}

uint64_t Player::draw() { return std::exchange(next_draw_, rel::mix_bits(random_state_ += rel::kGoldenGamma)); }

uint64_t Player::draw_below(uint64_t count) { return static_cast<unsigned __int128>(draw()) * count >> 64; }

/// Guessing meets a fault only in a call that it picks. This meets it in any, and leaves the run as it was.
void Player::try_every_move() {
  constexpr uint64_t kMostTried = 4096;
  const uint64_t count = candidates_.count(play_.world());
  if (count != 0 && count <= kMostTried && !play_.ended()) play_.moves();
}

[[gnu::always_inline]] inline bool Player::take_step() {
  if (!maximized_ && guess_move()) return true;
  if (play_.ended()) return false;
  const rel::MoveList& moves = play_.moves();
  return moves.size() == 0 ? play_.tick() : play_.step(choose_among(moves));
}

/// Makes calls at random until one is ok. Every move is as likely as any other to be that one, and it takes a call or
/// two where listing the moves takes one for each candidate.
[[gnu::always_inline]] inline bool Player::guess_move() {
  constexpr uint64_t kMostGuesses = 1 << 20;
  const uint64_t count = candidates_.count(play_.world());
  for (uint64_t guess = 0; guess < std::min(count, kMostGuesses); ++guess) {
    if (play_.step(candidates_.at(draw_below(count)))) return true;
    if (play_.world().failure().site.cause() == rel::Cause::Ended) break;
  }
  return false;
}

rel::Move Player::choose_among(const rel::MoveList& moves) {
  if (!maximized_) return moves[draw_below(moves.size())];
  size_t best = 0;
  Word best_rank = INT64_MIN;
  uint64_t ties = 0;
  for (size_t index = 0; index < moves.size(); ++index) {
    trial_.copy_from(play_);
    trial_.call(moves[index]);
    const Word rank = rank_of(maximized_->type->kind, trial_.read(*maximized_));
    if (rank > best_rank) ties = 0;
    if (rank >= best_rank && draw_below(++ties) == 0) best = index;
    best_rank = std::max(best_rank, rank);
  }
  return moves[best];
}

void Player::take_sample(size_t sample, int64_t step, Tally& tally) {
  tally.series[0].add_sample(sample, step);
  for (size_t index = 0; index < game_.measures.size(); ++index) {
    const Measure& measure = game_.measures[index];
    // A formula that faults along the way leaves a gap: asking for a chart must not change the outcome.
    if (Word value = 0; measure.type->kind != rel::ValueKind::Enum && play_.try_read(measure, value)) {
      tally.series[index + 1].add_sample(sample, value);
    }
  }
}

}  // namespace relc::play

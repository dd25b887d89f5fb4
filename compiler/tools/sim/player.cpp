// Chooses moves, uniformly or greedily, and records where they lead.
#include "compiler/tools/sim/player.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compiler/base/runtime_text.h"
#include "compiler/base/text.h"
#include "runtime/engine/world_hash.h"
#include "runtime/view/view_text.h"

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
      scorer_(game) {
  if (!experiment.bots.empty()) {
    seat_bots();
  } else if (!experiment.maximize.empty()) {
    maximized_ = game.find_measure(experiment.maximize, "--maximize");
  }
}

/// A bot for one seat takes the place of one for all, whichever is given first.
void Player::seat_bots() {
  const rel::Schema& schema = game_.schema;
  const auto chars = [](std::string_view text) { return rel::Chars(text.data(), text.size()); };
  rel::TextBuffer error;
  rel::Score goal;
  if (!experiment_.maximize.empty() && !rel::find_score(schema, chars(experiment_.maximize), goal, error))
    throw PlayError{"--maximize: " + to_string(error)};
  strategies_.resize(std::max<size_t>(game_.seats.size(), 1));
  std::vector<bool> has_own(strategies_.size());
  for (const std::string_view given : experiment_.bots) {
    const size_t colon = given.find(':');
    const std::string_view first = given.substr(0, colon);
    const int32_t seat =
        colon == std::string_view::npos || game_.seats.empty() ? -1 : rel::find_seat(schema, chars(first));
    if (seat < 0 && colon != std::string_view::npos && first != "greedy" && first != "mcts") {
      throw PlayError{concat("--bot: `", first, "` is neither a bot nor a player",
                             game_.seats.empty() ? "" : "; the players are ", join(game_.seats, ", "))};
    }
    rel::Strategy strategy;
    if (!rel::parse_strategy(schema, chars(seat < 0 ? given : given.substr(colon + 1)), goal, strategy, error))
      throw PlayError{"--bot: " + to_string(error)};
    if (seat >= 0) has_own[seat] = true;
    for (int32_t other = 0; other < std::ssize(strategies_); ++other) {
      if (other == seat || (seat < 0 && !has_own[other])) strategies_[other] = strategy;
    }
  }
  if (std::ranges::count(strategies_, rel::Strategy::Kind::Random, &rel::Strategy::kind) == std::ssize(strategies_))
    strategies_.clear();
}

void Player::play(int64_t run, bool takes_samples, Tally& tally) {
  dice_ = rel::Dice(rel::mix_bits(rel::mix_bits(experiment_.seed) + static_cast<uint64_t>(run) * rel::kGoldenGamma));
  play_.start(dice_.draw() >> 11);  // 53 bits pass through any JSON reader whole.
  int64_t steps = 0;
  for (size_t sample = 0;; ++steps) {
    if (takes_samples && steps == step_of_sample(sample)) take_sample(sample++, steps, tally);
    if (steps == experiment_.steps) break;
    if (run == 0) try_every_move();
    if (!take_step(tally)) break;
  }
  if (play_.ended()) {
    ++tally.ended;
  } else if (steps < experiment_.steps) {
    ++tally.stuck;
  }
  tally.series[0].at_end.add(steps);
  for (size_t index = 0; index < game_.measures.size(); ++index) {
    tally.series[index + 1].at_end.add(
        play_.read(game_.measures[index], index > 0 ? &game_.measures[index - 1] : nullptr));
  }
  scorer_.finish_run(play_, tally);
}

/// Guessing meets a fault only in a call that it picks. This meets it in any, and leaves the run as it was.
void Player::try_every_move() {
  constexpr uint64_t kMostTried = 4096;
  const uint64_t count = candidates_.count(play_.world());
  if (count != 0 && count <= kMostTried && !play_.ended()) play_.moves();
}

[[gnu::always_inline]] inline bool Player::take_step(Tally& tally) {
  if (!strategies_.empty()) return !play_.ended() && let_bots_move(tally);
  if (!maximized_ && guess_move(tally)) return true;
  if (play_.ended()) return false;
  const rel::MoveList& moves = play_.moves();
  return moves.size() == 0 ? play_.tick() : make_move(choose_among(moves), tally);
}

[[gnu::always_inline]] inline bool Player::make_move(rel::Move move, Tally& tally) {
  if (game_.seats.empty()) return play_.step(move);
  // A `by` need not work for a call that is refused, so only then is its fault one.
  int32_t seat = rel::kAnyone;
  if (rel::find_mover(play_.world(), move, seat) != rel::Status::Ok) play_.moves_of(rel::kAnyone);
  if (!play_.step(move)) return false;
  scorer_.note(move, seat, tally);
  return true;
}

/// If several players can move, a move at random says whose turn it is.
bool Player::let_bots_move(Tally& tally) {
  const rel::SeatMoves* moves = &play_.moves_of(rel::kAnyone);
  if (moves->size() == 0) return play_.tick();
  int32_t seat = moves->mover(dice_.below(moves->size()));
  if (seat == rel::kAnyone) seat = static_cast<int32_t>(dice_.below(strategies_.size()));
  for (size_t index = 0; index < moves->size(); ++index) {
    if (moves->mover(index) != seat && moves->mover(index) != rel::kAnyone) moves = &play_.moves_of(seat);
  }
  size_t choice = 0;
  if (!bot_.choose(play_.world(), seat, *moves, strategies_[seat], dice_.draw(), choice))
    play_.fail(to_string(bot_.error()));
  scorer_.note((*moves)[choice], seat, tally);
  return play_.step((*moves)[choice]);
}

/// Makes calls at random until one is ok. Every move is as likely as any other to be that one, and it takes a call or
/// two where listing the moves takes one for each candidate.
[[gnu::always_inline]] inline bool Player::guess_move(Tally& tally) {
  constexpr uint64_t kMostGuesses = 1 << 20;
  const uint64_t count = candidates_.count(play_.world());
  for (uint64_t guess = 0; guess < std::min(count, kMostGuesses); ++guess) {
    if (make_move(candidates_.at(dice_.below(count)), tally)) return true;
    if (play_.world().failure().site.cause() == rel::Cause::Ended) break;
  }
  return false;
}

rel::Move Player::choose_among(const rel::MoveList& moves) {
  if (!maximized_) return moves[dice_.below(moves.size())];
  size_t best = 0;
  Word best_rank = INT64_MIN;
  uint64_t ties = 0;
  for (size_t index = 0; index < moves.size(); ++index) {
    trial_.copy_from(play_);
    trial_.call(moves[index]);
    const Word rank = rank_of(maximized_->kind, trial_.read(*maximized_));
    if (rank > best_rank) ties = 0;
    if (rank >= best_rank && dice_.below(++ties) == 0) best = index;
    best_rank = std::max(best_rank, rank);
  }
  return moves[best];
}

void Player::take_sample(size_t sample, int64_t step, Tally& tally) {
  tally.series[0].add_sample(sample, step);
  for (size_t index = 0; index < game_.measures.size(); ++index) {
    const Measure& measure = game_.measures[index];
    // A formula that faults along the way leaves a gap: asking for a chart must not change the outcome.
    if (Word value = 0; measure.kind != rel::ValueKind::Enum && play_.try_read(measure, value)) {
      tally.series[index + 1].add_sample(sample, value);
    }
  }
}

}  // namespace relc::play

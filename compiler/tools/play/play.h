// One world, played step by step as `sim` and `solve` define a step.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/tools/play/error.h"
#include "compiler/tools/play/game.h"
#include "runtime/engine/players.h"

namespace relc::play {

/// A fault or a broken invariant throws a `PlayError`. The loops that play keep no history: they play the same game
/// again with a transcript when they need one.
class Play {
 public:
  /// `transcript`, if given, gets a console line for each call that is ok, and goes into an error.
  explicit Play(const Game& game, Reproduction* transcript = nullptr);

  rel::Engine& world() const { return *world_; }
  void clear();
  void start(uint64_t seed);
  void copy_from(const Play& other);

  /// A move and the tick that follows it. `step`, `tick` and `call` give false if the call is refused.
  [[gnu::always_inline]] bool step(rel::Move move) {
    if (!call(move)) return false;
    if (game_.tick >= 0 && !ended()) tick();
    return true;
  }
  bool tick() { return game_.tick >= 0 && call({game_.tick, nullptr}); }
  bool call(rel::Move move) {
    const rel::Status status = world_->call(move.function, rel::CallMode::Commit, move.arguments, value_.data());
    if (status == rel::Status::Refused) return false;
    if (status == rel::Status::Fault || is_watched_) follow_up(move, status);
    return true;
  }

  /// The list is valid until moves are listed again.
  const rel::MoveList& moves();
  /// As `rel::SeatMoves::find`. It is valid until this is called again.
  const rel::SeatMoves& moves_of(int32_t seat);
  Word payoff(int32_t seat);
  bool ended() { return evaluate(game_.schema.ended) != 0; }
  /// `last` is the measure that has just been read, if any.
  Word read(const Measure& measure, const Measure* last = nullptr);
  /// False if the formula faults.
  bool try_read(const Measure& measure, Word& value);

  /// The move as a console line, such as `take(2)`.
  std::string describe(rel::Move move) const;

  /// Throws with the script so far.
  [[noreturn]] void fail(const std::string& message, const std::string& last_line = "") const;

 private:
  Word word_of(const Measure& measure) const;
  template <typename Moves>
  [[noreturn]] void fail_to_list(rel::MoveList::Result result, const Moves& moves) const;
  Word evaluate(int32_t formula);
  void follow_up(rel::Move move, rel::Status status);
  void check_invariants();
  std::string console_line(rel::Move move) const;
  std::string failure_text() const;
  [[noreturn]] void fail_in(const std::string& line) const;

  const Game& game_;
  Reproduction* transcript_;
  bool is_watched_;  ///< Whether an ok call needs anything more.
  World blank_;
  World world_;
  rel::MoveList moves_;
  rel::SeatMoves seat_moves_;
  std::vector<Word> value_;  ///< Receives the result of `tick`, and the value that a measure is a part of.
};

}  // namespace relc::play

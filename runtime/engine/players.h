// A game's players, whose turn it is, and what each has won.
//
// A seat is a player's position, from 0. A game without `players` has no seats.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/engine/course.h"
#include "runtime/engine/moves.h"

namespace rel {

int32_t seat_count(const Schema& schema);
/// The value that the rules know a seat by, to pass to `payoff` or `imagine`.
Word player_in(const Schema& schema, int32_t seat);

/// While a question is open, only its answers and `imagine` can be called: not even `tick` can.
bool is_asking(const Engine& world);
/// Who must answer the open question. `kAnyone` if none is open, or if the game has no players.
int32_t asked_seat(const Engine& world);

/// Whose a move is before it is made: a seat, or `kAnyone`. It faults if the action's `by` does.
Status find_mover(Engine& world, Move move, int32_t& seat);
/// The game must have a `payoff`.
Status find_payoff(Engine& world, int32_t seat, double& payoff);

/// The moves of one player, with those that are anyone's. Keep one and use it again, like a `MoveList`.
class SeatMoves {
 public:
  /// Neighbouring moves of one action and one seat.
  struct Run {
    size_t before;  ///< The moves in earlier runs.
    size_t first;   ///< In `all`.
    size_t count;
    int32_t seat;
  };

  explicit SeatMoves(Allocator allocator = {}) : all_(allocator), runs_(allocator) {}

  /// For `kAnyone`, it finds every move.
  MoveList::Result find(Engine& world, int32_t seat);

  size_t size() const { return size_; }
  Move operator[](size_t index) const {
    const Run& run = run_of(index);
    return all_[run.first + (index - run.before)];
  }
  /// Whose the move is: a seat, or `kAnyone`.
  int32_t mover(size_t index) const { return run_of(index).seat; }
  const Buffer<Run>& runs() const { return runs_; }
  const MoveList& all() const { return all_; }
  Move culprit() const { return culprit_; }

 private:
  const Run& run_of(size_t index) const {
    const Run* run = runs_.data();
    for (size_t left = runs_.size(); left > 1; left -= left / 2) run += run[left / 2].before <= index ? left / 2 : 0;
    return *run;
  }

  MoveList all_;
  Buffer<Run> runs_;
  size_t size_ = 0;
  Move culprit_ = {};
};

}  // namespace rel

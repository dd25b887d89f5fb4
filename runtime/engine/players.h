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
  explicit SeatMoves(Allocator allocator = {}) : all_(allocator), own_(allocator) {}

  /// For `kAnyone`, it finds every move.
  MoveList::Result find(Engine& world, int32_t seat);

  size_t size() const { return own_.size(); }
  Move operator[](size_t index) const { return all_[own_[index].move]; }
  /// Whose the move is: a seat, or `kAnyone`.
  int32_t mover(size_t index) const { return own_[index].seat; }
  Move culprit() const { return culprit_; }

 private:
  struct Entry {
    size_t move;
    int32_t seat;
  };

  MoveList all_;
  Buffer<Entry> own_;
  Move culprit_ = {};
};

}  // namespace rel

// A world in which a bot tries moves. It has other draws to come than the real one, and other secrets.
#pragma once

#include <stdint.h>

#include "runtime/bots/candidates.h"
#include "runtime/bots/dice.h"
#include "runtime/bots/strategy.h"
#include "runtime/engine/players.h"
#include "runtime/engine/world.h"
#include "runtime/view/view.h"

namespace rel {

/// After anything has gone wrong, every method gives false and `error` says why.
class Trial {
 public:
  explicit Trial(Allocator allocator)
      : moves(allocator),
        error(allocator),
        candidates_(allocator),
        all_(allocator),
        view_(allocator),
        seen_(allocator),
        imagined_(allocator),
        result_(allocator) {}

  /// Starts on a new choice.
  bool begin(Engine& real, int32_t seat, uint64_t seed);
  /// Becomes a world that the player cannot tell from the real one.
  bool imagine();
  /// False too if it is refused.
  bool call(Move move);
  /// A move, and the tick that follows it.
  bool step(Move move);
  bool tick() { return tick_ >= 0 && call({tick_, nullptr}); }
  /// Lists the moves of every player in `moves`.
  bool list();
  /// A step in which each move is as likely. False too if there is none.
  bool step_at_random();
  bool score(Score score, int32_t seat, double& value);
  bool has_ended();
  bool fail_for_memory();
  bool has_failed() const { return has_failed_; }
  Engine& world() const { return *world_; }

  Dice dice;
  SeatMoves moves;
  TextBuffer error;

 private:
  bool is_listed(MoveList::Result result, Move culprit);
  bool fail_in(Move move);
  bool take_key(Engine& world, Buffer<Word>& key);

  Engine* real_ = nullptr;
  OwnedEngine world_;
  int32_t seat_ = 0;
  int32_t tick_ = -1;
  bool has_failed_ = false;
  uint64_t imagined_count_ = 0;
  Candidates candidates_;
  MoveList all_;
  PlayerView view_;
  Buffer<Word> seen_;
  Buffer<Word> imagined_;
  Buffer<Word> result_;  ///< Of `tick`.
};

}  // namespace rel

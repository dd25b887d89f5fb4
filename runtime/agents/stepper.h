// Plays the worlds of a batch, one at a time, on one thread.
#pragma once

#include "runtime/agents/agents.h"
#include "runtime/agents/encoding.h"
#include "runtime/bots/bot.h"

namespace rel {

/// One world of a batch.
struct Episode {
  World* world;
  uint64_t seeds;  ///< The state of its own stream, so that threads change nothing.
  int32_t player;
  bool is_over;
};

/// Each function that gives false has left the reason in `error`.
class Stepper {
 public:
  Stepper(const BatchSetup& setup, const Strategy& strategy, World* blank)
      : setup_(setup),
        strategy_(strategy),
        blank_(blank),
        schema_(*blank->rules->schema),
        tick_(find_tick(schema_)),
        seats_(seat_count(schema_)) {}

  /// False without memory.
  bool prepare();
  /// Starts a new game, and fills in row `index` of the arrays but for its rewards and `done`.
  bool start(Episode& episode, const BatchArrays& arrays, size_t index);
  bool step(Episode& episode, const BatchArrays& arrays, size_t index, int64_t column);
  bool look(World* world, int32_t seat);

  Encoding encoding;
  TextBuffer error;
  rel_code code = REL_NO_ERROR;
  size_t failed_world = 0;

 private:
  bool fail(Engine& engine);
  bool misuse(Chars why);
  /// `move` may be null, to pass.
  bool play(Engine& engine, const Move* move);
  /// Lists the moves, and sets whose turn it is and whether the game is over.
  bool find_turn(Episode& episode);
  bool let_bots_play(Episode& episode);
  bool show(Episode& episode, const BatchArrays& arrays, size_t index);

  const BatchSetup& setup_;
  const Strategy& strategy_;
  World* blank_;
  const Schema& schema_;
  int32_t tick_;
  int32_t seats_;
  SeatMoves moves_;
  Buffer<Word> result_;
  SeatMoves own_moves_;
  Bot bot_;
};

}  // namespace rel

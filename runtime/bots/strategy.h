// How a bot chooses, as its name says: `random`, `greedy:NAME` or `mcts:N`.
#pragma once

#include <stdint.h>

#include "runtime/engine/chars.h"
#include "runtime/engine/engine.h"
#include "runtime/text/text_buffer.h"

namespace rel {

/// A number that says how well a player does: a `fn` of the player, a formula or a global.
struct Score {
  int32_t function = -1;
  int32_t global = -1;

  bool exists() const { return function >= 0 || global >= 0; }
  Status read(Engine& world, int32_t seat, double& value) const;
};

struct Strategy {
  enum class Kind : uint8_t { Random, Greedy, Mcts };

  Kind kind = Kind::Random;
  Score score;
  int32_t playouts = 1000;
};

/// Each writes why to `error` if it gives false.
bool find_score(const Schema& schema, Chars name, Score& out, TextBuffer& error);
/// `mcts` goes by `goal` if that exists, and otherwise by `payoff`.
bool parse_strategy(const Schema& schema, Chars name, Score goal, Strategy& out, TextBuffer& error);

}  // namespace rel

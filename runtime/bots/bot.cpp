// The random and the greedy bot.
#include "runtime/bots/bot.h"

namespace rel {

bool Bot::choose(Engine& world, int32_t seat, const SeatMoves& moves, const Strategy& strategy, uint64_t seed,
                 size_t& choice) {
  choice = static_cast<size_t>(Dice(seed).below(moves.size()));
  if (strategy.kind == Strategy::Kind::Random || moves.size() == 1) return true;
  if (!trial_.begin(world, seat, seed)) return false;
  if (strategy.kind == Strategy::Kind::Greedy) return choose_greedily(seat, moves, strategy.score, choice);
  return search_.choose(trial_, strategy, seat, moves, choice);
}

bool Bot::choose_greedily(int32_t seat, const SeatMoves& moves, Score score, size_t& choice) {
  // Every move is tried in the same imagined world, so that luck does not tell them apart.
  const Dice first = trial_.dice;
  Dice ties(trial_.dice.draw() + 1);
  uint64_t equals = 0;
  double best = 0;
  for (size_t index = 0; index < moves.size() && !trial_.has_failed(); ++index) {
    trial_.dice = first;
    double value = 0;
    if (!trial_.imagine() || !trial_.call(moves[index]) || !trial_.score(score, seat, value)) continue;
    if (equals == 0 || value > best) {
      equals = 0;
      best = value;
    }
    if (value == best && ties.below(++equals) == 0) choice = index;
  }
  return !trial_.has_failed();
}

}  // namespace rel

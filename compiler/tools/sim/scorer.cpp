// A move counts toward its player's payoff once in a run, however often it is made.
#include "compiler/tools/sim/scorer.h"

#include <algorithm>

namespace relc::play {

Scorer::Scorer(const Game& game) : game_(game), rows_(game.schema.functions.size), payoffs_(game.seats.size()) {
  size_t row = 0;
  for_each_tallied_move(game.schema, [&](int32_t function, int32_t parameter, int32_t member) {
    if (member == 0) rows_[function].emplace_back(parameter, row);
    ++row;
  });
  is_played_.resize(row * game.seats.size());
}

void Scorer::note(rel::Move move, int32_t seat, Tally& tally) {
  for (const auto& [parameter, first] : rows_[move.function]) {
    const size_t row = first + (parameter < 0 ? 0 : move.arguments[parameter]);
    ++tally.moves[row].plays;
    const size_t entry = row * game_.seats.size() + seat;
    if (seat == rel::kAnyone || is_played_[entry]) continue;
    is_played_[entry] = true;
    played_.push_back(entry);
  }
}

void Scorer::finish_run(Play& play, Tally& tally) {
  double most = 0;
  int32_t winner = -1;
  for (int32_t seat = 0; seat < std::ssize(tally.seats); ++seat) {
    Distribution& payoffs = tally.seats[seat].payoffs;
    payoffs.add(payoffs_[seat] = play.payoff(seat));
    const double won = real_of(payoffs.kind(), payoffs_[seat]);
    if (seat == 0 || won >= most) winner = seat == 0 || won > most ? seat : -1;
    most = seat == 0 ? won : std::max(most, won);
  }
  if (winner >= 0) ++tally.seats[winner].wins;
  for (const size_t entry : played_) {
    is_played_[entry] = false;
    if (!tally.seats.empty()) tally.moves[entry / payoffs_.size()].payoffs.add(payoffs_[entry % payoffs_.size()]);
  }
  played_.clear();
}

}  // namespace relc::play

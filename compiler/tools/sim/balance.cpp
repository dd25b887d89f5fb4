// Payoffs with their margins of error, as tables and as JSON.
#include "compiler/tools/sim/balance.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "compiler/tools/play/layout.h"
#include "compiler/tools/sim/summary.h"

namespace relc::play {
namespace {

/// The half-width of the mean's 95% interval.
double interval_of(const Distribution& values) {
  constexpr double kDeviations = 1.96;
  if (values.count() < 2) return 0;
  double squares = 0;
  for (const auto& [value, count] : values.buckets()) {
    const double gap = real_of(values.kind(), value) - values.mean();
    squares += gap * gap * static_cast<double>(count);
  }
  return kDeviations *
         std::sqrt(squares / static_cast<double>(values.count() - 1) / static_cast<double>(values.count()));
}

void write_number(JsonWriter& json, std::string_view key, double number) {
  json.key(key);
  std::isfinite(number) ? json.real(number) : json.null();
}

}  // namespace

Table payoff_table(const Tally& tally) {
  if (tally.seats.empty()) return {};
  Table rows = {{"player", "payoff", "+/-", "wins"}};
  for (const SeatTally& seat : tally.seats) {
    rows.push_back({seat.name, rounded(seat.payoffs.mean()), rounded(interval_of(seat.payoffs)),
                    percentage(seat.wins, tally.experiment.runs)});
  }
  return rows;
}

Table move_table(const Tally& tally) {
  std::vector<const MoveTally*> played;
  for (const MoveTally& move : tally.moves) {
    if (move.plays > 0) played.push_back(&move);
  }
  if (played.empty()) return {};
  std::ranges::sort(played, {}, [](const MoveTally* move) {
    return std::tuple(move->payoffs.count() == 0 || std::isnan(move->payoffs.mean()) ? INFINITY : -move->payoffs.mean(),
                      move);
  });
  Table rows = {{"move", "played", "games", "payoff", "+/-"}};
  for (const MoveTally* move : played) {
    const Distribution& payoffs = move->payoffs;
    rows.push_back({move->name, grouped(move->plays)});
    if (payoffs.count() > 0)
      rows.back().insert(rows.back().end(),
                         {grouped(payoffs.count()), rounded(payoffs.mean()), rounded(interval_of(payoffs))});
    rows.back().resize(rows[0].size(), "-");
  }
  return rows;
}

void write_balance(JsonWriter& json, const Tally& tally) {
  if (!tally.seats.empty()) {
    json.key("payoff").begin_object();
    for (const SeatTally& seat : tally.seats) {
      json.key(seat.name).begin_object();
      write_number(json, "mean", seat.payoffs.mean());
      write_number(json, "wins", static_cast<double>(seat.wins) / static_cast<double>(tally.experiment.runs));
      write_number(json, "interval", interval_of(seat.payoffs));
      json.end_object();
    }
    json.end_object();
  }
  if (tally.moves.empty()) return;
  json.key("moves").begin_object();
  for (const MoveTally& move : tally.moves) {
    json.key(move.name).begin_object().key("played").integer(move.plays).key("games").integer(move.payoffs.count());
    write_number(json, "payoff", move.payoffs.count() > 0 ? move.payoffs.mean() : NAN);
    write_number(json, "interval", interval_of(move.payoffs));
    json.end_object();
  }
  json.end_object();
}

}  // namespace relc::play

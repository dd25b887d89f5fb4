// The rules for one object, which the hand-written baseline and the EnTT side share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "test/bench/jobs.h"

namespace bench {

/// Gives a game that has `tick` the `run` that a round needs.
template <typename Game>
struct Ticked : Game {
  using Game::Game;
  void run(int64_t ticks) {
    for (int64_t i = 0; i < ticks; ++i) this->tick();
  }
};

inline void move_and_bounce(float& position, float& velocity) {
  position += velocity * 0.015625F;
  velocity = position < 0 || position > 1000 ? -velocity : velocity;
}

inline void starve_or_heal(int16_t& energy, int8_t& health) {
  energy = std::max<int16_t>(0, static_cast<int16_t>(energy - 1));
  const int8_t starved = std::max<int8_t>(0, static_cast<int8_t>(health - 2));
  const int8_t healed = std::min<int8_t>(100, static_cast<int8_t>(health + 1));
  health = energy == 0 ? starved : healed;
}

inline int64_t creature_checksum(float x, float y, int64_t energy, int64_t health) {
  return static_cast<int64_t>(std::floor(x * 64)) + 3 * static_cast<int64_t>(std::floor(y * 64)) + 5 * energy +
         7 * health;
}

/// Returns the tax.
inline int64_t settle(int64_t& balance, int64_t income, int64_t upkeep) {
  const int64_t untaxed = balance + income - upkeep;
  const int64_t tax = untaxed > 5000 ? 3 : 0;
  balance = untaxed - tax;
  return tax;
}

/// One end of a `likes` fact.
template <typename Id>
struct Edge {
  Id other;
  int32_t weight;
};

template <typename Id>
using Edges = std::vector<Edge<Id>>;

template <typename Id>
auto find_edge(Edges<Id>& edges, Id other) {
  return std::find_if(edges.begin(), edges.end(), [&](const Edge<Id>& edge) { return edge.other == other; });
}

template <typename Id>
void link_edges(Id who, Edges<Id>& outgoing, Id whom, Edges<Id>& incoming, int32_t weight) {
  if (const auto edge = find_edge(outgoing, whom); edge != outgoing.end()) {
    edge->weight = find_edge(incoming, who)->weight = weight;
    return;
  }
  outgoing.push_back({whom, weight});
  incoming.push_back({who, weight});
}

template <typename Id>
void remove_edge(Edges<Id>& edges, Id other) {
  *find_edge(edges, other) = edges.back();
  edges.pop_back();
}

template <typename Id>
int64_t total_weight(const Edges<Id>& edges) {
  int64_t total = 0;
  for (const Edge<Id>& edge : edges) total += edge.weight;
  return total;
}

/// Gives a game that has the four transactions of social.rel its `run`.
template <typename Game>
struct Socialised : Game {
  using Game::Game;
  void run(int64_t tallies) {
    this->befriend();
    for (int64_t i = 0; i < tallies; ++i) {
      this->tally_given();
      this->tally_received();
    }
    this->cull();
  }
};

/// Gives a game that has `pay` its `run`.
template <typename Game>
struct Traded : Game {
  explicit Traded(const Job& job) : Game(job), payments(payments_of(job)) {}
  void run(int64_t /*steps*/) {
    for (const Payment& payment : payments) this->pay(payment.from, payment.to, payment.amount);
  }

  const std::vector<Payment>& payments;
};

}  // namespace bench

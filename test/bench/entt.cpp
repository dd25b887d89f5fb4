// The workloads on EnTT. Hot loops go over its storage's pages directly, which is its fastest way.
#include <cstring>
#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>

#include "test/bench/by_hand_rules.h"

namespace bench {
namespace {

/// Entities are made in order and numbered from 0.
int64_t id_of(entt::entity entity) { return entt::to_entity(entity) + 1; }

/// Calls `visit(count, page...)`. The components were added to the same entities in the same order.
template <typename... Components, typename Visit>
void for_each_page(entt::registry& registry, Visit visit) {
  const size_t size = std::min({registry.storage<Components>().size()...});
  for (size_t first = 0; first < size; first += ENTT_PACKED_PAGE) {
    visit(std::min<size_t>(ENTT_PACKED_PAGE, size - first),
          registry.storage<Components>().raw()[first / ENTT_PACKED_PAGE]...);
  }
}

/// One component for each scalar, so that loops vectorise as well as they can.
template <typename T, int tag>
struct Scalar {
  T value;
};

struct Swarm {
  using X = Scalar<float, 0>;
  using Y = Scalar<float, 1>;
  using Vx = Scalar<float, 2>;
  using Vy = Scalar<float, 3>;
  using Energy = Scalar<int16_t, 4>;
  using Health = Scalar<int8_t, 5>;

  explicit Swarm(const Job& job) {
    Random random;
    for (int64_t i = 0; i < job.size; ++i) {
      const entt::entity creature = registry.create();
      registry.emplace<X>(creature, static_cast<float>(random.between(0, 999)));
      registry.emplace<Y>(creature, static_cast<float>(random.between(0, 999)));
      registry.emplace<Vx>(creature, static_cast<float>(random.between(-50, 50)));
      registry.emplace<Vy>(creature, static_cast<float>(random.between(-50, 50)));
      registry.emplace<Energy>(creature, static_cast<int16_t>(random.between(0, 1000)));
      registry.emplace<Health>(creature, static_cast<int8_t>(random.between(1, 100)));
    }
  }

  [[gnu::noinline]] static void step(size_t count, X* __restrict x, Y* __restrict y, Vx* __restrict vx,
                                     Vy* __restrict vy, Energy* __restrict energy, Health* __restrict health) {
    for (size_t i = 0; i < count; ++i) {
      move_and_bounce(x[i].value, vx[i].value);
      move_and_bounce(y[i].value, vy[i].value);
      starve_or_heal(energy[i].value, health[i].value);
    }
  }
  [[gnu::noinline]] void tick() { for_each_page<X, Y, Vx, Vy, Energy, Health>(registry, step); }

  int64_t checksum() {
    int64_t sum = 0;
    registry.view<X, Y, Energy, Health>().each([&](X x, Y y, Energy energy, Health health) {
      sum += creature_checksum(x.value, y.value, energy.value, health.value);
    });
    return sum;
  }

  entt::registry registry;
};

/// Through EnTT's own snapshot classes, into memory.
struct Snapshot : Swarm {
  explicit Snapshot(const Job& job) : Swarm(job), bytes(job.size * 64) {}

  template <typename Pass, typename Archive>
  static void transfer(Pass&& pass, Archive archive) {
    pass.template get<entt::entity>(archive).template get<X>(archive).template get<Y>(archive);
    pass.template get<Vx>(archive).template get<Vy>(archive).template get<Energy>(archive).template get<Health>(
        archive);
  }

  void tick() {
    transfer(entt::snapshot{registry}, [at = bytes.data()](const auto& value) mutable {
      memcpy(at, &value, sizeof value);
      at += sizeof value;
    });
    registry = {};
    transfer(entt::snapshot_loader{registry}, [at = bytes.data()](auto& value) mutable {
      memcpy(&value, at, sizeof value);
      at += sizeof value;
    });
  }

  std::vector<char> bytes;
};

struct Bank {
  using Balance = Scalar<int64_t, 0>;
  using Income = Scalar<int64_t, 1>;
  using Upkeep = Scalar<int64_t, 2>;

  explicit Bank(const Job& job) {
    Random random;
    for (int64_t i = 0; i < job.size; ++i) {
      const entt::entity account = registry.create();
      registry.emplace<Balance>(account, random.between(0, 9999));
      registry.emplace<Income>(account, random.between(0, 99));
      registry.emplace<Upkeep>(account, random.between(0, 89));
    }
  }

  [[gnu::noinline]] void tick() {
    for_each_page<Balance, Income, Upkeep>(
        registry, [&](size_t count, Balance* __restrict balance, const Income* income, const Upkeep* upkeep) {
          int64_t paid = 0;
          for (size_t i = 0; i < count; ++i) paid += settle(balance[i].value, income[i].value, upkeep[i].value);
          taxes += paid;
        });
  }

  int64_t checksum() {
    int64_t sum = taxes;
    for (auto [account, balance] : registry.view<Balance>().each()) sum += balance.value * weight_of(id_of(account));
    return sum;
  }

  entt::registry registry;
  int64_t taxes = 0;
};

struct Trade {
  explicit Trade(const Job& job) {
    for (int64_t i = 0; i < job.size; ++i) gold.emplace(registry.create(), 1000);
  }

  [[gnu::noinline]] bool pay(int64_t from, int64_t to, int64_t amount) {
    const auto payer = static_cast<entt::entity>(from - 1);
    const auto payee = static_cast<entt::entity>(to - 1);
    if (!gold.contains(payer) || !gold.contains(payee) || amount < 1 || amount > 1'000'000) return false;
    int64_t& purse = gold.get(payer);
    if (purse < amount) return false;
    purse -= amount;
    gold.get(payee) += amount;
    return true;
  }

  int64_t checksum() {
    int64_t sum = 0;
    for (auto [player, purse] : gold.each()) sum += purse * weight_of(id_of(player));
    return sum;
  }

  entt::registry registry;
  entt::storage_for_t<int64_t>& gold = registry.storage<int64_t>();
};

struct Social {
  struct Outgoing {
    Edges<entt::entity> edges;
    int64_t total = 0;
  };
  struct Incoming : Outgoing {};

  explicit Social(const Job& job) : people(job.size) {
    registry.create(people.begin(), people.end());
    registry.insert<Outgoing>(people.begin(), people.end());
    registry.insert<Incoming>(people.begin(), people.end());
  }

  [[gnu::noinline]] void befriend() {
    Random random;
    for (const entt::entity who : people) {
      auto& edges = outgoing.get(who).edges;
      edges.reserve(4);
      for (int i = 0; i < 4; ++i) {
        const entt::entity whom = people[random.between(0, std::ssize(people) - 1)];
        link_edges(who, edges, whom, incoming.get(whom).edges, static_cast<int32_t>(random.between(0, 1000)));
      }
    }
  }
  [[gnu::noinline]] void tally_given() {
    for (Outgoing& person : outgoing) person.total = total_weight(person.edges);
  }
  [[gnu::noinline]] void tally_received() {
    for (Incoming& person : incoming) person.total = total_weight(person.edges);
  }
  [[gnu::noinline]] void cull() {
    for (size_t i = 9; i < people.size(); i += 10) {
      for (const auto& edge : outgoing.get(people[i]).edges) remove_edge(incoming.get(edge.other).edges, people[i]);
      for (const auto& edge : incoming.get(people[i]).edges) remove_edge(outgoing.get(edge.other).edges, people[i]);
      registry.destroy(people[i]);
    }
  }

  int64_t checksum() {
    int64_t sum = 0;
    for (auto [person, given] : outgoing.each()) {
      sum += std::ssize(given.edges) + (given.total + 3 * incoming.get(person).total) * weight_of(id_of(person));
    }
    return sum;
  }

  std::vector<entt::entity> people;
  entt::registry registry;
  entt::storage_for_t<Outgoing>& outgoing = registry.storage<Outgoing>();
  entt::storage_for_t<Incoming>& incoming = registry.storage<Incoming>();
};

struct Churn {
  struct Bullet {
    int32_t life;
    entt::entity from;
  };

  explicit Churn(const Job& job) : towers(job.size) {
    registry.create(towers.begin(), towers.end());
    hits.insert(towers.begin(), towers.end());
  }

  [[gnu::noinline]] void tick() {
    for (const entt::entity tower : towers) {
      bullets.emplace(registry.create(), static_cast<int32_t>(random.between(1, 20)), tower);
    }
    for (auto [entity, bullet] : bullets.each()) {
      if (--bullet.life != 0) continue;
      ++hits.get(bullet.from);
      bullets.erase(entity);
      registry.storage<entt::entity>().erase(entity);
    }
  }

  int64_t checksum() {
    auto sum = static_cast<int64_t>(bullets.size());
    for (auto [tower, count] : hits.each()) sum += count * weight_of(id_of(tower));
    return sum;
  }

  std::vector<entt::entity> towers;
  entt::registry registry;
  entt::storage_for_t<int64_t>& hits = registry.storage<int64_t>();
  entt::storage_for_t<Bullet>& bullets = registry.storage<Bullet>();
  Random random;
};

const Versions kVersions(kEntt, {
                                    {"swarm", round_of<Ticked<Swarm>>},
                                    {"bank", round_of<Ticked<Bank>>},
                                    {"trade", round_of<Traded<Trade>>},
                                    {"social", round_of<Socialised<Social>>},
                                    {"churn", round_of<Ticked<Churn>>},
                                    {"snapshot", round_of<Ticked<Snapshot>>},
                                });

}  // namespace
}  // namespace bench

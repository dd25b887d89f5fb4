// The host of the workloads' C libraries. It is built twice, with SIDE as `lib` and as `cpp`.
#include <benchmark/benchmark.h>

#include <stdexcept>

#include "bank.h"
#include "churn.h"
#include "connect4.h"
#include "idle.h"
#include "social.h"
#include "swarm.h"
#include "test/bench/jobs.h"
#include "trade.h"

#define JOIN_EXPANDED(side, name) side##_##name
#define JOIN(side, name) JOIN_EXPANDED(side, name)
/// A name with this side's prefix.
#define C(name) JOIN(SIDE, name)
#define HOST_OF(game, checksum) \
  Host<C(game##_world), C(game##_world_new), C(game##_world_free), C(game##_get_##checksum)>

namespace bench {
namespace {

void expect_ok(rel_status status) {
  if (status != REL_OK) throw std::runtime_error("a call of the compiled rules failed");
}

template <typename World, auto make, auto release, auto read>
struct Host {
  Host() = default;
  Host(const Host&) = delete;
  ~Host() { release(world); }

  int64_t checksum() const {
    int64_t sum = 0;
    expect_ok(read(world, &sum));
    return sum;
  }

  World* const world = make(0);
};

template <typename Base, auto populate, auto tick>
struct Ticking : Base {
  explicit Ticking(const Job& job) { expect_ok(populate(this->world, job.size)); }
  void run(int64_t ticks) {
    for (int64_t i = 0; i < ticks; ++i) expect_ok(tick(this->world));
  }
};

using SwarmHost = HOST_OF(swarm, checksum);
using Swarm = Ticking<SwarmHost, C(swarm_do_populate), C(swarm_do_tick)>;
using Bank = Ticking<HOST_OF(bank, checksum), C(bank_do_populate), C(bank_do_tick)>;
using Churn = Ticking<HOST_OF(churn, checksum), C(churn_do_populate), C(churn_do_tick)>;

struct Trade : HOST_OF(trade, checksum) {
  explicit Trade(const Job& job) : payments(payments_of(job)) { expect_ok(C(trade_do_populate)(world, job.size)); }
  void run(int64_t /*steps*/) {
    auto* const players = world;
    for (const Payment& payment : payments) C(trade_do_pay)(players, payment.from, payment.to, payment.amount);
  }

  const std::vector<Payment>& payments;
};

struct Social : HOST_OF(social, checksum) {
  explicit Social(const Job& job) { expect_ok(C(social_do_populate)(world, job.size)); }
  void run(int64_t tallies) {
    expect_ok(C(social_do_befriend)(world));
    for (int64_t i = 0; i < tallies; ++i) {
      expect_ok(C(social_do_tally_given)(world));
      expect_ok(C(social_do_tally_received)(world));
    }
    expect_ok(C(social_do_cull)(world));
  }
};

struct Connect4 : HOST_OF(connect4, checksum) {
  explicit Connect4(const Job& /*job*/) {}
  void run(int64_t games) { expect_ok(C(connect4_do_playouts)(world, games)); }
};

struct Snapshot : SwarmHost {
  explicit Snapshot(const Job& job) : played(job) { expect_ok(C(swarm_world_copy)(world, played.world)); }
  void run(int64_t copies) {
    for (int64_t i = 0; i < copies; ++i) {
      expect_ok(C(swarm_world_copy)(world, played.world));
      expect_ok(C(swarm_world_copy)(played.world, world));
    }
  }

  Swarm played;
};

struct Hash : Swarm {
  using Swarm::Swarm;
  void run(int64_t hashes) {
    for (int64_t i = 0; i < hashes; ++i) benchmark::DoNotOptimize(C(swarm_world_hash)(world));
  }
};

using IdleHost = HOST_OF(idle, gold);

/// Each wait starts again from a world with one camp.
template <int64_t seconds, rel_status expected>
struct Wait : IdleHost {
  explicit Wait(const Job& /*job*/) {
    expect_ok(C(idle_do_hire)(start.world));
    expect_ok(C(idle_do_wait)(start.world, 500));
    expect_ok(C(idle_do_build_camp)(start.world));
  }
  void run(int64_t waits) {
    for (int64_t i = 0; i < waits; ++i) {
      expect_ok(C(idle_world_copy)(world, start.world));
      if (C(idle_do_wait)(world, seconds) != expected) throw std::runtime_error("a wait had the wrong outcome");
    }
  }

  IdleHost start;
};

}  // namespace

Round C(round)(const Job& job) {
  switch (job.workload) {
    case Workload::Swarm: return round_of<Swarm>(job);
    case Workload::Bank: return round_of<Bank>(job);
    case Workload::Trade: return round_of<Trade>(job);
    case Workload::Social: return round_of<Social>(job);
    case Workload::Connect4: return round_of<Connect4>(job);
    case Workload::Churn: return round_of<Churn>(job);
    case Workload::Snapshot: return round_of<Snapshot>(job);
    case Workload::Hash: return round_of<Hash>(job);
    case Workload::Wait: return round_of<Wait<1'000'000'000, REL_OK>>(job);
    case Workload::WaitTooLong: return round_of<Wait<INT64_MAX, REL_FAULT>>(job);
  }
  return {};
}

}  // namespace bench

// Plays the basic workloads through their C libraries.
#include <benchmark/benchmark.h>

#include <stdexcept>

#include "bank.h"
#include "churn.h"
#include "connect4.h"
#include "idle.h"
#include "social.h"
#include "swarm.h"
#include "swarm_records.h"
#include "test/bench/host.h"
#include "trade.h"

namespace bench {
namespace {

using SwarmHost = HOST_OF(swarm, checksum);
using Swarm = Ticking<SwarmHost, C(swarm_do_populate), C(swarm_do_tick)>;
using SwarmOfRecords =
    Ticking<HOST_OF(swarm_records, checksum), C(swarm_records_do_populate), C(swarm_records_do_tick)>;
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

const Versions kVersions(THIS_SIDE, {
                                        {"swarm", round_of<Swarm>},
                                        {"swarm_records", round_of<SwarmOfRecords>},
                                        {"bank", round_of<Bank>},
                                        {"trade", round_of<Trade>},
                                        {"social", round_of<Social>},
                                        {"connect4", round_of<Connect4>},
                                        {"churn", round_of<Churn>},
                                        {"snapshot", round_of<Snapshot>},
                                        {"hash", round_of<Hash>},
                                        {"wait", round_of<Wait<1'000'000'000, REL_OK>>},
                                        {"wait_too_long", round_of<Wait<INT64_MAX, REL_FAULT>>},
                                    });

}  // namespace
}  // namespace bench

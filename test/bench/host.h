// What the hosts of the workloads' C libraries share. Each host is built twice, with SIDE as `lib` and as `cpp`, and
// includes a generated header before this one.
#pragma once

#include <stdexcept>

#include "test/bench/jobs.h"

#define JOIN_EXPANDED(side, name) side##_##name
#define JOIN(side, name) JOIN_EXPANDED(side, name)
/// A name with this side's prefix.
#define C(name) JOIN(SIDE, name)
#define HOST_OF(game, checksum) \
  Host<C(game##_world), C(game##_world_new), C(game##_world_free), C(game##_get_##checksum)>

namespace bench {

inline void expect_ok(rel_status status) {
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

}  // namespace bench

// What the hosts of the workloads' C libraries share. Each host is built twice, with SIDE as `lib` and as `cpp`, and
// includes a generated header before this one.
#pragma once

#include <cstdlib>
#include <stdexcept>

#include "test/bench/jobs.h"

#define JOIN_EXPANDED(side, name) side##_##name
#define JOIN(side, name) JOIN_EXPANDED(side, name)
/// A name with this side's prefix.
#define C(name) JOIN(SIDE, name)
#define HOST_OF(game, checksum) \
  Host<C(game##_world), C(game##_world_create), C(game##_world_free), C(game##_get_##checksum)>

namespace bench {

inline void expect_ok(rel_status status) {
  if (status != REL_OK) throw std::runtime_error("a call of the compiled rules failed");
}

/// Its world has the allocator that every other side has.
template <typename World, auto create, auto release, auto read, int32_t kThreads = 1>
struct Host {
  Host() {
    const rel_options options = {.size = sizeof options,
                                 .allocate = [](void*, size_t size) { return std::malloc(size); },
                                 .release = [](void*, void* block, size_t) { std::free(block); },
                                 .threads = kThreads};
    expect_ok(create(&options, &world, nullptr));
  }
  Host(const Host&) = delete;
  ~Host() { release(world); }

  int64_t checksum() const {
    int64_t sum = 0;
    expect_ok(read(world, &sum));
    return sum;
  }

  World* world = nullptr;
};

template <typename Base, auto populate, auto tick>
struct Ticking : Base {
  explicit Ticking(const Job& job) { expect_ok(populate(this->world, job.size)); }
  void run(int64_t ticks) {
    for (int64_t i = 0; i < ticks; ++i) expect_ok(tick(this->world));
  }
};

}  // namespace bench

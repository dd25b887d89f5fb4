// Plays flock.rel on one thread, on the library's threads and on the host's.
#include <cstdio>
#include <thread>
#include <vector>

#include "flock.h"

namespace {

int host_loops = 0;

void on_new_threads(void* /*user*/, int32_t count, void (*task)(void*, int32_t), void* job) {
  ++host_loops;
  std::vector<std::thread> threads;
  for (int32_t index = 0; index < count; ++index) threads.emplace_back(task, job, index);
  for (std::thread& thread : threads) thread.join();
}

std::vector<uint64_t> play(int32_t threads, decltype(rel_options::parallel_for) parallel_for) {
  rel_options options = {};
  options.size = sizeof options;
  options.threads = threads;
  options.parallel_for = parallel_for;
  flock_world* world = nullptr;
  if (flock_world_create(&options, &world, nullptr) != REL_OK || flock_do_fill(world, 12000) != REL_OK) return {};
  std::vector<uint64_t> hashes;
  for (int tick = 0; tick < 3 && flock_do_tick(world) == REL_OK; ++tick) hashes.push_back(flock_world_hash(world));
  if (flock_do_gather(world, 50) == REL_OK && flock_do_tick(world) == REL_FAULT)
    hashes.push_back(flock_world_hash(world) + static_cast<uint64_t>(flock_world_error(world)->line));
  flock_world_free(world);
  return hashes;
}

}  // namespace

int main() {
  const std::vector<uint64_t> alone = play(1, nullptr);
  if (alone.size() != 4 || play(2, nullptr) != alone || play(3, on_new_threads) != alone) return 1;
  if (host_loops > 0) std::puts("the host's own loop was used");
  std::puts("3 ticks and a fault agree");
}

// Runs a job on several threads: the host's, or new ones.
#pragma once

#include <stdint.h>

namespace rel {

constexpr int32_t kMostThreads = 63;

using Task = void (*)(void* job, int32_t index);

struct Threads {
  int32_t count = 1;
  void (*parallel_for)(void* user, int32_t count, Task task, void* job) = nullptr;
  void* user = nullptr;
};

/// Calls `task(job, i)` once for each `i` below `threads.count`, and waits for all. Those that get no thread run on the
/// caller's.
void run_on_threads(const Threads& threads, Task task, void* job);

}  // namespace rel

#include "runtime/table/threads.h"

#if !defined(REL_PORTABLE) && defined(_WIN32)
#define REL_WINDOWS_THREADS
#include <process.h>
// These two are all that is needed of <windows.h>, whose macros would get in the way of the rules' names.
extern "C" __declspec(dllimport) unsigned long __stdcall WaitForSingleObject(void*, unsigned long);
extern "C" __declspec(dllimport) int __stdcall CloseHandle(void*);
#elif !defined(REL_PORTABLE) && !defined(__wasm__) && (defined(__unix__) || defined(__APPLE__))
#define REL_POSIX_THREADS
#include <pthread.h>
#endif

namespace rel {
namespace {

struct Worker {
  Task task;
  void* job;
  int32_t index;
  bool is_running;

  void run() const { task(job, index); }

#if defined(REL_WINDOWS_THREADS)
  void* thread;

  static unsigned __stdcall enter(void* self) { return static_cast<Worker*>(self)->run(), 0; }
  bool start() { return (thread = reinterpret_cast<void*>(_beginthreadex(nullptr, 0, enter, this, 0, nullptr))); }
  void join() const { WaitForSingleObject(thread, 0xFFFFFFFF), CloseHandle(thread); }
#elif defined(REL_POSIX_THREADS)
  pthread_t thread;

  static void* enter(void* self) { return static_cast<Worker*>(self)->run(), nullptr; }
  bool start() { return pthread_create(&thread, nullptr, enter, this) == 0; }
  void join() const { pthread_join(thread, nullptr); }
#else
  static bool start() { return false; }
  static void join() {}
#endif
};

}  // namespace

void run_on_threads(const Threads& threads, Task task, void* job) {
  if (threads.parallel_for != nullptr) return threads.parallel_for(threads.user, threads.count, task, job);
  Worker workers[kMostThreads] = {};
  for (int32_t index = 0; index < threads.count; ++index) {
    Worker& worker = workers[index];
    worker.task = task;
    worker.job = job;
    worker.index = index;
    worker.is_running = index > 0 && worker.start();
  }
  for (int32_t index = 0; index < threads.count; ++index) {
    workers[index].is_running ? workers[index].join() : workers[index].run();
  }
}

}  // namespace rel

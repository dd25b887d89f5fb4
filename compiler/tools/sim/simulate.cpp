// Each thread takes batches of runs in ascending order, and keeps its own tally.
#include "compiler/tools/sim/simulate.h"

#include <llvm/Support/Threading.h>
#include <llvm/Support/thread.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "compiler/base/text.h"
#include "compiler/tools/play/layout.h"
#include "compiler/tools/play/progress.h"
#include "compiler/tools/sim/player.h"

namespace relc::play {
namespace {

class Simulation {
 public:
  Simulation(const Game& game, const Experiment& experiment, const Workload& workload)
      : game_(game),
        experiment_(experiment),
        takes_samples_(workload.takes_samples),
        first_run_(workload.shard.first_run(experiment.runs)),
        runs_(workload.shard.end_run(experiment.runs) - first_run_),
        next_run_(first_run_),
        end_run_(first_run_ + runs_),
        whole_(game, experiment) {
    const int64_t cores = llvm::hardware_concurrency().compute_thread_count();
    // Threads far beyond the cores would only take memory.
    jobs_ = std::max<int64_t>(1, std::min({workload.jobs == 0 ? cores : workload.jobs, 4 * cores, runs_}));
    batch_ = std::clamp<int64_t>(runs_ / jobs_ / 256, 1, 256);
  }

  Tally run() {
    Reproduction transcript;
    Player replayer(game_, experiment_, &transcript);
    std::vector<llvm::thread> threads;
    for (int64_t job = 1; job < jobs_; ++job) {
      threads.emplace_back(std::optional<unsigned>(kCommandStackBytes), [this] { work(nullptr); });
    }
    Progress progress;
    work(&progress);
    for (llvm::thread& thread : threads) thread.join();
    if (!error_) return std::move(whole_);
    try {
      replayer.play(end_run_, false, whole_);
    } catch (const PlayError& with_script) {
      error_ = with_script;
    }
    throw PlayError{concat("run ", end_run_.load(), ": ", error_->message), error_->reproduction, error_->why};
  }

 private:
  void work(Progress* progress) {
    Tally tally(game_, experiment_);
    int64_t run = first_run_;
    try {
      Player player(game_, experiment_);
      while ((run = next_run_.fetch_add(batch_)) < end_run_) {
        if (progress != nullptr && progress->is_due()) {
          progress->show(run - first_run_, runs_, "of " + grouped(runs_, "run"));
        }
        for (const int64_t end = run + batch_; run < end && run < end_run_; ++run) {
          player.play(run, takes_samples_ && run < kSampledRuns, tally);
        }
      }
    } catch (const PlayError& error) {
      stop_at(run, error);
    }
    const std::lock_guard lock(mutex_);
    whole_.merge(tally);
  }

  void stop_at(int64_t run, const PlayError& error) {
    const std::lock_guard lock(mutex_);
    if (error_ && run >= end_run_) return;
    end_run_ = run;
    error_ = error;
  }

  const Game& game_;
  const Experiment& experiment_;
  bool takes_samples_;
  int64_t first_run_;
  int64_t runs_;
  int64_t jobs_ = 1;
  int64_t batch_ = 1;
  alignas(64) std::atomic<int64_t> next_run_;
  alignas(64) std::atomic<int64_t> end_run_;  ///< Comes down to a run that went wrong.
  std::mutex mutex_;
  Tally whole_;
  std::optional<PlayError> error_;
};

}  // namespace

Tally simulate(const Game& game, const Experiment& experiment, const Workload& workload) {
  return Simulation(game, experiment, workload).run();
}

}  // namespace relc::play

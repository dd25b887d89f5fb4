// Orders work that depends on other work, without recursion.
//
// What a declaration needs is known only by checking it. So a task is simply tried: it asks for what it needs, carries
// on with errors in place of what is not done yet, and is tried again once those tasks are.
//
// In `a.b.c`, each try finds only one more need. To keep such work linear, a task that takes too many tries is put off,
// with all that needs it, until everything else is done.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "compiler/base/diagnostics.h"
#include "compiler/base/source.h"

namespace relc::sema {

using Task = int32_t;

class Agenda {
 public:
  /// Runs `work` and says whether it succeeded. If the agenda then `is_waiting`, it must take back what `work` did.
  using Attempt = std::function<bool(const std::function<void()>& work)>;

  /// Cycles are reported to `diagnostics`.
  explicit Agenda(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  /// `name` is the declaration that the task is part of. `advice` is shown if the task is in a cycle.
  Task add(std::string name, std::function<void()> work, std::string_view advice = {});
  /// Whether `task` is done and succeeded. `where` is the name that needs it.
  bool need(Task task, Span where);
  /// Whether the running task will be tried again.
  bool is_waiting() const { return !path_.back().needs.empty(); }
  void run_all(const Attempt& attempt);

 private:
  enum class State : uint8_t { New, Started, PutOff, Succeeded, Failed };
  struct Entry {
    std::string name;
    std::function<void()> work;
    std::string_view advice;
    State state = State::New;
    bool is_in_cycle = false;
    size_t step = 0;  ///< Its position in `path_`, while it is started.
  };
  struct Need {
    Task task = 0;
    Span where;
  };
  struct Step {
    Task task = 0;
    std::vector<Need> needs;
    size_t next_need = 0;
    int64_t tries = 0;
  };

  void start(Task task);
  void advance(const Attempt& attempt);
  void put_off_path();
  void report_cycle(const Need& closing);

  Diagnostics& diagnostics_;
  std::deque<Entry> tasks_;
  /// Each step waits for the one after it.
  std::vector<Step> path_;
  std::vector<Task> put_off_;
  int64_t most_tries_ = 4;  ///< It doubles with each round, so that the rounds end.
};

}  // namespace relc::sema

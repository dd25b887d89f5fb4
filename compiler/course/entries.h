// Gives each function the ways in that it needs, and points every call at the right one.
//
// The code that the author wrote moves to a private copy. Around it there are up to three wrappers, each of which
// checks the arguments. The function itself is the one for calls from outside.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/course/queue.h"
#include "compiler/course/reach.h"
#include "compiler/course/resumable.h"
#include "compiler/course/secrets.h"
#include "compiler/course/waiting.h"

namespace relc::course {

class Entries {
 public:
  Entries(Program& program, const CallGraph& graph, Secrets& secrets, Diagnostics& diagnostics);

  void write();

 private:
  enum class Way : uint8_t {
    Outside,
    Whole,     ///< Like one from outside, but in the middle of other code: under `can`.
    FromTest,  ///< The same, and for an answer the waiting call may be a private one.
    Inner,     ///< It leaves its events to its caller.
  };

  // entries.cpp
  bool is_called_from_outside(int32_t function) const;
  bool uses_queue(int32_t function) const;
  Indexes events_that_wait() const;
  void move_bodies();
  int32_t entry(int32_t function, Way way);
  void write_entry(int32_t index, int32_t function, Way way);
  void write_pending();
  void write_answer(Rewriter& write, int32_t answer, Way way, Block& out);
  void test_answer(Rewriter& write, int32_t answer, Block& out);
  void finish_call(Rewriter& write, const Indexes& events, bool can_wait, Span at, Block& out);
  void note_end_of_flow(Rewriter& write, Span at, Block& out);
  void start_flow();
  void guard_ended();

  // calls.cpp
  Block redirect(Rewriter& write, const Block& block);
  const Expr* redirect(Rewriter& write, const Expr& expr);
  /// The call with its operands and its function redirected, and whether it handles its own events.
  std::pair<Expr, bool> redirect_call(Rewriter& write, const Expr& expr);

  Program& program_;
  const CallGraph& graph_;
  Secrets& secrets_;
  Diagnostics& diagnostics_;
  int32_t written_;  ///< How many functions there were.
  Waiting waiting_;
  int32_t flow_has_ended_ = -1;
  std::map<int32_t, int32_t> bodies_;  ///< Where the code of each function that has wrappers has gone.
  Resumers resumers_;
  std::optional<Queue> queue_;
  std::map<std::pair<int32_t, Way>, int32_t> entries_;
  std::vector<std::pair<int32_t, Way>> pending_;  ///< The entries that have no body yet.
  std::map<int32_t, int32_t> frames_;
  std::vector<Question> questions_;
};

}  // namespace relc::course

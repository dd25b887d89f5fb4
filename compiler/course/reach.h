// Which questions, events and handlers each function can lead to.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/base/diagnostics.h"
#include "compiler/sema/program.h"

namespace relc::course {

using Indexes = std::set<int32_t>;

/// What a function and its callees can do. What happens under `can` is left out, but for the last two.
struct Reach {
  bool asks = false;
  Indexes answers;
  Indexes events;  ///< Those that have a handler.
  bool resolves = false;
  bool runs_handlers = false;   ///< By `resolve`, or by a `can`.
  bool sees_questions = false;  ///< It has a `can` or reads `ended`, which depend on whether a question is open.
  std::vector<int32_t> callees;
};

/// Of the program as it was written.
class CallGraph {
 public:
  explicit CallGraph(const Program& program);

  const Reach& of(int32_t function) const { return *reaches_[function]; }
  /// Each function comes before those that it calls.
  const std::vector<int32_t>& callers_first() const { return order_; }
  /// `events`, and all that handling them can lead to.
  Indexes closure(Indexes events) const;
  /// The answers to the questions of a function, and of the handlers that it sets off.
  Indexes answers_of_call(int32_t function) const;
  /// Whether a function may be left waiting, so that it needs a frame in the world.
  bool can_wait(int32_t function) const;
  bool has_questions() const { return has_questions_; }
  const Indexes& handled_events() const { return handled_; }

  void report_bad_uses(Diagnostics& diagnostics) const;

 private:
  const Reach& find(int32_t function);
  void add_call(const Expr& expr, int32_t callee, bool is_undone, Reach& reach);
  /// The names of the calls from `function` down to the last that `leads`.
  std::string path(int32_t function, bool Reach::* leads) const;
  /// How a call comes to a question, if it can. One that `handles` its events does so as part of itself.
  std::optional<std::string> path_to_question(int32_t function, bool handles) const;

  const Program& program_;
  std::vector<std::optional<Reach>> reaches_;
  std::vector<int32_t> order_;
  Indexes handled_;
  bool has_questions_ = false;
  bool handlers_ask_ = false;
};

/// An answer calls what waits for it, so a `can` of one may close a cycle that the checker could not see.
void report_cycle(const Program& program, Diagnostics& diagnostics);

}  // namespace relc::course

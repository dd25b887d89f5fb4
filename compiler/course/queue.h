// The queue of events that have handlers.
//
// While a call runs, it is a scratch vector of tags and values, so it costs no undo. Events below the floor belong to a
// call further out. While a question is open, the queue is a hidden list in the world.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "compiler/course/reach.h"
#include "compiler/course/waiting.h"

namespace relc::course {

/// For each function that may be left waiting, the one that resumes it.
using Resumers = std::map<int32_t, int32_t>;

class Queue {
 public:
  /// `can_wait` are the events that may be in the queue at a question.
  Queue(Program& program, Waiting& waiting, const Indexes& can_wait, Resumers& resumers);

  /// For a call from outside: one that failed may have left anything behind.
  void reset(Rewriter& write, Span at, Block& out) const;
  void start_counting(Rewriter& write, Span at, Block& out) const;
  void emit(Rewriter& write, const stmt::Emit& emit, Span span, Block& out) const;

  /// What a call that may be undone, or that handles its own events, has to put back.
  struct Mark {
    const Expr* size = nullptr;
    const Expr* floor = nullptr;  ///< Null if the call handles nothing.
    const Expr* count = nullptr;
  };
  Mark mark(Rewriter& write, bool handles, Span at, Block& out) const;
  /// The call's events stay if `keeps` holds, and never if that is null.
  void release(Rewriter& write, const Mark& mark, const Expr* keeps, Span at, Block& out) const;

  /// The function that handles all above the floor, where only these events can be. It resumes itself.
  int32_t drain(const Indexes& events);
  /// These move the queue into the world, and back.
  void put_away(Rewriter& write, Span at, Block& out) const;
  void take_out(Rewriter& write, Span at, Block& out) const;

 private:
  enum Register : uint8_t { kFloor, kHandled, kRegisters };

  const Expr* get(Rewriter& write, Register which, Span at) const;
  void set(Rewriter& write, Register which, const Expr* value, Span at, Block& out) const;
  const Expr* size(Rewriter& write, Span at) const;
  /// A loop over all above the floor. `visit` takes an event, its values, and the position of its tag.
  void each_event(Rewriter& write, const Indexes& events, Span at, Block& out,
                  const std::function<Block(int32_t, const Exprs&, const Expr*)>& visit) const;
  Block handle(Rewriter& write, int32_t event, const Exprs& values, const Expr* position, const Expr* point) const;

  Program& program_;
  Waiting& waiting_;
  Resumers& resumers_;
  Indexes can_wait_;
  int32_t words_;
  int32_t registers_;
  int32_t stored_ = -1;          ///< The list, whose cases are those of `can_wait_`.
  int32_t frame_ = -1;           ///< Says which handler waits.
  std::vector<int32_t> asking_;  ///< The handlers that are its points.
  std::map<Indexes, int32_t> drains_;
};

}  // namespace relc::course

// Brings a function that may wait into a form that can be entered in the middle.
//
// A point is where it may wait: an `ask`, or a call that may. Afterwards each point is a statement by itself: an `Ask`
// with empty blocks, or a `Let` or `Evaluate` of the call. Only `If`s, `Labelled`s and endless loops are around it.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "compiler/base/diagnostics.h"
#include "compiler/course/queue.h"
#include "compiler/course/waiting.h"

namespace relc::course {

class Lifter {
 public:
  Lifter(Rewriter& write, const Waiting& waiting, const Resumers& resumers, Diagnostics& diagnostics)
      : write_(write), waiting_(waiting), resumers_(resumers), diagnostics_(diagnostics) {}

  Block block(const Block& written);
  /// Whether there is a point in it.
  bool waits(const Block& block) const;
  bool waits(const Expr& expr) const;

  /// The locals that are never saved, and are 0 again when the function is resumed.
  Indexes transients;
  /// For each `Ask`, the local that takes the function of its answer. It is -1 if nothing was asked.
  std::map<const Stmt*, const Expr*> answers;

 private:
  // lifter.cpp
  void statement(const Stmt& stmt, Block& out);
  void ask(const stmt::Ask& question, Span span, Block& out);
  const Expr* value(const Expr& expr, Block& out);
  const Expr* place(const Expr& expr, Span store, Block& out);
  const Expr* branches(const Expr& expr, const Expr* condition, const Expr* then, const Expr* otherwise, Block& out);
  const Expr* coalesce(const Expr& expr, const expr::Coalesce& sides, Block& out);
  const Expr* array_for(const Expr& expr, const expr::ArrayFor& array, Block& out);
  /// Evaluates a node's operands up to the last that waits. Those that are `places` are only found.
  template <typename Node>
  Node operands(Node node, Block& out, const Exprs& places = {});
  void refuse(Span at, std::string_view where);

  // cursors.cpp: loops, as endless ones that keep their position in locals.
  void repeat(const stmt::Repeat& loop, Span span, Block& out);
  void loop(stmt::For loop, Span span, Block& out);
  void over_range(const stmt::For& loop, Span span, Block& out);
  void over_objects(const stmt::For& loop, Span span, Block& out);
  void over_list_of(const stmt::For& loop, Span span, Block& out);
  void finish_loop(Block step, const stmt::For& loop, const Expr* element, Span span, Block& out);
  /// A mutable local whose name says, in a save, what it is for.
  const Expr* named(const Expr* value, std::string name, Block& out);
  void stop_if(const Expr* condition, Block& out);

  Rewriter& write_;
  const Waiting& waiting_;
  const Resumers& resumers_;
  Diagnostics& diagnostics_;
};

}  // namespace relc::course

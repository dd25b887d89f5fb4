// The rewrites that come before the split into leaves. Each has a file, named beside it.
//
// A rewrite takes one node and gives simpler code, which may still have sugar in it: that is rewritten in its turn.
// One that has nothing to do with a node gives null or false.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>

#include "compiler/desugar/holder.h"
#include "compiler/desugar/writer.h"

namespace relc::desugaring {

/// Leaves only the sugar that `Splitter` takes: records, the elements of lists, and `Folded`.
void expand_sugar(Program& program);

/// What a function can touch, also through its calls.
struct Footprint {
  std::set<int32_t> globals;
  std::set<std::pair<int32_t, int32_t>> fields;
  bool moves_rows = false;
};

/// The function that is being rewritten.
class Rewriter : public Writer {
 public:
  Rewriter(Program& program, Function& function) : Writer(program, function) {}
  Rewriter(const Rewriter&) = delete;

  /// Values that are evaluated from left to right, and then read at will while nothing is written.
  Exprs hold_all(const Exprs& values, Block& out);
  /// Calls `visit` with an element of each of `wholes` for each scalar or big of an array type, in row-major order.
  /// One that is no array stands for all its elements.
  void each_cell(const Type* shape, const Exprs& wholes, Span at, Block& out,
                 const std::function<void(const Exprs&, Block&)>& visit);

  Holder holder{*this};
};

// expand_matches.cpp
const Expr* expand_match(Rewriter& write, const expr::Match& match);
void expand_match(Rewriter& write, const stmt::Match& match, Span span, Block& out);

// expand_lists.cpp
const Expr* expand_edit(Rewriter& write, const Expr& expr, const expr::ListEdit& edit);
const Expr* expand_collect(Rewriter& write, const Expr& expr, const expr::Collect& list);
/// For the assignment of a long array that holds lists. One element at a time, it costs only their lengths.
bool expand_array_of_lists(Rewriter& write, const Stmt& stmt, Block& out);
/// For a store that has to find its place again, or that combines several leaves.
bool expand_store(Rewriter& write, const Stmt& stmt, Block& out);

// expand_loops.cpp
bool is_plain(const Clause& clause);
void expand_loop(Rewriter& write, const Clause& clause, Block body, Span span, Block& out);
void expand_while(Rewriter& write, const stmt::While& loop, Span span, Block& out);
/// `for` statements, one inside the other.
Block nested_loops(Writer& write, std::span<const Clause> clauses, Block body);

// expand_aggregates.cpp
const Expr* expand_aggregate(Rewriter& write, const Expr& expr, const expr::Aggregate& aggregate);

// expand_contents.cpp: `==` and `hash`, where they depend on lengths and cases.
const Expr* expand_equality(Rewriter& write, const Expr& expr, const expr::Compare& compare);
const Expr* expand_hash(Rewriter& write, const Expr& expr, const expr::BuiltinCall& call);

// expand_bigs.cpp
const Expr* expand_big(Rewriter& write, const Expr& expr);

// expand_matrices.cpp
const Expr* expand_matrix(Rewriter& write, const Expr& expr);

// expand_calls.cpp
class CallExpander {
 public:
  explicit CallExpander(const Program& program) : program_(program) {}

  /// For a call with `var` arguments, or one in a test that the invariants follow.
  const Expr* expand(Rewriter& write, const Expr& expr, bool is_expected_to_fault);

 private:
  const Footprint& footprint_of(int32_t function);
  bool can_work_in_place(const Rewriter& write, int32_t callee, const Exprs& arguments, size_t which, bool is_caught);

  const Program& program_;
  std::map<int32_t, Footprint> footprints_;
  std::set<const Expr*> finished_;
};

}  // namespace relc::desugaring

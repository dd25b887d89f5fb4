// The last rewrite. It gives each leaf of a compound value a variable of its own, and moves the statements that this
// and the earlier rewrites need out of their expressions. Each group of methods has a file, named beside it.
//
// An expression becomes some statements and then one expression for each leaf. If there is one leaf, it is evaluated
// once, next. If there are several, none has an effect, and whichever is evaluated first raises any fault that is left.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "compiler/desugar/holder.h"
#include "compiler/desugar/writer.h"

namespace relc::desugaring {

void split_into_leaves(Program& program);

/// For each declaration as it was written, the index of its first leaf.
struct FirstLeaves {
  std::vector<int32_t> constants;
  std::vector<int32_t> globals;
  std::vector<std::vector<int32_t>> enum_fields;
  std::vector<std::vector<int32_t>> object_fields;
  /// The capacities of the lists from which the program can `remove`. Any other list always starts at 0.
  std::set<int64_t> rings;
};

/// Some consecutive leaves of a value.
struct LeafRange {
  int32_t first = 0;
  int32_t count = 1;
};

/// How an expression is used.
struct Use {
  Gap gap;
  bool is_place = false;
};

inline LeafRange all_leaves(const Type* type) { return {0, static_cast<int32_t>(type->leaves.size())}; }

/// Whether a leaf holds the items of a list, and is long enough to be worth copying only in part.
inline bool has_window(const Leaf& leaf) { return leaf.list >= 0 && leaf.count() > 16; }

class Splitter {
 public:
  // split_declarations.cpp
  /// Splits the function's parameters, result and locals. Every function's are split before any body is.
  Splitter(Program& program, Function& function, const FirstLeaves& first_leaves);

  // split_statements.cpp
  Block block(const Block& written);

 private:
  /// The leaves of an expression, and what must run before them.
  struct Part {
    Block before;
    Exprs leaves;
  };
  /// An array of compound values, and the local that runs over its indexes.
  struct Indexed {
    Exprs arrays;
    const Expr* index = nullptr;
  };

  // split_expressions.cpp
  Exprs select(const Expr& expr, LeafRange range, Block& out, Use use = {});
  /// Unless it is a place, the items of its long lists come as `Window`s.
  Exprs leaves(const Expr& expr, Block& out, Use use = {});
  const Expr* single(const Expr& expr, Block& out, Gap gap = {}) { return select(expr, {}, out, {gap})[0]; }
  Part part(const Expr& expr, Use use = {});
  /// A pure expression of one leaf, with its statements kept inside it.
  const Expr* enclosed(const Expr& expr);
  const Expr* enclose(Block before, const Expr* value);
  /// Puts the parts in order, holding each one that statements follow. `gap` is the first part's.
  void sequence(std::span<Part> parts, Block& out, Gap gap = {}, bool holds_all = false);
  /// The leaves of each of some expressions that are evaluated from left to right.
  std::vector<Exprs> operands(const Exprs& exprs, Block& out, bool holds_all = false);
  Exprs flat_operands(const Exprs& exprs, Block& out);
  /// For a node with no compound operand, all of which are always evaluated.
  const Expr* rebuild(const Expr& expr, Block& out, Gap gap = {});
  Exprs variable(const Expr& expr, LeafRange range, const std::function<ExprNode(int32_t leaf)>& node_for);
  Exprs field(const Expr& expr, const expr::Field& access, LeafRange range, Block& out, Gap gap);
  Exprs enum_field(const Expr& expr, const expr::EnumField& access, LeafRange range, Block& out, Gap gap);
  Exprs element(const Expr& expr, const expr::Element& access, LeafRange range, Block& out, Use use);
  const Expr* comparison(const Expr& expr, const expr::Compare& compare, Block& out);

  // split_lists.cpp
  void add_windows(const Type& type, Exprs& parts, Block& out, Gap gap = {});
  Exprs list_element(const Expr& expr, const expr::ListElement& access, LeafRange range, Block& out, Use use);
  Exprs scratch(const Expr& expr, const expr::Scratch& work, LeafRange range, Block& out);

  // split_values.cpp
  Exprs arguments(int32_t function, const Exprs& written, Block& out);
  Exprs folded(const Expr& expr, const expr::Folded& loops, LeafRange range, Block& out, Gap gap);
  /// New mutable locals, which the caller fills and then passes to `finish`.
  Exprs reserve(const Type* type, Span span, Block& out);
  Exprs finish(Exprs locals);
  /// Stores the leaves of `value` in locals that it does not read.
  void fill(const Exprs& locals, Part value, Span span, Block& out);
  Exprs frozen(const Expr& expr, Block& out);
  Exprs record(const Expr& expr, const expr::RecordOf& made, Block& out);
  Exprs array_of(const Expr& expr, const expr::ArrayOf& array, Block& out);
  Exprs array_fill(const Expr& expr, const expr::ArrayFill& array, Block& out);
  Exprs array_for(const Expr& expr, const expr::ArrayFor& array, Block& out);
  Exprs choice(const Expr& expr, const expr::If& branch, Block& out);
  const Expr* logical(const Expr& expr, const expr::Logical& logic, Block& out);
  Exprs coalesce(const Expr& expr, const expr::Coalesce& sides, Block& out);
  /// Adds to `arguments` a new local for each leaf of the function's result, if that is compound, and gives them.
  Exprs add_results(int32_t function, Span span, Exprs& arguments, Block& out);
  Exprs call(const Expr& expr, int32_t function, Exprs arguments, Block& out);
  Exprs field_formula(const Expr& expr, const expr::FieldFormula& formula, Block& out, Gap gap);
  const Expr* attempt(const Expr& expr, expr::Attempt tried, Block& out);
  const Expr* creation(const Expr& expr, const expr::Create& create, Block& out);

  // split_loops.cpp
  void loop(const Clause& written, const Block& body, Span span, Block& out);
  /// The source, which if it is an array of compound values becomes the range of its indexes.
  Clause source(const Clause& written, Indexed& indexed, Block& out);
  source::Pattern pattern(const source::Pattern& written, Block& out);
  Exprs aggregate(const Expr& expr, const expr::Aggregate& written, Block& out, Gap gap);
  void enclose_source(Source& source, Block before);

  // split_statements.cpp
  void statement(const Stmt& stmt, Block& out);
  void let(const stmt::Let& let, Span span, Block& out);
  void assign(const stmt::Assign& assign, Span span, Block& out);
  void update(const stmt::Update& update, Span span, Block& out);
  void apply(stmt::Apply apply, Span span, Block& out);
  void return_statement(const stmt::Return& result, Span span, Block& out);
  /// For holes that are evaluated only after a failure.
  Message reason(const Message& written);

  /// The new index of a local that has one leaf.
  int32_t renumbered(int32_t local) const { return local_of(locals_[local][0]); }

  Program& program_;
  const FirstLeaves& first_leaves_;
  Writer write_;
  Holder holder_;
  std::vector<Exprs> locals_;  ///< For each local as it was written, what stands for its leaves.
  std::vector<const Type*> written_types_;
  Exprs results_;  ///< The parameters that take a compound result.
};

}  // namespace relc::desugaring

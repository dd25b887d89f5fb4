// Makes the nodes, locals and labels of rewritten code.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "compiler/sema/program.h"

namespace relc::desugaring {

/// Writes code for one function. `at` is always where a fault in the new node is reported.
class Writer {
 public:
  Writer(Program& program, Function& function) : program_(program), function_(function) {}

  Program& program() const { return program_; }
  Function& function() const { return function_; }
  TypeTable& types() const { return program_.types; }

  /// A range in `type` becomes `int`.
  const Expr* make(ExprNode node, const Type* type, Span at);
  /// Another node with the type and the spans of `original`.
  const Expr* remake(const Expr& original, ExprNode node);
  /// `value`, as if it were written where `use` is.
  const Expr* moved_to(const Expr& value, const Expr& use);
  const Stmt* statement(StmtNode node, Span span);

  int32_t add_local(const Type* type, bool is_mutable, Span span, std::string name = {});
  int32_t add_label() { return function_.labels++; }

  const Expr* read(int32_t local, Span at);
  const Expr* integer(int64_t value, Span at) { return make(expr::Literal{value}, types().integer(), at); }
  const Expr* truth(bool value, Span at) { return make(expr::Literal{value ? 1 : 0}, types().boolean(), at); }
  /// A scalar or an array of them, made of `words` repeated until it is full.
  const Expr* constant(const Type* type, std::span<const Word> words, Span at);
  /// Of an array, or of a list if the index is known to be in it.
  const Expr* element(const Expr* array, const Expr* index, Span at);
  /// On two ints, or else on any two of the left one's type.
  const Expr* binary(BinaryOperator op, const Expr* left, const Expr* right, Span at);
  const Expr* compare(Comparison op, const Expr* left, const Expr* right, Span at);
  const Expr* negation(const Expr* condition);
  const Expr* is_some(const Expr* reference);
  /// `and` or `or` of one or more conditions, from the left, as a balanced tree.
  const Expr* join(bool is_and, std::span<const Expr* const> conditions);

  /// What a variable of any type starts as.
  const Expr* initial(const Type* type, Span at);
  const Expr* member(const Expr* whole, int32_t which, Span at);
  /// Of an array or list.
  const Expr* length(const Expr* whole, Span at);
  const Expr* choice(const Expr* condition, const Expr* then, const Expr* otherwise);
  /// One that gives an int.
  const Expr* builtin(Builtin which, Exprs arguments, Span at);
  const Expr* plus(const Expr* value, int64_t step) {
    return builtin(Builtin::WrappingAdd, {value, integer(step, value->at)}, value->at);
  }
  /// A scalar's word as an int, or an int as another scalar. A reference is not looked up.
  const Expr* as(const Type* type, const Expr* value);
  const Expr* word(const Expr* value) { return as(types().integer(), value); }
  const Expr* sequence(Block block, const Expr* value);
  const Expr* scratch(ScratchOp op, int32_t vector, Exprs operands, const Type* type, Span at);
  const Expr* call(int32_t function, Exprs arguments, Span at);
  /// A new int, to count with.
  const Expr* counter(Span at) { return read(add_local(types().integer(), false, at), at); }

  /// Each adds a statement to `out`. The first three give the new local, to be read.
  const Expr* let(const Expr* value, Block& out, bool is_mutable = false);
  /// A mutable local with its type's starting value.
  const Expr* variable(const Type* type, Span span, Block& out);
  const Expr* reserve(const Type* type, Span span, Block& out);
  void assign(const Expr* place, const Expr* value, Span span, Block& out);
  void add(StmtNode node, Span span, Block& out) { out.push_back(statement(std::move(node), span)); }
  void when(const Expr* condition, Block then, Block& out, Block otherwise = {});
  /// A `ScratchOp` that gives nothing.
  void work(ScratchOp op, int32_t vector, Exprs operands, Span at, Block& out);
  /// A loop that only a jump ends.
  void forever(Block body, Span span, Block& out);
  void check(const Expr* condition, rel::Cause cause, Span at, Block& out);
  /// Faults with `out of range` unless `index` is at least 0 and below `end`.
  void check_index(const Expr* index, const Expr* end, Span at, Block& out);
  /// `for index in first..end { body }`.
  void count(const Expr* index, const Expr* first, const Expr* end, Block body, Span span, Block& out);

 private:
  Program& program_;
  Function& function_;
};

inline void append(Block& out, const Block& more) { out.insert(out.end(), more.begin(), more.end()); }
/// The index of the local that `read` reads.
inline int32_t local_of(const Expr* read) { return read->as<expr::Local>()->local; }

}  // namespace relc::desugaring

// Visits the parts of checked code, so that no pass has to list them.
#pragma once

#include <functional>

#include "compiler/sema/code.h"

namespace relc {

using ExprVisitor = std::function<void(const Expr&)>;
using StmtVisitor = std::function<void(const Stmt&)>;
using BlockVisitor = std::function<void(const Block&)>;
using ClauseVisitor = std::function<void(const Clause&)>;

/// Visits each expression that a node holds itself, in order of evaluation, leaving out any in its blocks.
void for_each_child(const Expr& expr, const ExprVisitor& visit);
void for_each_child(const Stmt& stmt, const ExprVisitor& visit);
void for_each_child(const Clause& clause, const ExprVisitor& visit);
void for_each_child(const Source& source, const ExprVisitor& visit);
/// Visits each block that a statement holds itself.
void for_each_block(const Stmt& stmt, const BlockVisitor& visit);

/// What to call on the way through some code. Any of them may be empty.
struct Visitors {
  StmtVisitor statement;
  ExprVisitor expression;
  ClauseVisitor clause;
};

/// Visits everything at any depth, also inside a `Sequence`, each node before those inside it.
void walk(const Block& block, const Visitors& visitors);
void walk(const Expr& expr, const Visitors& visitors);

inline void walk_statements(const Block& block, const StmtVisitor& visit) { walk(block, {.statement = visit}); }
inline void walk_expressions(const Block& block, const ExprVisitor& visit) { walk(block, {.expression = visit}); }
inline void walk_expressions(const Expr& expr, const ExprVisitor& visit) { walk(expr, {.expression = visit}); }

/// What to put in place of each part of a node.
struct Replacers {
  std::function<const Expr*(const Expr&)> expression;
  std::function<Block(const Block&)> block;
};

/// Replaces each expression and block that a node holds itself, in order of evaluation. Says whether any changed.
bool replace_parts(Expr& expr, const Replacers& replacers);
bool replace_parts(Stmt& stmt, const Replacers& replacers);
bool replace_parts(Clause& clause, const Replacers& replacers);
bool replace_parts(Source& source, const Replacers& replacers);

}  // namespace relc

// Visits the parts of checked code, so that no pass has to list them.
#pragma once

#include "compiler/sema/code.h"

namespace relc {

/// Calls `visit(const Expr&)` for the source's operands, then for the filter.
template <typename Visit>
void for_each_child(const Clause& clause, Visit&& visit) {
  for (const Expr* operand : clause.operands) {
    if (operand != nullptr) visit(*operand);
  }
  if (clause.filter != nullptr) visit(*clause.filter);
}

/// Calls `visit(const Expr&)` for each expression directly under `expr`: those of its clauses, then its operands.
template <typename Visit>
void for_each_child(const Expr& expr, Visit&& visit) {
  for (const Clause& clause : expr.clauses) for_each_child(clause, visit);
  for (const Expr* operand : expr.operands) visit(*operand);
}

/// Calls `visit(const Expr&)` for each expression that `stmt` holds itself, leaving out its blocks.
template <typename Visit>
void for_each_child(const Stmt& stmt, Visit&& visit) {
  for (const Expr* place : stmt.places) visit(*place);
  for (const Expr* value : stmt.values) visit(*value);
  for_each_child(stmt.clause, visit);
  for (const Apply::Entry& entry : stmt.apply.entries) visit(*entry.value);
  for (const Apply::Store& store : stmt.apply.stores) visit(*store.value);
}

/// Calls `visit(const Stmt&)` for every statement of `block` at any depth, each before those inside it.
template <typename Visit>
void walk_statements(const Block& block, Visit&& visit) {
  for (const Stmt* stmt : block) {
    visit(*stmt);
    walk_statements(stmt->body, visit);
    walk_statements(stmt->otherwise, visit);
  }
}

/// Calls `visit(const Expr&)` for `expr` and then for everything under it.
template <typename Visit>
void walk_expressions(const Expr& expr, Visit&& visit) {
  visit(expr);
  for_each_child(expr, [&](const Expr& child) { walk_expressions(child, visit); });
}

/// Calls `visit(const Expr&)` for every expression in `block`, at any depth.
template <typename Visit>
void walk_expressions(const Block& block, Visit&& visit) {
  walk_statements(block, [&](const Stmt& stmt) {
    for_each_child(stmt, [&](const Expr& child) { walk_expressions(child, visit); });
  });
}

/// Whether `expr.index` is a function that `expr` runs.
inline bool is_call(const Expr& expr) {
  return expr.kind == ExprKind::Call || expr.kind == ExprKind::FieldFormula || expr.kind == ExprKind::Try ||
         expr.kind == ExprKind::Can;
}

}  // namespace relc

// Collects the effects of code.
#include "compiler/prove/effects.h"

#include <algorithm>

#include "compiler/sema/walk.h"

namespace relc::prove {
namespace {

constexpr int64_t kSizeCap = int64_t{1} << 40;

bool is_object_source(const Clause& clause) { return clause.object_type >= 0; }

bool touches_world(const Expr& expr) {
  const bool is_reference = expr.type != nullptr && expr.type->innermost()->is(TypeKind::Reference);
  return is_reference || expr.kind == ExprKind::Global || expr.kind == ExprKind::Can ||
         std::any_of(expr.clauses.begin(), expr.clauses.end(), is_object_source);
}

}  // namespace

int32_t named_type(const Expr& reference) {
  const bool is_widening = reference.kind == ExprKind::Convert &&
                           reference.type->innermost()->declaration == kAnyObject &&
                           reference.operands[0]->type->innermost()->is(TypeKind::Reference);
  return is_widening ? named_type(*reference.operands[0]) : reference.type->innermost()->declaration;
}

const Effects& EffectTable::of_function(int32_t function) {
  if (!functions_[function]) functions_[function] = of_block(program_.functions[function].body);
  return *functions_[function];
}

Effects EffectTable::of_statement(const Stmt& stmt) { return of_block({&stmt}); }

Effects EffectTable::of_block(const Block& block) {
  Effects effects{.cells = CellSet(world_.size())};
  walk_statements(block, [&](const Stmt& stmt) { add_statement(stmt, effects); });
  walk_expressions(block, [&](const Expr& expr) { add_expression(expr, effects); });
  return effects;
}

void EffectTable::add_statement(const Stmt& stmt, Effects& effects) const {
  ++effects.size;
  effects.reads_world = effects.reads_world || is_object_source(stmt.clause);
  for (const Expr* place : stmt.places) add_store(*place, effects);
  for (const Apply::Store& store : stmt.apply.stores) add_store(*stmt.apply.entries[store.entry].value, effects);
  for (const int32_t entry : stmt.apply.erasures) add_erasure(named_type(*stmt.apply.entries[entry].value), effects);
  if (stmt.kind == StmtKind::Erase) add_erasure(named_type(*stmt.values[0]), effects);
  if (stmt.kind == StmtKind::EraseMatches) add_erasure(stmt.clause.object_type, effects);
}

void EffectTable::add_expression(const Expr& expr, Effects& effects) {
  ++effects.size;
  effects.reads_world = effects.reads_world || touches_world(expr);
  if (expr.kind == ExprKind::Spawn || expr.kind == ExprKind::Link) add_creation(expr.index, effects);
  if (!is_call(expr)) return;
  const Effects& callee = of_function(expr.index);
  if (expr.kind != ExprKind::Can) effects.cells |= callee.cells;
  effects.reads_world = effects.reads_world || callee.reads_world;
  effects.size = std::min(kSizeCap, effects.size + callee.size);
}

void EffectTable::add_store(const Expr& place, Effects& effects) const {
  switch (place.kind) {
    case ExprKind::Element: add_store(*place.operands[0], effects); break;
    case ExprKind::Local: effects.locals.insert(place.index); break;
    case ExprKind::Global: effects.cells.set(World::global(place.index)); break;
    default: effects.cells.set(world_.field(place.operands[0]->type->declaration, place.index)); break;
  }
}

void EffectTable::add_erasure(int32_t object_type, Effects& effects) const {
  for (const int32_t type : world_.erased_with(object_type)) effects.cells.set(world_.alive(type));
}

void EffectTable::add_creation(int32_t object_type, Effects& effects) const {
  const ObjectType& type = program_.object_types[object_type];
  effects.cells.set(World::kNextId);
  effects.cells.set(world_.alive(object_type));
  for (auto i = type.keys; i < static_cast<int32_t>(type.fields.size()); ++i)
    effects.cells.set(world_.field(object_type, i));
  for (const int32_t finder : world_.finders(object_type)) effects.cells.set(finder);
  const bool may_replace = world_.finders(object_type).size() > 1;
  if (may_replace) add_erasure(object_type, effects);
}

}  // namespace relc::prove

#include "compiler/plan/storage_plan.h"

#include <algorithm>
#include <functional>

#include "compiler/schema/schema.h"
#include "compiler/sema/walk.h"

namespace relc {
namespace {

bool may_refer_to(const Field& key, int32_t table) {
  return key.type->is(TypeKind::Reference) && (key.type->declaration < 0 || key.type->declaration == table);
}

/// The tables that the erasure of one object of `table` erases from directly. -1 stands for all of them.
std::vector<int32_t> next_erased(const Program& program, int32_t table) {
  std::vector<int32_t> next;
  for (int32_t relation = 0; relation < std::ssize(program.object_types); ++relation) {
    const ObjectType& type = program.object_types[relation];
    for (int32_t key = 0; key < type.keys; ++key) {
      if (!may_refer_to(type.fields[key], table)) continue;
      next.push_back(relation);
      for (int32_t other = 0; other < type.keys; ++other) {
        const Field& owned = type.fields[other];
        if (other != key && owned.mark == KeyMark::Owned) next.push_back(owned.type->declaration);
      }
    }
  }
  return next;
}

bool visits_objects(const Clause& clause) {
  return clause.object_type >= 0 && (clause.kind == SourceKind::Objects || clause.kind == SourceKind::Pattern);
}

}  // namespace

StoragePlan::StoragePlan(const Program& program, bool with_tests)
    : program_(program), schema_(build_schema(program)), inlining_(program) {
  lay_out();
  for (const Function& function : program.functions) {
    if (with_tests || function.kind != FunctionKind::Test) study(function);
  }
  follow_cascades();
  for (size_t table = 0; table < tables_.size(); ++table) {
    const ObjectType& type = program.object_types[table];
    erasable_.push_back(tables_[table].erasable ? 1 : 0);
    for (int32_t index = 0; index < std::ssize(type.fields); ++index) {
      FieldPlan& field = tables_[table].fields[index];
      const Type* key = type.fields[index].type;
      if (index < type.keys && key->is(TypeKind::Reference)) {
        field.indexed |= key->declaration < 0 ? erases_anything_ : tables_[key->declaration].erasable;
      }
      indexed_.push_back(field.indexed ? 1 : 0);
    }
  }
}

void StoragePlan::lay_out() {
  const rel::Schema& info = schema();
  for (int32_t index = 0; index < info.object_types.size; ++index) {
    TablePlan& table = tables_.emplace_back();
    table.first_column = column_count_;
    table.key_shape = rel::key_shape(info, index);
    column_count_ += rel::kFirstFieldColumn;
    for (const rel::SlotInfo& slot : info.object_types[index].fields) {
      table.fields.push_back({.column = column_count_, .layout = rel::field_layout(info, slot)});
      table.replaces |= slot.mark != KeyMark::Plain;
      column_count_ += table.fields.back().layout.columns;
    }
  }
  globals_.resize(program_.globals.size());
  const rel::GlobalsLayout layout = rel::place_globals(info, [&](int32_t index, int64_t offset) {
    const rel::Storage storage = rel::storage_of(info, info.globals[index].type);
    globals_[index] = {offset, rel::size_of(storage) * program_.globals[index].type->words, storage};
  });
  for (GlobalPlan& global : globals_) global.is_small = global.offset < layout.small_bytes;
  global_bytes_ = layout.bytes;
}

/// Notes what the function erases, searches and loops over.
void StoragePlan::study(const Function& function) {
  const auto index_for = [&](const Clause& clause) {
    const int32_t key = searched_key(clause);
    if (key >= 0) tables_[clause.object_type].fields[key].indexed = true;
  };
  walk_statements(function.body, [&](const Stmt& stmt) {
    index_for(stmt.clause);
    if (stmt.kind == StmtKind::Erase) mark_erasable(stmt.values[0]->type->declaration);
    if (stmt.kind == StmtKind::EraseMatches) mark_erasable(stmt.clause.object_type);
    for (const int32_t entry : stmt.apply.erasures) mark_erasable(stmt.apply.entries[entry].value->type->declaration);
    if (stmt.kind == StmtKind::For && visits_objects(stmt.clause)) mark_bounded_fields(stmt);
  });
  walk_expressions(function.body, [&](const Expr& expr) {
    for (const Clause& clause : expr.clauses) index_for(clause);
    if (expr.kind == ExprKind::Link && tables_[expr.index].replaces) mark_erasable(expr.index);
  });
}

void StoragePlan::mark_erasable(int32_t table) {
  erases_anything_ = true;
  if (table >= 0) {
    tables_[table].erasable = true;
    return;
  }
  for (TablePlan& any : tables_) any.erasable = true;
}

void StoragePlan::follow_cascades() {
  const auto count = static_cast<int32_t>(tables_.size());
  std::vector<std::vector<int32_t>> next(count);
  for (int32_t table = 0; erases_anything_ && table < count; ++table) next[table] = next_erased(program_, table);
  for (int32_t root = 0; root < count; ++root) {
    std::vector<int32_t>& reach = tables_[root].reach;
    std::vector<bool> seen(count);
    const auto add = [&](int32_t table) {
      if (!seen[table]) reach.push_back(table);
      seen[table] = true;
    };
    add(root);
    for (size_t done = 0; done < reach.size() && std::ssize(reach) < count; ++done) {
      for (const int32_t table : next[reach[done]]) {
        for (int32_t any = 0; table < 0 && any < count; ++any) add(any);
        if (table >= 0) add(table);
      }
    }
  }
  for (const TablePlan& root : tables_) {
    for (const int32_t table : root.reach) tables_[table].erasable |= root.erasable;
  }
}

/// A bound costs every store a little, so only the 64-bit fields of loops that may become bulk kernels have one.
void StoragePlan::mark_bounded_fields(const Stmt& loop) {
  const int32_t table = loop.clause.object_type;
  std::vector<int32_t> fields;
  bool may_be_bulk = searched_key(loop.clause) < 0;
  std::function<void(const Block&)> study_block;
  const auto study_expression = [&](const Expr& expr) {
    if (expr.kind == ExprKind::Field && expr.operands[0]->type->declaration == table) fields.push_back(expr.index);
    may_be_bulk &= expr.kind != ExprKind::Spawn && expr.kind != ExprKind::Link &&
                   std::none_of(expr.clauses.begin(), expr.clauses.end(), visits_objects);
    if (!is_call(expr)) return;
    may_be_bulk &= inlines(expr.index, false);
    if (may_be_bulk) study_block(program_.functions[expr.index].body);
  };
  study_block = [&](const Block& block) {
    walk_statements(block, [&](const Stmt& stmt) {
      may_be_bulk &= stmt.kind != StmtKind::Erase && stmt.kind != StmtKind::Emit && !visits_objects(stmt.clause);
    });
    if (may_be_bulk) walk_expressions(block, study_expression);
  };
  study_block(loop.body);
  if (loop.clause.filter != nullptr) walk_expressions(*loop.clause.filter, study_expression);
  if (!may_be_bulk) return;
  const ObjectType& type = program_.object_types[table];
  for (const int32_t index : fields) {
    FieldPlan& field = tables_[table].fields[index];
    field.bounded = index >= type.keys && field.layout.storage == rel::Storage::I64 && field.layout.width == 1 &&
                    !type.fields[index].type->scalar()->is(TypeKind::Reference);
  }
}

/// The key with the most possible values is likely to have the fewest facts for each.
int32_t StoragePlan::searched_key(const Clause& clause) const {
  if (clause.kind != SourceKind::Pattern) return -1;
  const auto values = [&](int32_t key) {
    const Type* type = program_.object_types[clause.object_type].fields[key].type;
    return type->is(TypeKind::Reference) ? UINT64_MAX
                                         : static_cast<uint64_t>(type->high) - static_cast<uint64_t>(type->low);
  };
  int32_t best = -1;
  for (int32_t key = 0; key < std::ssize(clause.operands); ++key) {
    if (clause.operands[key] != nullptr && (best < 0 || values(key) > values(best))) best = key;
  }
  return best;
}

rel::Site StoragePlan::site(rel::Cause cause, Span span, int32_t text) const {
  if (!span.valid()) return rel::Site::make(cause, 0, 0, text);
  return rel::Site::make(cause, span.file, program_.sources->line(span), text);
}

}  // namespace relc

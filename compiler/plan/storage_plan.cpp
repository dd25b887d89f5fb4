#include "compiler/plan/storage_plan.h"

#include <algorithm>
#include <functional>
#include <utility>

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

/// The keys that a pattern gives; or just one of them, if that is unique.
std::vector<int32_t> searched_keys(const Program& program, const Clause& clause) {
  std::vector<int32_t> keys;
  for (int32_t key = 0; clause.kind == SourceKind::Pattern && key < std::ssize(clause.operands); ++key) {
    if (clause.operands[key] == nullptr) continue;
    if (program.object_types[clause.object_type].fields[key].mark != KeyMark::Plain) return {key};
    keys.push_back(key);
  }
  return keys;
}

auto find_index(const std::vector<IndexPlan>& indexes, const std::vector<int32_t>& keys) {
  return std::find_if(indexes.begin(), indexes.end(), [&](const IndexPlan& index) { return index.keys == keys; });
}

}  // namespace

StoragePlan::StoragePlan(const Program& program, bool with_tests)
    : program_(program), schema_(build_schema(program)), inlining_(program) {
  lay_out();
  for (const Function& function : program.functions) {
    if (with_tests || function.kind != FunctionKind::Test) study(function);
  }
  follow_cascades();
  for (int32_t table = 0; table < std::ssize(tables_); ++table) {
    erasable_.push_back(tables_[table].erasable ? 1 : 0);
    index_own_keys(table);
  }
  number_columns();
}

void StoragePlan::lay_out() {
  const rel::Schema& info = schema();
  for (int32_t index = 0; index < info.object_types.size; ++index) {
    TablePlan& table = tables_.emplace_back();
    table.key_shape = rel::key_shape(info, index);
    for (const rel::VariableInfo& slot : info.object_types[index].fields) {
      table.fields.push_back({.layout = rel::field_layout(info, slot)});
      table.replaces |= slot.mark != KeyMark::Plain;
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

/// As the runtime will number them, given `indexes_`.
void StoragePlan::number_columns() {
  for (size_t number = 0; number < tables_.size(); ++number) {
    TablePlan& table = tables_[number];
    table.first_column = column_count_;
    column_count_ += rel::kFirstFieldColumn;
    for (FieldPlan& field : table.fields)
      field.column = std::exchange(column_count_, column_count_ + field.layout.columns);
    for (IndexPlan& index : table.indexes) {
      index.column = index.keys.size() == 1 ? table.fields[index.keys[0]].column : column_count_++;
      indexes_.push_back(1);
      for (int32_t key = 0; key < program_.object_types[number].keys; ++key) {
        indexes_.push_back(static_cast<uint8_t>(std::count(index.keys.begin(), index.keys.end(), key)));
      }
    }
    indexes_.push_back(0);
  }
}

void StoragePlan::add_index(int32_t table, std::vector<int32_t> keys) {
  if (keys.empty()) return;
  std::vector<IndexPlan>& indexes = tables_[table].indexes;
  if (find_index(indexes, keys) == indexes.end()) indexes.push_back({std::move(keys)});
}

/// The runtime itself searches a key to find the fact, to replace it, or to cascade.
void StoragePlan::index_own_keys(int32_t table) {
  const ObjectType& type = program_.object_types[table];
  for (int32_t key = 0; key < type.keys; ++key) {
    const Field& field = type.fields[key];
    const int32_t target = field.type->declaration;
    const bool cascades =
        field.type->is(TypeKind::Reference) && (target < 0 ? erases_anything_ : tables_[target].erasable);
    if (type.keys == 1 || field.mark != KeyMark::Plain || cascades) add_index(table, {key});
  }
}

/// Notes what the function erases, searches and loops over.
void StoragePlan::study(const Function& function) {
  const auto serve = [&](const Clause& clause) { add_index(clause.object_type, searched_keys(program_, clause)); };
  walk_statements(function.body, [&](const Stmt& stmt) {
    serve(stmt.clause);
    if (stmt.kind == StmtKind::Erase) mark_erasable(stmt.values[0]->type->declaration);
    if (stmt.kind == StmtKind::EraseMatches) mark_erasable(stmt.clause.object_type);
    for (const int32_t entry : stmt.apply.erasures) mark_erasable(stmt.apply.entries[entry].value->type->declaration);
    if (stmt.kind == StmtKind::For && visits_objects(stmt.clause)) mark_bounded_fields(stmt);
  });
  walk_expressions(function.body, [&](const Expr& expr) {
    for (const Clause& clause : expr.clauses) serve(clause);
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
  bool may_be_bulk = index_for(loop.clause) < 0;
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
                    !type.fields[index].type->innermost()->is(TypeKind::Reference);
  }
}

int32_t StoragePlan::index_for(const Clause& clause) const {
  const std::vector<int32_t> keys = searched_keys(program_, clause);
  if (keys.empty()) return -1;
  const std::vector<IndexPlan>& indexes = tables_[clause.object_type].indexes;
  return static_cast<int32_t>(find_index(indexes, keys) - indexes.begin());
}

rel::Site StoragePlan::site(rel::Cause cause, Span span, int32_t text) const {
  if (!span.valid()) return rel::Site::make(cause, 0, 0, text);
  return rel::Site::make(cause, span.file, program_.sources->line(span), text);
}

}  // namespace relc

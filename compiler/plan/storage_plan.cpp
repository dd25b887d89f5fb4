#include "compiler/plan/storage_plan.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "compiler/schema/schema.h"
#include "compiler/sema/effects.h"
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

/// The keys that a pattern gives; or just one of them, if that is unique.
std::vector<int32_t> searched_keys(const Program& program, const source::Pattern& pattern) {
  std::vector<int32_t> keys;
  for (int32_t key = 0; key < std::ssize(pattern.keys); ++key) {
    if (pattern.keys[key] == nullptr) continue;
    if (program.object_types[pattern.relation].fields[key].mark != KeyMark::Plain) return {key};
    keys.push_back(key);
  }
  return keys;
}

auto find_index(const std::vector<IndexPlan>& indexes, const std::vector<int32_t>& keys) {
  return std::find_if(indexes.begin(), indexes.end(), [&](const IndexPlan& index) { return index.keys == keys; });
}

}  // namespace

StoragePlan::StoragePlan(const Program& program, bool with_tests)
    : program_(program), schema_(build_schema(program.as_written())), inlining_(program) {
  for (int32_t table = 0; table < std::ssize(program.object_types); ++table) {
    const auto is_unique = [](const Field& field) { return field.mark != KeyMark::Plain; };
    tables_.push_back({.key_shape = rel::key_shape(schema(), table),
                       .replaces = std::ranges::any_of(program.object_types[table].fields, is_unique)});
  }
  const auto is_compiled = [&](const Function& function) { return with_tests || function.kind != FunctionKind::Test; };
  auto compiled = program.functions | std::views::filter(is_compiled);
  for (const Function& function : compiled) study(function);
  follow_cascades();
  for (int32_t table = 0; table < std::ssize(tables_); ++table) {
    erasable_.push_back(tables_[table].erasable ? 1 : 0);
    index_own_keys(table);
  }
  lay_out_globals();
  lay_out_columns();
  remembers_ended_ = !inlining_.inlines(program.ended, false);
  for (const Function& function : compiled) {
    walk_statements(function.body, [&](const Stmt& stmt) {
      const auto* loop = stmt.as<stmt::For>();
      if (loop != nullptr && visits_objects(loop->clause.source)) mark_bounded_fields(*loop);
    });
  }
}

/// The schema has the program as written, and each of its leaves is one global or field here.
void StoragePlan::lay_out_globals() {
  const auto add = [&](const rel::GlobalLeaf& leaf) {
    globals_.push_back({leaf.offset, leaf.bytes, leaf.storage, leaf.is_small});
  };
  global_bytes_ = rel::lay_out_globals(schema(), add).bytes;
}

/// Tells the runtime of the indexes, and takes the number of every column from it.
void StoragePlan::lay_out_columns() {
  for (size_t table = 0; table < tables_.size(); ++table) {
    for (const IndexPlan& index : tables_[table].indexes) {
      indexes_.push_back(1);
      for (int32_t key = 0; key < program_.object_types[table].keys; ++key) {
        indexes_.push_back(static_cast<uint8_t>(std::count(index.keys.begin(), index.keys.end(), key)));
      }
    }
    indexes_.push_back(0);
  }
  column_count_ = static_cast<int32_t>(rel::lay_out_columns(
      schema(), indexes_.data(), [&](int32_t table, int32_t column) { tables_[table].first_column = column; },
      [&](const rel::LeafColumns& leaf) { tables_[leaf.table].fields.push_back({leaf.column, leaf.layout}); },
      [&](const rel::IndexColumn& index) { tables_[index.table].indexes[index.index].column = index.column; }));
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

/// Notes what the function erases and searches.
void StoragePlan::study(const Function& function) {
  for_each_effect(program_, function.body, [&](const Effect& effect) {
    if (const auto* erasure = effect.as<effect::Erase>()) mark_erasable(erasure->object_type);
    const auto* visit = effect.as<effect::VisitObjects>();
    if (visit != nullptr && visit->pattern != nullptr) {
      add_index(visit->object_type, searched_keys(program_, *visit->pattern));
    }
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
void StoragePlan::mark_bounded_fields(const stmt::For& loop) {
  const int32_t table = object_type_of(loop.clause.source);
  const auto* pattern = loop.clause.source.as<source::Pattern>();
  std::vector<int32_t> fields;
  bool may_be_bulk = pattern == nullptr || index_for(*pattern) < 0;
  const EffectVisitor study_effect = [&](const Effect& effect) {
    const auto* read = effect.as<effect::ReadField>();
    if (read != nullptr && read->object_type == table) fields.push_back(read->field);
    may_be_bulk &= !effect.is<effect::Create, effect::Erase, effect::VisitObjects, effect::Output>();
    const auto* call = effect.as<effect::Call>();
    if (call == nullptr) return;
    may_be_bulk &= inlining_.inlines(call->function, false);
    if (may_be_bulk) for_each_effect(program_, program_.functions[call->function].body, study_effect);
  };
  for_each_effect(program_, loop.body, study_effect);
  if (loop.clause.filter != nullptr) for_each_effect(program_, *loop.clause.filter, study_effect);
  if (!may_be_bulk) return;
  const ObjectType& type = program_.object_types[table];
  for (const int32_t index : fields) {
    FieldPlan& field = tables_[table].fields[index];
    field.bounded = index >= type.keys && field.layout.storage == rel::Storage::I64 && field.layout.width == 1 &&
                    !type.fields[index].type->innermost()->is(TypeKind::Reference);
  }
}

int32_t StoragePlan::index_for(const source::Pattern& pattern) const {
  const std::vector<int32_t> keys = searched_keys(program_, pattern);
  if (keys.empty()) return -1;
  const std::vector<IndexPlan>& indexes = tables_[pattern.relation].indexes;
  return static_cast<int32_t>(find_index(indexes, keys) - indexes.begin());
}

rel::Site StoragePlan::site(rel::Cause cause, Span span, int32_t text) const {
  if (!span.valid()) return rel::Site::make(cause, 0, 0, text);
  return rel::Site::make(cause, span.file, program_.sources->line(span), text);
}

}  // namespace relc

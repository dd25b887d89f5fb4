// Where each slot of a program's world is, and by which keys its facts are searched.
#include "compiler/interp/shape.h"

#include <algorithm>

#include "compiler/sema/walk.h"

namespace relc::interp {
namespace {

void add_slot(RowShape& row, const Type& type, const std::vector<Word>& initial) {
  row.offsets.push_back(static_cast<int64_t>(row.initial.size()));
  row.initial.insert(row.initial.end(), initial.begin(), initial.end());
  row.initial.resize(row.offsets.back() + type.words, type.zero());
}

void add_index(ObjectShape& shape, const KeySet& keys) {
  if (std::find(shape.indexes.begin(), shape.indexes.end(), keys) == shape.indexes.end()) shape.indexes.push_back(keys);
}

void add_key(WorldShape& world, KeyUse use, const Field& key) {
  ObjectShape& relation = world.types[use.relation];
  relation.marks.push_back(key.mark);
  relation.all_keys.push_back(use.key);
  add_index(relation, {use.key});
  if (!key.type->is(TypeKind::Reference)) return;
  if (key.type->declaration >= 0) {
    world.types[key.type->declaration].uses.push_back(use);
  } else {
    for (ObjectShape& shape : world.types) shape.uses.push_back(use);
  }
}

void index_patterns(WorldShape& world, const Block& body) {
  const auto index_pattern = [&](const Clause& clause) {
    if (clause.kind == SourceKind::Pattern) add_index(world.types[clause.object_type], keys_given(clause));
  };
  walk_statements(body, [&](const Stmt& stmt) { index_pattern(stmt.clause); });
  walk_expressions(body, [&](const Expr& expr) {
    for (const Clause& clause : expr.clauses) index_pattern(clause);
  });
}

}  // namespace

KeySet keys_given(const Clause& pattern) {
  KeySet keys;
  for (size_t key = 0; key < pattern.operands.size(); ++key) {
    if (pattern.operands[key] != nullptr) keys.push_back(static_cast<int32_t>(key));
  }
  return keys;
}

WorldShape shape_of(const Program& program) {
  WorldShape world;
  for (const Global& global : program.globals) add_slot(world.globals, *global.type, {});
  world.types.resize(program.object_types.size());
  for (size_t index = 0; index < world.types.size(); ++index) {
    const ObjectType& type = program.object_types[index];
    ObjectShape& shape = world.types[index];
    for (const Field& field : type.fields) add_slot(shape, *field.type, field.initial);
    add_index(shape, {});
    for (int32_t key = 0; key < type.keys; ++key) add_key(world, {static_cast<int32_t>(index), key}, type.fields[key]);
    add_index(shape, shape.all_keys);
  }
  for (const Function& function : program.functions) index_patterns(world, function.body);
  return world;
}

}  // namespace relc::interp

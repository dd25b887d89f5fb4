// Where each slot of a program's world is, and by which keys its facts are searched.
#include "compiler/interp/shape.h"

#include <algorithm>

#include "compiler/sema/effects.h"

namespace relc::interp {
namespace {

void add_variable(RowShape& row, const Type& type, const std::vector<Word>& initial) {
  row.offsets.push_back(static_cast<int64_t>(row.initial.size()));
  const std::vector<Word> words = initial.empty() ? initial_value(type) : initial;
  row.initial.insert(row.initial.end(), words.begin(), words.end());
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

void index_patterns(WorldShape& world, const Program& program, const Block& body) {
  for_each_effect(program, body, [&](const Effect& effect) {
    const auto* visit = effect.as<effect::VisitObjects>();
    if (visit == nullptr || visit->pattern == nullptr) return;
    add_index(world.types[visit->object_type], keys_given(*visit->pattern));
  });
}

}  // namespace

KeySet keys_given(const source::Pattern& pattern) {
  KeySet keys;
  for (size_t key = 0; key < pattern.keys.size(); ++key) {
    if (pattern.keys[key] != nullptr) keys.push_back(static_cast<int32_t>(key));
  }
  return keys;
}

WorldShape shape_of(const Program& program) {
  WorldShape world;
  for (const Global& global : program.globals) add_variable(world.globals, *global.type, {});
  world.types.resize(program.object_types.size());
  for (size_t index = 0; index < world.types.size(); ++index) {
    const ObjectType& type = program.object_types[index];
    ObjectShape& shape = world.types[index];
    for (const Field& field : type.fields) add_variable(shape, *field.type, field.initial);
    add_index(shape, {});
    for (int32_t key = 0; key < type.keys; ++key) add_key(world, {static_cast<int32_t>(index), key}, type.fields[key]);
    add_index(shape, shape.all_keys);
  }
  for (const Function& function : program.functions) index_patterns(world, program, function.body);
  return world;
}

}  // namespace relc::interp

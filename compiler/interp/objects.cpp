// Finds, makes and erases objects and facts.
#include <algorithm>

#include "compiler/interp/machine.h"
#include "compiler/interp/tracer.h"

namespace relc::interp {

Word Machine::live_as(const Type& type, Word id) {
  const Object* object = store_.find(id);
  return object != nullptr && (type.declaration < 0 || object->type == type.declaration) ? id : 0;
}

void Machine::drop_dead_references(const Type& type, Word* words) {
  if (type.is_scalar() && !type.is(TypeKind::Reference)) return;
  for_each_run(Part<Word*>{words}, type, [&](const Type& scalar, Word* first, int64_t count) {
    if (!scalar.is(TypeKind::Reference)) return;
    for (Word& id : std::span(first, count)) id = live_as(scalar, id);
  });
}

void Machine::compute(const Expr& /*expr*/, const expr::Is& test, Word* out) {
  const Object* object = store_.find(scalar(*test.object));
  *out = object != nullptr && (test.object_type == kAnyObjectType || object->type == test.object_type) ? 1 : 0;
}

void Machine::compute(const Expr& /*expr*/, const expr::Lookup& lookup, Word* out) {
  Value keys;
  evaluate_all(lookup.keys, keys);
  const Object* fact = store_.find_fact(lookup.relation, keys.data());
  *out = fact == nullptr ? 0 : fact->id;
}

void Machine::compute(const Expr& expr, const expr::Create& creation, Word* out) {
  const ObjectType& type = program_.object_types[creation.object_type];
  const ObjectShape& shape = store_.shape().types[creation.object_type];
  std::vector<Word> words = shape.initial;
  for (const auto& [field, value] : creation.fields) evaluate(*value, &words[shape.offsets[field]]);
  for (const FieldValue& given : creation.fields) {
    const Type& declared = *type.fields[given.field].type;
    const Word* value = &words[shape.offsets[given.field]];
    if (given.field < type.keys && declared.is(TypeKind::Reference) && live(*value) == 0) fault(Cause::None, expr.at);
    check_range(declared, value, expr.at);
  }
  Object* fact = type.is_relation() ? store_.find_fact(creation.object_type, words.data()) : nullptr;
  if (fact == nullptr) {
    erase_clashing_facts(creation.object_type, words.data(), expr.at);
    *out = create(creation.object_type, words.data(), expr.at);
    return;
  }
  for (const FieldValue& given : creation.fields) {
    const int64_t start = shape.offsets[given.field];
    for (int64_t i = start; i < start + type.fields[given.field].type->words; ++i) {
      store_.write(fact->id, fact->words[i], words[i]);
    }
  }
  if (tracer_ != nullptr) tracer_->made(*fact, expr.at);
  *out = fact->id;
}

void Machine::erase_clashing_facts(int32_t relation, const Word* keys, Span at) {
  const ObjectType& type = program_.object_types[relation];
  for (int32_t key = 0; key < type.keys; ++key) {
    if (type.fields[key].mark == KeyMark::Plain) continue;
    if (const Object* old = Store::next_match(store_.index(relation, {&key, 1}), {keys})) erase(old->id, at);
  }
  for (int32_t key = 0; key < type.keys; ++key) {
    if (type.fields[key].type->is(TypeKind::Reference) && live(keys[key]) == 0) fault(Cause::None, at);
  }
}

Word Machine::create(int32_t type, const Word* words, Span at) {
  const Word id = store_.next_id;
  if (id == std::numeric_limits<Word>::max()) throw std::bad_alloc();
  store_.add(type, id, words);
  ++store_.next_id;
  if (tracer_ != nullptr) tracer_->made(*store_.find(id), at);
  return id;
}

void Machine::erase(Word id, Span at) {
  Object* object = store_.find(id);
  if (object == nullptr) return;
  const int32_t type = object->type;
  const int64_t taken = store_.erase(*object);
  if (tracer_ != nullptr) tracer_->erased(id, type, taken - 1, at);
  meter_.spend(taken);
}

}  // namespace relc::interp

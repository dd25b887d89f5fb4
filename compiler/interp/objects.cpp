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
  const Type& scalar = *type.innermost();
  if (!scalar.is(TypeKind::Reference)) return;
  for (int64_t i = 0; i < type.words; ++i) words[i] = live_as(scalar, words[i]);
}

Word Machine::lookup(const Expr& expr) {
  Value keys;
  evaluate_all(expr.operands, keys);
  const Object* fact = store_.find_fact(expr.index, keys.data());
  return fact == nullptr ? 0 : fact->id;
}

Word Machine::spawn_or_link(const Expr& expr) {
  const ObjectType& type = program_.object_types[expr.index];
  const ObjectShape& shape = store_.shape().types[expr.index];
  std::vector<Word> words = shape.initial;
  for (size_t i = 0; i < expr.operands.size(); ++i) evaluate(*expr.operands[i], &words[shape.offsets[expr.targets[i]]]);
  for (const int32_t field : expr.targets) {
    const Type& declared = *type.fields[field].type;
    const Word* value = &words[shape.offsets[field]];
    if (field < type.keys && declared.is(TypeKind::Reference) && live(*value) == 0) fault(Cause::None, expr.at);
    check_range(declared, value, expr.at);
  }
  Object* fact = type.is_relation() ? store_.find_fact(expr.index, words.data()) : nullptr;
  if (fact == nullptr) {
    erase_clashing_facts(expr, words.data());
    return create(expr, words.data());
  }
  for (const int32_t field : expr.targets) {
    const int64_t start = shape.offsets[field];
    for (int64_t i = start; i < start + type.fields[field].type->words; ++i) {
      store_.write(fact->id, fact->words[i], words[i]);
    }
  }
  if (tracer_ != nullptr) tracer_->made(*fact, expr.at);
  return fact->id;
}

void Machine::erase_clashing_facts(const Expr& link, const Word* keys) {
  const ObjectType& relation = program_.object_types[link.index];
  for (int32_t key = 0; key < relation.keys; ++key) {
    if (relation.fields[key].mark == KeyMark::Plain) continue;
    if (const Object* old = Store::next_match(store_.index(link.index, {&key, 1}), {keys})) erase(old->id, link.at);
  }
  for (int32_t key = 0; key < relation.keys; ++key) {
    if (relation.fields[key].type->is(TypeKind::Reference) && live(keys[key]) == 0) fault(Cause::None, link.at);
  }
}

Word Machine::create(const Expr& expr, const Word* words) {
  const Word id = store_.next_id;
  if (id == std::numeric_limits<Word>::max()) throw std::bad_alloc();
  store_.add(expr.index, id, words);
  ++store_.next_id;
  if (tracer_ != nullptr) tracer_->made(*store_.find(id), expr.at);
  return id;
}

void Machine::erase(Word id, Span at) {
  Object* object = store_.find(id);
  if (object == nullptr) return;
  const int64_t taken = store_.erase(*object);
  if (tracer_ != nullptr) tracer_->erased(id, taken - 1, at);
  meter_.spend(taken);
}

}  // namespace relc::interp

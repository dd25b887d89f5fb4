// Steps through the source of a `for` clause.
#include "compiler/interp/walk.h"

#include <iterator>

namespace relc::interp {

Machine::Walk::Walk(Machine& machine, const Clause& clause) : machine_(machine), clause_(clause) {
  machine.meter_.spend(2);
  if (clause.kind == SourceKind::Range) {
    position_ = machine.scalar(*clause.operands[0]);
    end_ = Wide{machine.scalar(*clause.operands[1])} + (clause.inclusive ? 1 : 0);
  } else if (clause.kind == SourceKind::Array) {
    const Expr& array = *clause.operands[0];
    machine.evaluate(array, words_.reset(array.type->words));
    end_ = array.type->length;
  } else {
    const KeySet keys = keys_given(clause);
    words_.reset(std::ssize(clause.operands));
    for (const int32_t key : keys) words_[key] = machine.scalar(*clause.operands[key]);
    index_ = &machine.store_.index(clause.object_type, keys);
    position_ = 1;
    end_ = machine.store_.next_id;
  }
}

bool Machine::Walk::next() {
  while (advance()) {
    if (clause_.filter == nullptr || machine_.scalar(*clause_.filter) != 0) return true;
  }
  return false;
}

Word Machine::Walk::next_object() {
  const Object* object = Store::next_match(*index_, {words_.data(), static_cast<Word>(position_ - 1)});
  if (object == nullptr || object->id >= end_) return 0;
  position_ = Wide{object->id} + 1;
  return object->id;
}

bool Machine::Walk::advance() {
  machine_.meter_.spend(1);
  if (position_ >= end_) return false;
  Word* local = machine_.frame_->local(clause_.local);
  if (index_ != nullptr) {
    *local = next_object();
    return *local != 0;
  }
  const auto position = static_cast<Word>(position_++);
  if (clause_.kind == SourceKind::Range) {
    *local = position;
  } else {
    const Type& element = *clause_.operands[0]->type->element;
    machine_.copy(&words_[position * element.words], element, local);
  }
  return true;
}

}  // namespace relc::interp

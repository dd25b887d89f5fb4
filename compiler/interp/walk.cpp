// Steps through the source of a `for` clause.
#include "compiler/interp/walk.h"

#include <iterator>

#include "compiler/sema/visit.h"

namespace relc::interp {

Machine::Walk::Walk(Machine& machine, const Clause& clause)
    : machine_(machine), local_(clause.local), filter_(clause.filter) {
  machine.meter_.spend(2);
  visit_written(clause.source, [this](const auto& source) { start(source); });
}

Machine::Walk::Walk(Machine& machine, const source::Pattern& pattern) : machine_(machine) {
  machine.meter_.spend(2);
  start(pattern);
}

void Machine::Walk::start(const source::Range& range) {
  position_ = machine_.scalar(*range.first);
  end_ = Wide{machine_.scalar(*range.end)} + (range.includes_end ? 1 : 0);
}

void Machine::Walk::start(const source::Objects& objects) { start(source::Pattern{objects.object_type, {}}); }

void Machine::Walk::start(const source::Pattern& pattern) {
  const KeySet keys = keys_given(pattern);
  words_.reset(std::ssize(pattern.keys));
  for (const int32_t key : keys) words_[key] = machine_.scalar(*pattern.keys[key]);
  index_ = &machine_.store_.index(pattern.relation, keys);
  position_ = 1;
  end_ = machine_.store_.next_id;
}

void Machine::Walk::start(const source::Elements& elements) {
  array_ = elements.array->type;
  machine_.evaluate(*elements.array, words_.reset(array_->words));
  end_ = array_->length;
}

bool Machine::Walk::next() {
  while (advance()) {
    if (filter_ == nullptr || machine_.scalar(*filter_) != 0) return true;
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
  Word* local = machine_.frame_->local(local_);
  if (index_ != nullptr) {
    *local = next_object();
    return *local != 0;
  }
  const auto position = static_cast<Word>(position_++);
  if (array_ == nullptr) {
    *local = position;
  } else {
    machine_.copy(View{words_.data()}.element(*array_, position), *array_->element, {local});
  }
  return true;
}

}  // namespace relc::interp

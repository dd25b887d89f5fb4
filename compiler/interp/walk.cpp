// Steps through the source of a `for` clause.
#include "compiler/interp/walk.h"
#include "compiler/interp/inquiry.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <set>
#include <utility>

#include "compiler/interp/big_numbers.h"
#include "compiler/sema/visit.h"

namespace relc::interp {
namespace {

/// NaN comes last.
bool is_before(const Type& type, const Word* a, const Word* b) {
  if (type.is(TypeKind::Big)) return rel::is_less(big_of(type, a), big_of(type, b));
  if (type.is(TypeKind::Float) && std::isnan(rel::float_from_word(*b))) return !std::isnan(rel::float_from_word(*a));
  return compare(Comparison::Less, type.kind, *a, *b);
}

}  // namespace

Machine::Walk::Walk(Machine& machine, const Clause& clause)
    : machine_(machine), local_(clause.local), filter_(clause.filter), is_reversed_(clause.is_reversed) {
  machine.meter_.spend(2);
  visit_written(clause.source, [this](const auto& source) { start(source); });
  if (clause.limit != nullptr) allowed_ = machine.scalar(*clause.limit);
  if (!clause.keys.empty()) machine.noting([&] { sort(clause.keys); }, [&](const Failure&) { note(); });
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
  gives_objects_ = true;
  position_ = 1;
  end_ = machine_.store_.next_id;
}

void Machine::Walk::start(const source::Elements& elements) {
  array_ = elements.array->type;
  machine_.evaluate(*elements.array, words_.reset(array_->words));
  end_ = length_of(View{words_.data()}, *array_);
}

void Machine::Walk::start(const source::Reachable& graph) {
  const Store::Index& facts = machine_.store_.index(graph.relation, {&graph.from_key, 1});
  std::vector<Word> found;
  std::set<Word> seen;
  const auto add_targets = [&](Word from) {
    const Word keys[] = {from, from};
    for (const Object* fact = Store::next_match(facts, {keys}); fact != nullptr;
         fact = Store::next_match(facts, {keys, fact->id})) {
      machine_.meter_.spend(1);
      if (const Word target = fact->words[1 - graph.from_key]; seen.insert(target).second) found.push_back(target);
    }
  };
  add_targets(machine_.scalar(*graph.root));
  for (size_t done = 0; done < found.size(); ++done) add_targets(found[done]);
  gives_objects_ = true;
  end_ = std::ssize(found);
  listed_ = std::move(found);
}

void Machine::Walk::sort(const Exprs& keys) {
  std::vector<std::pair<Word, std::vector<Word>>> rows;
  while (const std::optional<Word> item = next_passing()) {
    std::vector<Word>& words = rows.emplace_back(*item, std::vector<Word>()).second;
    for (const Expr* key : keys) {
      words.resize(words.size() + key->type->words);
      machine_.evaluate(*key, &words[words.size() - key->type->words]);
    }
  }
  std::vector<size_t> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](size_t first, size_t second) {
    const auto& a = rows[first];
    const auto& b = rows[second];
    int64_t at = 0;
    for (const Expr* key : keys) {
      if (is_before(*key->type, &a.second[at], &b.second[at])) return true;
      if (is_before(*key->type, &b.second[at], &a.second[at])) return false;
      at += key->type->words;
    }
    return first < second;
  });
  listed_.emplace();
  for (const size_t row : order) listed_->push_back(rows[row].first);
  position_ = 0;
  end_ = std::min(allowed_, Wide{std::ssize(rows)});
  filter_ = nullptr;
  is_reversed_ = false;
}

bool Machine::Walk::next() { return allowed_-- > 0 && next_passing().has_value(); }

std::optional<Word> Machine::Walk::next_passing() {
  while (const std::optional<Word> item = advance()) {
    if (listed_ && gives_objects_ && machine_.live(*item) == 0) continue;
    bind(*item);
    if (filter_ == nullptr || machine_.scalar(*filter_) != 0) return item;
  }
  return std::nullopt;
}

Word Machine::Walk::next_object() {
  const Object* object = Store::next_match(*index_, {words_.data(), static_cast<Word>(position_ - 1)});
  if (object == nullptr || object->id >= end_) return 0;
  position_ = Wide{object->id} + 1;
  return object->id;
}

std::optional<Word> Machine::Walk::advance() {
  machine_.meter_.spend(1);
  if (position_ >= end_) return std::nullopt;
  if (listed_) return (*listed_)[static_cast<size_t>(position_++)];
  if (index_ == nullptr) return static_cast<Word>(is_reversed_ ? --end_ : position_++);
  const Word id = next_object();
  return id != 0 ? std::optional(id) : std::nullopt;
}

void Machine::Walk::note() const {
  if (is_bound_) machine_.inquiry_->note_loop(machine_.frame_->function.locals[local_], machine_.frame_->local(local_));
}

void Machine::Walk::bind(Word item) {
  is_bound_ = true;
  Word* local = machine_.frame_->local(local_);
  if (array_ == nullptr) {
    *local = item;
  } else {
    machine_.copy(element_of(View{words_.data()}, *array_, item), *array_->element, {local});
  }
}

}  // namespace relc::interp

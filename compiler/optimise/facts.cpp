#include "compiler/optimise/facts.h"

#include "compiler/ir/infer_range.h"

namespace relc::optimise {

size_t Facts::KeyHash::operator()(const Key& key) const {
  auto hash = static_cast<size_t>(key.op) + (static_cast<size_t>(key.version) << 8) +
              (static_cast<size_t>(key.slot.id) << 24) + (static_cast<size_t>(key.slot.field) << 16);
  for (const Node* arg : key.args) hash = hash * 1000003 + static_cast<size_t>(arg->id);
  return hash;
}

void Facts::forget_since(size_t mark) {
  for (; undo_.size() > mark; undo_.pop_back()) undo_.back()();
}

ir::Range Facts::range(const Node* node) const {
  const auto found = ranges_.find(node);
  return found == ranges_.end() ? node->range : found->second;
}

void Facts::narrow(const Node* node, ir::Range bounds) {
  const ir::Range before = range(node);
  const ir::Range after = before.meet(bounds);
  // An empty range means that this code never runs, and then anything is true of it.
  if (after == before || after.is_empty() || node->type == Ty::F32) return;
  if (ranges_.contains(node)) {
    undo_.emplace_back([this, node, before] { ranges_[node] = before; });
  } else {
    undo_.emplace_back([this, node] { ranges_.erase(node); });
  }
  ranges_[node] = after;
  if (node->op == Op::Add && node->args[1]->is_const()) {
    const ir::Range step = node->args[1]->range;
    if (ir::exact_range(Op::Add, range(node->args[0]), step).fits()) {
      narrow(node->args[0], ir::exact_range(Op::Sub, after, step).clamped());
    }
  } else if (node->op == Op::IdOf && after.low > 0) {
    narrow(node->args[0], {0, ir::kMaxInt});
  } else if (node->op == Op::Row && after.low >= 0) {
    narrow(node->args[0], {1, ir::kMaxInt});
  }
}

void Facts::assume(const Node* condition, bool holds) {
  if (range(condition).is_point()) return;
  narrow(condition, holds ? ir::Range{1, 1} : ir::Range{0, 0});
  if (condition->op == Op::Not) return assume(condition->args[0], !holds);
  if (condition->op == (holds ? Op::And : Op::Or)) {
    for (const Node* arg : condition->args) assume(arg, holds);
  } else if (condition->op >= Op::Eq && condition->op <= Op::Le && condition->args[0]->type == Ty::I64) {
    assume_comparison(*condition, holds);
  }
}

void Facts::assume_comparison(const Node& test, bool holds) {
  const Node* a = test.args[0];
  const Node* b = test.args[1];
  if (test.op != Op::Eq) {
    if (!holds) std::swap(a, b);
    const int64_t gap = (test.op == Op::Lt) == holds ? 1 : 0;
    narrow(a, {ir::kMinInt, std::max(range(b).high, ir::kMinInt + gap) - gap});
    narrow(b, {std::min(range(a).low, ir::kMaxInt - gap) + gap, ir::kMaxInt});
  } else if (holds) {
    narrow(a, range(b));
    narrow(b, range(a));
  } else if (const ir::Range known = range(a); b->is_const() && !known.is_point()) {
    narrow(a, {known.low + (known.low == b->number ? 1 : 0), known.high - (known.high == b->number ? 1 : 0)});
  }
}

bool Facts::knows(Op test, Node* a, Node* b, bool result) const {
  const Node* made = find({.op = test, .type = Ty::Bool, .args = {a, b}});
  return made != nullptr && range(made) == (result ? ir::Range{1, 1} : ir::Range{0, 0});
}

Node* Facts::find(const Key& key) const {
  const auto found = values_.find(key);
  return found == values_.end() ? nullptr : found->second;
}

void Facts::add(Key key, Node* value) {
  const auto [at, is_new] = values_.emplace(std::move(key), value);
  if (is_new) undo_.emplace_back([this, stored = &at->first] { values_.erase(values_.find(*stored)); });
}

int64_t Facts::stamp(ir::Slot slot, int64_t element) const {
  const auto found = stamps_.find({slot, element});
  return found == stamps_.end() ? 0 : found->second;
}

void Facts::restamp(ir::Slot slot, int64_t element) {
  int64_t& stamp = stamps_[{slot, element}];
  undo_.emplace_back([&stamp, before = stamp] { stamp = before; });
  stamp = ++clock_;
}

int64_t Facts::version(ir::Slot slot, const Node* element) const {
  const bool is_one = element != nullptr && element->is_const();
  return std::max(stamp(slot, kAll), stamp(slot, is_one ? element->number : kSome));
}

void Facts::overwrite(ir::Slot slot, const Node* element) {
  if (element == nullptr || !element->is_const()) return restamp(slot, kAll);
  restamp(slot, element->number);
  restamp(slot, kSome);
}

void Facts::overwrite(const Effects& effects) {
  for (const ir::Slot slot : effects.writes) overwrite(slot);
  for (const int32_t table : effects.erased) overwrite({Space::Table, table, 1});
  for (const int32_t table : effects.moved) {
    overwrite(table_slot(table));
    overwrite({Space::Table, table, 2});
  }
}

}  // namespace relc::optimise

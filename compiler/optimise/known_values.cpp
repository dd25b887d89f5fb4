#include "compiler/optimise/known_values.h"

#include "compiler/ir/infer_range.h"

namespace relc::optimise {

size_t KnownValues::KeyHash::operator()(const Key& key) const {
  auto hash = static_cast<size_t>(key.op) + (static_cast<size_t>(key.version) << 8) +
              (static_cast<size_t>(key.memory.id) << 24) + (static_cast<size_t>(key.memory.field) << 16);
  for (const Node* operand : key.operands) hash = hash * 1000003 + static_cast<size_t>(operand->id);
  return hash;
}

void KnownValues::forget_since(size_t mark) {
  for (; undo_.size() > mark; undo_.pop_back()) undo_.back()();
}

ir::Range KnownValues::range(const Node* node) const {
  const auto found = ranges_.find(node);
  const ir::Range own = found == ranges_.end() ? node->range : found->second;
  if (node->op != Op::Add || node->type != Ty::I64 || !node->right()->is_const()) return own;
  // A test of `x + k` was pulled back to `x`.
  const auto start = ranges_.find(node->left());
  if (start == ranges_.end()) return own;
  const ir::Range both = own.meet(ir::exact_range(Op::Add, start->second, node->right()->range).wrapped());
  return both.is_empty() ? own : both;
}

void KnownValues::narrow(const Node* node, ir::Range bounds) {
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
  if (node->op == Op::Add && node->right()->is_const()) {
    const ir::Range step = node->right()->range;
    if (ir::exact_range(Op::Add, range(node->left()), step).fits()) {
      narrow(node->left(), ir::exact_range(Op::Sub, after, step).clamped());
    }
  } else if (node->op == Op::IdOf && after.low > 0) {
    narrow(node->as<ir::IdOf>().row, {0, ir::kMaxInt});
  } else if (node->op == Op::Row && after.low >= 0) {
    narrow(node->as<ir::Row>().id, {1, ir::kMaxInt});
  }
}

void KnownValues::assume(const Node* condition, bool holds, int depth) {
  // Each link of a long chain of `and`s would otherwise go through all those before it.
  constexpr int kDeepestImplication = 12;
  if (range(condition).is_point()) return;
  narrow(condition, holds ? ir::Range{1, 1} : ir::Range{0, 0});
  if (condition->op == Op::Not) return assume(condition->operand(), !holds, depth);
  if (condition->op == (holds ? Op::And : Op::Or)) {
    for (const Node* operand : condition->operands()) assume(operand, holds, depth);
  } else if (ir::is_comparison(condition->op) && condition->left()->type == Ty::I64) {
    assume_comparison(*condition, holds);
  } else if (const auto found = of_reads_.find(condition); found != of_reads_.end()) {
    if (found->second.value != holds || depth == kDeepestImplication) return;
    assume(found->second.condition, true, depth + 1);
    assume(found->second.source, holds, depth + 1);
  }
}

void KnownValues::note_read(const Node& get) {
  of_reads_.erase(&get);
  const auto found = of_versions_.find(version(memory_of_variable(get.target)));
  if (found != of_versions_.end()) of_reads_[&get] = found->second;
}

void KnownValues::assume_comparison(const Node& test, bool holds) {
  const Node* a = test.left();
  const Node* b = test.right();
  if (test.op != Op::Eq) {
    if (!holds) std::swap(a, b);
    const int64_t gap = (test.op == Op::Lt) == holds ? 1 : 0;
    narrow(a, {ir::kMinInt, std::max(range(b).high, ir::kMinInt + gap) - gap});
    narrow(b, {std::min(range(a).low, ir::kMaxInt - gap) + gap, ir::kMaxInt});
  } else if (holds) {
    narrow(a, range(b));
    narrow(b, range(a));
  } else if (const ir::Range known = range(a); b->is_const() && !known.is_point()) {
    narrow(a, {known.low + (known.low == b->constant() ? 1 : 0), known.high - (known.high == b->constant() ? 1 : 0)});
  }
}

bool KnownValues::knows(Op test, Node* a, Node* b, bool result) const {
  const Node* made = find({.op = test, .type = Ty::Bool, .operands = {a, b}});
  return made != nullptr && range(made) == (result ? ir::Range{1, 1} : ir::Range{0, 0});
}

Node* KnownValues::find(const Key& key) const {
  const auto found = values_.find(key);
  return found == values_.end() ? nullptr : found->second;
}

void KnownValues::add(Key key, Node* value) {
  const auto [at, is_new] = values_.emplace(std::move(key), value);
  if (is_new) undo_.emplace_back([this, stored = &at->first] { values_.erase(values_.find(*stored)); });
}

int64_t KnownValues::stamp(ir::Memory memory, int64_t element) const {
  const auto found = stamps_.find({memory, element});
  return found == stamps_.end() ? 0 : found->second;
}

void KnownValues::restamp(ir::Memory memory, int64_t element) {
  int64_t& stamp = stamps_[{memory, element}];
  undo_.emplace_back([&stamp, before = stamp] { stamp = before; });
  stamp = ++clock_;
}

int64_t KnownValues::version(ir::Memory memory, const Node* element) const {
  const bool is_one = element != nullptr && element->is_const();
  return std::max(stamp(memory, kAll), stamp(memory, is_one ? element->constant() : kSome));
}

void KnownValues::overwrite(ir::Memory memory, const Node* element) {
  if (element == nullptr || !element->is_const()) return restamp(memory, kAll);
  restamp(memory, element->constant());
  restamp(memory, kSome);
}

void KnownValues::overwrite(const Effects& effects) {
  for (const ir::Memory memory : effects.writes) overwrite(memory);
  for (const int32_t table : effects.erased) overwrite({Space::Table, table, 1});
  for (const int32_t table : effects.moved) {
    overwrite(ir::table_memory(table));
    overwrite({Space::Table, table, 2});
  }
}

}  // namespace relc::optimise

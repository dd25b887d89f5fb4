#include "compiler/optimise/store_run.h"

#include <algorithm>

#include "compiler/ir/walk.h"
#include "compiler/optimise/aliasing.h"
#include "compiler/optimise/describe.h"

namespace relc::optimise {

using matrix::Affine;
using matrix::Entry;

namespace {

/// Searching the state vector is linear, so a long run is cut into pieces.
constexpr size_t kMostEntries = 96;
constexpr int kMostOperationsInRow = 64;
/// A denser row of the product costs more to evaluate than the steps, whose values the guards need anyway.
constexpr size_t kMostTermsToEvaluate = 3;

bool is_slot(const ir::Access& access) { return access.element != nullptr; }

}  // namespace

bool StoreRun::involves(ir::Memory memory) const {
  return std::any_of(state_.begin(), state_.end(),
                     [&](const StateEntry& entry) { return entry.access.memory == memory; });
}

bool StoreRun::is_full() const { return state_.size() > kMostEntries; }

Entry StoreRun::slot_entry(const ir::Access& access) {
  const auto known = std::find_if(state_.begin(), state_.end(), [&](const StateEntry& entry) {
    return is_slot(entry.access) && alias(unit_, entry.access, access) == Alias::Always;
  });
  if (known != state_.end()) return static_cast<Entry>(known - state_.begin());
  state_.push_back({.access = access});
  return static_cast<Entry>(state_.size()) - 1;
}

Entry StoreRun::value_entry(Node* value) {
  const auto known = std::find_if(state_.begin(), state_.end(), [&](const StateEntry& entry) {
    return !is_slot(entry.access) && entry.value == value;
  });
  if (known != state_.end()) return static_cast<Entry>(known - state_.begin());
  state_.push_back({.value = value});
  return static_cast<Entry>(state_.size()) - 1;
}

void StoreRun::note_load(Node* load, const ir::Access& access, bool is_exact) {
  // A slot that a store to another may have changed is a formula of both, and so not an entry of its own.
  if (!is_exact) return;
  const Entry entry = slot_entry(access);
  if (step_is_open_ && steps_.back().map.rows().contains(entry)) close_step();
  if (state_[entry].writes == 0 && state_[entry].value == nullptr) state_[entry].value = load;
  readings_[load] = {entry, state_[entry].writes, product_.row(entry)};
  loads_.push_back(load);
}

std::vector<std::pair<Node*, ir::Access>> StoreRun::current_loads() {
  close_step();
  std::vector<std::pair<Node*, ir::Access>> current;
  for (Node* load : loads_) {
    const Reading& reading = readings_.at(load);
    const StateEntry& entry = state_[reading.entry];
    if (reading.writes == entry.writes && !may_be_overwritten(entry.access)) current.emplace_back(load, entry.access);
  }
  return current;
}

bool StoreRun::may_be_overwritten(const ir::Access& access) const {
  const auto overlaps = [&](const Node* store) { return alias(unit_, ir::access_of(*store), access) == Alias::Maybe; };
  return std::any_of(pending_.begin(), pending_.end(), overlaps);
}

Affine StoreRun::row_for(Node* value, int& budget) {
  const bool is_whole = value->type == Ty::I64;
  if (value->is_const() && is_whole) return Affine::of_constant(value->constant());
  if (const auto reading = readings_.find(value); reading != readings_.end()) {
    if (state_[reading->second.entry].writes == reading->second.writes) return Affine::of_entry(reading->second.entry);
    // The slot has changed since, so what was read is an entry by itself.
    const Entry copy = value_entry(value);
    product_.set_row(copy, reading->second.value);
    return Affine::of_entry(copy);
  }
  const bool is_sum = value->op == Op::Add || value->op == Op::Sub;
  if (!is_whole || --budget < 0 || !(is_sum || (value->op == Op::Mul && value->right()->is_const()))) {
    return Affine::of_entry(value_entry(value));
  }
  Affine row;
  row.add(row_for(value->left(), budget), is_sum ? 1 : value->right()->constant());
  if (is_sum) row.add(row_for(value->right(), budget), value->op == Op::Add ? 1 : -1);
  return row;
}

void StoreRun::add_store(Node* store) {
  const int64_t step = store->as<ir::Store>().step;
  const Entry entry = slot_entry(ir::access_of(*store));
  if (step_is_open_ && (steps_.back().number != step || steps_.back().map.rows().contains(entry))) close_step();
  if (!std::exchange(step_is_open_, true)) steps_.push_back({.span = store->span, .number = step});
  int budget = kMostOperationsInRow;
  steps_.back().map.set_row(entry, row_for(ir::stored_value(*store), budget));
  if (store->memory.space != Space::Random) steps_.back().changed.push_back(entry);
  std::erase_if(pending_, [&](const Node* older) {
    return alias(unit_, ir::access_of(*older), ir::access_of(*store)) == Alias::Always;
  });
  pending_.push_back(store);
}

void StoreRun::note_erasure(const Node& erase) {
  if (steps_.empty() || steps_.back().span != erase.span) {
    close_step();
    steps_.push_back({.span = erase.span});
  }
  const Entry entry = value_entry(erase.op == Op::Erase ? erase.as<ir::Erase>().row : erase.as<ir::EraseAny>().id);
  state_[entry].is_erased = true;
  steps_.back().changed.push_back(entry);
}

void StoreRun::close_step() {
  if (!std::exchange(step_is_open_, false)) return;
  const matrix::AffineMap& step = steps_.back().map;
  product_.then(step);
  for (const auto& [entry, row] : step.rows()) {
    ++state_[entry].writes;
    state_[entry].is_rewritten = product_.row(entry) != row;
  }
}

Node* StoreRun::evaluate(ir::Builder& ir, const Affine& row) {
  Node* sum = ir.integer(0);
  for (const auto& [entry, coefficient] : row.terms()) {
    Node* value = state_[entry].value;
    sum = coefficient == -1 ? ir.binary(Op::Sub, sum, value)
                            : ir.binary(Op::Add, sum, ir.binary(Op::Mul, value, coefficient));
  }
  return ir.binary(Op::Add, sum, row.constant());
}

void StoreRun::flush(ir::Builder& ir) {
  close_step();
  std::erase_if(steps_, [](const Step& step) { return step.changed.empty(); });
  if (unit_.report != nullptr && !steps_.empty()) report();
  for (Node* store : pending_) {
    const Entry entry = slot_entry(ir::access_of(*store));
    const Affine row = product_.row(entry);
    if (row == Affine::of_entry(entry) && !may_be_overwritten(ir::access_of(*store))) continue;
    const Node* value = ir::stored_value(*store);
    ir.set_span(store->span);
    if (value->type == Ty::I64 && state_[entry].is_rewritten && row.terms().size() <= kMostTermsToEvaluate) {
      store->set(&ir::Store::value, evaluate(ir, row));
    }
    ir.append(store);
  }
  state_.clear();
  readings_.clear();
  loads_.clear();
  steps_.clear();
  product_ = {};
  pending_.clear();
}

/// Slots and objects come first, in the order of their first change, and then what their rows use.
std::vector<Entry> StoreRun::shown_entries(int32_t& slots) const {
  std::vector<Entry> entries;
  const auto show = [&](Entry entry) {
    if (std::count(entries.begin(), entries.end(), entry) == 0) entries.push_back(entry);
  };
  for (const Step& step : steps_) std::for_each(step.changed.begin(), step.changed.end(), show);
  slots = static_cast<int32_t>(entries.size());
  for (const Step& step : steps_) {
    for (const Entry entry : step.changed) {
      for (const Affine& row : {step.map.row(entry), product_.row(entry)}) {
        for (const auto& term : row.terms()) show(term.first);
      }
    }
  }
  return entries;
}

void StoreRun::report() const {
  Product& shown = unit_.report->products.emplace_back();
  const std::vector<Entry> entries = shown_entries(shown.slots);
  const Program& program = unit_.plan.program();
  std::map<Entry, int32_t> position;
  for (const Entry index : entries) {
    const StateEntry& entry = state_[index];
    position.emplace(index, shown.entries.size());
    shown.entries.push_back(is_slot(entry.access) ? describe_place(entry.access, program)
                                                  : describe(*entry.value, program));
  }
  shown.entries.emplace_back("1");
  const auto shown_row = [&](Entry entry, const matrix::AffineMap& map) {
    ShownMatrix::Row result{position.at(entry), {}};
    if (state_[entry].is_erased) return result;
    const Affine row = map.row(entry);
    result.coefficients.resize(shown.entries.size());
    for (const auto& [term, coefficient] : row.terms()) result.coefficients[position.at(term)] = coefficient;
    result.coefficients.back() = row.constant();
    return result;
  };
  for (const Step& step : steps_) {
    shown.steps.push_back({.span = step.span});
    for (const Entry entry : step.changed) shown.steps.back().rows.push_back(shown_row(entry, step.map));
  }
  for (int32_t slot = 0; slot < shown.slots; ++slot) shown.product.rows.push_back(shown_row(entries[slot], product_));
}

}  // namespace relc::optimise

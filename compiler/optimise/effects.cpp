#include "compiler/optimise/effects.h"

#include <algorithm>

#include "compiler/ir/walk.h"

namespace relc::optimise {

using ir::Op;

namespace {

void merge(const Effects& part, Effects& whole) {
  whole.reads.insert(part.reads.begin(), part.reads.end());
  whole.writes.insert(part.writes.begin(), part.writes.end());
  whole.moved.insert(part.moved.begin(), part.moved.end());
  whole.erased.insert(part.erased.begin(), part.erased.end());
  whole.exits.insert(part.exits.begin(), part.exits.end());
  whole.may_refuse |= part.may_refuse;
  whole.may_fault |= part.may_fault;
  whole.may_stop |= part.may_stop;
}

void add_failure(rel::Cause cause, Effects& effects) {
  if (rel::status_of(cause) == rel::Status::Refused) {
    effects.may_refuse = true;
  } else {
    (cause <= rel::Cause::OutOfMemory ? effects.may_fault : effects.may_stop) = true;
  }
}

}  // namespace

Obstacle side_effect_of(const ir::Node& node) {
  switch (node.op) {
    case Op::Spawn:
    case Op::Insert: return Obstacle::MakesObjects;
    case Op::Erase:
    case Op::EraseAny: return Obstacle::ErasesObjects;
    case Op::Output: return Obstacle::WritesOutput;
    default: return node.slot.space == ir::Space::Random ? Obstacle::DrawsRandom : Obstacle::None;
  }
}

bool Effects::writes_world() const {
  return std::any_of(writes.begin(), writes.end(), [](ir::Slot slot) { return slot.is_world(); });
}

Effects EffectAnalysis::of(const ir::Region& region) {
  Effects effects;
  for (const ir::Node* node : region) add(*node, effects);
  return effects;
}

Effects EffectAnalysis::of(const ir::Node& node) {
  Effects effects;
  add(node, effects);
  return effects;
}

void EffectAnalysis::add(const ir::Node& node, Effects& effects) {
  if (ir::has_trait(node.op, ir::kPure)) return;
  if (node.op == Op::Atomic) return add_atomic(node, effects);
  if (ir::has_trait(node.op, ir::kFails)) add_failure(ir::site_of(node).cause(), effects);
  for (const ir::Node* inner : node.body) add(*inner, effects);
  for (const ir::Node* inner : node.otherwise) add(*inner, effects);
  switch (node.op) {
    case Op::Var: effects.writes.insert(slot_of_variable(&node)); break;
    case Op::Get: effects.reads.insert(slot_of_variable(node.target)); break;
    case Op::Set: effects.writes.insert(slot_of_variable(node.target)); break;
    case Op::Load: effects.reads.insert(node.slot); break;
    case Op::Store:
    case Op::Output: effects.writes.insert(node.slot); break;
    case Op::Zeroed: effects.writes.insert({ir::Space::Tally}); break;
    case Op::StartHoles:
    case Op::Hole: effects.writes.insert({ir::Space::Holes}); break;
    case Op::Row:
    case Op::IsLive:
    case Op::Find:
    case Op::Count:
    case Op::Extent:
    case Op::ForRows:
    case Op::ForMatches:
    case Op::Bulk: effects.reads.insert(table_slot(node.slot.id)); break;
    case Op::TypeOf: effects.reads.insert(kAnyTable); break;
    case Op::Insert:
    case Op::Spawn:
      if (plan_.table(node.slot.id).replaces) add_erasure(node.slot.id, effects);
      if (plan_.table(node.slot.id).erasable) effects.moved.insert(node.slot.id);
      effects.writes.insert({node.slot, kAnyTable});
      break;
    case Op::Erase: add_erasure(node.slot.id, effects); break;
    case Op::EraseAny:
      for (int32_t table = 0; table < std::ssize(plan_.erasable()); ++table) add_erasure(table, effects);
      break;
    case Op::Bound:
    case Op::SetBound:
    case Op::Measure:
      effects.reads.insert(node.slot);
      (node.op == Op::Bound ? effects.reads : effects.writes).insert({ir::Space::Bounds});
      break;
    case Op::Call: add_call(node, effects); break;
    case Op::Break: effects.exits.insert(node.target); break;
    case Op::Block: effects.exits.erase(&node); break;
    default: break;
  }
}

void EffectAnalysis::add_atomic(const ir::Node& node, Effects& effects) {
  Effects inner = of(node.body);
  // Whatever may have to be undone can run out of memory for its journal.
  const auto is_journaled = [&](ir::Slot slot) {
    return slot.space == ir::Space::Field || (slot.space == ir::Space::Global && !plan_.global(slot.id).is_small);
  };
  if (inner.may_fail() || node.scope == ir::Scope::Can) {
    inner.may_fault |= std::any_of(inner.writes.begin(), inner.writes.end(), is_journaled);
  }
  if (node.scope == ir::Scope::Try || node.scope == ir::Scope::Can) inner.may_refuse = false;
  if (node.scope == ir::Scope::Fault) inner.may_fault = false;
  if (node.scope == ir::Scope::Can) {
    std::erase_if(inner.writes, [&](ir::Slot slot) { return slot.is_world() && (inner.reads.insert(slot), true); });
    inner.erased.clear();
  }
  merge(inner, effects);
}

void EffectAnalysis::add_call(const ir::Node& node, Effects& effects) {
  auto known = summaries_.find(node.callee);
  if (known == summaries_.end()) {
    Effects summary = of(node.callee->body);
    const auto is_its_own = [](ir::Slot slot) { return slot.space >= ir::Space::Variable; };
    std::erase_if(summary.reads, is_its_own);
    std::erase_if(summary.writes, is_its_own);
    known = summaries_.emplace(node.callee, std::move(summary)).first;
  }
  merge(known->second, effects);
  for (const ir::Node* arg : node.args) {
    if (arg->op == Op::Address) (arg->slot == node.slot ? effects.writes : effects.reads).insert(arg->slot);
  }
}

void EffectAnalysis::add_erasure(int32_t table, Effects& effects) const {
  for (const int32_t reached : plan_.table(table).reach) {
    effects.erased.insert(reached);
    effects.writes.insert(table_slot(reached));
  }
  effects.writes.insert(kAnyTable);
}

}  // namespace relc::optimise

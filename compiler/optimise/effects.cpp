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

constexpr ir::Memory kNextSearch{ir::Space::Found, -1};

void add_lent_arrays(const ir::Node& call, Effects& effects) {
  for (const ir::Node* argument : call.operands()) {
    if (argument->op != Op::Address) continue;
    const ir::Lending lending = argument->as<ir::Address>().lending;
    if (lending != ir::Lending::Fills) effects.reads.insert(argument->memory);
    if (lending != ir::Lending::Reads) effects.writes.insert(argument->memory);
  }
}

void add_failure(rel::Cause cause, Effects& effects) {
  if (rel::status_of(cause) == rel::Status::Refused) {
    effects.may_refuse = true;
  } else {
    (rel::is_rule_fault(cause) ? effects.may_fault : effects.may_stop) = true;
  }
}

}  // namespace

Obstacle side_effect_of(const ir::Node& node) {
  if (node.op == Op::Spawn || node.op == Op::Insert) return Obstacle::MakesObjects;
  if (node.op == Op::Erase || node.op == Op::EraseAny) return Obstacle::ErasesObjects;
  if (node.op == Op::Service) return Obstacle::UsesScratch;
  if (node.op == Op::Output) return Obstacle::WritesOutput;
  return node.memory.space == ir::Space::Random ? Obstacle::DrawsRandom : Obstacle::None;
}

bool Effects::writes_world() const {
  return std::any_of(writes.begin(), writes.end(), [](ir::Memory memory) { return memory.is_world(); });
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
  if (ir::has_trait(node.op, ir::kFails)) add_failure(node.site().cause(), effects);
  for (const ir::Node* inner : node.body) add(*inner, effects);
  for (const ir::Node* inner : node.otherwise) add(*inner, effects);
  switch (node.op) {
    case Op::Var: effects.writes.insert(memory_of_variable(&node)); break;
    case Op::Get: effects.reads.insert(memory_of_variable(node.target)); break;
    case Op::Set: effects.writes.insert(memory_of_variable(node.target)); break;
    case Op::Load: effects.reads.insert(node.memory); break;
    case Op::Store: effects.writes.insert(node.memory); break;
    case Op::Output: effects.writes.insert({ir::Space::Output}); break;
    case Op::Zeroed: effects.writes.insert({ir::Space::Tally}); break;
    case Op::Service:
      effects.reads.insert({ir::Space::Scratch});
      effects.writes.insert({ir::Space::Scratch});
      add_lent_arrays(node, effects);
      break;
    case Op::Axis:
      effects.reads.insert(node.memory);
      effects.writes.insert(kNextSearch);
      break;
    case Op::Search:
    case Op::Order:
      effects.reads.insert({node.memory, kNextSearch});
      effects.writes.insert(node.memory);
      break;
    case Op::MaySearch:
    case Op::Peak: effects.reads.insert(node.memory); break;
    case Op::StartHoles:
    case Op::Hole: effects.writes.insert({ir::Space::Holes}); break;
    case Op::Row:
    case Op::IsLive:
    case Op::Find:
    case Op::Count:
    case Op::Extent:
    case RELC_ROW_LOOP_OPS: effects.reads.insert(node.memory); break;
    case Op::TypeOf: effects.reads.insert(kAnyTable); break;
    case Op::Insert:
    case Op::Spawn:
      if (plan_.table(node.table()).replaces) add_erasure(node.table(), effects);
      if (plan_.table(node.table()).erasable) effects.moved.insert(node.table());
      effects.writes.insert({node.memory, kAnyTable});
      break;
    case Op::Erase: add_erasure(node.table(), effects); break;
    case Op::EraseAny:
      for (int32_t table = 0; table < std::ssize(plan_.erasable()); ++table) add_erasure(table, effects);
      break;
    case Op::Bound:
    case Op::SetBound:
    case Op::Measure:
      effects.reads.insert(node.memory);
      (node.op == Op::Bound ? effects.reads : effects.writes).insert({ir::Space::Bounds});
      break;
    case Op::Call: add_call(node, effects); break;
    case Op::Break: effects.exits.insert(node.target); break;
    case Op::Block: effects.exits.erase(&node); break;
    // A row's ID never changes. The others do nothing beyond their regions and their failure.
    case Op::IdOf:
    case RELC_ARITHMETIC_OPS:
    case RELC_UNLOWERED_ARITHMETIC_OPS:
    case RELC_MACHINE_OPS:
    case Op::If:
    case Op::For:
    case Op::FastForward:
    case Op::Atomic:
    case Op::Address:
    case Op::TotalSoFar:
    case Op::GoesOn:
    case Op::Check:
    case Op::Fail:
    case Op::Poll: break;
  }
}

void EffectAnalysis::add_atomic(const ir::Node& node, Effects& effects) {
  const ir::Scope scope = node.as<ir::Atomic>().scope;
  Effects inner = of(node.body);
  // Whatever may have to be undone can run out of memory for its journal.
  const auto is_journaled = [&](ir::Memory memory) {
    return memory.space == ir::Space::Field || (memory.space == ir::Space::Global && !plan_.global(memory.id).is_small);
  };
  if (inner.may_fail() || scope == ir::Scope::Can) {
    inner.may_fault |= std::any_of(inner.writes.begin(), inner.writes.end(), is_journaled);
  }
  if (scope == ir::Scope::Try || scope == ir::Scope::Can) inner.may_refuse = false;
  if (scope == ir::Scope::Fault) inner.may_fault = false;
  if (scope == ir::Scope::Can) {
    std::erase_if(inner.writes,
                  [&](ir::Memory memory) { return memory.is_world() && (inner.reads.insert(memory), true); });
    inner.erased.clear();
  }
  merge(inner, effects);
}

void EffectAnalysis::add_call(const ir::Node& node, Effects& effects) {
  const auto call = node.as<ir::Call>();
  auto known = summaries_.find(call.callee);
  if (known == summaries_.end()) {
    Effects summary = of(call.callee->body);
    const auto is_its_own = [](ir::Memory memory) { return memory.space >= ir::Space::Found; };
    std::erase_if(summary.reads, is_its_own);
    std::erase_if(summary.writes, is_its_own);
    known = summaries_.emplace(call.callee, std::move(summary)).first;
  }
  merge(known->second, effects);
  add_lent_arrays(node, effects);
}

void EffectAnalysis::add_erasure(int32_t table, Effects& effects) const {
  for (const int32_t reached : plan_.table(table).reach) {
    effects.erased.insert(reached);
    effects.writes.insert(ir::table_memory(reached));
  }
  effects.writes.insert(kAnyTable);
}

}  // namespace relc::optimise

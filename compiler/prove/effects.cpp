// Collects the effects of code.
#include "compiler/prove/effects.h"

#include <algorithm>

#include "compiler/sema/visit.h"
#include "compiler/sema/walk.h"

namespace relc::prove {
namespace {

constexpr int64_t kSizeCap = int64_t{1} << 40;

}  // namespace

const Effects& EffectTable::of_function(int32_t function) {
  if (functions_[function]) return *functions_[function];
  const Function& declared = program_.functions[function];
  Effects effects = of_block(declared.body);
  // A reference turns into none when its object goes, so even comparing two of them depends on the world.
  for (size_t i = 0; i < declared.parameters.size(); ++i) {
    if (declared.locals[i].type->innermost()->is(TypeKind::Reference)) effects.reads_world = true;
  }
  return functions_[function].emplace(std::move(effects));
}

Effects EffectTable::of_statement(const Stmt& stmt) { return of_block({&stmt}); }

Effects EffectTable::of_block(const Block& block) {
  Effects effects{.cells = CellSet(world_.size())};
  walk(block, {.statement = [&](const Stmt&) { ++effects.size; }, .expression = [&](const Expr&) { ++effects.size; }});
  for_each_effect(program_, block, [&](const Effect& effect) { add(effect, effects); });
  return effects;
}

void EffectTable::add(const Effect& effect, Effects& effects) {
  effects.reads_world = effects.reads_world || reads_world(effect);
  visit_node(
      effect, [](const effect::ReadLocal&) {}, [](const effect::ReadGlobal&) {}, [](const effect::ReadField&) {},
      [](const effect::FindObject&) {}, [](const effect::VisitObjects&) {}, [](const effect::Output&) {},
      [&](const effect::Draw&) { effects.reads_world = true; },
      [&](const effect::Scratch&) { effects.reads_world = true; },
      [&](const effect::WriteLocal& write) { effects.locals.insert(write.local); },
      [&](const effect::WriteGlobal& write) { effects.cells.set(World::global(write.global)); },
      [&](const effect::WriteField& write) { effects.cells.set(world_.field(write.object_type, write.field)); },
      [&](const effect::Create& create) { add_creation(create.object_type, effects); },
      [&](const effect::Erase& erase) { add_erasure(erase.object_type, effects); },
      [&](const effect::Call& call) {
        const Effects& callee = of_function(call.function);
        if (!call.is_undone) effects.cells |= callee.cells;
        effects.reads_world = effects.reads_world || callee.reads_world;
        effects.size = std::min(kSizeCap, effects.size + callee.size);
      });
}

void EffectTable::add_erasure(int32_t object_type, Effects& effects) const {
  for (const int32_t type : world_.erased_with(object_type)) effects.cells.set(world_.alive(type));
}

void EffectTable::add_creation(int32_t object_type, Effects& effects) const {
  const ObjectType& type = program_.object_types[object_type];
  effects.cells.set(World::kNextId);
  effects.cells.set(world_.alive(object_type));
  for (auto i = type.keys; i < static_cast<int32_t>(type.fields.size()); ++i)
    effects.cells.set(world_.field(object_type, i));
  for (const int32_t finder : world_.finders(object_type)) effects.cells.set(finder);
}

}  // namespace relc::prove

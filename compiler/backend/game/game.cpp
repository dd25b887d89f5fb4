// Which entry points a built game has.
#include "compiler/backend/game/game.h"

#include <algorithm>
#include <set>

#include "runtime/engine/course.h"
#include "runtime/engine/lookup.h"
#include "runtime/start/entry_table.h"

namespace relc {

std::vector<ir::EntryPoint> outside_entries(const rel::Schema& schema) {
  // Loading an older save runs the initialisers of new globals.
  std::vector<bool> makes_world(schema.functions.size);
  makes_world[schema.setup] = true;
  for (const rel::VariableInfo& global : schema.globals) {
    if (global.initialiser >= 0) makes_world[global.initialiser] = true;
  }
  // Views and bots call these.
  const rel::CourseInfo& course = rel::course_of(schema);
  std::set<int32_t> helpers(course.movers.begin(), course.movers.end());
  helpers.insert(course.imagine);
  for (const rel::SecretInfo& secret : course.secrets) helpers.insert(secret.unless);
  // A step of play calls this even if it is private.
  const int32_t tick = rel::find_tick(schema);

  std::vector<ir::EntryPoint> entries;
  for (int32_t index = 0; index < schema.functions.size; ++index) {
    const rel::FunctionInfo& function = schema.functions[index];
    if (rel::is_public(function) || makes_world[index] || index == tick || helpers.contains(index))
      entries.push_back({index, rel::CallMode::Commit});
    if (rel::is_public(function) && rel::changes_world(function.kind)) {
      entries.push_back({index, rel::CallMode::Dry});
      entries.push_back({index, rel::CallMode::Repeat});
    }
  }
  const auto is_action = [](const rel::FunctionInfo& function) { return function.kind == rel::FunctionKind::Action; };
  if (std::ranges::any_of(schema.functions, is_action)) entries.push_back({schema.ended, rel::CallMode::Moves});
  return entries;
}

std::vector<const ir::Function*> entry_table(const LoweredGame& game) {
  std::vector<const ir::Function*> table(rel::entry_index(game.plan.schema().functions.size, 0));
  for (const ir::Function* function : game.code.functions) {
    if (function->role != ir::Role::Entry) continue;
    table[rel::entry_index(function->source, static_cast<int32_t>(function->mode))] = function;
  }
  return table;
}

}  // namespace relc

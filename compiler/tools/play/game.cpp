// Finds a game's tick, invariants and measures.
#include "compiler/tools/play/game.h"

#include <algorithm>

#include "compiler/base/text.h"
#include "compiler/tools/common/input.h"
#include "compiler/tools/play/error.h"
#include "runtime/engine/lookup.h"

namespace relc::play {
namespace {

Measure measure_of_function(const rel::Schema& schema, int32_t index) {
  const rel::FunctionInfo& function = schema.functions[index];
  return {function.name.begin(), &schema.types[function.result], false, index};
}

}  // namespace

Game::Game(const Rules& rules)
    : rules(rules), schema(rules.schema()), path(rules.program().sources->file(0).path), tick(rel::find_tick(schema)) {
  for (int32_t index = 0; index < schema.globals.size; ++index) {
    const rel::TypeInfo& type = schema.types[schema.globals[index].type];
    add_measures({schema.globals[index].name.begin(), &type, true, index}, {&type});
  }
  for (int32_t index = 0; index < schema.functions.size; ++index) {
    const rel::FunctionInfo& function = schema.functions[index];
    has_actions |= function.kind == FunctionKind::Action;
    if (function.kind == FunctionKind::Invariant) invariants.push_back(index);
    const bool is_formula = function.kind == FunctionKind::Formula || function.kind == FunctionKind::Conserved;
    if (is_formula && function.owner < 0 && index != schema.ended) {
      add_measures(measure_of_function(schema, index), {&schema.types[function.result]});
    }
  }
  if (tick >= 0) value_words = std::max<size_t>(value_words, schema.types[schema.functions[tick].result].words);
}

void Game::add_measures(const Measure& whole, rel::Part part) {
  if (part.type->kind == rel::ValueKind::Record) {
    for (const rel::VariableInfo& field : rel::members_of(schema, *part.type)) {
      Measure inner = whole;
      append(inner.name, '.', field.name.begin());
      add_measures(inner, part.member(schema, field));
    }
  } else if (rel::is_scalar(*part.type) && part.type->kind != rel::ValueKind::Reference) {
    measures.push_back({whole.name, part.type, whole.is_global, whole.index, part.position()});
    value_words = std::max<size_t>(value_words, whole.type->words);
  }
}

Measure Game::find_measure(const std::string& name, const std::string& option) const {
  std::vector<Measure> known = measures;
  known.push_back(measure_of_function(schema, schema.ended));
  for (const int32_t invariant : invariants) known.push_back(measure_of_function(schema, invariant));
  std::vector<std::string_view> names;
  for (const Measure& measure : known) {
    if (measure.name == name) return measure;
    names.push_back(measure.name);
  }
  const std::string_view nearest = nearest_name(name, names);
  throw PlayError{concat(option, ": ", path, " has no global or formula `", name, "` that holds a number, bool or enum",
                         nearest.empty() ? "" : concat("; did you mean `", nearest, "`?"))};
}

World Game::make_blank() const {
  World world = rules.make_blank();
  if (world == nullptr) throw out_of_memory_error();
  return world;
}

void warn_if_unplayable(const Game& game) {
  if (game.has_actions || game.tick >= 0) return;
  write_to(stderr, concat(game.path, ": warning: there is no `action` and no `tick()`, so there is nothing to play\n"));
}

}  // namespace relc::play

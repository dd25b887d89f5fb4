// Finds a game's tick, invariants and measures.
#include "compiler/tools/play/game.h"

#include <algorithm>
#include <utility>

#include "compiler/base/runtime_text.h"
#include "compiler/base/text.h"
#include "compiler/sema/effects.h"
#include "compiler/tools/common/input.h"
#include "compiler/tools/play/error.h"
#include "runtime/engine/lookup.h"
#include "runtime/text/format.h"
#include "runtime/view/view_text.h"

namespace relc::play {
namespace {

Measure measure_of_function(const rel::Schema& schema, int32_t index) {
  const rel::FunctionInfo& function = schema.functions[index];
  return {function.name.begin(), schema.types[function.result].kind, false, index, {&schema.types[function.result]}};
}

}  // namespace

Game::Game(const Rules& rules)
    : rules(rules), schema(rules.schema()), path(rules.program().sources->file(0).path), tick(rel::find_tick(schema)) {
  for (int32_t index = 0; index < schema.globals.size; ++index) {
    const rel::TypeInfo& type = schema.types[schema.globals[index].type];
    if (rel::is_waiting_state(schema.globals[index].name)) continue;
    add_measures({schema.globals[index].name.begin(), type.kind, true, index, {&type}}, {&type});
  }
  for (int32_t seat = 0; seat < rel::seat_count(schema); ++seat) {
    rel::TextBuffer name;
    rel::write_seat(name, schema, seat);
    seats.push_back(to_string(name));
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

void Game::add_measures(Measure measure, rel::Part part) {
  constexpr int64_t kMostWordsOfArray = 1024;
  const rel::TypeInfo& type = *part.type;
  const auto add_inner = [&](std::string_view selector, rel::Part inner) {
    Measure own = measure;
    own.name += selector;
    add_measures(std::move(own), inner);
  };
  measure.kind = type.kind;
  switch (type.kind) {
    case rel::ValueKind::Record:
      for (const rel::VariableInfo& field : rel::members_of(schema, type))
        add_inner(concat('.', view_of(field.name)), part.member(schema, field));
      return;
    case rel::ValueKind::Array:
      for (int32_t index = 0; index < type.length && !measure.is_global && type.words <= kMostWordsOfArray; ++index) {
        rel::TextBuffer selector;
        rel::write_index(selector, schema, type, index);
        add_inner(to_string(selector), part.element(schema, index));
      }
      return;
    case rel::ValueKind::Void:
    case rel::ValueKind::Reference:
    case rel::ValueKind::Text: return;
    case rel::ValueKind::List:
      measure.name = concat("len(", measure.name, ')');
      measure.kind = rel::ValueKind::Int;
      break;
    case rel::ValueKind::Big:
      measure.name = concat("log10(", measure.name, ')');
      measure.kind = rel::ValueKind::Float;
      break;
    case rel::ValueKind::Union:
      for (const rel::CaseInfo& one : schema.unions[type.declaration].cases)
        measure.members.emplace_back(view_of(one.name));
      measure.kind = rel::ValueKind::Enum;
      break;
    case rel::ValueKind::Enum:
      for (const rel::String& member : schema.enums[type.declaration].members)
        measure.members.emplace_back(view_of(member));
      break;
    case rel::ValueKind::Int:
    case rel::ValueKind::Fixed:
    case rel::ValueKind::Float:
    case rel::ValueKind::Bool: break;
  }
  value_words = std::max<size_t>(value_words, std::exchange(measure.part, part).type->words);
  measures.push_back(std::move(measure));
}

Measure Game::find_measure(const std::string& name, const std::string& option) const {
  std::vector<Measure> known = measures;
  known.push_back(measure_of_function(schema, schema.ended));
  for (const int32_t invariant : invariants) known.push_back(measure_of_function(schema, invariant));
  std::vector<std::string_view> names;
  for (const Measure& measure : known) {
    if (measure.name == name || measure.name == concat("log10(", name, ')')) return measure;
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

bool draws_random_numbers(const Program& program) {
  bool draws = false;
  for (const Function& function : program.functions) {
    if (function.kind == FunctionKind::Test) continue;
    for_each_effect(program, function.body, [&](const Effect& effect) { draws = draws || effect.is<effect::Draw>(); });
  }
  return draws;
}

void warn_if_unplayable(const Game& game) {
  if (game.has_actions || game.tick >= 0) return;
  write_to(stderr, concat(game.path, ": warning: there is no `action` and no `tick()`, so there is nothing to play\n"));
}

}  // namespace relc::play

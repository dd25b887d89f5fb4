// Builds and mends scenarios.
#include "compiler/prove/scenario.h"

#include <algorithm>
#include <set>

#include "compiler/prove/leaves.h"

namespace relc::prove {
namespace {

/// The solver may like any number, but an engine's storage should not be asked to reach it.
constexpr Word kHighestId = Word{1} << 40;

template <typename Variable>
Values zero_values(const std::vector<Variable>& variables, size_t count) {
  Values values;
  for (size_t i = 0; i < count; ++i) values.push_back(zero_value(*variables[i].type));
  return values;
}

template <typename Variable>
void visit_values(const std::vector<Variable>& variables, Values& values, WordVisitor visit) {
  for (const auto& [variable, leaf] : written_leaves(variables, values.size())) {
    for (int64_t i = 0; i < leaf->count(); ++i) visit(values[variable][leaf->offset + i], *leaf->scalar());
  }
}

/// Takes in what the model says of the desugared variable `index`. The last operand of an array's symbol is the
/// position.
void set_word(Values& values, const std::vector<WrittenLeaf>& leaves, size_t index, const Model::Application& entry) {
  if (index >= leaves.size()) return;
  const auto& [variable, leaf] = leaves[index];
  const int64_t position = leaf->type->is_array() ? static_cast<int64_t>(entry.operands.back()) : 0;
  if (position < 0 || position >= leaf->count() || leaf->scalar()->is(TypeKind::Float)) return;
  values[variable][leaf->offset + position] = static_cast<int64_t>(entry.value);
}

bool names_an_object(const Scenario& scenario, Word id, const Type& reference) {
  const auto found = scenario.objects.find(id);
  return found != scenario.objects.end() && may_name(reference, found->second.type);
}

/// `taken` holds the keys of the facts before it: its type, the key's position or -1 for all, and the values.
bool has_good_keys(const Program& program, const Scenario& scenario, Word id, std::set<std::vector<Word>>& taken) {
  const Scenario::Object& object = scenario.objects.at(id);
  const ObjectType& type = program.object_types[object.type];
  std::vector<Word> all = {object.type, -1};
  for (int32_t i = 0; i < type.keys; ++i) {
    const Field& key = type.fields[i];
    const Word value = object.fields[i][0];
    if (key.type->is(TypeKind::Reference) && (value >= id || !names_an_object(scenario, value, *key.type)))
      return false;
    if (key.mark != KeyMark::Plain && !taken.insert({object.type, i, value}).second) return false;
    all.push_back(value);
  }
  return !type.is_relation() || taken.insert(all).second;
}

}  // namespace

std::vector<Word> flattened(const Values& values) {
  std::vector<Word> words;
  for (const std::vector<Word>& value : values) words.insert(words.end(), value.begin(), value.end());
  return words;
}

std::vector<Word> zero_value(const Type& type) {
  std::vector<Word> words;
  for (const Leaf& leaf : type.leaves) words.insert(words.end(), leaf.count(), leaf.scalar()->zero());
  return words;
}

Scenario blank_scenario(const Program& program, int32_t function) {
  const Function& declared = program.functions[function];
  return {function, zero_values(declared.locals, declared.parameters.size()),
          zero_values(program.globals, program.globals.size())};
}

Scenario::Object blank_object(const Program& program, int32_t object_type) {
  const std::vector<Field>& fields = program.object_types[object_type].fields;
  return {object_type, zero_values(fields, fields.size())};
}

Scenario scenario_of(const Session& session, int32_t function, const Run& run, const Model& model) {
  const Program& program = session.program().as_written();
  const World& world = session.world();
  Scenario scenario = blank_scenario(program, function);
  for (const Model::Application& entry : model.applications) {
    const int32_t cell = world.initial_cell(entry.term);
    if (cell < 0 || world.cell(cell).kind != CellKind::Alive || entry.value == 0) continue;
    const auto id = static_cast<Word>(entry.operands[0]);
    if (id > 0 && id <= kHighestId) scenario.objects.try_emplace(id, blank_object(program, world.cell(cell).owner));
  }
  const auto parameters = written_leaves(program.functions[function].locals, scenario.arguments.size());
  const auto globals = written_leaves(program.globals);
  for (const Model::Application& entry : model.applications) {
    for (size_t i = 0; i < run.arguments.size(); ++i) {
      if (run.arguments[i]->index == entry.term->index) set_word(scenario.arguments, parameters, i, entry);
    }
    const int32_t index = world.initial_cell(entry.term);
    if (index < 0 || world.cell(index).type == nullptr) continue;
    const Cell& cell = world.cell(index);
    if (cell.kind == CellKind::Global) {
      set_word(scenario.globals, globals, cell.index, entry);
    } else if (const auto object = scenario.objects.find(static_cast<Word>(entry.operands[0]));
               object != scenario.objects.end() && object->second.type == cell.owner) {
      set_word(object->second.fields, written_leaves(program.object_types[cell.owner].fields), cell.index, entry);
    }
  }
  return scenario;
}

void for_each_word(const Program& program, Scenario& scenario, WordVisitor visit) {
  visit_values(program.functions[scenario.function].locals, scenario.arguments, visit);
  visit_values(program.globals, scenario.globals, visit);
  for (auto& [id, object] : scenario.objects) for_each_word(program, object, visit);
}

void for_each_word(const Program& program, Scenario::Object& object, WordVisitor visit) {
  visit_values(program.object_types[object.type].fields, object.fields, visit);
}

void repair(const Program& program, Scenario& scenario) {
  for_each_word(program, scenario, [](Word& word, const Type& type) { word = std::clamp(word, type.low, type.high); });
  std::set<std::vector<Word>> taken;
  for (auto object = scenario.objects.begin(); object != scenario.objects.end();) {
    object =
        has_good_keys(program, scenario, object->first, taken) ? std::next(object) : scenario.objects.erase(object);
  }
  for_each_word(program, scenario, [&](Word& word, const Type& type) {
    if (type.is(TypeKind::Reference) && !names_an_object(scenario, word, type)) word = 0;
  });
}

void renumber(const Program& program, Scenario& scenario) {
  std::map<Word, Word> new_ids = {{0, 0}};
  std::map<Word, Scenario::Object> objects;
  for (auto& [id, object] : scenario.objects) {
    new_ids[id] = std::ssize(objects) + 1;
    objects[new_ids[id]] = std::move(object);
  }
  scenario.objects = std::move(objects);
  for_each_word(program, scenario, [&](Word& word, const Type& type) {
    if (type.is(TypeKind::Reference)) word = new_ids[word];
  });
}

}  // namespace relc::prove

// Puts counterexamples into words, with values as the console shows them.
#include "compiler/prove/wording.h"

#include <algorithm>

#include "compiler/base/runtime_text.h"
#include "compiler/base/text.h"
#include "runtime/text/format.h"

namespace relc::prove {
namespace {

constexpr size_t kMostHeadlineConditions = 4;
constexpr size_t kMostListedValues = 16;

std::string shown(const rel::Schema& schema, int32_t type, const Word* words) {
  rel::TextBuffer text;
  rel::write_value(text, schema, schema.types[type], words);
  return to_string(text);
}

/// "a", "a and b", "a, b and c".
std::string in_prose(std::vector<std::string> items, size_t most) {
  if (items.size() > most) {
    const size_t more = items.size() - most + 1;
    items.resize(most - 1);
    items.push_back(concat(more, " more"));
  }
  const std::string last = items.back();
  items.pop_back();
  return items.empty() ? last : concat(join(items, ", "), " and ", last);
}

/// `name[1].field = value` for each scalar that is not its type's zero.
void add_settings(std::vector<std::string>& settings, const rel::Schema& schema, const std::string& prefix,
                  const rel::VariableInfo& variable, const Type& type, const std::vector<Word>& words) {
  const std::vector<Word> zeros = zero_value(type);
  const rel::TypeInfo& whole = schema.types[variable.type];
  rel::each_scalar(schema, rel::Part{&whole}, words.data(), [&](rel::Part scalar) {
    if (words[scalar.position()] == zeros[scalar.position()]) return true;
    rel::TextBuffer subscripts;
    rel::TextBuffer value;
    rel::write_subscripts(subscripts, schema, whole, scalar.position());
    rel::write_value(value, schema, scalar, words.data());
    settings.push_back(concat(prefix, variable.name.begin(), to_string(subscripts), " = ", to_string(value)));
    return true;
  });
}

std::vector<std::string> global_settings(const Program& program, const rel::Schema& schema, const Scenario& scenario) {
  std::vector<std::string> settings;
  for (int64_t i = 0; i < std::ssize(scenario.globals); ++i) {
    add_settings(settings, schema, "", schema.globals[i], *program.globals[i].type, scenario.globals[i]);
  }
  return settings;
}

/// The first parameter that names this object, or else its ID.
std::string object_name(const Program& program, const Scenario& scenario, Word id) {
  const Function& function = program.functions[scenario.function];
  for (size_t i = 0; i < scenario.arguments.size(); ++i) {
    if (function.locals[i].type->is(TypeKind::Reference) && scenario.arguments[i][0] == id)
      return function.locals[i].name;
  }
  return concat('#', id);
}

std::vector<std::string> argument_conditions(const Program& program, const rel::Schema& schema,
                                             const Scenario& scenario) {
  const Function& function = program.functions[scenario.function];
  std::vector<std::string> conditions;
  for (int64_t i = 0; i < std::ssize(scenario.arguments); ++i) {
    const Local& parameter = function.locals[i];
    const std::vector<Word>& value = scenario.arguments[i];
    if (!parameter.type->is(TypeKind::Reference) || value[0] == 0) {
      const int32_t type = schema.functions[scenario.function].parameters[i].type;
      conditions.push_back(concat(parameter.name, " = ", shown(schema, type, value.data())));
    } else if (const std::string first = object_name(program, scenario, value[0]); first != parameter.name) {
      conditions.push_back(concat(first, " == ", parameter.name));
    }
  }
  return conditions;
}

/// `stock(buyer, ore)` for a fact, as the rules would look it up.
std::string lookup_name(const Program& program, const rel::Schema& schema, const Scenario& scenario, Word id) {
  const Scenario::Object& object = scenario.objects.at(id);
  const ObjectType& type = program.object_types[object.type];
  std::string name = object_name(program, scenario, id);
  if (name[0] != '#' || !type.is_relation()) return name;
  std::vector<std::string> keys;
  for (int32_t i = 0; i < type.keys; ++i) {
    const Word* key = object.fields[i].data();
    keys.push_back(type.fields[i].type->is(TypeKind::Reference)
                       ? object_name(program, scenario, *key)
                       : shown(schema, schema.object_types[object.type].fields[i].type, key));
  }
  return concat(type.name, '(', join(keys, ", "), ')');
}

std::vector<std::string> world_conditions(const Program& program, const rel::Schema& schema, const Scenario& scenario) {
  std::vector<std::string> conditions = global_settings(program, schema, scenario);
  for (const auto& [id, object] : scenario.objects) {
    const ObjectType& type = program.object_types[object.type];
    for (int64_t i = type.keys; i < std::ssize(type.fields); ++i) {
      add_settings(conditions, schema, lookup_name(program, schema, scenario, id) + '.',
                   schema.object_types[object.type].fields[i], *type.fields[i].type, object.fields[i]);
    }
  }
  return conditions;
}

std::string shown_object(const rel::Schema& schema, Word id, const Scenario::Object& object) {
  const rel::StructInfo& type = schema.object_types[object.type];
  std::vector<std::string> fields;
  for (int32_t i = 0; i < type.fields.size; ++i) {
    fields.push_back(
        concat(type.fields[i].name.begin(), ": ", shown(schema, type.fields[i].type, object.fields[i].data())));
  }
  return concat('#', id, " = ", type.name.begin(), '(', join(fields, ", "), ')');
}

}  // namespace

std::string headline(const Program& program, const rel::Schema& schema, int32_t formula,
                     const Counterexample& example) {
  std::vector<std::string> conditions = argument_conditions(program, schema, example.scenario);
  if (conditions.empty()) conditions = world_conditions(program, schema, example.scenario);
  std::string size = shown(schema, schema.functions[formula].result, &example.change);
  if (example.change < 0) size.erase(0, 1);
  const std::string premise =
      conditions.empty() ? "" : concat("with ", in_prose(conditions, kMostHeadlineConditions), ", ");
  return concat(premise, program.functions[formula].name, example.change > 0 ? " grows by " : " shrinks by ", size);
}

std::string full_account(const Program& program, const rel::Schema& schema, const Scenario& scenario) {
  rel::TextBuffer call;
  rel::write_call(call, schema, scenario.function, flattened(scenario.arguments).data());
  std::vector<std::string> contents = global_settings(program, schema, scenario);
  for (const auto& [id, object] : scenario.objects) contents.push_back(shown_object(schema, id, object));
  const std::string world =
      contents.empty() ? "a world of zeros" : "a world with " + in_prose(contents, kMostListedValues);
  return concat('`', to_string(call), "` in ", world);
}

}  // namespace relc::prove

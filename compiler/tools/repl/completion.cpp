// The words that Tab can finish.
#include "compiler/tools/repl/completion.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "compiler/base/text.h"
#include "compiler/sema/builtins.h"
#include "compiler/tools/repl/entry.h"
#include "runtime/engine/chars.h"
#include "runtime/engine/lookup.h"

namespace relc::repl {
namespace {

constexpr std::string_view kTokens[] = {
#define RELC_TOKEN(name, text) text,
#include "compiler/syntax/tokens.def"
#undef RELC_TOKEN
};

template <typename T>
void add_names(std::set<std::string_view>& names, const rel::List<T>& list) {
  const rel::Names declared(list);
  for (int32_t index = 0; index < declared.size; ++index) names.insert(declared[index].data);
}

void add_functions(std::set<std::string_view>& names, const rel::Schema& schema, bool of_objects) {
  for (const rel::FunctionInfo& function : schema.functions) {
    if (rel::is_named(function) && (function.owner >= 0) == of_objects) names.insert(function.name.begin());
  }
}

/// Only an enum's name says what may follow its dot; after anything else, any member may.
void add_members(std::set<std::string_view>& names, const rel::Schema& schema, std::string_view subject) {
  if (const int32_t named = rel::find_named(schema.enums, {subject.data(), subject.size()}); named >= 0) {
    add_names(names, schema.enums[named].members);
    return;
  }
  names.insert("id");
  for (const rel::StructInfo& type : schema.object_types) add_names(names, type.fields);
  for (const rel::StructInfo& record : schema.records) add_names(names, record.fields);
  for (const rel::EnumInfo& enumeration : schema.enums) add_names(names, enumeration.fields);
  add_functions(names, schema, true);
}

void add_top_level(std::set<std::string_view>& names, const rel::Schema& schema) {
  std::ranges::copy_if(kTokens, std::inserter(names, names.end()),
                       [](std::string_view token) { return rel::is_name_start(token[0]) && token != "_"; });
  for (const BuiltinHelp& builtin : builtin_help()) names.insert(builtin.name);
  add_names(names, schema.constants);
  add_names(names, schema.globals);
  add_names(names, schema.enums);
  add_names(names, schema.object_types);
  add_names(names, schema.records);
  add_names(names, schema.events);
  add_functions(names, schema, false);
}

}  // namespace

std::vector<std::string> completions(std::string_view line, const rel::Schema& schema,
                                     const std::vector<std::string_view>& commands) {
  const std::string_view word = last_word(line);
  const std::string_view before = line.substr(0, line.size() - word.size());
  std::set<std::string_view> names;
  if (trim(before) == ":") {
    names.insert(commands.begin(), commands.end());
  } else if (before.ends_with('.') && !before.ends_with("..")) {
    add_members(names, schema, last_word(before.substr(0, before.size() - 1)));
  } else {
    add_top_level(names, schema);
  }
  std::vector<std::string> found;
  for (const std::string_view name : names) {
    if (name.starts_with(word) && first_word(name) == name) found.emplace_back(name);
  }
  return found;
}

}  // namespace relc::repl

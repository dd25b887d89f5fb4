// Joins this folder's scripts and a game's schema into one ES module.
#include "compiler/backend/wasm/module.h"

#include "compiler/backend/wasm/schema_literal.h"
#include "compiler/base/json.h"
#include "compiler/base/runtime_text.h"
#include "compiler/base/text.h"
#include "embedded/wasm_instance.h"
#include "embedded/wasm_values.h"
#include "embedded/wasm_world.h"

namespace relc {

std::string without_module_syntax(std::string_view script) {
  std::string text;
  for (std::string_view line : split(script, '\n')) {
    if (line.starts_with("import ")) continue;
    if (line.starts_with("export ")) line.remove_prefix(line.find(' ') + 1);
    append(text, line, '\n');
  }
  return text;
}

std::vector<Export> wasm_exports(const rel::Schema& schema, bool with_console, Features features) {
  std::vector<Export> exports = generic_exports("game", features);
  std::erase_if(exports, [&](const Export& function) {
    if (function.reads_schema) return true;
    return !with_console &&
           (function.name == "game_world_console" || (function.is_for_players && schema.course.size == 0));
  });
  if (has_kind(schema, rel::ValueKind::Big)) std::ranges::move(big_exports("game"), std::back_inserter(exports));
  return exports;
}

std::string es_module(const rel::Schema& schema, std::string_view wasm_name) {
  std::string text = "// Made by relc. The .d.ts file beside this one documents it.\n\n";
  for (const std::string_view script : {embedded::wasm_values(), embedded::wasm_instance(), embedded::wasm_world()}) {
    text += without_module_syntax(script);
  }
  append(text, "const schema = ", schema_literal(schema), ";\n\n",  //
         "async function load(source = new URL(encodeURIComponent(", quote_json(wasm_name), "), import.meta.url)) {\n",
         "  return new Game(schema, \"", to_string(rel::TextBuffer().hex(schema.rules_hash.get())),
         "\", await Instance.load(source));\n", "}\n\nexport { load, schema, RelError };\n");
  return text;
}

}  // namespace relc

// Joins a game's module and the scripts in page/ into one document.
#include "compiler/backend/web/page.h"

#include <llvm/Support/Base64.h>

#include "compiler/backend/wasm/module.h"
#include "compiler/backend/web/clicks.h"
#include "compiler/backend/web/html.h"
#include "compiler/base/json.h"
#include "compiler/base/text.h"
#include "embedded/page_css.h"
#include "embedded/page_scripts.h"

namespace relc {
namespace {

/// The `//` lines that the source starts with.
std::string opening_comment(std::string_view source) {
  std::string comment;
  for (const std::string_view line : split(source, '\n')) {
    if (!line.starts_with("//") || line.starts_with("///")) break;
    append(comment, trim(line.substr(2)), '\n');
  }
  return comment;
}

/// What the source says and the schema does not: page/main.mjs's `Notes`.
std::string notes_on(const Program& program) {
  JsonWriter json;
  json.begin_object().key("introduction").string(opening_comment(program.sources->file(0).text));
  json.key("members").begin_array();
  for (const Enum& declared : program.enums) {
    for (const Declaration& member : declared.members) {
      if (!member.doc.empty())
        json.begin_array().string(concat(declared.name, '.', member.name)).string(member.doc).end_array();
    }
  }
  return json.end_array().key("clicks").raw(grid_clicks(program)).end_object().text();
}

}  // namespace

std::string playable_page(const Program& program, std::string_view wasm, std::string_view es_module) {
  std::string_view title = program.sources->file(0).base_name();
  if (title.ends_with(".rel")) title.remove_suffix(4);
  // The block keeps the page's names apart from the module's. Nothing here can hold `</script>`: the author's text is
  // all in JSON strings, which escape `<`.
  const std::string script =
      concat('\n', es_module, "{\n", without_module_syntax(embedded::page_scripts()), "await start(load, \"",
             llvm::encodeBase64(wasm), "\", ", notes_on(program), ");\n}\n");
  const Html body =
      tag("noscript", "This game needs JavaScript.") + tag("script", Html::raw(script), {{"type", "module"}});
  return html_document(title, body, embedded::page_css());
}

}  // namespace relc

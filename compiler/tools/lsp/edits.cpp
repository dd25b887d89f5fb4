// Formatting, and the fixes of diagnostics as code actions.
#include <algorithm>

#include "compiler/tools/fmt/format.h"
#include "compiler/tools/lsp/reports.h"
#include "compiler/tools/lsp/requests.h"

namespace relc::lsp {
namespace {

bool wants_quick_fixes(const Value& kinds) {
  if (!kinds.is(rel::JsonKind::Array)) return true;
  return std::ranges::any_of(kinds.items(),
                             [](const Value& kind) { return kind.string().empty() || kind.string() == "quickfix"; });
}

}  // namespace

void answer_formatting(const Request& request, JsonWriter& json) {
  Diagnostics ignored;
  const std::optional<std::string> formatted = format_source(request.analysis.sources(), request.file, ignored);
  const SourceFile& source = request.source();
  json.begin_array();
  if (formatted && *formatted != source.text) {
    write_edit(json, source, {request.file, 0, static_cast<uint32_t>(source.text.size())}, *formatted);
  }
  json.end_array();
}

void answer_code_actions(const Request& request, JsonWriter& json) {
  const Analysis& analysis = request.analysis;
  const uint32_t begin = offset_of(request.source().text, request.params["range"]["start"]);
  const uint32_t end = offset_of(request.source().text, request.params["range"]["end"]);
  const bool is_wanted = wants_quick_fixes(request.params["context"]["only"]);
  json.begin_array();
  for (const Diagnostic& diagnostic : analysis.compilation().diagnostics.all()) {
    if (!is_wanted) break;
    if (diagnostic.span.file != request.file || diagnostic.span.end < begin || diagnostic.span.begin > end) continue;
    for (const Fix& fix : diagnostic.fixes) {
      if (analysis.path(fix.span.file).empty()) continue;
      json.begin_object().key("title").string(fix.message).key("kind").string("quickfix");
      write_diagnostic(json.key("diagnostics").begin_array(), request.workspace, analysis, diagnostic);
      json.end_array().key("edit").begin_object().key("changes").begin_object();
      json.key(request.workspace.uri(analysis.path(fix.span.file))).begin_array();
      write_edit(json, analysis.sources().file(fix.span.file), fix.span, fix.replacement);
      json.end_array().end_object().end_object().end_object();
    }
  }
  json.end_array();
}

}  // namespace relc::lsp

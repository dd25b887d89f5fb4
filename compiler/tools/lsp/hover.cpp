// Hover: a name's declaration and doc comment, and what the compiler makes of a transaction.
#include "compiler/sema/builtins.h"
#include "compiler/syntax/lexer.h"
#include "compiler/tools/explain/explanation.h"
#include "compiler/tools/lsp/describe.h"
#include "compiler/tools/lsp/requests.h"

namespace relc::lsp {
namespace {

constexpr size_t kMostLinesShown = 24;

std::string as_code(std::string_view text) { return concat("```rel\n", text, "\n```"); }

/// The code that `relc explain` shows, without its guards.
std::string fused_updates(const Program& program, int32_t function) {
  std::vector<std::string> lines;
  for (const explain::CodeLine& line : explain::explain_function(Pipeline(program, false), function).code) {
    if (line.kind != explain::CodeLine::Kind::Guard) lines.push_back(code_line_text(line));
  }
  if (lines.size() > kMostLinesShown) {
    const size_t more = lines.size() - kMostLinesShown;
    lines.resize(kMostLinesShown);
    lines.push_back(concat("// and ", counted(more, "more line"), ": see `relc explain`"));
  }
  return lines.empty() ? "" : "\n\nFused updates:\n" + as_code(join(lines, "\n"));
}

std::string hover_text(const Analysis& analysis, const Symbol& symbol) {
  std::string text = as_code(describe(analysis, symbol));
  if (!symbol.doc.empty()) append(text, "\n\n", symbol.doc);
  const Program* program = analysis.compilation().program.get();
  if (program != nullptr && symbol.kind == SymbolKind::Function && program->functions[symbol.index].changes_world()) {
    text += fused_updates(*program, symbol.index);
  }
  return text;
}

/// The name under the cursor, unless it is that of a field.
Span bare_name_at(const Request& request) {
  Diagnostics ignored;
  const uint32_t cursor = request.cursor();
  const Span whole = {request.file, 0, static_cast<uint32_t>(request.source().text.size())};
  for (const syntax::Token& token : syntax::lex(request.analysis.sources(), whole, ignored)) {
    const Span span = {request.file, token.begin, token.end};
    const bool is_bare = token.is(syntax::TokenKind::Name) && !(&token)[-1].is(syntax::TokenKind::Dot);
    if (is_bare && touches(span, request.file, cursor)) return span;
  }
  return {request.file, cursor, cursor};
}

void write_hover(JsonWriter& json, const Request& request, Span span, std::string_view text) {
  json.begin_object()
      .key("contents")
      .begin_object()
      .key("kind")
      .string("markdown")
      .key("value")
      .string(text)
      .end_object();
  write_range(json.key("range"), request.source(), span);
  json.end_object();
}

}  // namespace

void answer_hover(const Request& request, JsonWriter& json) {
  const Analysis& analysis = request.analysis;
  if (const Use* use = analysis.mention_at(request.file, request.cursor())) {
    return write_hover(json, request, use->span, hover_text(analysis, analysis.symbols()[use->symbol]));
  }
  const Span span = bare_name_at(request);
  for (const BuiltinHelp& builtin : builtin_help()) {
    if (builtin.name == analysis.sources().text(span)) {
      return write_hover(json, request, span, concat(as_code(builtin.usage), "\n\n", builtin.help));
    }
  }
  json.null();
}

}  // namespace relc::lsp

// Definition, references and rename.
#include <algorithm>
#include <map>
#include <utility>

#include "compiler/base/files.h"
#include "compiler/syntax/parse.h"
#include "compiler/tools/lsp/requests.h"

namespace relc::lsp {
namespace {

struct Mention {
  const Analysis* analysis;
  Span span;
  bool is_declaration;
};

/// By path, then by offset.
using Mentions = std::map<std::string, std::map<uint32_t, Mention>>;

/// The programs that the symbol is a part of. Those of a name from the standard library are not searched for.
std::vector<std::string> programs_with(const Request& request, const Symbol& symbol) {
  const std::string& home = request.analysis.path(symbol.name_span.file);
  std::vector<std::string> roots = {request.root};
  if (home.empty()) return roots;
  for (std::string& root : request.workspace.roots_of(home)) {
    if (root != request.root) roots.push_back(std::move(root));
  }
  return roots;
}

Mentions find_mentions(const Request& request, const Use& use) {
  const Symbol& symbol = request.analysis.symbols()[use.symbol];
  Mentions found;
  for (const std::string& root : programs_with(request, symbol)) {
    const Analysis& analysis = request.workspace.analyse(root);
    const Use* same = &analysis == &request.analysis
                          ? &use
                          : analysis.mention_at(analysis.file_index(request.analysis.path(symbol.name_span.file)),
                                                symbol.name_span.begin);
    for (const Use& mention : analysis.mentions()) {
      if (same == nullptr || mention.symbol != same->symbol || analysis.path(mention.span.file).empty()) continue;
      const bool is_declaration = mention.span == analysis.symbols()[mention.symbol].name_span;
      found[analysis.path(mention.span.file)][mention.span.begin] = {&analysis, mention.span, is_declaration};
    }
  }
  return found;
}

/// The file that the `import` under the cursor names, or -1.
int32_t imported_file_at(const Request& request) {
  Diagnostics ignored;
  const syntax::File tree = syntax::parse(request.analysis.sources(), request.file, ignored);
  for (const syntax::Decl* declaration : tree.declarations) {
    if (declaration->kind == syntax::DeclKind::Import && touches(declaration->span, request.file, request.cursor())) {
      return request.analysis.file_index(canonical_path(path_beside(request.path, declaration->string)));
    }
  }
  return -1;
}

[[noreturn]] void refuse(std::string reason) { throw RequestError{ErrorCode::RequestFailed, std::move(reason)}; }

const Use& renameable_at(const Request& request) {
  const Use* use = request.analysis.mention_at(request.file, request.cursor());
  if (use == nullptr) refuse("there is no declared name here");
  const Symbol& symbol = request.analysis.symbols()[use->symbol];
  if (request.analysis.path(symbol.name_span.file).empty())
    refuse(concat('`', symbol.name, "` is in the standard library"));
  return *use;
}

Overlay with_renamed(Overlay overlay, const Mentions& mentions, std::string_view name) {
  for (const auto& [path, in_file] : mentions) {
    const Mention& any = in_file.begin()->second;
    const std::string_view old_text = any.analysis->sources().file(any.span.file).text;
    std::string text;
    uint32_t copied = 0;
    for (const auto& [offset, mention] : in_file) {
      append(text, old_text.substr(copied, offset - copied), name);
      copied = mention.span.end;
    }
    overlay[path] = concat(text, old_text.substr(copied));
  }
  return overlay;
}

/// Refuses a rename that would bring an error, or make any name stand for something else.
void check_rename(const Analysis& before, const Analysis& after, std::string_view name) {
  const Diagnostics& known = before.compilation().diagnostics;
  for (const Diagnostic& diagnostic : after.compilation().diagnostics.all()) {
    const auto is_same = [&](const Diagnostic& old) { return old.name == diagnostic.name; };
    const bool is_new = std::none_of(known.all().begin(), known.all().end(), is_same);
    if (diagnostic.severity == Severity::Error && is_new)
      refuse(concat("cannot rename to `", name, "`: ", diagnostic.message));
  }
  const auto means_the_same = [](const Use& a, const Use& b) { return a.symbol == b.symbol; };
  if (after.compilation().diagnostics.error_count() > known.error_count() ||
      !std::equal(before.mentions().begin(), before.mentions().end(), after.mentions().begin(), after.mentions().end(),
                  means_the_same)) {
    refuse(concat("cannot rename to `", name, "`: that name already stands for something else"));
  }
}

}  // namespace

void answer_definition(const Request& request, JsonWriter& json) {
  const Use* use = request.analysis.mention_at(request.file, request.cursor());
  const Span target =
      use != nullptr ? request.analysis.symbols()[use->symbol].name_span : Span{imported_file_at(request)};
  if (target.valid() && !request.analysis.path(target.file).empty()) {
    request.workspace.write_location(json, request.analysis, target);
  } else {
    json.null();
  }
}

void answer_references(const Request& request, JsonWriter& json) {
  const bool wants_declaration = !request.params["context"]["includeDeclaration"].is(rel::JsonKind::False);
  json.begin_array();
  if (const Use* use = request.analysis.mention_at(request.file, request.cursor())) {
    for (const auto& [path, in_file] : find_mentions(request, *use)) {
      for (const auto& [offset, mention] : in_file) {
        if (wants_declaration || !mention.is_declaration)
          request.workspace.write_location(json, *mention.analysis, mention.span);
      }
    }
  }
  json.end_array();
}

void answer_highlights(const Request& request, JsonWriter& json) {
  const Use* use = request.analysis.mention_at(request.file, request.cursor());
  json.begin_array();
  for (const Use& mention : request.analysis.mentions()) {
    if (use == nullptr || mention.symbol != use->symbol || mention.span.file != request.file) continue;
    write_range(json.begin_object().key("range"), request.source(), mention.span);
    json.end_object();
  }
  json.end_array();
}

void answer_prepare_rename(const Request& request, JsonWriter& json) {
  write_range(json, request.source(), renameable_at(request).span);
}

void answer_rename(const Request& request, JsonWriter& json) {
  const std::string_view name = request.params["newName"].string();
  const Use& use = renameable_at(request);
  if (name.empty() || name == "_" || !rel::is_name_start(name[0]) ||
      !std::all_of(name.begin(), name.end(), rel::is_name_part)) {
    refuse(concat('`', name, "` is not a name"));
  }
  const Mentions mentions = find_mentions(request, use);
  const Overlay renamed = with_renamed(request.workspace.overlay(), mentions, name);
  for (const std::string& root : programs_with(request, request.analysis.symbols()[use.symbol])) {
    check_rename(Analysis(root, request.workspace.overlay(), false), Analysis(root, renamed, false), name);
  }
  json.begin_object().key("changes").begin_object();
  for (const auto& [path, in_file] : mentions) {
    json.key(request.workspace.uri(path)).begin_array();
    for (const auto& [offset, mention] : in_file) {
      write_edit(json, mention.analysis->sources().file(mention.span.file), mention.span, name);
    }
    json.end_array();
  }
  json.end_object().end_object();
}

}  // namespace relc::lsp

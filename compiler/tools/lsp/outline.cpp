// The symbols of a document and of the workspace. They come from the syntax tree, so errors elsewhere do not hide them.
#include <algorithm>
#include <set>

#include "compiler/syntax/parse.h"
#include "compiler/tools/lsp/requests.h"

namespace relc::lsp {
namespace {

/// The protocol's `SymbolKind`.
enum class Icon : int {
  Method = 6,
  Property = 7,
  Field = 8,
  Constructor = 9,
  Enum = 10,
  Function = 12,
  Variable = 13,
  Constant = 14,
  Boolean = 17,
  Key = 20,
  EnumMember = 22,
  Struct = 23,
  Event = 24,
  TypeParameter = 26,
};

struct Entry {
  std::string name;
  Icon icon;
  Span span;
  Span name_span;
  std::vector<Entry> children;
};

Icon icon_of(syntax::DeclKind kind) {
  using enum syntax::DeclKind;
  switch (kind) {
    case Const: return Icon::Constant;
    case Formula:
    case Conserve: return Icon::Property;
    case Type:
    case Players: return Icon::TypeParameter;
    case Enum:
    case Union: return Icon::Enum;
    case Init:
    case Flow: return Icon::Constructor;
    case Record:
    case Kind:
    case Relation: return Icon::Struct;
    case Fn:
    case Transaction:
    case Payoff:
    case Handler:
    case Action: return Icon::Function;
    case Test: return Icon::Method;
    case Event: return Icon::Event;
    case EndWhen:
    case Invariant: return Icon::Boolean;
    case Global:
    case Import:
    case Renamed:
    case Error: break;
  }
  return Icon::Variable;
}

std::string title_of(const syntax::Decl& declaration) {
  if (!declaration.name.empty()) return std::string(declaration.name.text);
  if (declaration.kind == syntax::DeclKind::Test) return concat("test \"", declaration.string, '"');
  if (declaration.kind == syntax::DeclKind::Handler && !declaration.names.empty()) {
    return concat("on ", declaration.names[0].text);
  }
  if (declaration.kind == syntax::DeclKind::Flow) return "flow";
  if (declaration.kind == syntax::DeclKind::Init) return "init";
  return declaration.kind == syntax::DeclKind::EndWhen ? "end when" : "";
}

std::vector<Entry> outline_of(const SourceSet& sources, int32_t file) {
  Diagnostics ignored;
  const syntax::File tree = syntax::parse(sources, file, ignored);
  std::vector<Entry> entries;
  for (const syntax::Decl* declaration : tree.declarations) {
    Entry entry{title_of(*declaration), icon_of(declaration->kind), declaration->span, declaration->name.span};
    const auto add = [&](const auto& part, Icon icon) {
      entry.children.push_back({std::string(part.name.text), icon, part.span, part.name.span});
    };
    for (const syntax::Field& key : declaration->parameters) {
      if (entry.icon != Icon::Function) add(key, entry.icon == Icon::Struct ? Icon::Key : Icon::Field);
    }
    for (const syntax::Field& field : declaration->fields) add(field, field.is_formula ? Icon::Property : Icon::Field);
    for (const syntax::Member& member : declaration->members) add(member, Icon::EnumMember);
    if (!entry.name.empty()) entries.push_back(std::move(entry));
  }
  return entries;
}

JsonWriter& begin_entry(JsonWriter& json, const Entry& entry) {
  return json.begin_object().key("name").string(entry.name).key("kind").integer(static_cast<int>(entry.icon));
}

void write_entries(JsonWriter& json, const SourceFile& source, const std::vector<Entry>& entries) {
  json.begin_array();
  for (const Entry& entry : entries) {
    write_range(begin_entry(json, entry).key("range"), source, entry.span);
    write_range(json.key("selectionRange"), source, entry.name_span);
    write_entries(json.key("children"), source, entry.children);
    json.end_object();
  }
  json.end_array();
}

/// Whether the name has the query's letters in order, in either case.
bool matches_query(std::string_view name, std::string_view query) {
  for (const char letter : name) {
    if (!query.empty() && rel::to_lower(letter) == rel::to_lower(query[0])) query.remove_prefix(1);
  }
  return query.empty();
}

}  // namespace

void answer_document_symbols(const Request& request, JsonWriter& json) {
  write_entries(json, request.source(), outline_of(request.analysis.sources(), request.file));
}

void answer_workspace_symbols(Workspace& workspace, const Value& params, JsonWriter& json) {
  const std::string_view query = params["query"].string();
  std::set<std::string> seen = {""};
  json.begin_array();
  for (const auto& [uri, document] : workspace.documents()) {
    const Analysis& analysis = workspace.analyse(workspace.roots_of(document.path).front());
    for (int32_t file = 0; file < analysis.sources().size(); ++file) {
      if (!seen.insert(analysis.path(file)).second) continue;
      for (const Entry& entry : outline_of(analysis.sources(), file)) {
        if (!matches_query(entry.name, query)) continue;
        workspace.write_location(begin_entry(json, entry).key("location"), analysis, entry.name_span);
        json.end_object();
      }
    }
  }
  json.end_array();
}

}  // namespace relc::lsp

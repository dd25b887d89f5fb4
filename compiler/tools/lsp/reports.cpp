// Tells the editor the diagnostics of every file that an open document brings in.
#include "compiler/tools/lsp/reports.h"

#include <utility>

#include "compiler/tools/lsp/channel.h"
#include "compiler/tools/lsp/protocol.h"

namespace relc::lsp {
namespace {

constexpr int kMostPerFile = 1000;

/// A diagnostic that has no location is shown at the start of the first file.
Span shown_span(const Diagnostic& diagnostic) { return diagnostic.span.valid() ? diagnostic.span : Span{0, 0, 0}; }

std::string report_on(const Workspace& workspace, const Analysis& analysis, int32_t file) {
  JsonWriter json;
  const std::string uri = workspace.uri(analysis.path(file));
  json.begin_object().key("uri").string(uri);
  const auto open = workspace.documents().find(uri);
  if (open != workspace.documents().end()) json.key("version").integer(open->second.version);
  json.key("diagnostics").begin_array();
  int count = 0;
  for (const Diagnostic& diagnostic : analysis.compilation().diagnostics.all()) {
    if (shown_span(diagnostic).file == file && ++count <= kMostPerFile)
      write_diagnostic(json, workspace, analysis, diagnostic);
  }
  return count == 0 && open == workspace.documents().end() ? "" : json.end_array().end_object().text();
}

void send_report(std::string_view params) {
  Channel::send(concat(R"({"jsonrpc":"2.0","method":"textDocument/publishDiagnostics","params":)", params, '}'));
}

}  // namespace

void write_diagnostic(JsonWriter& json, const Workspace& workspace, const Analysis& analysis,
                      const Diagnostic& diagnostic) {
  const Span span = shown_span(diagnostic);
  std::string message = diagnostic.message;
  for (const std::string& note : diagnostic.notes) append(message, "\nnote: ", note);
  for (const std::string& help : diagnostic.helps) append(message, "\nhelp: ", help);
  for (const Fix& fix : diagnostic.fixes) append(message, "\nhelp: ", fix.message);
  write_range(json.begin_object().key("range"), analysis.sources().file(span.file), span);
  json.key("severity").integer(diagnostic.severity == Severity::Error ? 1 : 2).key("source").string("relc");
  json.key("code").string(diagnostic.name).key("message").string(message).key("relatedInformation").begin_array();
  for (const Label& label : diagnostic.labels) {
    if (analysis.path(label.span.file).empty()) continue;
    workspace.write_location(json.begin_object().key("location"), analysis, label.span);
    json.key("message").string(label.message).end_object();
  }
  json.end_array().end_object();
}

void Reporter::publish(Workspace& workspace) {
  std::map<std::string, std::string> reports;
  for (const auto& [uri, document] : workspace.documents()) {
    const std::string& path = document.path;
    const std::string in_focus = workspace.uri(path);
    workspace.focus(uri);
    const Analysis& analysis = workspace.analyse(workspace.roots_of(path).front());
    for (int32_t file = 0; file < analysis.sources().size(); ++file) {
      const std::string& other = analysis.path(file);
      if (other.empty() || (other != path && (workspace.is_open(other) || uri != in_focus))) continue;
      std::string report = report_on(workspace, analysis, file);
      if (!report.empty()) reports[workspace.uri(other)] = std::move(report);
    }
    workspace.focus(in_focus);
  }
  for (const auto& [uri, report] : published_) {
    if (!reports.contains(uri)) send_report(concat(R"({"uri":)", quote_json(uri), R"(,"diagnostics":[]})"));
  }
  for (const auto& [uri, report] : reports) {
    if (published_[uri] != report) send_report(report);
  }
  published_ = std::move(reports);
}

}  // namespace relc::lsp

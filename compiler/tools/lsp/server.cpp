// `relc lsp`: takes the editor's messages in order, and keeps the state of the session.
#include <chrono>
#include <memory>
#include <utility>

#include "compiler/base/runtime_text.h"
#include "compiler/tools/command.h"
#include "compiler/tools/lsp/channel.h"
#include "compiler/tools/lsp/reports.h"
#include "compiler/tools/lsp/requests.h"

namespace relc::lsp {
namespace {

struct Feature {
  std::string_view method;
  void (*answer)(const Request&, JsonWriter&);
  std::string_view capability;  ///< Empty if another row announces it.
  std::string_view options = "true";
  /// What the client must declare for `options`, under the method's name. One that does not gets `otherwise`.
  std::string_view needs;
  std::string_view otherwise;
};

constexpr Feature kFeatures[] = {
    {"textDocument/hover", answer_hover, "hoverProvider"},
    {"textDocument/completion", answer_completion, "completionProvider", R"({"triggerCharacters":["."]})"},
    {"textDocument/definition", answer_definition, "definitionProvider"},
    {"textDocument/references", answer_references, "referencesProvider"},
    {"textDocument/documentHighlight", answer_highlights, "documentHighlightProvider"},
    {"textDocument/rename", answer_rename, "renameProvider", R"({"prepareProvider":true})", "prepareSupport", "true"},
    {"textDocument/prepareRename", answer_prepare_rename},
    {"textDocument/documentSymbol", answer_document_symbols, "documentSymbolProvider"},
    {"textDocument/formatting", answer_formatting, "documentFormattingProvider"},
    {"textDocument/codeAction", answer_code_actions, "codeActionProvider", R"({"codeActionKinds":["quickfix"]})",
     "codeActionLiteralSupport", "false"},
};

constexpr std::string_view kWatchFiles =
    R"({"jsonrpc":"2.0","id":"watch","method":"client/registerCapability","params":{"registrations":[{"id":"watch",)"
    R"("method":"workspace/didChangeWatchedFiles","registerOptions":{"watchers":[{"globPattern":"**/*.{rel,csv}"}]}}]}})";

bool is_declared(const Value& capability) {
  return capability.is(rel::JsonKind::True) || capability.is(rel::JsonKind::Object);
}

/// If checking takes longer than this, it waits until the keystrokes that have queued up are read.
constexpr std::chrono::milliseconds kSlowCheck(100);

class Server {
 public:
  ExitStatus run() {
    std::string body;
    while (!has_exited_) {
      const Channel::Received received = channel_.receive(body);
      if (received == Channel::Received::Closed) break;
      if (received == Channel::Received::Message) {
        take(body);
      } else {
        send_error("null", {ErrorCode::Parse, "the header has no valid Content-Length"});
      }
      if (!is_slow_ || !channel_.has_input()) publish();
    }
    return stage_ == Stage::ShutDown ? ExitStatus::Success : ExitStatus::Failure;
  }

 private:
  enum class Stage : uint8_t { New, Running, ShutDown };

  static void send_answer(std::string_view id, std::string_view key, std::string_view value) {
    Channel::send(concat(R"({"jsonrpc":"2.0","id":)", id, ",\"", key, "\":", value, '}'));
  }

  static void send_error(std::string_view id, const RequestError& error) {
    send_answer(id, "error",
                concat(R"({"code":)", static_cast<int>(error.code), R"(,"message":)", quote_json(error.message), '}'));
  }

  void publish() {
    if (!std::exchange(has_changed_, false)) return;
    const auto start = std::chrono::steady_clock::now();
    reporter_.publish(workspace_);
    is_slow_ = std::chrono::steady_clock::now() - start > kSlowCheck;
  }

  void take(const std::string& body) {
    rel::JsonDocument document(rel::Allocator{});
    rel::Problem problem;
    if (!document.parse(to_chars(body), problem))
      return send_error("null", {ErrorCode::Parse, to_string(problem.text)});
    const Value message(&document.root());
    const Value id = message["id"];
    if (!message["method"].is(rel::JsonKind::Text)) {
      const bool is_response = message["result"].exists() || message["error"].exists();
      if (!is_response) send_error(id.as_id(), {ErrorCode::InvalidRequest, "a message is an object with a `method`"});
      return;
    }
    try {
      if (!id.exists()) return take_notification(message["method"].string(), message["params"]);
      publish();
      JsonWriter json;
      answer(message["method"].string(), message["params"], json);
      send_answer(id.as_id(), "result", json.text());
    } catch (const RequestError& error) {
      if (id.exists()) return send_error(id.as_id(), error);
      Channel::send(concat(R"({"jsonrpc":"2.0","method":"window/logMessage","params":{"type":1,"message":)",
                           quote_json(error.message), "}}"));
    }
  }

  void answer(std::string_view method, const Value& params, JsonWriter& json) {
    if (stage_ == Stage::New && method == "initialize") return initialise(params, json);
    if (stage_ == Stage::New) throw RequestError{ErrorCode::NotInitialised, "`initialize` comes first"};
    if (stage_ == Stage::ShutDown) throw RequestError{ErrorCode::InvalidRequest, "the server has shut down"};
    if (method == "initialize") throw RequestError{ErrorCode::InvalidRequest, "`initialize` comes only once"};
    if (method == "workspace/symbol") return answer_workspace_symbols(workspace_, params, json);
    if (method == "shutdown") {
      stage_ = Stage::ShutDown;
      json.null();
      return;
    }
    // A rename edits files that are not open, so it needs them as they are now.
    if (method == "textDocument/rename") workspace_.rescan();
    for (const Feature& feature : kFeatures) {
      if (feature.method == method) return feature.answer(Request(workspace_, params), json);
    }
    throw RequestError{ErrorCode::MethodNotFound, concat("there is no method `", method, '`')};
  }

  void initialise(const Value& params, JsonWriter& json) {
    if (params["workspaceFolders"].is(rel::JsonKind::Array)) {
      for (const Value& folder : params["workspaceFolders"].items())
        workspace_.add_folder(path_of_uri(folder["uri"].string()));
    }
    if (params["rootUri"].is(rel::JsonKind::Text)) workspace_.add_folder(path_of_uri(params["rootUri"].string()));
    stage_ = Stage::Running;
    const Value client = params["capabilities"];
    can_watch_ = is_declared(client["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"]);
    json.begin_object().key("serverInfo").begin_object().key("name").string("relc").key("version").string(RELC_VERSION);
    json.end_object().key("capabilities").begin_object();
    json.key("textDocumentSync").raw(R"({"openClose":true,"change":2,"save":true})");
    for (const Feature& feature : kFeatures) {
      const Value declared = client["textDocument"][feature.method.substr(feature.method.find('/') + 1)];
      const bool is_understood = feature.needs.empty() || is_declared(declared[feature.needs]);
      if (!feature.capability.empty())
        json.key(feature.capability).raw(is_understood ? feature.options : feature.otherwise);
    }
    json.key("workspaceSymbolProvider").boolean(true).end_object().end_object();
  }

  void take_notification(std::string_view method, const Value& params) {
    if (method == "exit") has_exited_ = true;
    if (stage_ != Stage::Running) return;
    if (method == "initialized" && std::exchange(can_watch_, false)) Channel::send(kWatchFiles);
    const Value document = params["textDocument"];
    if (method == "textDocument/didOpen") {
      set_text(document, std::string(document["text"].string()));
    } else if (method == "textDocument/didChange") {
      set_text(document, changed_text(document, params["contentChanges"]));
    } else if (method == "textDocument/didClose") {
      workspace_.close(std::string(document["uri"].string()));
    } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
      workspace_.rescan();
    } else {
      return;
    }
    has_changed_ = true;
  }

  void set_text(const Value& document, std::string text) {
    const int64_t version = document["version"].is(rel::JsonKind::Number) ? document["version"].integer() : 0;
    workspace_.set_text(std::string(document["uri"].string()), std::move(text), version);
  }

  std::string changed_text(const Value& document, const Value& changes) const {
    const auto open = workspace_.documents().find(std::string(document["uri"].string()));
    if (open == workspace_.documents().end()) throw RequestError{ErrorCode::InvalidParams, "that document is not open"};
    std::string text = open->second.text;
    for (const Value& change : changes.items()) {
      const std::string_view inserted = change["text"].string();
      if (!change["range"].is(rel::JsonKind::Object)) {
        text = inserted;
        continue;
      }
      const uint32_t begin = offset_of(text, change["range"]["start"]);
      const uint32_t end = offset_of(text, change["range"]["end"]);
      text.replace(begin, end > begin ? end - begin : 0, inserted);
    }
    return text;
  }

  Channel channel_;
  Workspace workspace_;
  Reporter reporter_;
  Stage stage_ = Stage::New;
  bool has_exited_ = false;
  bool can_watch_ = false;
  bool has_changed_ = false;
  bool is_slow_ = false;
};

}  // namespace
}  // namespace relc::lsp

namespace relc {

Command lsp_command() {
  auto is_stdio = std::make_shared<bool>();
  return {"lsp",
          "Run the language server, on standard input and output",
          {{.names = "--stdio", .help = "Has no effect; some editors pass it", .flag = is_stdio.get()}},
          [is_stdio] { return lsp::Server().run(); }};
}

}  // namespace relc

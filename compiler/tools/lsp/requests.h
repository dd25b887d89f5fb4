// The answers to requests. Each writes one JSON value, or throws a `RequestError`.
#pragma once

#include <cstdint>
#include <string>

#include "compiler/base/json.h"
#include "compiler/tools/lsp/analysis.h"
#include "compiler/tools/lsp/protocol.h"
#include "compiler/tools/lsp/workspace.h"

namespace relc::lsp {

/// A request about one document.
struct Request {
  Request(Workspace& all, const Value& parameters)
      : workspace(all),
        params(parameters),
        path(workspace.focus(std::string(params["textDocument"]["uri"].string()))),
        root(workspace.roots_of(path).front()),
        analysis(workspace.analyse(root)),
        file(analysis.file_index(path)) {
    if (file < 0) throw RequestError{ErrorCode::InvalidParams, "`uri` names no file"};
  }

  const SourceFile& source() const { return analysis.sources().file(file); }
  uint32_t cursor() const { return offset_of(source().text, params["position"]); }

  Workspace& workspace;
  Value params;
  std::string path;
  std::string root;
  const Analysis& analysis;
  int32_t file;
};

void answer_hover(const Request& request, JsonWriter& json);
void answer_completion(const Request& request, JsonWriter& json);

// navigation.cpp
void answer_definition(const Request& request, JsonWriter& json);
void answer_references(const Request& request, JsonWriter& json);
void answer_highlights(const Request& request, JsonWriter& json);
void answer_prepare_rename(const Request& request, JsonWriter& json);
void answer_rename(const Request& request, JsonWriter& json);

// outline.cpp
void answer_document_symbols(const Request& request, JsonWriter& json);
void answer_workspace_symbols(Workspace& workspace, const Value& params, JsonWriter& json);

// edits.cpp
void answer_formatting(const Request& request, JsonWriter& json);
void answer_code_actions(const Request& request, JsonWriter& json);

}  // namespace relc::lsp

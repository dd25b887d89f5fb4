// Tells the editor the diagnostics of every file that an open document brings in.
#pragma once

#include <map>
#include <string>

#include "compiler/base/diagnostics.h"
#include "compiler/base/json.h"
#include "compiler/tools/lsp/workspace.h"

namespace relc::lsp {

void write_diagnostic(JsonWriter& json, const Workspace& workspace, const Analysis& analysis,
                      const Diagnostic& diagnostic);

class Reporter {
 public:
  /// Sends a notification for each file whose version or diagnostics have changed.
  void publish(Workspace& workspace);

 private:
  std::map<std::string, std::string> published_;  ///< The parameters that were last sent, by URI.
};

}  // namespace relc::lsp

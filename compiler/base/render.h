// Diagnostics as text for people, and as JSON for programs.
#pragma once

#include <string>

#include "compiler/base/diagnostics.h"
#include "compiler/base/json.h"
#include "compiler/base/source.h"

namespace relc {

/// `file:line:column: error: message`, then the source lines with carets, the notes and the fixes.
std::string render(const Diagnostic& diagnostic, const SourceSet& sources, bool colour = false);
/// Renders the first hundred errors and the first hundred warnings, and says how many more there are.
std::string render(const Diagnostics& diagnostics, const SourceSet& sources, bool colour = false);

/// Whether the file descriptor is a terminal that wants colour. `NO_COLOR` and `TERM=dumb` say no.
bool wants_colour(int descriptor);

/// Writes one object: `severity`, `code`, `message`, `file`, `line`, `column`, `end_line`, `end_column`, and the lists
/// `labels`, `notes` and `fixes`.
void write_json(JsonWriter& json, const Diagnostic& diagnostic, const SourceSet& sources);

}  // namespace relc

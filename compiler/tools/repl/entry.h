// What can be told about a typed entry from its text alone.
#pragma once

#include <string>
#include <string_view>

#include "runtime/engine/engine.h"

namespace relc::repl {

/// False while a bracket or comment is open, or the text ends where a line end would not end a statement.
bool is_complete(std::string_view entry);
/// The entry without its comments and outer blanks.
std::string code_of(std::string_view entry);
bool is_declaration(std::string_view entry);
/// Whether the text is a file without a syntax error.
bool parses(std::string text);
/// The name that `code` starts or ends with, or an empty view.
std::string_view first_word(std::string_view code);
std::string_view last_word(std::string_view code);

/// Writes each `#3` as Rel: `(3 as Frog)`, or `none` if no such object is alive.
std::string spell_out_ids(std::string_view entry, const rel::Engine& world);

}  // namespace relc::repl

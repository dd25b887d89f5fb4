// The JavaScript and TypeScript that go with a game's WebAssembly.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/backend/bindings/interface.h"
#include "runtime/engine/schema.h"

namespace relc {

/// In one file, the scripts need not import from each other, and what they share is no business of the user's.
std::string without_module_syntax(std::string_view script);

/// The functions that the ES module calls. The console is a fifth of a small game's size.
std::vector<Export> wasm_exports(const rel::Schema& schema, bool with_console, Features features);

/// `wasm_name` is the file beside it that `load()` reads by default.
std::string es_module(const rel::Schema& schema, std::string_view wasm_name);

std::string typescript_declarations(const rel::Schema& schema);

}  // namespace relc

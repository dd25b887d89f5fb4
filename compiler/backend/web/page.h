// `--emit=web`: one file that plays a game in a browser.
#pragma once

#include <string>
#include <string_view>

#include "compiler/sema/program.h"

namespace relc {

/// `wasm` and `es_module` are the program's, as `--emit=wasm` writes them.
std::string playable_page(const Program& program, std::string_view wasm, std::string_view es_module);

}  // namespace relc

// Links a game's object with its platform's runtime, through the system's linker.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <vector>

#include "compiler/backend/target/target.h"
#include "compiler/base/files.h"

namespace relc {

enum class LinkKind : uint8_t { Executable, SharedLibrary, WasmModule };

/// Gives the linked file's bytes, or why there are none.
FileContents link_game(const std::vector<std::string>& objects, const Platform& platform, LinkKind kind,
                       std::string_view name);

/// Whether `merge_with_runtime` is worth trying: it takes the system's `ld`.
bool can_merge_with_runtime(const Platform& platform);

/// One object of the rules' objects and all that they need of the runtime, which defines no symbol but the exports.
FileContents merge_with_runtime(const std::vector<std::string>& objects, const Platform& platform,
                                const std::vector<std::string>& exports);

/// A tenth smaller if binaryen's `wasm-opt` is installed, and otherwise as it is.
std::string shrink_wasm(std::string module);

}  // namespace relc

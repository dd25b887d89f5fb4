// What the fuzz targets share: small budgets, and one game to play.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "compiler/interp/interpreter.h"
#include "runtime/engine/world.h"
#include "runtime/table/layout.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace relc::fuzz {

/// Every call ends, but it may take years, and that is no finding.
constexpr int64_t kSteps = 20'000;

inline std::string as_text(const uint8_t* data, size_t size) { return {data, data + size}; }

/// Aborts with the claim if it does not hold.
void insist(bool holds, const char* claim);

/// Checks the text, and renders its diagnostics. False if it has an error. `table` is the file `table.csv`.
bool check_source(std::string text, Program& program, std::string table = {});

/// The rules of `Inputs/game.rel`.
const Interpreter& game();
/// A new world of it.
rel::Engine* new_world();

/// The same rules on the runtime table. They have no code: each call faults.
const rel::Rules& table_rules();

/// Loads the bytes on the interpreter and on the runtime table, keeping and then dropping what has no place.
void load_save(std::string_view bytes);

}  // namespace relc::fuzz

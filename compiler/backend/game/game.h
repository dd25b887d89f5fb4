// All that a back end turns into one output.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/backend/bindings/interface.h"
#include "compiler/ir/ir.h"
#include "compiler/plan/storage_plan.h"

namespace relc {

struct LoweredGame {
  const StoragePlan& plan;
  const ir::Module& code;  ///< Lowered.
  std::vector<Export> exports;
  bool has_main = false;  ///< Whether it starts the console.
  bool is_dll = false;
  bool has_lines = false;  ///< Whether debuggers are told of the source's lines.
};

/// Those that the console, the C interface and loading a save can reach.
std::vector<ir::EntryPoint> outside_entries(const rel::Schema& schema);

/// Indexed by `rel::entry_index`, with null where a function has no such entry.
std::vector<const ir::Function*> entry_table(const LoweredGame& game);

}  // namespace relc

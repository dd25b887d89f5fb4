// Proves each `conserve` of a checked program.
#pragma once

#include "compiler/base/diagnostics.h"
#include "compiler/sema/program.h"

namespace relc {

/// Whether linear algebra was enough, or Z3 had to start.
enum class ProofEffort : uint8_t { Algebra, Solver };

/// Reports an error for each transaction that is not proved to keep a quantity. `program` is as it was written, and has
/// no errors.
ProofEffort prove_conservations(const Program& program, Diagnostics& diagnostics);

}  // namespace relc

// Proves each `conserve` of a checked program.
#pragma once

#include "compiler/base/diagnostics.h"
#include "compiler/sema/program.h"

namespace relc {

/// Reports an error for each transaction that is not proved to keep a quantity. `program` must have no errors.
void prove_conservations(const Program& program, Diagnostics& diagnostics);

}  // namespace relc

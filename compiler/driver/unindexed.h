// `near` promises an index, so a warning says where there is none.
#pragma once

#include "compiler/base/diagnostics.h"
#include "compiler/sema/program.h"

namespace relc {

void warn_of_unindexed_nearness(const Program& program, Diagnostics& diagnostics);

}  // namespace relc

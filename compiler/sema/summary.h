// Follows calls from each function: finds cycles, depth, and whether the world is read.
#pragma once

#include <cstdint>

#include "compiler/sema/session.h"

namespace relc::sema {

/// The work of `Summary::task`, once the function's body is checked.
void summarise(Session& session, int32_t function);

}  // namespace relc::sema

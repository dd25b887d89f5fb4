// The rewrites about moves. They come before the others.
#pragma once

#include "compiler/sema/program.h"

namespace relc::desugaring {

/// Adds `Program::move_lister`.
void add_move_lister(Program& program);
/// Has an aggregate over `can`s of an action evaluate `ended` once, and not for each.
void share_ended_checks(Program& program);

}  // namespace relc::desugaring

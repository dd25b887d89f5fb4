// Turns a `repeat` over objects that do not depend on one another inside out, so that each skips its own iterations.
#pragma once

#include "compiler/optimise/passes.h"

namespace relc::optimise {

/// Emits code that does as many of the loop's iterations as cannot fail in a row, and leaves the loop the rest. It
/// emits nothing, and gives false, unless the loop has that form.
bool repeat_row_by_row(const Unit& unit, ir::Builder& ir, Node& loop);

}  // namespace relc::optimise

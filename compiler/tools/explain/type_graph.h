// The kinds and relations of a program, and which refers to which.
#pragma once

#include "compiler/backend/web/html.h"
#include "compiler/sema/program.h"

namespace relc {

/// An SVG drawing, with each type to the right of those that its keys refer to.
Html type_graph(const Program& program);

}  // namespace relc

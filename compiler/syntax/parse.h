// The parser: from text to a syntax tree.
#pragma once

#include <cstdint>

#include "compiler/base/diagnostics.h"
#include "compiler/base/source.h"
#include "compiler/syntax/tree.h"

namespace relc::syntax {

/// Parses one file, going on after each error. The tree points into `sources`.
File parse(const SourceSet& sources, int32_t file, Diagnostics& diagnostics);

}  // namespace relc::syntax

// A syntax tree as text, without its positions.
#pragma once

#include <string>

#include "compiler/syntax/tree.h"

namespace relc::syntax {

/// One S-expression for each declaration, a line each. Two files that differ only in layout give the same text.
std::string dump(const File& file);

}  // namespace relc::syntax

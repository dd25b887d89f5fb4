// Pairs the brackets of a token list, and drops the line ends inside `( )` and `[ ]`.
#pragma once

#include <cstdint>

#include "compiler/base/diagnostics.h"
#include "compiler/base/source.h"
#include "compiler/syntax/lexer.h"

namespace relc::syntax {

/// A `{` that is never closed is reported, and closed before the next declaration. Other strays are left to the parser.
void pair_brackets(TokenList& tokens, const SourceSet& sources, int32_t file, Diagnostics& diagnostics);

}  // namespace relc::syntax

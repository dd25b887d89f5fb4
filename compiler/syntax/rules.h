// The two ways into the grammar, for files that do not include Boost.
#pragma once

#include "compiler/syntax/builder.h"
#include "compiler/syntax/lexer.h"
#include "compiler/syntax/tree.h"

namespace relc::syntax {

/// Adds each declaration to the builder's file as soon as it is read.
void parse_declarations(Builder& builder, const TokenList& tokens);

/// The expression between the braces of a hole in a string.
const Expr* parse_hole(Builder& builder, const TokenList& tokens);

}  // namespace relc::syntax

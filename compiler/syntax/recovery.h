// After a syntax error: reports it once, keeps what is known of the node, and finds where to go on.
#pragma once

#include <string_view>

#include "compiler/syntax/builder.h"
#include "compiler/syntax/token.h"
#include "compiler/syntax/tree.h"

namespace relc::syntax {

inline constexpr const char* kDeclaration = "a declaration";
inline constexpr const char* kEndOfDeclaration = "the end of the declaration";
inline constexpr const char* kEndOfStatement = "the end of the statement";

struct Mistake {
  const Token* start;  ///< Of the statement or declaration.
  const Token* at;     ///< The first token that does not fit.
  std::string_view expected;
};

// Each returns the token at which parsing goes on.
const Token* recover(Builder& builder, Stmt& statement, const Mistake& mistake);
const Token* recover(Builder& builder, Decl& declaration, const Mistake& mistake);
/// For the hole of a string.
const Token* recover(Builder& builder, Argument& hole, const Mistake& mistake);

}  // namespace relc::syntax

// The values of number and string tokens.
#pragma once

#include <string>

#include "compiler/syntax/builder.h"
#include "compiler/syntax/token.h"
#include "compiler/syntax/tree.h"

namespace relc::syntax {

/// Sets the literal's kind and value. A bad number is reported, and leaves an `Error`.
void read_number(Builder& builder, Expr& literal, const Token* token);

/// The string of a `print` or `require`, in which `{…}` is a hole.
void read_text(Builder& builder, Stmt& statement, const Token* token);

/// The string of a `test` or `import`, in which a brace is a brace.
void read_plain_string(Builder& builder, Decl& declaration, const Token* token);

/// The string after `from`.
void read_table_path(Builder& builder, Decl& declaration, const Token* token);

/// A string in an expression, which may have no hole.
void read_string_value(Builder& builder, Expr& literal, const Token* token);

}  // namespace relc::syntax

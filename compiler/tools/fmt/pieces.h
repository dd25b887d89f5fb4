// A file as the formatter sees it: its tokens and comments in one list, with what the tree says about each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "compiler/base/source.h"
#include "compiler/syntax/token.h"
#include "compiler/syntax/tree.h"

namespace relc::formatter {

struct Piece {
  syntax::TokenKind kind = syntax::TokenKind::Invalid;  ///< `Invalid` for a comment.
  std::string_view text;
  int breaks = 0;      ///< Line ends before it.
  int gap = 0;         ///< The blanks that were before it on its line.
  int column = 0;      ///< Where it was, in code points from 0.
  size_t partner = 0;  ///< For a bracket, the index of the other one.

  bool starts_item = false;  ///< A declaration, statement, field or member begins here.
  bool is_prefix = false;
  bool is_suffix = false;    ///< The bracket of an index, or of arguments or parameters.
  bool closes_body = false;  ///< The `}` of a block or declaration, not of an `if` that gives a value.

  bool is(syntax::TokenSet kinds) const { return kinds.has(kind); }
  bool is_comment() const { return kind == syntax::TokenKind::Invalid; }
};

/// `tree` is that of `file`, and has no errors. A `;` that ends nothing is left out.
std::vector<Piece> split_into_pieces(const SourceSet& sources, int32_t file, const syntax::File& tree);

}  // namespace relc::formatter

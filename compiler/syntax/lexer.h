// The lexer: from text to tokens, with their brackets paired.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "compiler/base/diagnostics.h"
#include "compiler/base/source.h"
#include "compiler/syntax/token.h"

namespace relc::syntax {

struct TokenList {
  std::vector<Token> padded;
  std::vector<Span> comments;
  bool is_cut_short = false;  ///< After an error, the rest of the text was not read.

  const Token* begin() const { return padded.data() + kTokenPadding; }
  /// The first `EndOfText`.
  const Token* end() const { return padded.data() + padded.size() - kTokenPadding; }
};

/// Reads the part `range` of a file. Every `{` of the result has a partner, if only one that was made up.
TokenList lex(const SourceSet& sources, Span range, Diagnostics& diagnostics);

void report_too_deep(Diagnostics& diagnostics, Span where);

/// How many blanks open the line that holds `offset`.
int indentation_at(const SourceFile& file, uint32_t offset);

}  // namespace relc::syntax

// The parser: from text to a syntax tree.
#include "compiler/syntax/parse.h"

#include <utility>

#include "compiler/syntax/builder.h"
#include "compiler/syntax/lexer.h"
#include "compiler/syntax/rules.h"

namespace relc::syntax {

File parse(const SourceSet& sources, int32_t file, Diagnostics& diagnostics) {
  const int errors_before = diagnostics.error_count();
  const auto size = static_cast<uint32_t>(sources.file(file).text.size());
  TokenList tokens = lex(sources, {file, 0, size}, diagnostics);
  File tree;
  tree.comments = std::move(tokens.comments);
  bool is_whole = !tokens.is_cut_short;
  try {
    Builder builder(sources, file, tree, diagnostics);
    parse_declarations(builder, tokens);
  } catch (const GiveUp&) {
    is_whole = false;
  }
  if (!is_whole) {
    const Span end = {file, size, size};
    tree.declarations.push_back(
        &tree.decl_nodes.emplace_back(Decl{.is_broken = true, .name = {.span = end}, .span = end}));
  }
  tree.has_errors = diagnostics.error_count() > errors_before;
  return tree;
}

}  // namespace relc::syntax

// The formatter.
#include "compiler/tools/fmt/format.h"

#include <vector>

#include "compiler/base/diagnostics/fmt.def"
#include "compiler/syntax/dump.h"
#include "compiler/syntax/parse.h"
#include "compiler/tools/fmt/breaks.h"
#include "compiler/tools/fmt/pieces.h"
#include "compiler/tools/fmt/printer.h"

namespace relc {
namespace {

bool parses_as(const std::string& text, const syntax::File& tree) {
  SourceSet sources;
  Diagnostics diagnostics;
  const syntax::File again = syntax::parse(sources, sources.add("", text), diagnostics);
  return !again.has_errors && syntax::dump(again) == syntax::dump(tree);
}

}  // namespace

std::optional<std::string> format_source(const SourceSet& sources, int32_t file, Diagnostics& diagnostics) {
  const syntax::File tree = syntax::parse(sources, file, diagnostics);
  if (tree.has_errors) return std::nullopt;
  std::vector<formatter::Piece> pieces = formatter::split_into_pieces(sources, file, tree);
  formatter::settle_line_breaks(pieces);
  std::string text = formatter::print_pieces(pieces);
  if (text == sources.file(file).text || parses_as(text, tree)) return text;
  diagnostics.report(diag::kCannotFormat, {}, sources.file(file).path, "its meaning would change");
  return std::nullopt;
}

}  // namespace relc

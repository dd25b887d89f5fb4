// Decides where lines end. The author's line ends stay, but for those around braces and runs of blank lines.
#include "compiler/tools/fmt/breaks.h"

#include <algorithm>

namespace relc::formatter {
namespace {

using enum syntax::TokenKind;

void join_lines(std::vector<Piece>& pieces) {
  for (size_t at = 1; at < pieces.size(); ++at) {
    const Piece& before = pieces[at - 1];
    Piece& piece = pieces[at];
    const bool is_empty_pair = piece.is(syntax::kClosers) && piece.partner == at - 1;
    const bool is_else_if = before.is(Else) && !before.starts_item && piece.is(If);
    if ((piece.is(LeftBrace) && !before.is_comment()) || is_empty_pair || is_else_if) piece.breaks = 0;
  }
}

/// Braces on several lines have those lines to themselves.
void open_tall_braces(std::vector<Piece>& pieces) {
  const std::vector<bool> is_tall = find_tall_brackets(pieces);
  for (size_t at = 0; at < pieces.size(); ++at) {
    if (!is_tall[at] || !pieces[at].is(LeftBrace)) continue;
    size_t first = at + 1;
    while (pieces[first].is_comment() && pieces[first].breaks == 0) ++first;
    const size_t close = pieces[at].partner;
    pieces[first].breaks = pieces[close].breaks = 1;
    if (close + 1 < pieces.size() && pieces[close + 1].is(Else) && !pieces[close + 1].starts_item) {
      pieces[close + 1].breaks = 0;
    }
  }
}

}  // namespace

std::vector<bool> find_tall_brackets(const std::vector<Piece>& pieces) {
  std::vector<bool> is_tall(pieces.size());
  size_t last_break = 0;
  for (size_t at = 0; at < pieces.size(); ++at) {
    const Piece& piece = pieces[at];
    if (piece.breaks > 0) last_break = at;
    if (piece.is(syntax::kClosers) && last_break > piece.partner) is_tall[at] = is_tall[piece.partner] = true;
  }
  return is_tall;
}

void settle_line_breaks(std::vector<Piece>& pieces) {
  join_lines(pieces);
  open_tall_braces(pieces);
  for (size_t at = 1; at < pieces.size(); ++at) {
    const bool is_at_bracket = pieces[at - 1].is(syntax::kOpeners) || pieces[at].is(syntax::kClosers);
    pieces[at].breaks = std::min(pieces[at].breaks, is_at_bracket ? 1 : 2);
  }
  if (!pieces.empty()) pieces.front().breaks = 1;
}

}  // namespace relc::formatter

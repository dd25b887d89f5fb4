// Prints pieces whose line ends are settled: indentation, spaces, and the columns of matrices and comments.
#include "compiler/tools/fmt/printer.h"

#include <algorithm>

#include "compiler/base/text.h"
#include "compiler/base/utf8.h"
#include "compiler/tools/fmt/breaks.h"

namespace relc::formatter {
namespace {

using enum syntax::TokenKind;

constexpr int kIndent = 2;

bool wants_space(const Piece& before, const Piece& piece) {
  if (piece.text.starts_with("//")) return true;
  if (piece.is(Dot) && before.is(Number)) return true;
  if (before.is(Semicolon) && piece.is(DotDotEqual)) return true;
  if (before.is(LeftBrace) && piece.is(RightBrace)) return false;
  if (before.is_prefix || before.is({LeftParen, LeftBracket, Dot, DotDot, DotDotEqual})) return false;
  return !piece.is_suffix &&
         !piece.is({RightParen, RightBracket, Comma, Semicolon, Colon, Question, Dot, DotDot, DotDotEqual});
}

struct Line {
  std::string code;
  std::string_view comment;  ///< One that follows code, and ends the line.
  int indent = 0;
  int width = 0;
};

/// The inside of a pair of brackets, or the whole file.
struct Frame {
  int indent = 0;
  int closer_indent = 0;
  bool is_braces = true;
  bool is_grid = false;              ///< An array on several lines, or a row of one.
  int first_width = 0;               ///< That of a grid's first column, if its numbers are aligned on the right.
  syntax::TokenKind item = Invalid;  ///< The first token of the statement at hand.
};

class Printer {
 public:
  explicit Printer(const std::vector<Piece>& pieces) : pieces_(pieces), is_tall_(find_tall_brackets(pieces)) {}

  std::string run() {
    for (size_t at = 0; at < pieces_.size(); ++at) print(at);
    return join_with_comments();
  }

 private:
  void print(size_t at) {
    const Piece& piece = pieces_[at];
    if (piece.breaks > 0) {
      lines_.resize(lines_.size() + piece.breaks);
      lines_.back().indent = indent_for(at);
      write(std::string(lines_.back().indent + padding(at), ' '));
    } else if (piece.text.starts_with("//")) {
      lines_.back().comment = piece.text;
      return;
    } else {
      write(std::string(spaces_before(at), ' '));
    }
    write(piece.text);
    if (piece.starts_item) frames_.back().item = piece.kind;
    if (piece.is(syntax::kOpeners)) frames_.push_back(open_frame(at));
    if (piece.is(syntax::kClosers)) frames_.pop_back();
  }

  void write(std::string_view text) {
    Line& line = lines_.back();
    const size_t last_line = text.rfind('\n') + 1;
    line.code += text;
    line.width = (last_line == 0 ? line.width : 0) + static_cast<int>(count_code_points(text.substr(last_line)));
  }

  /// The number that begins at a piece, which may be its sign.
  const Piece& digits_at(size_t at) const { return pieces_[at + (pieces_[at].is(Minus) ? 1 : 0)]; }
  int number_width(size_t at) const {
    return static_cast<int>(digits_at(at).text.size()) + (pieces_[at].is(Minus) ? 1 : 0);
  }

  int padding(size_t at) const {
    const int width = frames_.back().first_width;
    return width > 0 && pieces_[at].is({Number, Minus}) ? width - number_width(at) : 0;
  }

  int spaces_before(size_t at) const {
    const Piece& before = pieces_[at - 1];
    const Piece& piece = pieces_[at];
    const int plain = wants_space(before, piece) ? 1 : 0;
    if (!frames_.back().is_grid || piece.is_comment() || piece.is(syntax::kClosers)) return plain;
    if (before.is(LeftBracket) && is_tall_[at - 1]) return padding(at);
    return before.is({LeftBracket, Comma}) ? std::max(plain, piece.gap) : plain;
  }

  int indent_for(size_t at) {
    const Frame& frame = frames_.back();
    if (pieces_[at].is(syntax::kClosers)) return frame.closer_indent;
    // A comment goes with the code that follows it.
    next_code_ = std::max(next_code_, at);
    while (next_code_ < pieces_.size() && pieces_[next_code_].is_comment()) ++next_code_;
    if (!frame.is_braces || next_code_ == pieces_.size()) return frame.indent;
    const Piece& code = pieces_[next_code_];
    if (code.starts_item || code.is({LeftBrace, RightBrace}) || follows_opening_brace(at)) return frame.indent;
    if (code.is(Else) && (frame.item == If || frame.item == Ask)) return frame.indent;
    // The rest of a condition stands apart from the block below it.
    return frame.indent + (syntax::TokenSet{If, For, Repeat, While}.has(frame.item) ? 2 * kIndent : kIndent);
  }

  bool follows_opening_brace(size_t at) const {
    return frames_.size() > 1 && frames_.back().item == Invalid && last_code_before(at).is(LeftBrace);
  }

  const Piece& last_code_before(size_t at) const {
    while (pieces_[--at].is_comment()) {
    }
    return pieces_[at];
  }

  Frame open_frame(size_t at) const {
    const Piece& opener = pieces_[at];
    const Frame& outer = frames_.back();
    const Line& line = lines_.back();
    if (opener.is(LeftBrace)) {
      const int base = pieces_[opener.partner].closes_body ? outer.indent : line.indent;
      return {.indent = base + kIndent, .closer_indent = base};
    }
    size_t first = at + 1;
    while (pieces_[first].is_comment() && pieces_[first].breaks == 0) ++first;
    const bool is_array = opener.is(LeftBracket) && !opener.is_suffix;
    return {.indent = pieces_[first].breaks > 0 ? line.indent + kIndent : line.width,
            .closer_indent = line.indent,
            .is_braces = false,
            .is_grid = is_array && (is_tall_[at] || outer.is_grid),
            .first_width = is_array && is_tall_[at] ? find_first_width(at) : 0};
  }

  /// The width of the longest of the numbers that begin an array's lines, if they all end in one column; otherwise 0.
  int find_first_width(size_t open) const {
    int width = 0;
    int end = 0;
    for (size_t at = open + 1; at < pieces_[open].partner; ++at) {
      if (pieces_[at].is_comment() || (at > open + 1 && pieces_[at].breaks == 0)) continue;
      const Piece& digits = digits_at(at);
      const int digits_end = digits.column + static_cast<int>(digits.text.size());
      if (!digits.is(Number) || (width > 0 && digits_end != end)) return 0;
      end = digits_end;
      width = std::max(width, number_width(at));
    }
    return width;
  }

  /// The comments that end neighbouring lines share a column.
  std::string join_with_comments() const {
    std::string out;
    int column = 0;
    for (size_t at = 0; at < lines_.size(); ++at) {
      const Line& line = lines_[at];
      out += line.code;
      if (line.comment.empty()) {
        column = 0;
      } else {
        const bool starts_run = column == 0;
        for (size_t next = at; starts_run && next < lines_.size() && !lines_[next].comment.empty(); ++next) {
          column = std::max(column, lines_[next].width + 1);
        }
        append(out, std::string(column - line.width, ' '), line.comment);
      }
      out += '\n';
    }
    return out;
  }

  const std::vector<Piece>& pieces_;
  std::vector<bool> is_tall_;
  std::vector<Frame> frames_{1};
  std::vector<Line> lines_;
  size_t next_code_ = 0;
};

}  // namespace

std::string print_pieces(const std::vector<Piece>& pieces) { return Printer(pieces).run(); }

}  // namespace relc::formatter

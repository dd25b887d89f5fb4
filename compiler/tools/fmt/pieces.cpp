// A file as the formatter sees it: its tokens and comments in one list, with what the tree says about each.
#include "compiler/tools/fmt/pieces.h"

#include <algorithm>
#include <utility>

#include "compiler/base/utf8.h"
#include "compiler/syntax/lexer.h"

namespace relc::formatter {
namespace {

using syntax::Token;
using syntax::TokenKind;

enum Role : uint8_t { kStartsItem = 1, kPrefix = 2, kIndex = 4, kGroup = 8, kClosesBody = 16 };

/// The roles of the token at each offset.
std::vector<uint8_t> find_roles(const syntax::File& tree, size_t size) {
  std::vector<uint8_t> roles(size + 1);
  const auto mark_body = [&](Span span) {
    if (span.valid()) roles[span.end - 1] |= kClosesBody;
  };
  for (const syntax::Decl& declaration : tree.decl_nodes) {
    roles[declaration.span.begin] |= kStartsItem;
    for (const syntax::Field& field : declaration.fields) roles[field.span.begin] |= kStartsItem;
    for (const syntax::Member& member : declaration.members) roles[member.span.begin] |= kStartsItem;
    if (declaration.value == nullptr && declaration.type == nullptr) mark_body(declaration.span);
    mark_body(declaration.body.span);
  }
  // A bare statement is part of its arm, and is indented like the rest of it.
  const auto mark_arms = [&](const std::vector<syntax::Arm>& arms) {
    for (const syntax::Arm& arm : arms) {
      roles[arm.span.begin] |= kStartsItem;
      arm.is_bare ? void(roles[arm.body.span.begin] &= ~kStartsItem) : mark_body(arm.body.span);
    }
  };
  for (const syntax::Stmt& statement : tree.stmt_nodes) {
    roles[statement.span.begin] |= kStartsItem;
    mark_arms(statement.arms);
    mark_body(statement.body.span);
    mark_body(statement.otherwise.span);
  }
  for (const syntax::Expr& expression : tree.expr_nodes) {
    mark_arms(expression.arms);
    if (expression.kind == syntax::ExprKind::Unary) roles[expression.at.begin] |= kPrefix;
    if (expression.kind == syntax::ExprKind::Index) roles[expression.at.begin] |= kIndex;
    if (expression.kind == syntax::ExprKind::Group) roles[expression.span.begin] |= kGroup;
  }
  return roles;
}

class Splitter {
 public:
  Splitter(std::string_view text, const syntax::File& tree)
      : text_(text), comments_(tree.comments), roles_(find_roles(tree, text.size())) {}

  std::vector<Piece> run(const syntax::TokenList& tokens) {
    for (const Token& token : tokens) {
      if (token.is(TokenKind::LineEnd)) continue;
      add_comments_before(token.begin);
      if (!is_idle_semicolon(&token)) add_token(token);
    }
    add_comments_before(text_.size());
    return std::move(pieces_);
  }

 private:
  /// After a comma it matters, since a line end there would not end the list.
  static bool is_idle_semicolon(const Token* token) {
    const bool is_first = token[-1].is({TokenKind::LineEnd, TokenKind::LeftBrace, TokenKind::EndOfText});
    const bool is_last = token[1].is(syntax::kStatementEnds) && !token[-1].is(TokenKind::Comma);
    return token->is(TokenKind::Semicolon) && (is_first || is_last);
  }

  void add_comments_before(size_t offset) {
    for (; next_comment_ < comments_.size() && comments_[next_comment_].begin < offset; ++next_comment_) {
      Piece& comment = add(comments_[next_comment_].begin, comments_[next_comment_].end);
      comment.text = comment.text.substr(0, comment.text.find_last_not_of(" \t") + 1);
    }
  }

  void add_token(const Token& token) {
    Piece& piece = add(token.begin, token.end);
    const uint8_t role = roles_[token.begin];
    piece.kind = token.kind;
    piece.starts_item = (role & kStartsItem) != 0;
    piece.is_prefix = (role & kPrefix) != 0 && !token.is(TokenKind::Not);
    piece.is_suffix = (role & kIndex) != 0 || (token.is(TokenKind::LeftParen) && (role & kGroup) == 0);
    piece.closes_body = (role & kClosesBody) != 0;
    if (token.is(syntax::kOpeners)) open_.push_back(pieces_.size() - 1);
    if (token.is(syntax::kClosers)) {
      piece.partner = open_.back();
      pieces_[open_.back()].partner = pieces_.size() - 1;
      open_.pop_back();
    }
  }

  Piece& add(uint32_t begin, uint32_t end) {
    const std::string_view between = text_.substr(last_end_, begin - last_end_);
    Piece piece{.text = text_.substr(begin, end - begin)};
    piece.breaks = static_cast<int>(std::count(between.begin(), between.end(), '\n'));
    piece.gap = static_cast<int>(between.substr(between.rfind('\n') + 1).size());
    piece.column = (piece.breaks > 0 ? 0 : last_column_) + piece.gap;
    last_column_ = piece.column + static_cast<int>(count_code_points(piece.text));
    last_end_ = end;
    return pieces_.emplace_back(piece);
  }

  std::string_view text_;
  const std::vector<Span>& comments_;
  std::vector<uint8_t> roles_;
  size_t next_comment_ = 0;
  uint32_t last_end_ = 0;
  int last_column_ = 0;
  std::vector<size_t> open_;
  std::vector<Piece> pieces_;
};

}  // namespace

std::vector<Piece> split_into_pieces(const SourceSet& sources, int32_t file, const syntax::File& tree) {
  const std::string& text = sources.file(file).text;
  Diagnostics none;
  return Splitter(text, tree).run(syntax::lex(sources, {file, 0, static_cast<uint32_t>(text.size())}, none));
}

}  // namespace relc::formatter

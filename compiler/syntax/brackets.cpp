// Pairs the brackets of a token list, marks those that hold arms, and drops the line ends inside `( )` and `[ ]`.
#include "compiler/syntax/brackets.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "compiler/base/diagnostics/syntax.def"
#include "compiler/syntax/limits.h"

namespace relc::syntax {
namespace {

class BracketPairing {
 public:
  BracketPairing(TokenList& tokens, const SourceSet& sources, int32_t file, Diagnostics& diagnostics)
      : list_(tokens), source_(sources.file(file)), file_(file), diagnostics_(diagnostics) {}

  void run() {
    if (!pair_in_place()) pair_and_mend();
    mark_arms();
    drop_enclosed_line_ends();
  }

 private:
  /// Whether every opener was closed.
  bool pair_in_place() {
    for (size_t at = 0; at < list_.padded.size(); ++at) visit(list_.padded, at);
    return open_.empty();
  }

  /// Pairs again, taking a declaration at the left margin to close whatever is open.
  void pair_and_mend() {
    std::vector<Token> mended;
    open_.clear();
    for (const Token& token : list_.padded) {
      if (!open_.empty() && (token.is(TokenKind::EndOfText) || is_declaration_at_margin(token))) close_all(mended);
      mended.push_back(token);
      visit(mended, mended.size() - 1);
    }
    list_.padded = std::move(mended);
  }

  bool is_declaration_at_margin(const Token& token) const {
    return token.starts_line && starts_declaration(&token) && indentation_at(source_, token.begin) == 0;
  }

  void visit(std::vector<Token>& tokens, size_t at) {
    tokens[at].partner = 0;
    if (tokens[at].is(kOpeners)) open_.push_back(at);
    if (tokens[at].is(kClosers)) close(tokens, at);
  }

  /// A `}` ends the brackets left open inside its block, but a `)` or `]` never reaches out of one.
  void close(std::vector<Token>& tokens, size_t at) {
    const TokenKind opener = TokenKind(static_cast<int>(tokens[at].kind) - 1);
    const size_t lowest = open_.size() - std::min<size_t>(open_.size(), kReach);
    for (size_t level = open_.size(); level-- > lowest;) {
      Token& candidate = tokens[open_[level]];
      if (candidate.is(opener)) {
        candidate.partner = static_cast<int32_t>(at - open_[level]);
        tokens[at].partner = -candidate.partner;
        open_.resize(level);
        return;
      }
      if (candidate.is(TokenKind::LeftBrace)) return;
    }
  }

  void close_all(std::vector<Token>& tokens) {
    std::erase_if(open_, [&](size_t at) { return !tokens[at].is(TokenKind::LeftBrace); });
    if (open_.empty()) return;
    report_unclosed(tokens);
    const uint32_t offset = tokens.back().end;
    while (!open_.empty()) {
      tokens.push_back({.kind = TokenKind::RightBrace, .is_faulty = true, .begin = offset, .end = offset});
      close(tokens, tokens.size() - 1);
    }
    tokens.push_back({.kind = TokenKind::LineEnd, .begin = offset, .end = offset});
  }

  void report_unclosed(const std::vector<Token>& tokens) {
    if (list_.is_cut_short || ++reported_ > kMaxSyntaxErrors) return;
    const Token* culprit = nullptr;
    for (size_t at = open_.back(); at < tokens.size(); ++at) {
      // A string without its closing quote has swallowed the rest of its line.
      if (tokens[at].is(TokenKind::String) && tokens[at].is_faulty) return;
      if (culprit == nullptr && took_outer_brace(tokens[at])) culprit = &tokens[at];
    }
    const Token& brace = culprit != nullptr ? *culprit : tokens[open_.back()];
    diagnostics_.report(diag::kUnclosedBracket, {file_, brace.begin, brace.end}, "{").help("close it with `}`");
  }

  /// Whether the `}` paired with this token is, by its indentation, that of a block further out.
  bool took_outer_brace(const Token& token) const {
    const Token& closer = (&token)[token.partner];
    return token.is(TokenKind::LeftBrace) && token.partner > 0 && closer.starts_line &&
           indentation_at(source_, closer.begin) < indentation_at(source_, token.begin);
  }

  /// Only arms have a `=>`. A comma before a string is that of a `require`, since no pattern is a string.
  void mark_arms() {
    for (Token& brace : list_.padded) {
      if (!brace.is(TokenKind::LeftBrace) || brace.partner <= 0) continue;
      const auto for_each_inner = [&](auto visit) {
        for (Token* token = &brace + 1; token < &brace + brace.partner; token += std::max(token->partner, 0) + 1) {
          visit(*token);
        }
      };
      for_each_inner([&](const Token& token) { brace.is_of_arms |= token.is(TokenKind::FatArrow); });
      if (!brace.is_of_arms) continue;
      for_each_inner([](Token& token) {
        const Token* next = &token + 1;
        token.is_of_arms = token.is(TokenKind::Comma) && !next[next->is(TokenKind::LineEnd)].is(TokenKind::String);
      });
    }
  }

  /// Those between arms stay, wherever the arms are.
  void drop_enclosed_line_ends() {
    std::vector<Token>& tokens = list_.padded;
    size_t kept = 0;
    std::vector<bool> drops = {false};
    for (size_t at = 0; at < tokens.size(); ++at) {
      const Token token = tokens[at];
      if (token.is(TokenKind::LineEnd) && drops.back()) continue;
      tokens[kept] = token;
      if (token.partner > 0) {
        open_.push_back(kept);
        drops.push_back(!token.is(TokenKind::LeftBrace) || (drops.back() && !token.is_of_arms));
      } else if (token.partner < 0) {
        drops.pop_back();
        tokens[open_.back()].partner = static_cast<int32_t>(kept - open_.back());
        tokens[kept].partner = -tokens[open_.back()].partner;
        open_.pop_back();
      }
      ++kept;
    }
    tokens.resize(kept);
  }

  /// How many unclosed brackets a closer looks past. It keeps a run of strays linear.
  static constexpr size_t kReach = 16;

  TokenList& list_;
  const SourceFile& source_;
  int32_t file_;
  Diagnostics& diagnostics_;
  std::vector<size_t> open_;
  int reported_ = 0;
};

}  // namespace

void pair_brackets(TokenList& tokens, const SourceSet& sources, int32_t file, Diagnostics& diagnostics) {
  BracketPairing(tokens, sources, file, diagnostics).run();
}

}  // namespace relc::syntax

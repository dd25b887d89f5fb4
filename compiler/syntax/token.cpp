// Tokens, and sets of their kinds.
#include "compiler/syntax/token.h"

#include <array>
#include <iterator>
#include <unordered_map>

namespace relc::syntax {
namespace {

constexpr int kFirstSpelledKind = static_cast<int>(TokenKind::Name) + 1;

constexpr std::string_view kTokenSpellings[] = {
#define RELC_TOKEN(name, text) text,
#include "compiler/syntax/tokens.def"
#undef RELC_TOKEN
};

/// Most tokens are one character, and need no hash.
constexpr auto kKindOfCharacter = [] {
  std::array<TokenKind, 256> table{};
  int kind = kFirstSpelledKind;
  for (const std::string_view row : kTokenSpellings) {
    if (row.size() == 1) table[row[0]] = TokenKind(kind);
    ++kind;
  }
  return table;
}();

static_assert(kFirstSpelledKind + std::size(kTokenSpellings) <= 8 * sizeof(TokenSet));

}  // namespace

std::string_view spelling(TokenKind kind) {
  const int row = static_cast<int>(kind) - kFirstSpelledKind;
  return row < 0 ? std::string_view() : kTokenSpellings[row];
}

TokenKind kind_spelled(std::string_view text, TokenKind otherwise) {
  if (text.size() == 1) {
    const TokenKind kind = kKindOfCharacter[static_cast<unsigned char>(text[0])];
    return kind == TokenKind::EndOfText ? otherwise : kind;
  }
  static const auto kinds = [] {
    std::unordered_map<std::string_view, TokenKind> table;
    int kind = kFirstSpelledKind;
    for (const std::string_view row : kTokenSpellings) table[row] = TokenKind(kind++);
    return table;
  }();
  const auto found = kinds.find(text);
  return found == kinds.end() ? otherwise : found->second;
}

bool precedes_arms(const Token* subject) {
  using enum TokenKind;
  constexpr TokenSet kContinuers = {And, Or, Coalesce, Else, LeftBrace};
  int branches = 0;  // The braces that are still to come for each `if` in the subject.
  for (const Token* token = subject;; token = step_over(token)) {
    if (token->is(LeftBrace) && (token->is_of_arms || branches-- == 0)) return token->is_of_arms;
    if (token->is(If)) branches += token[-1].is(Else) ? 1 : 2;
    const bool wraps = token->is(LineEnd) && (token[-1].is(kBinarySigns | And | Or) || token[1].is(kContinuers));
    if (!wraps && token->is(kStatementEnds | kClosers | kAssignmentSigns | Comma | FatArrow)) return false;
  }
}

bool starts_declaration(const Token* token) {
  using enum TokenKind;
  if (token->is({Init, Flow})) return token[1].is(LeftBrace);
  if (token->is({Test, Import})) return token[1].is(String);
  if (token->is(Payoff)) return token[1].is(LeftParen) && step_over(token + 1)->is(Assign);
  if (token->is(Public)) return token[1].is(Formula);
  return token->is(kDeclarationWords) && token[1].is(kNames);
}

}  // namespace relc::syntax

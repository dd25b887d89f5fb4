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

bool starts_declaration(const Token* token) {
  if (token->is(TokenKind::Init)) return token[1].is(TokenKind::LeftBrace);
  if (token->is({TokenKind::Test, TokenKind::Import})) return token[1].is(TokenKind::String);
  return token->is(kDeclarationWords) && token[1].is(kNames);
}

}  // namespace relc::syntax

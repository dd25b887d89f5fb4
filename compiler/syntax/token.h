// Tokens, and sets of their kinds.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace relc::syntax {

enum class TokenKind : uint8_t {
  EndOfText,
  LineEnd,  ///< One for any number of line ends, and none inside `( )` or `[ ]`. It is empty, and follows its line.
  Invalid,
  Number,
  String,
  Name,
#define RELC_TOKEN(name, text) name,
#include "compiler/syntax/tokens.def"
#undef RELC_TOKEN
};

class TokenSet {
 public:
  constexpr TokenSet(TokenKind kind) { add(kind); }
  constexpr TokenSet(std::initializer_list<TokenKind> kinds) {
    for (const TokenKind kind : kinds) add(kind);
  }

  static constexpr TokenSet run(TokenKind first, TokenKind last) {
    TokenSet set(first);
    for (int kind = static_cast<int>(first); kind <= static_cast<int>(last); ++kind) set.add(TokenKind(kind));
    return set;
  }

  constexpr TokenSet operator|(TokenSet other) const {
    for (int word = 0; word < kWords; ++word) other.bits_[word] |= bits_[word];
    return other;
  }

  constexpr bool has(TokenKind kind) const {
    return (bits_[static_cast<int>(kind) / 64] >> (static_cast<int>(kind) % 64) & 1) != 0;
  }

 private:
  constexpr void add(TokenKind kind) {
    bits_[static_cast<int>(kind) / 64] |= uint64_t{1} << (static_cast<int>(kind) % 64);
  }

  static constexpr int kWords = 3;
  uint64_t bits_[kWords] = {};
};

inline constexpr TokenSet kDeclarationWords = TokenSet::run(TokenKind::Action, TokenKind::Union);
inline constexpr TokenSet kNames = TokenSet::run(TokenKind::Name, TokenKind::While);
inline constexpr TokenSet kReservedWords = TokenSet::run(TokenKind::And, TokenKind::Where);
inline constexpr TokenSet kWords = kNames | kReservedWords;
inline constexpr TokenSet kBinarySigns = TokenSet::run(TokenKind::Equal, TokenKind::At);
inline constexpr TokenSet kUpdateSigns = TokenSet::run(TokenKind::BarAssign, TokenKind::PercentAssign);
inline constexpr TokenSet kAssignmentSigns = kUpdateSigns | TokenKind::Assign;
inline constexpr TokenSet kOpeners = {TokenKind::LeftParen, TokenKind::LeftBracket, TokenKind::LeftBrace};
inline constexpr TokenSet kClosers = {TokenKind::RightParen, TokenKind::RightBracket, TokenKind::RightBrace};
inline constexpr TokenSet kSeparators = {TokenKind::LineEnd, TokenKind::Semicolon};
inline constexpr TokenSet kStatementEnds = kSeparators | TokenKind::RightBrace | TokenKind::EndOfText;

/// Tokens lie in one array with `kTokenPadding` `EndOfText`s at each end, so looking about needs no bounds check.
struct Token {
  TokenKind kind = TokenKind::EndOfText;
  bool starts_line = false;
  /// The lexer has reported it. Its kind is the best guess at what was meant.
  bool is_faulty = false;
  /// A `{` that holds the arms of a `match` or `ask`, or a comma that ends one of them.
  bool is_of_arms = false;
  /// For a bracket, how many tokens on (or back) its partner is; 0 if it has none.
  int32_t partner = 0;
  uint32_t begin = 0;
  uint32_t end = 0;

  bool is(TokenSet kinds) const { return kinds.has(kind); }
  bool is(TokenKind other) const { return kind == other; }
};

inline constexpr int kTokenPadding = 4;

/// Empty for the kinds that have many spellings.
std::string_view spelling(TokenKind kind);
/// The kind that is spelled `text`, or else `otherwise`.
TokenKind kind_spelled(std::string_view text, TokenKind otherwise);

/// The next token; after an opening bracket, the one that follows its partner.
inline const Token* step_over(const Token* token) { return token + (token->partner > 0 ? token->partner : 0) + 1; }

inline bool ends_statement(const Token* token) {
  return token->is(kStatementEnds) || (token->is(TokenKind::Comma) && token->is_of_arms);
}

/// Whether the expression that starts here is followed by arms in braces.
bool precedes_arms(const Token* subject);

/// Whether these tokens can only be the start of a declaration, as `fn f` and `init {` can.
bool starts_declaration(const Token* token);

}  // namespace relc::syntax

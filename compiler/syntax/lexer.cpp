// The lexer: from text to tokens, with their brackets paired.
#include "compiler/syntax/lexer.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "compiler/base/diagnostics/syntax.def"
#include "compiler/base/utf8.h"
#include "compiler/syntax/brackets.h"
#include "compiler/syntax/limits.h"
#include "runtime/engine/chars.h"

namespace relc::syntax {
namespace {

using rel::is_digit;
using rel::is_name_part;

bool is_ascii(char letter) { return static_cast<unsigned char>(letter) < 0x80; }

bool may_continue_sign(char letter) {
  constexpr std::string_view kLetters = "=<>.?&|:";
  return std::find(kLetters.begin(), kLetters.end(), letter) != kLetters.end();
}

/// A file with this many uses of names that are not ASCII is not Rel, and the rest of it is skipped.
constexpr int kMaxBadNameUses = 100'000;

struct Substitute {
  std::string_view written;
  std::string_view meant;
};

/// No program that is valid holds one of these outside strings and comments. The longer ones come first.
constexpr Substitute kForeignSigns[] = {
    {"===", "=="}, {"!==", "!="}, {"...", "..="}, {"..<", ".."}, {"&&", "and"}, {"||", "or"},
    {"<>", "!="},  {"~=", "!="},  {"=<", "<="},   {"::", "."},   {"!", "not"},
};

/// What word processors and other keyboards put in place of plain signs.
constexpr Substitute kLookalikes[] = {
    {"\u2212", "-"},  {"\u2013", "-"},  {"\u2014", "-"},  {"\u00D7", "*"},  {"\u00F7", "/"}, {"\u2264", "<="},
    {"\u2265", ">="}, {"\u2260", "!="}, {"\u2192", "->"}, {"\u2026", ".."}, {"\u037E", ";"}, {"\uFF1B", ";"},
    {"\uFF0C", ","},  {"\uFF1A", ":"},  {"\uFF08", "("},  {"\uFF09", ")"},  {"\u00A0", " "}, {"\u202F", " "},
    {"\u3000", " "},  {"\u200B", ""},   {"\uFEFF", ""},
};

constexpr std::string_view kForeignQuotes[] = {"\u201C", "\u201D", "\u201E", "\u2018", "\u2019", "'", "`"};

class Lexer {
 public:
  Lexer(const SourceSet& sources, Span range, Diagnostics& diagnostics)
      : text_(std::string_view(sources.file(range.file).text).substr(0, range.end)),
        file_(range.file),
        at_(range.begin),
        diagnostics_(diagnostics),
        error_budget_(diagnostics.error_count() + kMaxSyntaxErrors) {}

  TokenList run() {
    // No token is shorter than a byte, and memory that is never touched costs nothing.
    list_.padded.reserve(text_.size() - at_ + 2 * kTokenPadding);
    list_.padded.assign(kTokenPadding, {.begin = at_, .end = at_});
    if (check_encoding()) {
      while (at_ < text_.size() && !list_.is_cut_short) read_next();
    }
    const uint32_t end = list_.padded.back().end;
    list_.padded.insert(list_.padded.end(), kTokenPadding, {.is_faulty = list_.is_cut_short, .begin = end, .end = end});
    return std::move(list_);
  }

 private:
  char peek(uint32_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  bool looking_at(std::string_view text) const { return text_.substr(at_).starts_with(text); }
  uint32_t line_end() const { return static_cast<uint32_t>(std::min(text_.find('\n', at_), text_.size())); }
  Span taken() const { return {file_, start_, at_}; }
  std::string_view taken_text() const { return text_.substr(start_, at_ - start_); }

  void add(TokenKind kind, bool is_faulty = false) {
    list_.padded.push_back({kind, std::exchange(at_line_start_, false), is_faulty, false, 0, start_, at_});
    if (kClosers.has(kind) && depth_ > 0) --depth_;
    if (kOpeners.has(kind) && ++depth_ > kMaxNesting) stop_at_depth();
  }

  /// The parser would say the same, but only after the whole file was read. It gets the lines before the nest.
  void stop_at_depth() {
    report_too_deep(diagnostics_, taken());
    list_.padded.resize(outermost_line_end_);
    list_.is_cut_short = true;
  }

  template <typename... Arguments>
  Diagnostic& report(const DiagnosticKind& kind, Span span, const Arguments&... arguments) {
    if (diagnostics_.error_count() >= error_budget_) list_.is_cut_short = true;
    return diagnostics_.report(kind, span, arguments...);
  }

  bool check_encoding() {
    const size_t bad = std::min(find_invalid_utf8(text_.substr(at_)), text_.substr(at_).find('\0'));
    if (bad == std::string_view::npos) return true;
    const uint32_t offset = at_ + static_cast<uint32_t>(bad);
    report(diag::kNotText, {file_, offset, offset + 1}).help("save the file as UTF-8");
    list_.is_cut_short = true;
    return false;
  }

  void read_next() {
    start_ = at_;
    const char letter = peek();
    if (letter == ' ' || letter == '\t' || letter == '\f') {
      ++at_;
    } else if (letter == '\n') {
      ++at_;
      end_line();
    } else if (is_digit(letter) || (letter == '.' && is_digit(peek(1)) && !follows_operand())) {
      read_number();
    } else if (is_name_part(letter)) {
      read_word();
    } else if (letter == '"') {
      read_string();
    } else if (letter == '/' && peek(1) == '/') {
      at_ = line_end();
      list_.comments.push_back(taken());
    } else if (letter == '/' && peek(1) == '*') {
      read_block_comment();
    } else if (!read_sign()) {
      read_mistake();
    }
  }

  void end_line() {
    if (std::exchange(at_line_start_, true)) return;
    if (depth_ == 0) outermost_line_end_ = list_.padded.size();
    const uint32_t end = list_.padded.back().end;
    list_.padded.push_back({.kind = TokenKind::LineEnd, .begin = end, .end = end});
  }

  bool follows_operand() const { return list_.padded.back().end == at_ && list_.padded.back().is(kNames | kClosers); }

  /// Takes all that could belong to a number, so that `12px` is one bad number. numbers.cpp judges it.
  void read_number() {
    const bool is_hexadecimal = looking_at("0x");
    for (;; ++at_) {
      const char letter = peek();
      const bool is_point = letter == '.' && peek(1) != '.';
      const bool is_exponent_sign =
          (letter == '-' || letter == '+') && (text_[at_ - 1] | 0x20) == 'e' && !is_hexadecimal && is_digit(peek(1));
      if (!is_name_part(letter) && !is_point && !is_exponent_sign) break;
    }
    add(TokenKind::Number);
  }

  bool at_foreign_letter() const {
    if (is_ascii(peek())) return false;
    if (is_continuation_byte(peek())) return true;
    return find_substitute(kLookalikes) == nullptr && foreign_quote().empty();
  }

  void read_word() {
    bool is_plain = true;
    for (; is_name_part(peek()) || at_foreign_letter(); ++at_) is_plain = is_plain && is_ascii(peek());
    if (!is_plain) note_bad_name();
    add(kind_spelled(taken_text(), TokenKind::Name), !is_plain);
  }

  /// Each is reported once.
  void note_bad_name() {
    if (++bad_name_uses_ > kMaxBadNameUses) list_.is_cut_short = true;
    if (!bad_names_.insert(taken_text()).second) return;
    report(diag::kNonAsciiName, taken(), abridge(taken_text()))
        .note("names are made of `A`-`Z`, `a`-`z`, digits and `_`");
  }

  void read_string() {
    for (++at_; at_ < text_.size() && peek() != '\n' && peek() != '"'; ++at_) {
      if (peek() == '\\' && peek(1) != '\n' && peek(1) != '\0') ++at_;
    }
    const bool is_closed = peek() == '"';
    if (is_closed) {
      ++at_;
    } else {
      report(diag::kUnclosedString, taken()).note("a string is on one line; `\\n` stands for a line end");
    }
    add(TokenKind::String, !is_closed);
  }

  void read_block_comment() {
    const size_t end = text_.find("*/", at_ + 2);
    if (end == std::string_view::npos) {
      report(diag::kUnclosedComment, {file_, at_, at_ + 2}).help("close it with `*/`");
      list_.is_cut_short = true;
      return;
    }
    at_ = static_cast<uint32_t>(end) + 2;
    list_.comments.push_back(taken());
    if (taken_text().find('\n') != std::string_view::npos) end_line();
  }

  template <size_t Rows>
  const Substitute* find_substitute(const Substitute (&table)[Rows]) const {
    for (const Substitute& row : table) {
      if (row.written[0] == peek() && looking_at(row.written)) return &row;
    }
    return nullptr;
  }

  bool read_sign() {
    // Most signs stand alone, and need no search for a longer one.
    const bool may_be_longer = may_continue_sign(peek(1));
    const Substitute* foreign = may_be_longer ? find_substitute(kForeignSigns) : nullptr;
    for (size_t length = may_be_longer ? 3 : 1; length > 0; --length) {
      if (foreign != nullptr && foreign->written.size() >= length) return false;
      const std::string_view text = text_.substr(at_, length);
      const TokenKind kind = kind_spelled(text, TokenKind::Invalid);
      if (kind == TokenKind::Invalid) continue;
      at_ += static_cast<uint32_t>(text.size());
      add(kind);
      return true;
    }
    return false;
  }

  void read_mistake() {
    if (const Substitute* sign = find_substitute(kForeignSigns)) {
      read_substitute(*sign, diag::kForeignSign, sign->written);
    } else if (const Substitute* lookalike = find_substitute(kLookalikes)) {
      read_substitute(*lookalike, diag::kLookalike, describe_code_point(lookalike->written));
    } else if (at_foreign_letter()) {
      read_word();
    } else if (peek() == '#' && !is_digit(peek(1))) {
      report(diag::kForeignSign, {file_, at_, at_ + 1}, "#")
          .fix("a comment begins with `//`", {file_, at_, at_ + 1}, "//");
      at_ = line_end();
    } else if (!read_foreign_string()) {
      read_stray();
    }
  }

  void read_substitute(const Substitute& row, const DiagnosticKind& kind, std::string_view shown) {
    at_ += static_cast<uint32_t>(row.written.size());
    Diagnostic& error = report(kind, taken(), shown);
    if (trim(row.meant).empty()) {
      error.fix(row.meant.empty() ? "remove it" : "write a plain space", taken(), std::string(row.meant));
      return;
    }
    const bool is_word = is_name_part(row.meant[0]);
    const bool space_before = is_word && start_ > 0 && is_name_part(text_[start_ - 1]);
    error.fix(concat("write `", row.meant, "`"), taken(),
              concat(space_before ? " " : "", row.meant, is_word && peek() != ' ' ? " " : ""));
    add(kind_spelled(row.meant, TokenKind::Invalid), true);
  }

  std::string_view foreign_quote() const {
    for (const std::string_view quote : kForeignQuotes) {
      if (quote[0] == peek() && looking_at(quote)) return quote;
    }
    return {};
  }

  /// A string in curly or single quotes ends at the last quote of its line, which steps over apostrophes.
  bool read_foreign_string() {
    const uint32_t inside = at_ + static_cast<uint32_t>(foreign_quote().size());
    if (inside == at_) return false;
    uint32_t closer = 0;
    uint32_t end = 0;
    const uint32_t limit = line_end();
    for (at_ = inside; at_ < limit; ++at_) {
      const size_t length = peek() == '"' ? 1 : foreign_quote().size();
      if (length == 0) continue;
      closer = at_;
      end = at_ + static_cast<uint32_t>(length);
    }
    at_ = end == 0 ? start_ : end;
    if (end == 0) return false;
    report(diag::kForeignQuotes, taken())
        .fix("write straight double quotes", taken(), concat('"', text_.substr(inside, closer - inside), '"'));
    add(TokenKind::String, true);
    return true;
  }

  void read_stray() {
    const std::string_view stray = text_.substr(at_, utf8_length(peek()));
    while (looking_at(stray)) at_ += static_cast<uint32_t>(stray.size());
    Diagnostic& error = report(diag::kStrayCharacter, taken(), describe_code_point(stray));
    if (stray == "#") error.help("`#3` is for the console; in rules, write `3 as T` for the `T` with that ID");
    add(TokenKind::Invalid, true);
  }

  std::string_view text_;
  int32_t file_;
  uint32_t at_;
  uint32_t start_ = 0;
  bool at_line_start_ = true;
  int depth_ = 0;
  size_t outermost_line_end_ = kTokenPadding;
  Diagnostics& diagnostics_;
  int error_budget_;
  std::set<std::string_view> bad_names_;
  int bad_name_uses_ = 0;
  TokenList list_;
};

}  // namespace

TokenList lex(const SourceSet& sources, Span range, Diagnostics& diagnostics) {
  TokenList tokens = Lexer(sources, range, diagnostics).run();
  pair_brackets(tokens, sources, range.file, diagnostics);
  return tokens;
}

void report_too_deep(Diagnostics& diagnostics, Span where) {
  diagnostics.report(diag::kNestedTooDeeply, where, kMaxNesting).help("move the inner parts into functions or locals");
}

int indentation_at(const SourceFile& file, uint32_t offset) {
  const std::string_view line = file.line_text(file.line_of(offset));
  return static_cast<int>(std::min(line.find_first_not_of(" \t"), line.size()));
}

}  // namespace relc::syntax

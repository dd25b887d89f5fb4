// The values of string tokens: escapes, and the expressions in holes.
#include <utility>

#include "compiler/base/diagnostics/syntax.def"
#include "compiler/base/utf8.h"
#include "compiler/syntax/lexer.h"
#include "compiler/syntax/literals.h"
#include "compiler/syntax/rules.h"

namespace relc::syntax {
namespace {

class StringReader {
 public:
  StringReader(Builder& builder, const Token* token)
      : builder_(builder), source_(builder.source().text), token_(token), at_(token->begin + 1), end_(token->end - 1) {}

  Text read(bool has_holes) {
    text_.span = builder_.span(token_);
    text_.pieces.emplace_back();
    while (!token_->is_faulty && at_ < end_) {
      const char letter = source_[at_];
      if (letter == '\\') {
        read_escape();
      } else if (has_holes && (letter == '{' || letter == '}')) {
        read_hole();
      } else {
        text_.pieces.back() += source_[at_++];
      }
    }
    return std::move(text_);
  }

 private:
  Span span(uint32_t begin, uint32_t end) const { return {text_.span.file, begin, end}; }

  void read_escape() {
    constexpr std::string_view kWritten = "\"\\nt{}";
    constexpr std::string_view kMeant = "\"\\\n\t{}";
    const uint32_t start = at_;
    const size_t known = kWritten.find(source_[at_ + 1]);
    at_ += 1 + utf8_length(source_[at_ + 1]);
    if (known != std::string_view::npos) {
      text_.pieces.back() += kMeant[known];
      return;
    }
    builder_.report(diag::kUnknownEscape, span(start, at_), source_.substr(start, at_ - start))
        .note(R"(the escapes are `\"`, `\\`, `\n`, `\t`, `\{` and `\}`)");
  }

  /// Where the `}` is that closes the hole at `at_`, or `end_`. An `if` in a hole has braces of its own.
  uint32_t find_hole_end() const {
    int depth = 0;
    for (uint32_t at = at_; at < end_ && source_[at] != '\\'; ++at) {
      depth += (source_[at] == '{') - (source_[at] == '}');
      if (depth <= 0) return depth == 0 ? at : end_;
    }
    return end_;
  }

  void read_hole() {
    const uint32_t close = find_hole_end();
    if (close == end_) {
      builder_.report(diag::kLoneBrace, span(at_, at_ + 1), source_[at_])
          .fix("to show the brace itself, escape it", span(at_, at_ + 1), concat('\\', source_[at_]));
      at_ = end_;
      return;
    }
    const std::string_view inside = trim(source_.substr(at_ + 1, close - at_ - 1));
    if (inside.empty() || inside.starts_with('{')) {
      builder_.report(diag::kEmptyHole, span(at_, close + 1))
          .help(R"(write the value in the braces, as in `{score}`, or `\{` and `\}` for the braces themselves)");
    } else {
      text_.holes.push_back(
          parse_hole(builder_, lex(builder_.sources(), span(at_ + 1, close), builder_.diagnostics())));
      text_.pieces.emplace_back();
    }
    at_ = close + 1;
  }

  Builder& builder_;
  std::string_view source_;
  const Token* token_;
  uint32_t at_;
  uint32_t end_;
  Text text_;
};

}  // namespace

void read_text(Builder& builder, Stmt& statement, const Token* token) {
  statement.text = StringReader(builder, token).read(true);
}

void read_plain_string(Builder& builder, Decl& declaration, const Token* token) {
  declaration.string = StringReader(builder, token).read(false).pieces.front();
  declaration.name.span = builder.span(token);
  declaration.is_broken = token->is_faulty && declaration.kind == DeclKind::Import;
}

void read_table_path(Builder& builder, Decl& declaration, const Token* token) {
  declaration.string = StringReader(builder, token).read(false).pieces.front();
  declaration.table = builder.span(token);
  declaration.is_broken = token->is_faulty;
}

void read_string_value(Builder& builder, Expr& literal, const Token* token) {
  Text text = StringReader(builder, token).read(true);
  if (!text.holes.empty()) {
    builder.report(diag::kMisplacedString, text.span).help("show the values where the text is used, in its `print`");
  } else if (!token->is_faulty) {
    literal.kind = ExprKind::String;
    literal.string = std::move(text.pieces.front());
  }
}

}  // namespace relc::syntax

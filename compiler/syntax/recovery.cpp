// After a syntax error: reports it once, keeps what is known of the node, and finds where to go on.
#include "compiler/syntax/recovery.h"

#include <algorithm>
#include <utility>

#include "compiler/base/diagnostics/syntax.def"
#include "compiler/syntax/habits.h"
#include "compiler/syntax/lexer.h"

namespace relc::syntax {
namespace {

constexpr TokenSet kLocalWords = {TokenKind::Let, TokenKind::Var};

std::string describe_found(const Builder& builder, const Token* token) {
  if (token->is(TokenKind::EndOfText)) return "nothing more";
  if (token->is(TokenKind::LineEnd)) return "the end of the line";
  if (token->is(TokenKind::String)) return "a string";
  return concat('`', abridge(builder.text(token)), '`');
}

/// The last `(` or `[` before the mistake that has no partner.
const Token* find_unclosed(const Mistake& mistake) {
  for (const Token* token = mistake.at; token-- != mistake.start;) {
    if (token->is(kOpeners) && token->partner == 0) return token;
    if (token->partner < 0) token += token->partner;
    if (token <= mistake.start) break;
  }
  return nullptr;
}

/// Whether the lexer has said what is wrong here. Inner blocks have reported their own mistakes.
bool is_reported(const Mistake& mistake) {
  for (const Token* token = mistake.start; token <= mistake.at; ++token) {
    if (token->is_faulty) return true;
    if (token->is(TokenKind::LeftBrace) && token + token->partner < mistake.at) token += token->partner;
  }
  // A missing opening quote shows as a string that is never closed, later in the line.
  const Token* last = mistake.at;
  while (mistake.expected == "a string" && !last[1].is({TokenKind::LineEnd, TokenKind::EndOfText}) && !last->is_faulty)
    ++last;
  return last->is_faulty;
}

bool begins_wrapped_line(const Token* token) {
  return token[-1].is(TokenKind::LineEnd) &&
         token[-2].is(kBinarySigns | kAssignmentSigns | TokenKind::And | TokenKind::Or);
}

void report_plainly(Builder& builder, const Mistake& mistake) {
  const Token* at = mistake.at;
  const Token* unclosed = find_unclosed(mistake);
  if (unclosed != nullptr && at->is(kStatementEnds | TokenKind::LeftBrace)) {
    builder.report(diag::kUnclosedBracket, builder.span(unclosed), builder.text(unclosed))
        .help(unclosed->is(TokenKind::LeftParen) ? "close it with `)`" : "close it with `]`");
    return;
  }
  if (unclosed == nullptr && at->is(kClosers) && at->partner == 0) {
    builder.report(diag::kUnopenedBracket, builder.span(at), builder.text(at)).fix("remove it", builder.span(at), "");
    return;
  }
  // What is missing at the end of a line is shown there, not on the next.
  std::string_view expected = mistake.expected;
  if (at > mistake.start && begins_wrapped_line(at)) {
    at -= 1;
  } else if (at - 1 > mistake.start && begins_wrapped_line(at - 1) && starts_declaration(at - 1)) {
    at -= 2;
    expected = "an expression";
  }
  Diagnostic& error = builder.report(diag::kUnexpectedToken, builder.span(at), expected, describe_found(builder, at));
  if (unclosed != nullptr && at->is(kClosers)) error.label(builder.span(unclosed), "to close this");
}

/// Returns the name that the broken text was meant to declare, if it can tell.
const Token* report(Builder& builder, const Mistake& mistake, Place place) {
  if (is_reported(mistake)) return nullptr;
  const Habit habit = explain_habit(builder, mistake, place);
  if (!habit.is_reported) report_plainly(builder, mistake);
  return habit.declared;
}

/// Whether the line that `next` begins belongs to a broken statement whose first line is indented by `indentation`.
bool continues_statement(const Builder& builder, const Token* next, int indentation) {
  using enum TokenKind;
  if (next->is({RightBrace, EndOfText})) return false;
  return next->is({Else, LeftBrace, And, Or, Coalesce, Where, RightParen, RightBracket}) ||
         (next->is(End) && next[1].is(LineEnd)) || indentation_at(builder.source(), next->begin) > indentation;
}

const Token* skip_statement(const Builder& builder, const Mistake& mistake) {
  const int indentation = indentation_at(builder.source(), mistake.start->begin);
  for (const Token* token = step_over(mistake.start);; token = step_over(token)) {
    if (token->is({TokenKind::RightBrace, TokenKind::EndOfText})) return token;
    if (token + 1 < mistake.at) continue;
    if (token->is(TokenKind::Semicolon) && token[1].is(kLocalWords)) return token;
    if (token->is(TokenKind::LineEnd) && !continues_statement(builder, token + 1, indentation)) return token;
  }
}

const Token* skip_declaration(const Builder& builder, const Mistake& mistake) {
  for (const Token* token = step_over(mistake.start);; token = step_over(token)) {
    if (token->is(TokenKind::EndOfText)) return token;
    if (!token->is(kSeparators)) continue;
    const Token* next = token + 1;
    if (starts_declaration(next)) return token;
    const bool may_be_habit = next->starts_line && next >= mistake.at && next->is(kWords) && next[1].is(kNames);
    if (may_be_habit && indentation_at(builder.source(), next->begin) == 0) return token;
  }
}

bool declares_no_name(DeclKind kind) {
  return kind == DeclKind::Init || kind == DeclKind::EndWhen || kind == DeclKind::Test || kind == DeclKind::Import ||
         kind == DeclKind::Renamed || kind == DeclKind::Handler || kind == DeclKind::Flow || kind == DeclKind::Players;
}

/// What is left of a declaration whose block was closed too early, or more of a text that is not Rel.
bool is_debris(Builder& builder, const Mistake& mistake) {
  const auto& earlier = builder.file().declarations;
  if (mistake.expected != kDeclaration || earlier.empty()) return false;
  const Decl& last = *earlier.back();
  if (last.kind == DeclKind::Error && last.name.empty()) return !is_foreign_declaration(builder, mistake.start);
  const auto& reports = builder.diagnostics().all();
  const bool had_error = !reports.empty() && reports.back().span.file == last.span.file &&
                         reports.back().span.begin >= last.span.begin && reports.back().span.begin <= last.span.end;
  return had_error &&
         (mistake.start->is(TokenKind::RightBrace) || indentation_at(builder.source(), mistake.start->begin) > 0);
}

}  // namespace

const Token* recover(Builder& builder, Stmt& statement, const Mistake& mistake) {
  const Token* declared = report(builder, mistake, Place::Block);
  const Name name = declared != nullptr ? builder.name(declared) : statement.name;
  statement = {};
  if (!name.empty()) {
    statement.kind = StmtKind::Var;
    statement.name = name;
    statement.values = {builder.error_expression(builder.span(mistake.at))};
  }
  return skip_statement(builder, mistake);
}

const Token* recover(Builder& builder, Decl& declaration, const Mistake& mistake) {
  const Token* declared = is_debris(builder, mistake) ? nullptr : report(builder, mistake, Place::TopLevel);
  if (declared != nullptr) declaration.name = builder.name(declared);
  declaration = {.kind = declaration.kind, .is_broken = true, .name = declaration.name};
  if (declaration.name.empty() && !declares_no_name(declaration.kind)) declaration.kind = DeclKind::Error;
  return skip_declaration(builder, mistake);
}

const Token* recover(Builder& builder, Argument& hole, const Mistake& mistake) {
  report(builder, mistake, Place::Hole);
  hole.value = builder.error_expression(builder.span(mistake.at));
  return mistake.at;
}

}  // namespace relc::syntax

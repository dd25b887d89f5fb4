// Recognises habits from other languages in text that did not parse, and says how Rel writes the same.
#include "compiler/syntax/habits.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "compiler/base/diagnostics/syntax.def"

namespace relc::syntax {
namespace {

struct ForeignWords {
  std::string_view words;  ///< With spaces between them.
  std::string_view meant;  ///< The word to put in their place; if there is none, `advice` is all.
  std::string_view advice;
};

constexpr std::string_view kMatchForm = "write `match x { 1 => …, 2 | 3 => …, _ => … }`";

constexpr ForeignWords kStatementWords[] = {
    {"loop do until", "", "the loops are `while c { … }`, `for x in … { … }` and `repeat n { … }`"},
    {"switch case", "", kMatchForm},
    {"throw raise", "", "to refuse, write `require false, \"reason\"`"},
    {"foreach", "for"},
    {"elif elseif elsif", "else if"},
    {"assert", "require"},
    {"delete del destroy remove unlink", "erase"},
    {"local auto", "var"},
    {"val", "let"},
};

constexpr ForeignWords kDeclarationHabits[] = {
    {"def func function fun proc void", "",
     "write `fn` for a pure function, and `transaction` for one that changes the world"},
    {"struct", "record"},
    {"class entity component", "kind"},
    {"var local static", "global"},
    {"let val constant", "const"},
    {"use include using", "import"},
    {"typedef alias", "type"},
    {"pub public export", "", "leave it out: all but a `private transaction` is public"},
};

constexpr ForeignWords kInnerWords[] = {
    {"elif elseif elsif", "else if"},
    {"mod", "%"},
    {"div", "/"},
    {"xor", "^"},
    {"instanceof", "is"},
    {"then do", "", "a block is written in braces: `{ … }`"},
    {"step", "", "a range goes up by 1: scale the variable inside the loop"},
    {"order orderby sorted", "", "to take elements in order, write `for x in source by key`"},
};

bool is_among(std::string_view words, std::string_view word) {
  const std::vector<std::string_view> known = split(words, ' ');
  return std::find(known.begin(), known.end(), word) != known.end();
}

template <size_t Rows>
const ForeignWords* find_words(const ForeignWords (&table)[Rows], std::string_view word) {
  for (const ForeignWords& row : table) {
    if (is_among(row.words, word)) return &row;
  }
  return nullptr;
}

class HabitFinder {
  using enum TokenKind;

 public:
  HabitFinder(Builder& builder, const Mistake& mistake)
      : builder_(builder), start_(mistake.start), at_(mistake.at), expected_(mistake.expected) {}

  Habit find(Place place) {
    const bool found = (place == Place::TopLevel && (declaration_start() || signature() || declaration_form())) ||
                       (place == Place::Block && (local_declaration() || statement_start() || statement_form())) ||
                       operator_habit() || punctuation() || misplaced_word();
    return {found, declared_};
  }

 private:
  std::string_view text(const Token* token) const { return builder_.text(token); }
  Span span(const Token* token) const { return builder_.span(token); }
  Span through(const Token* first, const Token* last) const { return builder_.span(first, last + 1); }
  std::string_view between(const Token* open, const Token* close) const {
    return builder_.sources().text(builder_.span(open + 1, close));
  }
  static bool is_pair(const Token* first, TokenKind a, TokenKind b) {
    return first->is(a) && first[1].is(b) && first->end == first[1].begin;
  }

  bool advise(Span where, std::string_view form, std::string_view advice) {
    builder_.report(diag::kForeignForm, where, form).help(std::string(advice));
    return true;
  }

  bool replace(Span where, std::string_view form, std::string advice, std::string replacement) {
    builder_.report(diag::kForeignForm, where, form).fix(std::move(advice), where, std::move(replacement));
    return true;
  }

  bool replace(Span where, std::string_view meant) {
    return replace(where, concat('`', builder_.sources().text(where), '`'), concat("write `", meant, '`'),
                   std::string(meant));
  }

  bool foreign_word(const ForeignWords* row, const Token* word) {
    if (row == nullptr) return false;
    return row->meant.empty() ? advise(span(word), concat('`', text(word), '`'), row->advice)
                              : replace(span(word), row->meant);
  }

  bool declaration_start() {
    if (expected_ != kDeclaration) return false;
    if (at_[1].is(kNames) && !starts_declaration(at_ + 1)) declared_ = at_ + 1;
    if (foreign_word(find_words(kDeclarationHabits, text(at_)), at_)) return true;
    std::vector<std::string_view> words;
    for (int kind = static_cast<int>(Action); kDeclarationWords.has(TokenKind(kind)); ++kind) {
      words.push_back(spelling(TokenKind(kind)));
    }
    const bool is_name = at_->is(kNames);
    if (declared_ != nullptr && looks_like_type(at_) && at_[2].is(kStatementEnds | Assign))
      return type_first("global ", at_);
    if (is_name && at_[1].is(kNames | String | LeftBrace) && !nearest_name(text(at_), words).empty()) {
      builder_.report(diag::kUnexpectedToken, span(at_), expected_, concat('`', text(at_), '`'))
          .suggest(text(at_), words);
      return true;
    }

    declared_ = is_name && at_[1].is({Assign, Colon}) ? at_ : nullptr;
    if (!at_->is(kReservedWords) && !(is_name && at_[1].is(kAssignmentSigns | TokenSet{LeftParen, Dot, LeftBracket}))) {
      return false;
    }
    builder_.report(diag::kStatementAtTopLevel, span(at_))
        .help(declared_ != nullptr ? "to declare it, write `global` or `const` before it"
                                   : "put it in `init { … }`, or in a transaction");
    return true;
  }

  bool looks_like_type(const Token* word) const {
    const std::string_view name = text(word);
    return word->is(Name) &&
           ((name[0] >= 'A' && name[0] <= 'Z') || is_among("int fixed float bool object vec2 vec3", name));
  }

  /// `int x`, where `x: int` is meant.
  bool type_first(std::string_view keyword, const Token* type) {
    return replace(through(type, type + 1), "types before names", "the type follows the name",
                   concat(keyword, text(type + 1), ": ", text(type)));
  }

  bool signature() {
    if (expected_ == "`:`" && at_->is(kNames) && looks_like_type(at_ - 1)) return type_first("", at_ - 1);
    const bool is_function = start_[start_->is(Private)].is({Fn, Transaction, Action});
    if (is_function && at_->is(Colon) && at_[-1].is(RightParen) && at_[1].is(kNames | LeftBracket | Number)) {
      return replace(span(at_), "`:` before a result type", "write `->`", " ->");
    }
    if (is_function && expected_ == "`(`" && at_->is({LeftBrace, Assign, Arrow})) {
      builder_.report(diag::kMissingParameters, span(at_ - 1), text(at_ - 1))
          .fix("write `()` if it has none", span(at_ - 1), concat(text(at_ - 1), "()"));
      return true;
    }
    if (is_function && at_->is(Assign) && expected_ == "`,` or `)`") {
      return advise(span(at_), "default arguments", "write a second function that passes the value");
    }
    if (expected_ == "`,` or a line end" && at_->is(Semicolon)) {
      return replace(span(at_), "`;` between fields or members", "write `,`, or begin a new line", ",");
    }
    if (start_->is(Enum) && at_->is(Assign) && expected_ == "`,` or a line end") {
      return advise(span(at_), "numbered members",
                    "give the enum a field: `enum Coin(value: int) { penny(1), dime(10) }`");
    }
    return false;
  }

  bool declaration_form() {
    if (expected_ == "`:`" && at_->is({Assign, Comma, RightParen, RightBrace, LineEnd})) {
      builder_.report(diag::kMissingType, span(at_ - 1), text(at_ - 1))
          .help(concat("write it after a colon, as in `", text(at_ - 1), ": int`"));
      return true;
    }
    if (expected_ == "`:`" && at_->is(kNames) && at_[-1].is({Let, Var})) {
      return replace(through(at_ - 1, at_), concat('`', text(at_ - 1), "` before a field"), "leave it out",
                     std::string(text(at_)));
    }
    if (expected_ == "`:`" && at_->is(kNames) && at_[1].is(LeftParen)) {
      return advise(span(at_), "methods", "write a `formula` among the fields, or a function that takes the object");
    }
    if (start_->is(Kind) && at_ == start_ + 2 && (at_->is(Colon) || text(at_) == "extends")) {
      return advise(span(at_), "inheritance",
                    "put what kinds share in a relation: `relation health(of: object) { … }`");
    }
    if (start_->is(Event) && at_ == start_ + 2 && at_->is(LeftBrace)) {
      return advise(span(at_), "braces after an event", "write `event Ate(who: Frog, amount: int)`");
    }
    if (start_->is(Test) && at_ == start_ + 1 && at_->is(kNames)) {
      return replace(span(at_), "bare names for tests", "put it in quotes", concat('"', text(at_), '"'));
    }
    if (start_->is({Invariant, Conserve}) && at_ <= start_ + 2 && !at_->is(kStatementEnds | Colon)) {
      return advise(span(start_), concat('`', text(start_), "` without a name"),
                    concat("write `", text(start_), " name = …`"));
    }
    return false;
  }

  bool local_declaration() {
    if (start_->is(Let) && text(start_ + 1) == "mut" && start_[2].is(kNames)) {
      declared_ = start_ + 2;
      return replace(through(start_, start_ + 1), "var");
    }
    if (!start_->is(kNames)) return false;
    if (is_pair(start_ + 1, Colon, Assign)) {
      declared_ = start_;
      return replace(through(start_, start_ + 2), "`:=`", "declare it with `let` or `var`",
                     concat("var ", text(start_), " ="));
    }
    if (!start_[1].is(kNames) || at_ != start_ + 1) return false;
    if (start_->is(kDeclarationWords)) {
      declared_ = start_->is({Const, Global}) ? at_ : nullptr;
      Diagnostic& error = builder_.report(diag::kDeclarationInBlock, span(start_), text(start_));
      if (declared_ != nullptr) error.fix("for a local, write `let` or `var`", span(start_), "let");
      return true;
    }
    if (!at_[1].is({Assign, Colon})) return false;
    declared_ = at_;
    return foreign_word(find_words(kStatementWords, text(start_)), start_) ||
           (looks_like_type(start_) && type_first("var ", start_));
  }

  bool statement_start() {
    if (start_->is(Match) && at_ == start_ + 1 && at_->is(kWords | Number)) {
      return advise(span(start_), "`match` without `=>` in its arms", kMatchForm);
    }
    if (start_->is(Name)) return foreign_word(find_words(kStatementWords, text(start_)), start_);
    if (at_ != start_) return false;
    if (is_pair(at_, Plus, Plus)) return advise(through(at_, at_ + 1), "`++`", "write `x += 1`");
    if (at_->is(kBinarySigns | Dot)) {
      builder_.report(diag::kOperatorStartsLine, span(at_), text(at_))
          .help(at_->is(Dot) ? "put the whole expression in parentheses" : "put it at the end of the line before");
      return true;
    }
    return false;
  }

  bool statement_form() {
    const Token* close = start_ + 1 + start_[1].partner;
    const bool has_parentheses = start_[1].is(LeftParen) && start_[1].partner > 0;
    const bool is_wrapped_for = start_->is(For) && start_[3].is(In);
    if (has_parentheses && (start_->is({Print, Require}) || is_wrapped_for) && at_ < close &&
        at_->is({LeftParen, Comma})) {
      if (start_->is(Print) && !(start_[2].is(String) && close == start_ + 3)) return print_value();
      return replace(through(start_ + 1, close), concat("parentheses after `", text(start_), '`'), "leave them out",
                     concat(start_->end == start_[1].begin ? " " : "", between(start_ + 1, close)));
    }
    if (start_->is(Print) && at_ <= start_ + 2 && !at_->is(kStatementEnds)) return print_value();
    if (start_->is(For) && (has_parentheses || start_[2].is(Assign))) {
      return advise(span(start_), "counting `for`", "write `for i in 0..n { … }`");
    }
    if (start_->is(For) && at_ == start_ + 2 && (at_->is(Colon) || text(at_) == "of")) {
      return replace(span(at_), concat('`', text(at_), "` in a `for`"), "write `in`",
                     at_[-1].end == at_->begin ? " in" : "in");
    }
    if (start_->is(Require) && expected_ == kEndOfStatement && at_[at_->is(Else)].is(String)) {
      const Span gap = {span(at_).file, at_[-1].end, at_[at_->is(Else)].begin};
      builder_.report(diag::kUnexpectedToken, span(at_), "`,`", at_->is(Else) ? "`else`" : "a string")
          .fix("a comma comes before the reason", gap, ", ");
      return true;
    }
    if (start_->is(Try) && at_->is(LeftBrace)) {
      return advise(span(start_), "`try` blocks", "`try t(…)` calls a transaction, and is `false` if it was refused");
    }
    return false;
  }

  bool print_value() {
    return advise(span(start_), "`print` of bare values", "put the values in the string: `print \"score {score}\"`");
  }

  bool operator_habit() {
    if (is_pair(at_ - 1, Plus, Plus)) return replace(through(at_ - 1, at_), "`++`", "write `+= 1`", " += 1");
    if (is_pair(at_ - 2, Minus, Minus) && at_->is(kStatementEnds)) {
      return replace(through(at_ - 2, at_ - 1), "`--`", "write `-= 1`", " -= 1");
    }
    if (is_pair(at_ - 1, Star, Star)) return advise(through(at_ - 1, at_), "`**`", "write `pow(x, n)`");
    if (at_->is(FatArrow) && start_->is(Fn) && expected_.ends_with("`=`")) return replace(span(at_), "=");
    if (at_->is(FatArrow) && !is_among_arms()) {
      return advise(span(at_), "`=>` outside the arms of a `match` or `ask`",
                    "a short function is `fn f(x: int) = …`, and \"at least\" is `>=`");
    }
    if (expected_ == "`=>`" && at_->is({Arrow, Colon})) return replace(span(at_), "=>");
    if (expected_ == "`=>`" && at_->is(If)) return replace(span(at_), "`if` after a pattern", "write `where`", "where");
    if (expected_ == "`=>`" && at_->is(Comma)) return replace(span(at_), "`,` between patterns", "write `|`", " |");
    if (expected_ == "a pattern or `}`" && at_->is(Else)) return replace(span(at_), "_");
    if (at_->is(Question) && at_[1].is(Dot)) return advise(through(at_, at_ + 1), "`?.`", "write `a.b ?? fallback`");
    if (at_->is(Question)) return advise(span(at_), "`c ? a : b`", "write `if c { a } else { b }`");
    if (at_[-1].is(Is) && at_->is(Not))
      return advise(through(at_ - 1, at_), "`is not`", "write `not (x is T)`, or `x != none`");
    if (at_[-1].is(Is) && at_->is(None)) return replace(through(at_ - 1, at_), "== none");
    if (at_[at_->is(Not)].is(In) && at_[-1].is(kNames | kClosers | Number)) {
      return advise(span(at_), "`in` test", "write `any(y == x for y in …)`, or two comparisons for a range");
    }
    if (at_->is(Assign) && is_in_condition())
      return replace(span(at_), "assignment inside an expression", "to compare, write `==`", "==");
    if (at_->is(Assign) && expected_ == "`,` or `)`" && at_[-2].is({LeftParen, Comma})) {
      return replace(through(at_ - 1, at_), "`=` in an argument", "a named argument is `name: value`",
                     concat(text(at_ - 1), ':'));
    }
    return false;
  }

  bool is_among_arms() const {
    return std::any_of(start_, at_, [](const Token& token) { return token.is(LeftBrace) && token.is_of_arms; });
  }

  bool is_in_condition() const {
    return start_->is({If, While, Require, Expect, End, Invariant}) && at_ > start_ + 1 && expected_ != "`,` or `)`" &&
           at_[-1].is(kWords | kClosers | Number);
  }

  bool punctuation() {
    if (at_->is(Colon) && expected_.starts_with("`{`")) {
      return advise(span(at_), "`:` before a block", "a block is written in braces: `{ … }`");
    }
    if (at_->is(Comma) && expected_ == "`)`") return advise(span(at_), "tuples", "an array is written `[1, 2]`");
    if (at_->is(Comma) && expected_ == "`]`") {
      return advise(span(at_), "`,` between dimensions", "nest the arrays: `[[int; 3]; 3]` and `a[i][j]`");
    }
    if (at_->is(DotDot) && at_[-1].is(Semicolon)) {
      return replace(span(at_), "`..` before a list's capacity", "a list of up to N elements is `[T; ..=N]`", "..=");
    }
    if ((expected_ == "a type" && at_->is(kNames)) || (expected_ == "`;`" && at_->is({RightBracket, Comma}))) {
      return advise(span(at_), at_->is(kNames) ? "generic types" : "arrays without `; LENGTH`",
                    "write `[T; N]` for N values, `[T; ..=N]` for up to N, and a `kind` for any number");
    }
    if (at_[-1].is(LeftBracket) && at_->is(RightBracket) && expected_ == "an expression") {
      builder_.report(diag::kEmptyIndex, through(at_ - 1, at_))
          .note("an array's type is written `[int; 3]`, and a list's `[int; ..=3]`");
      return true;
    }
    if (at_->is(LeftBrace) && at_[-2].is(Spawn))
      return advise(span(at_), "braces after `spawn`", "write `spawn Frog(health: 7)`");
    return false;
  }

  bool misplaced_word() {
    if (at_->is(Name) && foreign_word(find_words(kInnerWords, text(at_)), at_)) return true;
    if (at_->is(kNames) && text(at_ - 1) == "new") return replace(span(at_ - 1), "spawn");
    if (at_->is(If) && at_[-1].is(kNames | kClosers | Number)) {
      if (follows_for()) return replace(span(at_), "`if` after a source", "write `where`", "where");
      return advise(span(at_), "`if` after a value", "write `if c { a } else { b }`");
    }
    if (expected_.starts_with("`{`") && start_->is({If, For, Repeat, While}) && at_->is(kWords)) {
      return advise(span(at_), "blocks without braces", "put even one statement in `{ … }`");
    }
    if (expected_ == "`else`") {
      builder_.report(diag::kMissingElse, span(at_ - 1)).note("it needs a value when the condition is false too");
      return true;
    }
    if (at_->is(kReservedWords) && (expected_ == "a name" || expected_.starts_with("a parameter")) &&
        at_[1].is({Assign, Colon, LeftParen, LeftBrace, In})) {
      builder_.report(diag::kReservedWord, span(at_), text(at_))
          .fix("choose another name", span(at_), concat(text(at_), '_'));
      return true;
    }
    return false;
  }

  bool follows_for() const {
    for (const Token* token = at_ - 1; token >= start_ && !token->is(kOpeners); --token) {
      if (token->is(For)) return true;
      token += std::min(token->partner, 0);
    }
    return false;
  }

  Builder& builder_;
  const Token* start_;
  const Token* at_;
  std::string_view expected_;
  const Token* declared_ = nullptr;
};

}  // namespace

Habit explain_habit(Builder& builder, const Mistake& mistake, Place place) {
  return HabitFinder(builder, mistake).find(place);
}

bool is_foreign_declaration(const Builder& builder, const Token* start) {
  return find_words(kDeclarationHabits, builder.text(start)) != nullptr;
}

}  // namespace relc::syntax

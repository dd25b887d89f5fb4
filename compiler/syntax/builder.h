// What the grammar's actions call to make the tree.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "compiler/base/diagnostics.h"
#include "compiler/base/source.h"
#include "compiler/syntax/token.h"
#include "compiler/syntax/tree.h"

namespace relc::syntax {

/// Thrown, after a report, to give up on the rest of the file.
struct GiveUp {};

/// The ways in which the grammar recurses. Each has its own limit.
enum class Depth : uint8_t { Nesting, ElseIf };

class Builder {
 public:
  Builder(const SourceSet& sources, int32_t index, File& file, Diagnostics& diagnostics);

  const SourceSet& sources() const { return sources_; }
  const SourceFile& source() const { return sources_.file(index_); }
  File& file() { return file_; }
  Diagnostics& diagnostics() { return diagnostics_; }

  Span span(const Token* token) const { return {index_, token->begin, token->end}; }
  /// From `first` up to `end`, which is left out.
  Span span(const Token* first, const Token* end) const;
  std::string_view text(const Token* token) const { return sources_.text(span(token)); }
  Name name(const Token* token) const { return {text(token), span(token)}; }

  template <typename... Arguments>
  Diagnostic& report(const DiagnosticKind& kind, Span where, const Arguments&... arguments) {
    if (diagnostics_.error_count() >= error_budget_) throw GiveUp();
    return diagnostics_.report(kind, where, arguments...);
  }

  void descend(Depth depth, const Token* at);
  void ascend(Depth depth) { --depths_[static_cast<int>(depth)]; }
  /// Gives up after too many, reported or not.
  void count_recovery();
  void check_height(size_t height, Span at);

  /// Moves an expression, whose spans are set, into the file.
  Expr* keep(Expr&& expression);
  const Expr* error_expression(Span where) { return keep({.span = where, .at = where}); }
  /// A name or a range, read as an expression before it was known to be one.
  void make_type(Type& type, const Expr* expression);

  // Each finishes a node that was read from the tokens `first` up to `end`.
  Expr* finish(Expr& expression, const Token* first, const Token* end);
  const Type* finish(Type& type, const Token* first, const Token* end);
  const Stmt* finish(Stmt& statement, const Token* first, const Token* end);
  const Decl* finish(Decl& declaration, const Token* first, const Token* end);
  Field finish(Field& field, const Token* first, const Token* end);
  Member finish(Member& member, const Token* first, const Token* end);
  Clause finish(Clause& clause, const Token* first, const Token* end) const;
  Block finish(Block& block, const Token* first, const Token* end);
  Arm finish(Arm& arm, const Token* first, const Token* end);
  Secrecy finish(Secrecy& secrecy, const Token* first, const Token* end) const {
    return {secrecy.condition, span(first, end)};
  }
  static Argument finish(Argument& argument, const Token*, const Token*) { return argument; }

 private:
  std::string doc_before(const Token* token) const;
  void make_aggregate(Expr& call);

  const SourceSet& sources_;
  int32_t index_;
  File& file_;
  Diagnostics& diagnostics_;
  int error_budget_;
  int recoveries_ = 0;
  int depths_[2] = {};
};

}  // namespace relc::syntax

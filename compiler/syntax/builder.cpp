// What the grammar's actions call to make the tree.
#include "compiler/syntax/builder.h"

#include <algorithm>
#include <utility>

#include "compiler/base/diagnostics/syntax.def"
#include "compiler/syntax/lexer.h"
#include "compiler/syntax/limits.h"

namespace relc::syntax {
namespace {

int32_t height_of(const Expr& expression) {
  int32_t highest = 0;
  const auto take = [&](const Expr* child) { highest = std::max(highest, child == nullptr ? 0 : child->height); };
  for (const Expr* operand : expression.operands) take(operand);
  for (const Argument& argument : expression.arguments) take(argument.value);
  for (const Clause& clause : expression.clauses) {
    for (const Expr* part : {clause.source, clause.filter, clause.key, clause.limit}) take(part);
  }
  for (const Arm& arm : expression.arms) {
    for (const Expr* pattern : arm.patterns) take(pattern);
    take(arm.guard);
    take(arm.value);
  }
  // Later stages nest a loop for each clause.
  return highest + 1 + static_cast<int32_t>(expression.clauses.size());
}

}  // namespace

Builder::Builder(const SourceSet& sources, int32_t index, File& file, Diagnostics& diagnostics)
    : sources_(sources),
      index_(index),
      file_(file),
      diagnostics_(diagnostics),
      error_budget_(diagnostics.error_count() + kMaxSyntaxErrors) {}

Span Builder::span(const Token* first, const Token* end) const {
  return {index_, first->begin, std::max(first->begin, end[-1].end)};
}

void Builder::descend(Depth depth, const Token* at) {
  const bool is_nesting = depth == Depth::Nesting;
  const int limit = is_nesting ? kMaxNesting : kMaxElseIfs;
  if (++depths_[static_cast<int>(depth)] <= limit) return;
  if (is_nesting) {
    report_too_deep(diagnostics_, span(at));
  } else {
    report(diag::kTooManyElseIfs, span(at), limit).help("put the cases in a constant array");
  }
  throw GiveUp();
}

void Builder::count_recovery() {
  if (++recoveries_ > kMaxSyntaxErrors) throw GiveUp();
}

void Builder::check_height(size_t height, Span at) {
  if (height <= kMaxTreeHeight) return;
  report(diag::kChainTooLong, at, kMaxTreeHeight).help("split it up with `let`, or use `sum`, `any` or `all`");
  throw GiveUp();
}

Expr* Builder::keep(Expr&& expression) {
  expression.height = height_of(expression);
  check_height(expression.height, expression.at);
  return &file_.expr_nodes.emplace_back(std::move(expression));
}

void Builder::make_type(Type& type, const Expr* expression) {
  if (expression->kind == ExprKind::Name) {
    type.kind = TypeKind::Named;
    type.name = expression->name;
  } else if (expression->kind == ExprKind::Range) {
    type.kind = TypeKind::Range;
    type.range = expression;
  } else if (expression->kind != ExprKind::Error) {
    Diagnostic& error = report(diag::kNotAType, expression->span, abridge(sources_.text(expression->span)));
    if (expression->kind == ExprKind::Index) {
      error.fix("an array type is written `[T; N]`", expression->span,
                concat('[', sources_.text(expression->operands[0]->span), "; ",
                       sources_.text(expression->operands[1]->span), ']'));
    } else {
      error.note("a type is a name, a range such as `0..9`, or an array such as `[int; 3]`");
    }
  }
}

void Builder::make_aggregate(Expr& call) {
  const Argument& element = call.arguments.front();
  const bool is_alone = call.arguments.size() == 1 && element.name.empty();
  if (is_alone) {
    call.operands = {element.value};
    call.arguments.clear();
  } else {
    report(diag::kClauseAmongArguments, call.clauses.front().span, call.name.text);
  }
  call.kind = is_alone ? ExprKind::Aggregate : ExprKind::Error;
}

Expr* Builder::finish(Expr& expression, const Token* first, const Token* end) {
  expression.span = span(first, end);
  if (!expression.at.valid()) expression.at = expression.name.span.valid() ? expression.name.span : expression.span;
  if (expression.kind == ExprKind::Call && !expression.clauses.empty()) make_aggregate(expression);
  return keep(std::move(expression));
}

const Type* Builder::finish(Type& type, const Token* first, const Token* end) {
  type.span = span(first, end);
  return &file_.type_nodes.emplace_back(type);
}

const Stmt* Builder::finish(Stmt& statement, const Token* first, const Token* end) {
  statement.span = span(first, end);
  if (!statement.at.valid()) statement.at = span(first);
  if (statement.kind == StmtKind::Assign && statement.places.size() != statement.values.size()) {
    report(diag::kUnevenAssignment, statement.at, counted(statement.places.size(), "place"),
           counted(statement.values.size(), "value"));
    statement.kind = StmtKind::Error;
  }
  return &file_.stmt_nodes.emplace_back(std::move(statement));
}

const Decl* Builder::finish(Decl& declaration, const Token* first, const Token* end) {
  declaration.span = span(first, end);
  declaration.doc = doc_before(first);
  if (!declaration.name.span.valid()) declaration.name.span = span(first);
  if (declaration.is_private && declaration.kind != DeclKind::Transaction) {
    if (!declaration.is_broken) {
      report(diag::kMisplacedPrivate, span(first)).fix("remove it", {index_, first->begin, first[1].begin}, "");
    }
    declaration.is_private = false;
  }
  return file_.declarations.emplace_back(&file_.decl_nodes.emplace_back(std::move(declaration)));
}

Field Builder::finish(Field& field, const Token* first, const Token* end) {
  field.span = span(first, end);
  field.doc = doc_before(first);
  return std::move(field);
}

Member Builder::finish(Member& member, const Token* first, const Token* end) {
  member.span = span(first, end);
  member.doc = doc_before(first);
  return std::move(member);
}

Arm Builder::finish(Arm& arm, const Token* first, const Token* end) {
  arm.span = span(first, end);
  arm.doc = doc_before(first);
  return std::move(arm);
}

Clause Builder::finish(Clause& clause, const Token* first, const Token* end) const {
  clause.span = span(first, end);
  return clause;
}

Block Builder::finish(Block& block, const Token* first, const Token* end) {
  block.span = span(first, end);
  // Where the `}` is made up, what looks like the last statement may not be.
  if (end[-1].is_faulty)
    block.statements.push_back(&file_.stmt_nodes.emplace_back(Stmt{.span = span(end - 1), .at = span(end - 1)}));
  return std::move(block);
}

std::string Builder::doc_before(const Token* token) const {
  auto comment = std::partition_point(file_.comments.begin(), file_.comments.end(),
                                      [&](Span earlier) { return earlier.begin < token[-1].end; });
  std::vector<std::string_view> lines;
  for (; comment != file_.comments.end() && comment->begin < token->begin; ++comment) {
    const std::string_view line = sources_.text(*comment);
    if (!line.starts_with("///") || line.starts_with("////")) continue;
    const std::string_view words = line.substr(line.starts_with("/// ") ? 4 : 3);
    lines.push_back(words.substr(0, words.find_last_not_of(" \t") + 1));
  }
  return join(lines, "\n");
}

}  // namespace relc::syntax

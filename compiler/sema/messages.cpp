// The statements that carry a text: `print`, `require` and `expect`.
#include <algorithm>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/code_checker.h"
#include "compiler/sema/shapes.h"

namespace relc::sema {
namespace {

/// How much of `code`, from its start, is blanks and comments.
size_t gap_length(std::string_view code) {
  size_t length = 0;
  while (length < code.size()) {
    const std::string_view rest = code.substr(length);
    if (rest.starts_with("//")) {
      length += std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*")) {
      length += std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    } else if (rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\n') {
      ++length;
    } else {
      break;
    }
  }
  return length;
}

/// `code` as written, with one space for each line break and the blanks and comments around it.
std::string on_one_line(std::string_view code) {
  std::string line;
  while (!code.empty()) {
    const std::string_view part = code.substr(0, std::max<size_t>(gap_length(code), 1));
    line += part.find('\n') == std::string_view::npos ? part : " ";
    code.remove_prefix(part.size());
  }
  return line;
}

bool is_comparison(const Expr& expr) {
  return expr.kind == ExprKind::Operation && expr.op >= Operator::Equal && expr.op <= Operator::GreaterEqual;
}

}  // namespace

void CodeChecker::attach_text(Stmt& stmt, const syntax::Text& written) {
  const Purity purity(*this, "a `{…}` in a string");
  Text text{.pieces = written.pieces};
  for (const syntax::Expr* hole : written.holes) {
    stmt.values.push_back(value(*hole));
    text.holes.push_back(plain(types_, stmt.values.back()->type));
  }
  stmt.index = build_.text(std::move(text));
}

const Stmt* CodeChecker::print(const syntax::Stmt& written) {
  require_effects(written.at, "print");
  Stmt* stmt = build_.statement(StmtKind::Print, written.span);
  attach_text(*stmt, written.text);
  return stmt;
}

const Stmt* CodeChecker::require(const syntax::Stmt& written) {
  require_effects(written.at, "refuse with `require`");
  Stmt* stmt = build_.statement(StmtKind::Require, written.span, {condition(*written.values[0])});
  if (written.text.present()) {
    attach_text(*stmt, written.text);
  } else {
    stmt->index = build_.text({.pieces = {on_one_line(program_.sources->text(written.values[0]->span))}});
  }
  return stmt;
}

void CodeChecker::expect(const syntax::Expr& grouped, Span span, Block& out) {
  const syntax::Expr& written = ungrouped(grouped);
  // Apart, the two halves mean the same, and a failure can say which one it was.
  if (written.kind == syntax::ExprKind::Binary && written.op == syntax::Operator::And) {
    for (const syntax::Expr* half : written.operands) expect(*half, span, out);
    return;
  }
  const Expr* test = condition(written);
  Stmt* stmt = build_.statement(StmtKind::Expect, span, {test});
  Text text{.pieces = {"expected " + on_one_line(program_.sources->text(written.span))}};
  if (is_comparison(*test)) {
    Operands sides;
    for (const Expr* side : test->operands) {
      Stmt* keep = build_.statement(StmtKind::Let, span, {side});
      keep->local = add_temporary(plain(types_, side->type), side->span);
      out.push_back(keep);
      sides.push_back(read_local(keep->local, *side));
    }
    stmt->values = {build_.operation(test->op, test->type, *test, sides), sides[0], sides[1]};
    text = {.pieces = {text.pieces[0] + ", but the left side is ", " and the right side is ", ""},
            .holes = {sides[0]->type, sides[1]->type}};
  }
  stmt->index = build_.text(std::move(text));
  out.push_back(stmt);
}

const Stmt* CodeChecker::expect_fault(const syntax::Stmt& written) {
  const syntax::Expr& call = *written.values[0];
  const SymbolId id = find_callable(call.name);
  const Expr* expr = expression(call);
  if (!failed(expr) && expr->kind != ExprKind::Call) {
    diagnostics_
        .report(diag::kWrongSortOfName, call.name.span, call.name.text,
                id == kNoSymbol ? "built in" : session_.describe(id), "a transaction or `fn`")
        .help("put the expression in a `fn`, and expect that to fault");
  }
  Stmt* stmt = build_.statement(StmtKind::ExpectFault, written.span, {expr});
  stmt->index =
      build_.text({.pieces = {concat("expected ", on_one_line(program_.sources->text(call.span)), " to fault")}});
  return stmt;
}

}  // namespace relc::sema

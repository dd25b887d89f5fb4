// The statements that carry a text: `print`, `require` and `expect`.
#include <algorithm>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/code_checker.h"
#include "compiler/sema/exact_operands.h"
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

}  // namespace

std::string on_one_line(std::string_view code) {
  std::string line;
  while (!code.empty()) {
    const std::string_view part = code.substr(0, std::max<size_t>(gap_length(code), 1));
    line += part.find('\n') == std::string_view::npos ? part : " ";
    code.remove_prefix(part.size());
  }
  return line;
}

Message CodeChecker::message(const syntax::Text& written) {
  const Purity purity(*this, "a `{…}` in a string");
  Text text{.pieces = written.pieces};
  Exprs holes;
  for (const syntax::Expr* hole : written.holes) {
    holes.push_back(value(*hole));
    text.holes.push_back(plain(types_, holes.back()->type));
  }
  return {build_.text(std::move(text)), std::move(holes)};
}

const Stmt* CodeChecker::print(const syntax::Stmt& written) {
  require_effects(written.at, "print");
  const Message line = message(written.text);
  program_.texts[line.text].is_public = written.is_public;
  return build_.statement(stmt::Print{line}, written.span);
}

const Stmt* CodeChecker::require(const syntax::Stmt& written) {
  require_effects(written.at, "refuse with `require`");
  const Expr* test = condition(*written.values[0]);
  const syntax::Text own_words = {.pieces = {on_one_line(program_.sources->text(written.values[0]->span))}};
  return build_.statement(stmt::Require{test, message(written.text.present() ? written.text : own_words)},
                          written.span);
}

void CodeChecker::expect(const syntax::Expr& grouped, Span span, Block& out) {
  const syntax::Expr& written = ungrouped(grouped);
  // Apart, the two halves mean the same, and a failure can say which one it was.
  if (written.kind == syntax::ExprKind::Binary && written.op == syntax::Operator::And) {
    for (const syntax::Expr* half : written.operands) expect(*half, span, out);
    return;
  }
  const Expr* test = condition(written);
  Text text{.pieces = {"expected " + on_one_line(program_.sources->text(written.span))}};
  Exprs sides;
  if (const auto* compare = test->as<expr::Compare>()) {
    Exprs operands;
    for (const Expr* operand : {compare->left, compare->right}) {
      // An int beside a fixed need not fit in one.
      const Expr* side = before_widening(operand);
      const int32_t local = add_temporary(plain(types_, side->type), side->span);
      out.push_back(build_.statement(stmt::Let{local, side}, span));
      sides.push_back(read_local(local, *side));
      operands.push_back(side == operand ? sides.back()
                                         : build_.make(expr::Convert{sides.back()}, operand->type, *operand));
    }
    test = build_.make(expr::Compare{compare->op, operands[0], operands[1]}, test->type, *test);
    text = {.pieces = {text.pieces[0] + ", but the left side is ", " and the right side is ", ""},
            .holes = {sides[0]->type, sides[1]->type}};
  }
  out.push_back(build_.statement(stmt::Expect{test, {build_.text(std::move(text)), sides}}, span));
}

const Stmt* CodeChecker::expect_fault(const syntax::Stmt& written) {
  const syntax::Expr& call = *written.values[0];
  const SymbolId id = find_callable(call.name);
  const Expr* expr = expression(call);
  if (!failed(expr) && !expr->is<expr::Call>()) {
    diagnostics_
        .report(diag::kWrongSortOfName, call.name.span, call.name.text,
                id == kNoSymbol ? "built in" : session_.describe(id), "a transaction or `fn`")
        .help("put the expression in a `fn`, and expect that to fault");
  }
  const int32_t text =
      build_.text({.pieces = {concat("expected ", on_one_line(program_.sources->text(call.span)), " to fault")}});
  return build_.statement(stmt::ExpectFault{expr, text}, written.span);
}

}  // namespace relc::sema

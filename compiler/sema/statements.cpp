// Blocks, locals and control flow.
#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/code_checker.h"
#include "compiler/sema/shapes.h"

namespace relc::sema {

Block CodeChecker::block(const syntax::Block& written) {
  const Scope scope(*this, written.span);
  Block out;
  for (const syntax::Stmt* stmt : written.statements) statement(*stmt, out);
  return out;
}

void CodeChecker::statement(const syntax::Stmt& written, Block& out) {
  using enum syntax::StmtKind;
  if ((written.kind == Expect || written.kind == ExpectFault) && function_.kind != FunctionKind::Test) {
    diagnostics_.report(diag::kOutsideTest, written.at).help("a rule refuses with `require`");
  }
  switch (written.kind) {
    case Error: build_.poison(); break;
    case Let:
    case Var: out.push_back(let(written)); break;
    case Assign: out.push_back(assign(written)); break;
    case Update: out.push_back(update(written)); break;
    case If: out.push_back(branch(written)); break;
    case For:
    case Repeat: out.push_back(loop(written)); break;
    case Break:
    case Continue: out.push_back(jump(written)); break;
    case Return: out.push_back(return_statement(written)); break;
    case Require: out.push_back(require(written)); break;
    case Erase: out.push_back(erase(written)); break;
    case Emit: out.push_back(emit(written)); break;
    case Print: out.push_back(print(written)); break;
    case Apply: out.push_back(apply(written)); break;
    case Evaluate: out.push_back(evaluate(written)); break;
    case Expect: expect(*written.values[0], written.span, out); break;
    case ExpectFault: out.push_back(expect_fault(written)); break;
  }
}

const Stmt* CodeChecker::let(const syntax::Stmt& written) {
  Stmt* stmt = build_.statement(StmtKind::Let, written.span);
  const Type* declared = written.type != nullptr ? type(*written.type) : nullptr;
  if (!written.values.empty()) {
    const Expr* initial = value(*written.values[0]);
    stmt->values = {declared != nullptr ? build_.coerce(initial, declared) : initial};
    if (declared == nullptr) declared = plain(types_, initial->type);
  }
  stmt->local = declare_local(written.name, declared != nullptr ? declared : build_.poison(),
                              written.kind == syntax::StmtKind::Var ? Binding::Var : Binding::Let);
  return stmt;
}

const Stmt* CodeChecker::branch(const syntax::Stmt& written) {
  Stmt* stmt = build_.statement(StmtKind::If, written.span, {condition(*written.values[0])});
  stmt->body = block(written.body);
  stmt->otherwise = block(written.otherwise);
  return stmt;
}

const Stmt* CodeChecker::loop(const syntax::Stmt& written) {
  const Scope scope(*this, written.span);
  const bool is_for = written.kind == syntax::StmtKind::For;
  Stmt* stmt = build_.statement(is_for ? StmtKind::For : StmtKind::Repeat, written.span);
  if (is_for) {
    stmt->clause = clause(written.clause);
  } else {
    stmt->values = {build_.coerce(value(*written.values[0]), types_.integer())};
  }
  ++loop_depth_;
  stmt->body = block(written.body);
  --loop_depth_;
  return stmt;
}

const Stmt* CodeChecker::jump(const syntax::Stmt& written) {
  const bool is_break = written.kind == syntax::StmtKind::Break;
  if (loop_depth_ == 0) diagnostics_.report(diag::kOutsideLoop, written.at, is_break ? "break" : "continue");
  return build_.statement(is_break ? StmtKind::Break : StmtKind::Continue, written.span);
}

const Stmt* CodeChecker::return_statement(const syntax::Stmt& written) {
  Stmt* stmt = build_.statement(StmtKind::Return, written.span);
  const Type* result = function_.result;
  if (written.values.empty()) {
    if (!result->is(TypeKind::Void) && !failed(result)) {
      diagnostics_.report(diag::kReturnNeedsValue, written.at, build_.name_of(result));
    }
    return stmt;
  }
  const Expr* returned = value(*written.values[0]);
  if (!result->is(TypeKind::Void)) {
    stmt->values = {build_.coerce(returned, result)};
  } else if (!failed(returned)) {
    Diagnostic& extra = diagnostics_.report(diag::kReturnTakesNoValue, returned->span, function_.name);
    if (function_.kind == FunctionKind::Transaction) {
      extra.label(function_.name_span, concat("add `-> ", build_.name_of(returned->type), "` to return it"));
    }
  }
  return stmt;
}

const Stmt* CodeChecker::erase(const syntax::Stmt& written) {
  require_effects(written.at, "erase an object");
  const syntax::Expr& target = ungrouped(*written.values[0]);
  if (pattern_relation(target) != kNoSymbol) {
    Stmt* stmt = build_.statement(StmtKind::EraseMatches, written.span);
    const Type* element = nullptr;
    stmt->clause = source(target, element);
    return stmt;
  }
  const Expr* object = value(target);
  accepts(
      "erase", {object}, [](const Type* type) { return type->is(TypeKind::Reference); }, "a reference or a pattern");
  return build_.statement(StmtKind::Erase, written.span, {object});
}

const Stmt* CodeChecker::evaluate(const syntax::Stmt& written) {
  const Expr* expr = expression(*written.values[0]);
  const bool acts = expr->kind == ExprKind::Try || expr->kind == ExprKind::Spawn || expr->kind == ExprKind::Link ||
                    (expr->kind == ExprKind::Call && program_.functions[expr->index].changes_world());
  if (!acts && !failed(expr)) {
    Diagnostic& unused = diagnostics_.report(diag::kUnusedValue, written.span);
    if (expr->kind == ExprKind::Operation && expr->op == Operator::Equal) {
      unused.fix("`==` compares, and `=` assigns", expr->at, "=");
    } else if (expr->kind == ExprKind::Lookup) {
      unused.fix("this looks a fact up, and `link` makes one", expr->at,
                 concat("link ", program_.sources->text(expr->at)));
    } else if (expr->kind == ExprKind::Can) {
      unused.help("`can` changes nothing: `require` it, or use `try`");
    } else if (program_.sources->text(written.span).starts_with('-') && function_.result->is(TypeKind::Void)) {
      unused.help("a line end ends a statement, so put the `-` at the end of the line before");
    } else if (!function_.result->is(TypeKind::Void) && loop_depth_ == 0) {
      unused.fix("to give it back, use `return`", {written.span.file, written.span.begin, written.span.begin},
                 "return ");
    } else {
      unused.note("a statement is an assignment, a call of a transaction, `try`, `spawn` or `link`");
    }
  }
  return build_.statement(StmtKind::Evaluate, written.span, {expr});
}

}  // namespace relc::sema

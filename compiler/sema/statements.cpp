// Blocks, locals and control flow.
#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/code_checker.h"
#include "compiler/sema/effects.h"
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
    case Match: out.push_back(match_statement(written)); break;
    case Ask: out.push_back(ask(written)); break;
    case Resolve:
      require_effects(written.at, "handle events");
      out.push_back(build_.statement(stmt::Resolve{}, written.span));
      break;
    case Let:
    case Var: out.push_back(let(written)); break;
    case Assign: out.push_back(assign(written)); break;
    case Update: out.push_back(update(written)); break;
    case If: out.push_back(branch(written)); break;
    case For:
    case While:
    case Repeat: out.push_back(loop(written)); break;
    case Break:
    case Continue: out.push_back(jump(written)); break;
    case Return: out.push_back(return_statement(written)); break;
    case Require: out.push_back(require(written)); break;
    case Erase: out.push_back(erase(written)); break;
    case Emit: out.push_back(emit(written)); break;
    case Print: out.push_back(print(written)); break;
    case Apply: apply(written, out); break;
    case Evaluate: out.push_back(evaluate(written)); break;
    case Expect: expect(*written.values[0], written.span, out); break;
    case ExpectFault: out.push_back(expect_fault(written)); break;
  }
}

const Stmt* CodeChecker::let(const syntax::Stmt& written) {
  const Type* declared = written.type != nullptr ? type(*written.type) : nullptr;
  const Expr* initial = nullptr;
  if (!written.values.empty())
    initial = declared != nullptr ? value_as(*written.values[0], declared) : value(*written.values[0]);
  if (declared == nullptr) declared = initial != nullptr ? plain(types_, initial->type) : build_.poison();
  const int32_t local =
      declare_local(written.name, declared, written.kind == syntax::StmtKind::Var ? LocalKind::Var : LocalKind::Let);
  return build_.statement(stmt::Let{local, initial}, written.span);
}

const Stmt* CodeChecker::branch(const syntax::Stmt& written) {
  return build_.statement(stmt::If{condition(*written.values[0]), block(written.body), block(written.otherwise)},
                          written.span);
}

const Stmt* CodeChecker::loop(const syntax::Stmt& written) {
  const Scope scope(*this, written.span);
  const auto body = [&] {
    ++loop_depth_;
    Block statements = block(written.body);
    --loop_depth_;
    return statements;
  };
  if (written.kind == syntax::StmtKind::For)
    return build_.statement(stmt::For{clause(written.clause), body()}, written.span);
  if (written.kind == syntax::StmtKind::While) {
    return build_.statement(stmt::While{condition(*written.values[0]), body()}, written.span);
  }
  return build_.statement(stmt::Repeat{build_.coerce(value(*written.values[0]), types_.integer()), body()},
                          written.span);
}

const Stmt* CodeChecker::jump(const syntax::Stmt& written) {
  const bool is_break = written.kind == syntax::StmtKind::Break;
  if (loop_depth_ == 0) diagnostics_.report(diag::kOutsideLoop, written.at, is_break ? "break" : "continue");
  return build_.statement(is_break ? StmtNode(stmt::Break{}) : stmt::Continue{}, written.span);
}

const Stmt* CodeChecker::return_statement(const syntax::Stmt& written) {
  const Type* result = function_.result;
  if (written.values.empty()) {
    if (!result->is(TypeKind::Void) && !failed(result)) {
      diagnostics_.report(diag::kReturnNeedsValue, written.at, build_.name_of(result));
    }
    return build_.statement(stmt::Return{}, written.span);
  }
  if (!result->is(TypeKind::Void))
    return build_.statement(stmt::Return{value_as(*written.values[0], result)}, written.span);
  const Expr* returned = value(*written.values[0]);
  if (!failed(returned)) {
    Diagnostic& extra = diagnostics_.report(diag::kReturnTakesNoValue, returned->span, function_.name);
    if (function_.kind == FunctionKind::Transaction) {
      extra.label(function_.name_span, concat("add `-> ", build_.name_of(returned->type), "` to return it"));
    }
  }
  return build_.statement(stmt::Return{}, written.span);
}

const Stmt* CodeChecker::erase(const syntax::Stmt& written) {
  require_effects(written.at, "erase an object");
  const syntax::Expr& target = ungrouped(*written.values[0]);
  if (const SymbolId relation = pattern_relation(target); relation != kNoSymbol) {
    session_.note_use(relation, target.name.span);
    return build_.statement(stmt::EraseMatches{pattern(target, relation)}, written.span);
  }
  const Expr* object = value(target);
  accepts(
      "erase", {object}, [](const Type* type) { return type->is(TypeKind::Reference); }, "a reference or a pattern");
  return build_.statement(stmt::Erase{object}, written.span);
}

const Stmt* CodeChecker::evaluate(const syntax::Stmt& written) {
  const Expr* expr = expression(*written.values[0]);
  bool acts = false;
  for_each_own_effect(program_, *expr, [&](const Effect& effect) {
    acts = acts || changes_world(program_, effect) || effect.is<effect::WriteLocal>();
  });
  if (const auto* attempt = expr->as<expr::Attempt>()) acts = !attempt->is_dry_run;
  const auto* compare = expr->as<expr::Compare>();
  if (!acts && !failed(expr)) {
    Diagnostic& unused = diagnostics_.report(diag::kUnusedValue, written.span);
    if (compare != nullptr && compare->op == Comparison::Equal) {
      unused.fix("`==` compares, and `=` assigns", expr->at, "=");
    } else if (expr->is<expr::Lookup>()) {
      unused.fix("this looks a fact up, and `link` makes one", expr->at,
                 concat("link ", program_.sources->text(expr->at)));
    } else if (expr->is<expr::Attempt>()) {
      unused.help("`can` changes nothing: `require` it, or use `try`");
    } else if (program_.sources->text(written.span).starts_with('-') && function_.result->is(TypeKind::Void)) {
      unused.help("a line end ends a statement, so put the `-` at the end of the line before");
    } else if (!function_.result->is(TypeKind::Void) && loop_depth_ == 0) {
      unused.fix("to give it back, use `return`", {written.span.file, written.span.begin, written.span.begin},
                 "return ");
    } else {
      unused.note("a statement is an assignment, a call of a transaction, an edit of a list, `try`, `spawn` or `link`");
    }
  }
  return build_.statement(stmt::Evaluate{expr}, written.span);
}

}  // namespace relc::sema

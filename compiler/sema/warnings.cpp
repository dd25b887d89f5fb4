// Warnings of a name never used, and of a reference used after its `erase`.
#include "compiler/sema/warnings.h"

#include <map>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/walk.h"

namespace relc::sema {
namespace {

/// The host and the console use globals, formulas, `fn`s and public transactions, and an imported file may serve other
/// programs too.
bool must_be_used(const Session& session, const Symbol& symbol) {
  switch (symbol.kind) {
    case SymbolKind::Parameter:
    case SymbolKind::Local: return true;
    case SymbolKind::Constant:
    case SymbolKind::Alias:
    case SymbolKind::Enum:
    case SymbolKind::ObjectType:
    case SymbolKind::Event: return symbol.name_span.file == 0;
    case SymbolKind::Function:
      return symbol.name_span.file == 0 && session.program.functions[symbol.index].is_private && symbol.name != "tick";
    default: return false;
  }
}

bool is_variable(const Expr& expr) { return expr.kind == ExprKind::Local || expr.kind == ExprKind::Global; }

/// Whether `expr` asks if its operands are `none`, which is the one good use of an erased reference.
bool tests_for_none(const Expr& expr) {
  if (expr.kind == ExprKind::Operation) return expr.op == Operator::Equal || expr.op == Operator::NotEqual;
  return expr.kind == ExprKind::Is || (expr.kind == ExprKind::Convert && expr.type->is(TypeKind::Bool));
}

bool leaves(const Block& block) {
  if (block.empty()) return false;
  const Stmt& last = *block.back();
  return last.kind == StmtKind::Return || last.kind == StmtKind::Break || last.kind == StmtKind::Continue ||
         (last.kind == StmtKind::If && leaves(last.body) && leaves(last.otherwise));
}

class ErasureFlow {
 public:
  ErasureFlow(const Program& program, Diagnostics& diagnostics) : program_(program), diagnostics_(diagnostics) {}

  void follow(const Block& block) {
    for (const Stmt* stmt : block) {
      if (!erased_.empty()) look_at(*stmt);
      if (stmt->kind == StmtKind::Erase && is_variable(*stmt->values[0])) remember(*stmt->values[0], stmt->span);
      if (!stmt->body.empty() || !stmt->otherwise.empty()) follow_branches(*stmt);
    }
  }

 private:
  using Variable = std::pair<ExprKind, int32_t>;
  using Erasures = std::map<Variable, Span>;

  /// Each branch copies what is remembered, so a bound on it keeps the work linear.
  void remember(const Expr& variable, Span erasure) {
    constexpr size_t kMaxRemembered = 32;
    if (erased_.size() == kMaxRemembered) erased_.erase(erased_.begin());
    erased_[{variable.kind, variable.index}] = erasure;
  }

  void follow_branches(const Stmt& stmt) {
    const Erasures before = erased_;
    Erasures after;
    for (const Block* branch : {&stmt.body, &stmt.otherwise}) {
      erased_ = before;
      follow(*branch);
      if (!leaves(*branch)) after.merge(erased_);
    }
    erased_ = std::move(after);
  }

  void look_at(const Stmt& stmt) {
    if (stmt.kind != StmtKind::Assign) {
      for_each_child(stmt, [&](const Expr& child) { look_at(child); });
      return;
    }
    for (const Expr* value : stmt.values) look_at(*value);
    for (const Expr* place : stmt.places) {
      forget(*place);
      look_at(*place);
    }
  }

  /// Once a variable is tested, assigned or warned of, there is no more to say about it.
  void forget(const Expr& expr) {
    if (expr.kind == ExprKind::Convert) forget(*expr.operands[0]);
    erased_.erase({expr.kind, expr.index});
  }

  void look_at(const Expr& expr) {
    if (const auto erasure = erased_.extract({expr.kind, expr.index})) {
      diagnostics_.report(diag::kUseAfterErase, expr.span, program_.sources->text(expr.span))
          .label(erasure.mapped(), "erased here")
          .note("every reference to an erased object is `none`");
    }
    if (tests_for_none(expr)) for_each_child(expr, [&](const Expr& child) { forget(child); });
    if (expr.kind == ExprKind::Coalesce) {
      walk_expressions(*expr.operands[0], [&](const Expr& part) { forget(part); });
    }
    for_each_child(expr, [&](const Expr& child) { look_at(child); });
    if (is_call(expr) && program_.functions[expr.index].changes_world()) {
      std::erase_if(erased_, [](const auto& one) { return one.first.first == ExprKind::Global; });
    }
  }

  const Program& program_;
  Diagnostics& diagnostics_;
  Erasures erased_;
};

}  // namespace

void warn_of_unused_names(const Session& session, Diagnostics& diagnostics) {
  const std::vector<Symbol>& symbols = session.table.symbols;
  std::vector<bool> is_used(symbols.size());
  for (const Use& use : session.table.uses) is_used[use.symbol] = true;
  for (SymbolId id = 0; id < static_cast<SymbolId>(symbols.size()); ++id) {
    const Symbol& symbol = symbols[id];
    if (is_used[id] || symbol.name.starts_with('_') || !must_be_used(session, symbol)) continue;
    const std::string_view sort = session.describe(id);
    diagnostics.report(diag::kNeverUsed, symbol.name_span, sort.substr(sort.find(' ') + 1), symbol.name)
        .fix("if that is meant, start its name with `_`", symbol.name_span, concat('_', symbol.name));
  }
}

void warn_of_uses_after_erase(const Program& program, const Function& function, Diagnostics& diagnostics) {
  // A test may well look at what it has erased.
  if (function.kind != FunctionKind::Test) ErasureFlow(program, diagnostics).follow(function.body);
}

}  // namespace relc::sema

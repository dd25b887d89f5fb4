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
    case SymbolKind::Record:
    case SymbolKind::Union:
    case SymbolKind::ObjectType:
    case SymbolKind::Event: return symbol.name_span.file == 0;
    case SymbolKind::Function:
      return symbol.name_span.file == 0 && session.program.functions[symbol.index].is_private &&
             symbol.name != "tick" && symbol.index != session.program.course.imagine;
    case SymbolKind::Member:
    case SymbolKind::Case:
    case SymbolKind::CaseField:
    case SymbolKind::EnumField:
    case SymbolKind::RecordField:
    case SymbolKind::Global:
    case SymbolKind::Field:
    case SymbolKind::EventField: break;
  }
  return false;
}

struct Variable {
  bool is_global = false;
  int32_t index = -1;

  auto operator<=>(const Variable&) const = default;
};

/// Its index is -1 if `expr` is no local or global.
Variable variable_of(const Expr& expr) {
  if (const auto* global = expr.as<expr::Global>()) return {true, global->global};
  const auto* local = expr.as<expr::Local>();
  return {false, local != nullptr ? local->local : -1};
}

/// Whether `expr` asks if its operands are `none`, which is the one good use of an erased reference.
bool tests_for_none(const Expr& expr) {
  return expr.is<expr::Is, expr::Compare>() || (expr.is<expr::Convert>() && expr.type->is(TypeKind::Bool));
}

bool leaves(const Block& block) {
  if (block.empty()) return false;
  const Stmt& last = *block.back();
  if (const auto* branch = last.as<stmt::If>()) return leaves(branch->then) && leaves(branch->otherwise);
  return last.is<stmt::Return, stmt::Break, stmt::Continue>();
}

class ErasureFlow {
 public:
  ErasureFlow(const Program& program, Diagnostics& diagnostics) : program_(program), diagnostics_(diagnostics) {}

  void follow(const Block& block) {
    for (const Stmt* stmt : block) {
      if (!erased_.empty()) look_at(*stmt);
      if (const auto* erase = stmt->as<stmt::Erase>()) remember(variable_of(*erase->object), stmt->span);
      follow_branches(*stmt);
    }
  }

 private:
  using Erasures = std::map<Variable, Span>;

  /// Each branch copies what is remembered, so a bound on it keeps the work linear.
  void remember(Variable variable, Span erasure) {
    constexpr size_t kMaxRemembered = 32;
    if (variable.index < 0) return;
    if (erased_.size() == kMaxRemembered) erased_.erase(erased_.begin());
    erased_[variable] = erasure;
  }

  void follow_branches(const Stmt& stmt) {
    const Erasures before = erased_;
    // Only an `if` is sure to run one of its blocks.
    Erasures after = stmt.is<stmt::If>() ? Erasures{} : before;
    for_each_block(stmt, [&](const Block& branch) {
      erased_ = before;
      follow(branch);
      if (!leaves(branch)) after.merge(erased_);
    });
    erased_ = std::move(after);
  }

  void look_at(const Stmt& stmt) {
    const auto* assign = stmt.as<stmt::Assign>();
    if (assign == nullptr) {
      for_each_child(stmt, [&](const Expr& child) { look_at(child); });
      return;
    }
    for (const Expr* value : assign->values) look_at(*value);
    for (const Expr* place : assign->places) {
      forget(*place);
      look_at(*place);
    }
  }

  /// Once a variable is tested, assigned or warned of, there is no more to say about it.
  void forget(const Expr& expr) {
    if (const auto* convert = expr.as<expr::Convert>()) forget(*convert->value);
    erased_.erase(variable_of(expr));
  }

  void look_at(const Expr& expr) {
    if (const auto erasure = erased_.extract(variable_of(expr))) {
      diagnostics_.report(diag::kUseAfterErase, expr.span, program_.sources->text(expr.span))
          .label(erasure.mapped(), "erased here")
          .note("every reference to an erased object is `none`");
    }
    if (tests_for_none(expr)) for_each_child(expr, [&](const Expr& child) { forget(child); });
    if (const auto* coalesce = expr.as<expr::Coalesce>()) {
      walk_expressions(*coalesce->value, [&](const Expr& part) { forget(part); });
    }
    for_each_child(expr, [&](const Expr& child) { look_at(child); });
    if (callee_of(expr) >= 0 && program_.functions[callee_of(expr)].changes_world()) {
      std::erase_if(erased_, [](const auto& one) { return one.first.is_global; });
    }
  }

  const Program& program_;
  Diagnostics& diagnostics_;
  Erasures erased_;
};

}  // namespace

void warn_of_unused_names(const Session& session, const std::vector<SymbolId>& copies, Diagnostics& diagnostics) {
  const std::vector<Symbol>& symbols = session.table.symbols;
  std::vector<bool> is_used(symbols.size());
  for (const Use& use : session.table.uses) is_used[use.symbol] = true;
  for (const SymbolId copy : copies) is_used[copy] = true;
  for (SymbolId id = 0; id < static_cast<SymbolId>(symbols.size()); ++id) {
    const Symbol& symbol = symbols[id];
    if (is_used[id] || symbol.name.starts_with('_') || !must_be_used(session, symbol)) continue;
    // The playable page reads these.
    constexpr std::string_view kPageConstants[] = {"ROWS_GO_UP", "COLUMNS", "CELL", "FIELD"};
    if (std::ranges::count(kPageConstants, symbol.name) > 0) continue;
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

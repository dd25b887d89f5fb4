// Follows random draws through a transaction, to warn of a `require` that depends on one.
#include "compiler/sema/random_flow.h"

#include <optional>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/walk.h"

namespace relc::sema {
namespace {

constexpr int32_t kGlobalSlot = -1;
constexpr int32_t kLocalSlot = -2;
/// Callers copy their callees' slots, so this keeps the work linear. Past it, a warning may be missed.
constexpr size_t kMaxSlotsForCallers = 32;

Span either(Span first, Span second) { return first.valid() ? first : second; }

std::optional<RandomEffects::Slot> slot_of(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::Local: return {{kLocalSlot, expr.index}};
    case ExprKind::Global: return {{kGlobalSlot, expr.index}};
    case ExprKind::Field: return {{expr.operands[0]->type->declaration, expr.index}};
    case ExprKind::Element: return slot_of(*expr.operands[0]);
    default: return std::nullopt;
  }
}

class RandomFlow {
 public:
  RandomFlow(const Function& function, const RandomEffectsOf& effects_of, Diagnostics& diagnostics)
      : function_(function), effects_of_(effects_of), diagnostics_(diagnostics) {}

  RandomEffects run() {
    follow(function_.body, {}, true);
    std::erase_if(effects_.slots, [](const auto& slot) { return slot.first.first == kLocalSlot; });
    while (effects_.slots.size() > kMaxSlotsForCallers) effects_.slots.erase(std::prev(effects_.slots.end()));
    return effects_;
  }

 private:
  /// The draw that the value of `expr` depends on.
  Span draw_of(const Expr& expr) {
    Span draw;
    for_each_child(expr, [&](const Expr& child) { draw = either(draw, draw_of(child)); });
    if ((expr.kind == ExprKind::Aggregate && expr.aggregate == Aggregate::Random) ||
        (expr.kind == ExprKind::Operation && expr.op == Operator::Chance)) {
      return expr.span;
    }
    if (expr.kind == ExprKind::Call || expr.kind == ExprKind::Try) {
      const RandomEffects& callee = effects_of_(expr.index);
      effects_.slots.insert(callee.slots.begin(), callee.slots.end());
      return either(draw, callee.result);
    }
    if (effects_.slots.empty() || expr.kind == ExprKind::Element) return draw;
    const std::optional<RandomEffects::Slot> slot = slot_of(expr);
    const auto found = slot ? effects_.slots.find(*slot) : effects_.slots.end();
    return found == effects_.slots.end() ? draw : found->second;
  }

  /// `chosen_by` is the draw that decides whether the block runs.
  void follow(const Block& block, Span chosen_by, bool always_runs) {
    for (const Stmt* stmt : block) {
      if (stmt->kind == StmtKind::Require) {
        check_require(*stmt, either(draw_of(*stmt->values[0]), chosen_by));
        continue;
      }
      Span draw = chosen_by;
      if (stmt->kind == StmtKind::Assign) {
        for (const Expr* value : stmt->values) draw = either(draw, draw_of(*value));
      } else {
        for_each_child(*stmt, [&](const Expr& child) { draw = either(draw, draw_of(child)); });
      }
      store(*stmt, draw, always_runs);
      if (stmt->kind == StmtKind::Return) effects_.result = either(effects_.result, draw);
      follow(stmt->body, draw, false);
      follow(stmt->otherwise, draw, false);
    }
  }

  void store(const Stmt& stmt, Span draw, bool always_runs) {
    if (stmt.kind == StmtKind::Let && draw.valid()) effects_.slots[{kLocalSlot, stmt.local}] = draw;
    for (const Expr* place : stmt.places) mark(*place, draw, always_runs);
    for (const Apply::Store& row : stmt.apply.stores) mark(*stmt.apply.entries[row.entry].value, draw, false);
  }

  void mark(const Expr& place, Span draw, bool overwrites) {
    const std::optional<RandomEffects::Slot> slot = slot_of(place);
    if (slot && draw.valid()) {
      effects_.slots[*slot] = draw;
    } else if (slot && overwrites && (place.kind == ExprKind::Local || place.kind == ExprKind::Global)) {
      effects_.slots.erase(*slot);
    }
  }

  void check_require(const Stmt& stmt, Span draw) {
    if (!draw.valid() || function_.kind == FunctionKind::Test) return;
    diagnostics_.report(diag::kRandomRequire, stmt.values[0]->span)
        .label(draw, "drawn here")
        .note("a refusal undoes the draw, so the same number comes up again")
        .help("use an `if`, so that the call is ok and the draw is kept");
  }

  const Function& function_;
  const RandomEffectsOf& effects_of_;
  Diagnostics& diagnostics_;
  RandomEffects effects_;
};

}  // namespace

RandomEffects follow_random_draws(const Function& function, const RandomEffectsOf& effects_of,
                                  Diagnostics& diagnostics) {
  return RandomFlow(function, effects_of, diagnostics).run();
}

}  // namespace relc::sema

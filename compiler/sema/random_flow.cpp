// Follows random draws through a transaction, to warn of a `require` that depends on one.
#include "compiler/sema/random_flow.h"

#include <optional>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/effects.h"
#include "compiler/sema/walk.h"

namespace relc::sema {
namespace {

constexpr int32_t kGlobalVariable = -1;
constexpr int32_t kLocalVariable = -2;
/// Callers copy their callees' variables, so this keeps the work linear. Past it, a warning may be missed.
constexpr size_t kMaxVariablesForCallers = 32;

Span either(Span first, Span second) { return first.valid() ? first : second; }

std::optional<RandomEffects::Variable> root_variable(const Expr& place) {
  const Expr& root = root_of(place);
  if (const auto* local = root.as<expr::Local>()) return {{kLocalVariable, local->local}};
  if (const auto* global = root.as<expr::Global>()) return {{kGlobalVariable, global->global}};
  if (const auto* field = root.as<expr::Field>()) return {{field->object->type->declaration, field->field}};
  return std::nullopt;
}

class RandomFlow {
 public:
  RandomFlow(const Program& program, const Function& function, const RandomEffectsOf& effects_of,
             Diagnostics& diagnostics)
      : program_(program), function_(function), effects_of_(effects_of), diagnostics_(diagnostics) {}

  RandomEffects run() {
    follow(function_.body, {}, true);
    std::erase_if(effects_.variables, [](const auto& variable) { return variable.first.first == kLocalVariable; });
    while (effects_.variables.size() > kMaxVariablesForCallers)
      effects_.variables.erase(std::prev(effects_.variables.end()));
    return effects_;
  }

 private:
  /// The draw that the value of `expr` depends on.
  Span draw_of(const Expr& expr) {
    Span draw;
    for_each_child(expr, [&](const Expr& child) { draw = either(draw, draw_of(child)); });
    for_each_own_effect(program_, expr, [&](const Effect& effect) {
      if (effect.is<effect::Draw>()) draw = expr.span;
      const auto* call = effect.as<effect::Call>();
      if (call == nullptr || call->is_undone) return;
      const RandomEffects& callee = effects_of_(call->function);
      effects_.variables.insert(callee.variables.begin(), callee.variables.end());
      draw = either(draw, callee.result);
    });
    if (effects_.variables.empty() || &root_of(expr) != &expr) return draw;
    const std::optional<RandomEffects::Variable> variable = root_variable(expr);
    const auto found = variable ? effects_.variables.find(*variable) : effects_.variables.end();
    return found == effects_.variables.end() ? draw : found->second;
  }

  /// `chosen_by` is the draw that decides whether the block runs.
  void follow(const Block& block, Span chosen_by, bool always_runs) {
    for (const Stmt* stmt : block) {
      if (const auto* require = stmt->as<stmt::Require>()) {
        check_require(*require->condition, either(draw_of(*require->condition), chosen_by));
        continue;
      }
      Span draw = chosen_by;
      if (const auto* assign = stmt->as<stmt::Assign>()) {
        for (const Expr* value : assign->values) draw = either(draw, draw_of(*value));
      } else {
        for_each_child(*stmt, [&](const Expr& child) { draw = either(draw, draw_of(child)); });
      }
      store(*stmt, draw, always_runs);
      if (stmt->is<stmt::Return>()) effects_.result = either(effects_.result, draw);
      for_each_block(*stmt, [&](const Block& inner) { follow(inner, draw, false); });
    }
  }

  void store(const Stmt& stmt, Span draw, bool always_runs) {
    if (const auto* let = stmt.as<stmt::Let>(); let != nullptr && draw.valid()) {
      effects_.variables[{kLocalVariable, let->local}] = draw;
    }
    for (const Expr* place : places_stored_by(stmt)) mark(*place, draw, always_runs && !stmt.is<stmt::Apply>());
  }

  void mark(const Expr& place, Span draw, bool overwrites) {
    const std::optional<RandomEffects::Variable> variable = root_variable(place);
    if (variable && draw.valid()) {
      effects_.variables[*variable] = draw;
    } else if (variable && overwrites && place.is<expr::Local, expr::Global>()) {
      effects_.variables.erase(*variable);
    }
  }

  void check_require(const Expr& condition, Span draw) {
    if (!draw.valid() || function_.kind == FunctionKind::Test) return;
    diagnostics_.report(diag::kRandomRequire, condition.span)
        .label(draw, "drawn here")
        .note("a refusal undoes the draw, so the same number comes up again")
        .help("use an `if`, so that the call is ok and the draw is kept");
  }

  const Program& program_;
  const Function& function_;
  const RandomEffectsOf& effects_of_;
  Diagnostics& diagnostics_;
  RandomEffects effects_;
};

}  // namespace

RandomEffects follow_random_draws(const Program& program, const Function& function, const RandomEffectsOf& effects_of,
                                  Diagnostics& diagnostics) {
  return RandomFlow(program, function, effects_of, diagnostics).run();
}

}  // namespace relc::sema

// Checks that the expression of a `conserve` is a sum of slots with constant weights.
#include "compiler/sema/linear_form.h"

#include <algorithm>
#include <unordered_set>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/summary.h"
#include "compiler/sema/walk.h"

namespace relc::sema {
namespace {

class LinearForm {
 public:
  explicit LinearForm(Session& session) : session_(session) {}

  /// Reports the first part that is not linear, if there is one.
  bool check(const Expr& expr) {
    if (!expr.type->innermost()->is(TypeKind::Int) && !expr.type->innermost()->is(TypeKind::Fixed)) {
      return is_weight(expr) || reject(expr.span, concat("this is a `", session_.build.name_of(expr.type), '`'));
    }
    if (is_weight(expr)) return true;
    switch (expr.kind) {
      case ExprKind::Global:
      case ExprKind::Local: return true;
      case ExprKind::Field:
        return is_summed_object(*expr.operands[0]) || reject(expr.span, "this field is not of the object being summed");
      case ExprKind::Element: return check_weight(*expr.operands[1], "this index") && check_array(*expr.operands[0]);
      case ExprKind::Convert:
        if (expr.type->is_range() || !expr.operands[0]->type->innermost()->is(TypeKind::Int)) break;
        return check(*expr.operands[0]);
      case ExprKind::Operation: return check_operation(expr);
      case ExprKind::Aggregate: return check_aggregate(expr);
      case ExprKind::Call:
      case ExprKind::FieldFormula: return reject(expr.at, "a formula or `fn` that reads the world must be written out");
      default: break;
    }
    return reject(expr.span, "this is not one");
  }

 private:
  bool reject(Span span, std::string_view reason) {
    session_.diagnostics.report(diag::kNotLinear, span, reason)
        .help("an `invariant` may be any condition, and is checked by `test`, `sim` and `solve`");
    return false;
  }

  bool is_summed_object(const Expr& expr) const { return expr.kind == ExprKind::Local && expr.index == object_; }

  /// Whether `expr` is the same in every world. A summed fact's key is, if it is no reference, since it never changes.
  bool is_weight(const Expr& expr) const {
    bool result = !reads_world(expr) && !(is_call(expr) && session_.summaries[expr.index].reads_world);
    if (expr.kind == ExprKind::Local) result = expr.index != object_ && !slots_.contains(expr.index);
    if (expr.kind == ExprKind::Field && is_summed_object(*expr.operands[0])) {
      const ObjectType& owner = session_.program.object_types[expr.operands[0]->type->declaration];
      return expr.index < owner.keys && !expr.type->is(TypeKind::Reference);
    }
    for_each_child(expr, [&](const Expr& child) { result = result && is_weight(child); });
    return result;
  }

  bool check_weight(const Expr& expr, std::string_view what) {
    return is_weight(expr) || reject(expr.span, concat(what, " depends on the world"));
  }

  bool check_array(const Expr& array) {
    const bool is_slots = array.kind == ExprKind::Global || array.kind == ExprKind::Field ||
                          array.kind == ExprKind::Element || array.kind == ExprKind::Local;
    return is_slots || is_weight(array) ? check(array) : reject(array.span, "this array is not a global or a field");
  }

  bool check_operation(const Expr& expr) {
    const std::vector<const Expr*>& operands = expr.operands;
    if (expr.op == Operator::Multiply && !is_weight(*operands[0]) && !is_weight(*operands[1])) {
      return reject(expr.at, "this multiplies one slot by another");
    }
    if (expr.op != Operator::Add && expr.op != Operator::Subtract && expr.op != Operator::Negate &&
        expr.op != Operator::Multiply) {
      return reject(expr.at, concat('`', session_.program.sources->text(expr.at), "` is not linear"));
    }
    return std::all_of(operands.begin(), operands.end(), [&](const Expr* operand) { return check(*operand); });
  }

  bool check_aggregate(const Expr& expr) {
    if (expr.aggregate != Aggregate::Sum && expr.aggregate != Aggregate::Count) {
      return reject(expr.at, "only `sum` and `count` are linear");
    }
    const int32_t outer_object = object_;
    if (!std::all_of(expr.clauses.begin(), expr.clauses.end(), [&](const Clause& one) { return check_clause(one); })) {
      return false;
    }
    const Expr& element = *expr.operands[0];
    const bool counts_objects = element.kind == ExprKind::Convert && is_summed_object(*element.operands[0]);
    const bool is_linear =
        expr.aggregate == Aggregate::Sum ? check(element) : counts_objects || check_weight(element, "what is counted");
    object_ = outer_object;
    return is_linear;
  }

  bool check_clause(const Clause& clause) {
    if (clause.kind == SourceKind::Array) {
      if (!check_array(*clause.operands[0])) return false;
      if (!is_weight(*clause.operands[0])) slots_.insert(clause.local);
    } else {
      for (const Expr* operand : clause.operands) {
        if (operand != nullptr && !check_weight(*operand, "this source")) return false;
      }
    }
    if (clause.kind == SourceKind::Objects || clause.kind == SourceKind::Pattern) {
      if (object_ >= 0) return reject(clause.span, "this runs over objects once for each of other objects");
      object_ = clause.local;
    }
    return clause.filter == nullptr || check_weight(*clause.filter, "this filter");
  }

  Session& session_;
  int32_t object_ = -1;                ///< The local that runs over objects, while its sum is being checked.
  std::unordered_set<int32_t> slots_;  ///< The locals that run over arrays of slots.
};

}  // namespace

void check_linear_form(Session& session, const Expr& quantity) {
  if (quantity.type->is(TypeKind::Int) || quantity.type->is(TypeKind::Fixed)) {
    LinearForm(session).check(quantity);
  } else {
    session.diagnostics.report(
        diag::kNotLinear, quantity.span,
        concat("this is a `", session.build.name_of(quantity.type), "`, not an `int` or `fixed`"));
  }
}

}  // namespace relc::sema

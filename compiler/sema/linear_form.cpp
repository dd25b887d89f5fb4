// Checks that the expression of a `conserve` is a sum of slots with constant weights.
#include "compiler/sema/linear_form.h"

#include <algorithm>
#include <unordered_set>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/effects.h"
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
    if (is_part_of_variable(expr)) return check_variable(expr);
    if (const auto* convert = expr.as<expr::Convert>()) {
      if (!expr.type->is_bounded() && convert->value->type->innermost()->is(TypeKind::Int))
        return check(*convert->value);
    }
    if (expr.is<expr::Unary, expr::Binary, expr::BuiltinCall>()) return check_operation(expr);
    if (const auto* aggregate = expr.as<expr::Aggregate>()) return check_aggregate(*aggregate, expr.at);
    if (expr.is<expr::Call, expr::FieldFormula>()) {
      return reject(expr.at, "a formula or `fn` that reads the world must be written out");
    }
    return reject(expr.span, "this is not one");
  }

 private:
  bool reject(Span span, std::string_view reason) {
    session_.diagnostics.report(diag::kNotLinear, span, reason)
        .help("an `invariant` may be any condition, and is checked by `test`, `sim` and `solve`");
    return false;
  }

  static bool is_part_of_variable(const Expr& expr) {
    return expr.is<expr::Global, expr::Local, expr::Field, expr::Element, expr::RecordField>();
  }

  bool is_summed_object(const Expr& expr) const {
    const auto* local = expr.as<expr::Local>();
    return local != nullptr && local->local == object_;
  }

  /// Whether `expr` is the same in every world. A summed fact's key is, if it is no reference, since it never changes.
  bool is_weight(const Expr& expr) const {
    const int32_t callee = callee_of(expr);
    bool result =
        !reads_world_itself(session_.program, expr) && (callee < 0 || !session_.summaries[callee].reads_world);
    if (const auto* local = expr.as<expr::Local>()) result = local->local != object_ && !slots_.contains(local->local);
    if (const auto* field = expr.as<expr::Field>(); field != nullptr && is_summed_object(*field->object)) {
      const ObjectType& owner = session_.program.object_types[field->object->type->declaration];
      return field->field < owner.keys && !expr.type->is(TypeKind::Reference);
    }
    for_each_child(expr, [&](const Expr& child) { result = result && is_weight(child); });
    return result;
  }

  bool check_weight(const Expr& expr, std::string_view what) {
    return is_weight(expr) || reject(expr.span, concat(what, " depends on the world"));
  }

  bool check_variable(const Expr& expr) {
    if (const auto* field = expr.as<expr::Field>()) {
      return is_summed_object(*field->object) || reject(expr.span, "this field is not of the object being summed");
    }
    if (const auto* element = expr.as<expr::Element>()) {
      return check_weight(*element->index, "this index") && check_whole(*element->array);
    }
    const auto* field = expr.as<expr::RecordField>();
    return field == nullptr || check_whole(*field->record);
  }

  /// Checks an array or record of which a part is taken.
  bool check_whole(const Expr& whole) {
    if (is_weight(whole)) return true;
    if (is_part_of_variable(whole)) return whole.type->is_compound() ? check_variable(whole) : check(whole);
    return reject(whole.span,
                  concat("this ", whole.type->is_array() ? "array" : "record", " is not a global or a field"));
  }

  bool check_operation(const Expr& expr) {
    using enum BinaryOperator;
    const auto* unary = expr.as<expr::Unary>();
    const auto* binary = expr.as<expr::Binary>();
    if (unary != nullptr && unary->op == UnaryOperator::Negate) return check(*unary->operand);
    if (binary == nullptr || (binary->op != Add && binary->op != Subtract && binary->op != Multiply)) {
      return reject(expr.at, concat('`', session_.program.sources->text(expr.at), "` is not linear"));
    }
    if (binary->op == Multiply && !is_weight(*binary->left) && !is_weight(*binary->right)) {
      return reject(expr.at, "this multiplies one slot by another");
    }
    return check(*binary->left) && check(*binary->right);
  }

  bool check_aggregate(const expr::Aggregate& total, Span at) {
    if (total.aggregate != Aggregate::Sum && total.aggregate != Aggregate::Count) {
      return reject(at, "only `sum` and `count` are linear");
    }
    const int32_t outer_object = object_;
    if (!std::ranges::all_of(total.clauses, [&](const Clause& one) { return check_clause(one); })) return false;
    const Expr& element = *total.element;
    const auto* test = element.as<expr::Convert>();
    const bool counts_objects = test != nullptr && is_summed_object(*test->value);
    const bool is_linear =
        total.aggregate == Aggregate::Sum ? check(element) : counts_objects || check_weight(element, "what is counted");
    object_ = outer_object;
    return is_linear;
  }

  bool check_clause(const Clause& clause) {
    const auto* sequence = clause.source.as<source::Elements>();
    if (clause.has_options() || clause.source.is<source::Reachable>() ||
        (sequence != nullptr && !sequence->array->type->is_array())) {
      return reject(clause.span, "which slots this takes depends on the world");
    }
    if (const auto* elements = clause.source.as<source::Elements>()) {
      if (!check_whole(*elements->array)) return false;
      if (!is_weight(*elements->array)) slots_.insert(clause.local);
    } else {
      bool is_fixed = true;
      for_each_child(clause.source,
                     [&](const Expr& part) { is_fixed = is_fixed && check_weight(part, "this source"); });
      if (!is_fixed) return false;
    }
    if (visits_objects(clause.source)) {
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

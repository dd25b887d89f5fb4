// Lists: the values that become one, their edits and their comparison.
#include <algorithm>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/code_checker.h"
#include "compiler/sema/shapes.h"

namespace relc::sema {
namespace {

struct EditRow {
  bool takes_index;
  bool takes_element;
  bool gives_element;
};

constexpr EditRow kEdits[] = {
#define RELC_EDIT(enumerator, name, index, element, result, ...) {index, element, result},
#include "compiler/sema/builtins.def"
};

bool is_empty_list(const syntax::Expr& written) {
  return ungrouped(written).kind == syntax::ExprKind::Array && ungrouped(written).operands.empty();
}

}  // namespace

const Expr* CodeChecker::value_as(const syntax::Expr& written, const Type* wanted, Span declared) {
  if (failed(wanted) && (is_empty_list(written) || written.kind == syntax::ExprKind::ArrayFor))
    return build_.error(written);
  const Expr* own = wanted->has_list || setting_.is_cell ? directed(ungrouped(written), wanted) : nullptr;
  return convert(own != nullptr ? own : value(written), wanted, declared);
}

const Expr* CodeChecker::directed(const syntax::Expr& written, const Type* wanted) {
  using enum syntax::ExprKind;
  const bool is_list = wanted->is(TypeKind::List);
  if (written.kind == If) return choice(written, wanted);
  if (written.kind == Match) return match_expression(written, wanted);
  if (is_list && is_empty_list(written)) return build_.make(expr::RecordOf{}, wanted, written);
  if (is_list && written.kind == ArrayFor) return collect(written, wanted);
  if (is_list && builtin_source(written)) {
    const Type* element = nullptr;
    Clause only = source(written, element);
    return collect_source(std::move(only), element, wanted, written);
  }
  if (wanted->element != nullptr) {
    if (written.kind == Array) return array_of(written, wanted->element);
    if (written.kind == ArrayFill) return array_fill(written, wanted->element);
    if (written.kind == ArrayFor) return array_for(written, wanted->element);
  }
  if (!setting_.is_cell || (written.kind != Name && written.kind != Call)) return nullptr;
  if (wanted->is(TypeKind::Union) && session_.union_scopes[wanted->declaration].cases.contains(written.name.text)) {
    return union_value(written, wanted);
  }
  const bool is_member = wanted->is(TypeKind::Enum) && written.kind == Name &&
                         session_.enum_scopes[wanted->declaration].members.contains(written.name.text);
  return is_member ? enum_member(written, wanted) : nullptr;
}

const Expr* CodeChecker::convert(const Expr* value, const Type* wanted, Span declared) {
  if (!wanted->is(TypeKind::List) || value->type == wanted || value->type->element == nullptr) {
    return build_.coerce(value, wanted, declared);
  }
  // Only while it is an array can `[none]` take another type.
  if (is_bare_none(*value) && wanted->element->innermost()->is(TypeKind::Reference)) {
    value = build_.widen(value, wanted->element->innermost());
  }
  return collect_source({.source = source::Elements{value}, .span = value->span}, plain(types_, value->type->element),
                        wanted, *value);
}

const Expr* CodeChecker::collect_source(Clause only, const Type* element, const Type* list, Origin origin) {
  only.local = add_temporary(element, origin.span);
  const Expr* each = convert(read_local(only.local, origin), list->element);
  return build_.operation(expr::Collect{{std::move(only)}, each}, list, origin);
}

const Expr* CodeChecker::collect(const syntax::Expr& written, const Type* list) {
  const Scope scope(*this, written.span);
  std::vector<Clause> clauses;
  for (const syntax::Clause& one : written.clauses) clauses.push_back(clause(one));
  const Expr* element = value_as(*written.operands[0], list->element);
  return build_.operation(expr::Collect{std::move(clauses), element}, list, written);
}

void CodeChecker::Alternatives::add(const syntax::Expr& written) {
  if (wanted_ == nullptr && is_empty_list(written)) {
    empty_lists_.emplace_back(values.size(), &written);
    values.push_back(nullptr);
    return;
  }
  const bool is_literal = written.kind == syntax::ExprKind::Array || written.kind == syntax::ExprKind::ArrayFor;
  const auto list = std::ranges::find_if(values, [](const Expr* one) { return one != nullptr && one->type->has_list; });
  const Type* type = wanted_ != nullptr ? wanted_ : is_literal && list != values.end() ? (*list)->type : nullptr;
  values.push_back(type != nullptr ? checker_.value_as(written, type) : checker_.value(written));
}

const Type* CodeChecker::Alternatives::finish(std::string_view what, Span at) {
  const Type* list = nullptr;
  for (const Expr* one : values) {
    if (one == nullptr || !one->type->is(TypeKind::List)) continue;
    if (list == nullptr || one->type->length > list->length) list = one->type;
  }
  for (const auto& [position, written] : empty_lists_) {
    values[position] = list != nullptr ? checker_.value_as(*written, list) : checker_.value(*written);
  }
  for (const Expr*& one : values) {
    if (list != nullptr && one->type->element != nullptr) one = checker_.convert(one, list);
  }
  return checker_.build_.unify(values, what, at);
}

bool CodeChecker::makes_only_lists(const syntax::Expr& written) {
  if (written.kind != syntax::ExprKind::ArrayFor) return false;
  const syntax::Clause& only = written.clauses[0];
  return written.clauses.size() > 1 || only.filter != nullptr || only.key != nullptr || only.limit != nullptr ||
         builtin_source(ungrouped(*only.source));
}

Exprs CodeChecker::compared(const syntax::Expr& written) {
  const auto is_literal = [&](size_t side) {
    const syntax::Expr& operand = ungrouped(*written.operands[side]);
    return operand.kind == syntax::ExprKind::Array || operand.kind == syntax::ExprKind::ArrayFor ||
           builtin_source(operand);
  };
  const auto is_list = [&](size_t side) { return makes_only_lists(ungrouped(*written.operands[side])); };
  const size_t first = is_list(0) || (session_.has_list_types && is_literal(0) && !is_literal(1)) ? 1 : 0;
  Exprs sides(2);
  const Type* known = (sides[first] = value(*written.operands[first]))->type;
  const syntax::Expr& other = ungrouped(*written.operands[1 - first]);
  if (known->is(TypeKind::List) ? is_literal(1 - first) : known->is_array() && is_list(1 - first)) {
    // One more element than the list can have is enough to tell them apart.
    const Type* roomy = types_.list(plain(types_, known->element), known->length + 1);
    sides[1 - first] = value_as(other, roomy);
    if (const auto* list = sides[1 - first]->as<expr::Collect>()) {
      sides[1 - first] = build_.make(expr::Collect{list->clauses, list->element, true}, roomy, other);
    }
  } else {
    sides[1 - first] = known->has_list && is_literal(1 - first) ? value_as(other, known) : value(other);
  }
  const Type* left = sides[0]->type;
  const Type* right = sides[1]->type;
  const bool has_list = left->is(TypeKind::List) || right->is(TypeKind::List);
  if (!has_list || left == right || left->element == nullptr || right->element == nullptr) return sides;
  const Type* element = plain(types_, widens(left->element, right->element) ? right->element : left->element);
  const Type* common = types_.list(element, std::max(left->length, right->length));
  return {convert(sides[0], common), convert(sides[1], common)};
}

const Expr* CodeChecker::method(const syntax::Expr& written) {
  const syntax::Expr& receiver = *written.operands[0];
  if (const Type* named = type_in_expression(receiver)) {
    if (failed(named)) return build_.error(written);
    if (named->is(TypeKind::Union)) return union_value(written, named);
  }
  const Expr* place = value(receiver);
  if (failed(place)) return place;
  session_.table.receivers.push_back({receiver.span, place->type});
  const std::optional<Edit> edit = find_edit(written.name.text);
  if (edit && (place->type->is(TypeKind::List) || (place->type->is_array() && edit == Edit::Shuffle))) {
    return list_edit(written, place, *edit);
  }
  Diagnostic& unknown = diagnostics_.report(diag::kUnknownMember, written.name.span, build_.name_of(place->type),
                                            "method", written.name.text);
  const std::string_view text = program_.sources->text(receiver.span);
  const std::string_view name = written.name.text;
  if (place->type->element == nullptr) {
    unknown.help(concat("only lists have methods: pass the value as an argument, as in `", name, '(', text, ")`"));
  } else if (name == "len" || name == "length" || name == "size") {
    unknown.fix("its length is `len(a)`", written.span, concat("len(", text, ')'));
  } else if (name == "sort") {
    unknown.help(concat("write `", text, " = [x for x in ", text, " by key]`"));
  } else if (place->type->is_array()) {
    unknown.help("an array's length is fixed; a list, `[T; ..=N]`, can grow and shrink");
  } else {
    unknown.note(concat("a list has `", join(builtin_names(BuiltinHelp::Sort::Edit), "`, `"), '`'));
  }
  return build_.error(written);
}

const Expr* CodeChecker::list_edit(const syntax::Expr& written, const Expr* place, Edit edit) {
  const EditRow& row = kEdits[static_cast<size_t>(edit)];
  const size_t count = (row.takes_index ? 1 : 0) + (row.takes_element ? 1 : 0);
  require_edits(written.at);
  if (edit == Edit::Shuffle) require_effects(written.at, "draw a random number");
  if (failed(assignable(*place)) || !has_positional_arguments(written, count, count)) return build_.error(written);
  expr::ListEdit made{edit, place};
  if (row.takes_index) made.index = value_as(*written.arguments[0].value, types_.integer());
  if (row.takes_element) made.element = value_as(*written.arguments.back().value, place->type->element);
  return build_.operation(made, row.gives_element ? place->type->element : types_.void_type(), written);
}

}  // namespace relc::sema

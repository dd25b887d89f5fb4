// Assignments, and what may be assigned.
#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/code_checker.h"
#include "compiler/sema/effects.h"
#include "compiler/sema/shapes.h"

namespace relc::sema {

const Type* CodeChecker::assignable(const Expr& place, Span* declared) {
  if (failed(&place)) return place.type;
  const Expr& root = root_of(place);
  if (const auto* member = place.as<expr::RecordField>();
      member != nullptr && !member->record->type->is(TypeKind::Record)) {
    diagnostics_.report(diag::kNotAssignable, place.span, "a list's length").help("`push`, `pop` or `clear` it");
    return build_.poison();
  }
  Span declaration;
  const Type* type = assignable_root(root, place.span, declaration);
  if (failed(type)) return type;
  if (declared != nullptr && &root == &place) *declared = declaration;
  return declared_type(program_, function_, place);
}

const Type* CodeChecker::assignable_root(const Expr& root, Span span, Span& declared) {
  const auto refuse = [&](std::string_view what, const Declaration& declaration) -> Diagnostic& {
    Diagnostic& refusal = diagnostics_.report(diag::kNotAssignable, span, concat(what, " `", declaration.name, '`'));
    return declaration.name_span.valid() ? refusal.label(declaration.name_span, "declared here") : refusal;
  };
  const int32_t callee = callee_of(root);
  if (const auto* global = root.as<expr::Global>()) {
    require_effects(span, "change a global");
    declared = program_.globals[global->global].name_span;
    return program_.globals[global->global].type;
  }
  if (const auto* access = root.as<expr::Field>()) {
    const ObjectType& owner = program_.object_types[access->object->type->declaration];
    const Field& field = owner.fields[access->field];
    declared = field.name_span;
    if (access->field >= owner.keys) {
      require_effects(span, "change a field");
      return field.type;
    }
    refuse("the key", field).help("keys never change: erase the fact and `link` another");
  } else if (const auto* variable = root.as<expr::Local>()) {
    const Local& local = function_.locals[variable->local];
    declared = local.span;
    if (local.is_mutable) return local.type;
    const Declaration declaration{.name = local.name, .name_span = local.span};
    switch (local_kinds_[variable->local]) {
      case LocalKind::Parameter:
        refuse("the parameter", declaration)
            .help("copy it into a `var`, or to change the caller's, declare it with `var`");
        break;
      case LocalKind::Loop: refuse("the loop variable", declaration).help("copy it into a `var`"); break;
      case LocalKind::Let:
      case LocalKind::Var: refuse("the `let`", declaration).help("declare it with `var`"); break;
    }
  } else if (const auto* constant = root.as<expr::Constant>()) {
    refuse("the constant", program_.constants[constant->constant]).help("declare it with `global`");
  } else if (const auto* field = root.as<expr::EnumField>()) {
    refuse("the constant field", program_.enums[field->member->type->declaration].fields[field->field]);
  } else if (callee >= 0 && program_.functions[callee].kind == FunctionKind::Formula) {
    refuse("the formula", program_.functions[callee]).help("it follows what it reads, so change that");
  } else if (root.is<expr::Lookup>()) {
    diagnostics_.report(diag::kNotAssignable, span, "a fact")
        .help("`link` makes one and `erase` takes it away; to change it, assign to one of its fields");
  } else {
    diagnostics_.report(diag::kNotAssignable, span, root.is<expr::Id>() ? "an object's ID" : "this expression")
        .note("a place is a `var`, a global, a field, or an element of one");
  }
  return build_.poison();
}

/// It is taken as a declaration, so that later uses of the name are not reported too.
const Stmt* CodeChecker::assign_to_unknown(const syntax::Stmt& written) {
  const syntax::Name& name = written.places[0]->name;
  Diagnostic* unknown = report_unknown_value(name);
  if (unknown != nullptr && unknown->fixes.empty()) unknown->fix("declare it", name.span, concat("var ", name.text));
  const Expr* initial = value(*written.values[0]);
  return build_.statement(stmt::Let{declare_local(name, build_.poison(), LocalKind::Var), initial}, written.span);
}

const Stmt* CodeChecker::assign(const syntax::Stmt& written) {
  if (written.places.size() == 1 && is_unknown_name(*written.places[0])) return assign_to_unknown(written);
  stmt::Assign assign;
  for (const syntax::Expr* place : written.places) assign.places.push_back(value(*place));
  for (size_t i = 0; i < written.values.size(); ++i) {
    Span declared;
    const Type* type = assignable(*assign.places[i], &declared);
    assign.values.push_back(value_as(*written.values[i], type, declared));
  }
  return build_.statement(std::move(assign), written.span);
}

const Stmt* CodeChecker::update(const syntax::Stmt& written) {
  const Expr* place = value(*written.places[0]);
  Span declared;
  const Type* type = assignable(*place, &declared);
  const Expr* change = value(*written.values[0]);
  build_.warn_of_lost_fraction(*change, type->innermost());

  const int32_t operand_local = add_temporary(plain(types_, change->type), change->span);
  const int32_t old_local = add_temporary(plain(types_, type), place->span);
  const Expr* old_value = read_local(old_local, *place);
  // Where the two do not mix, the advice is about the value as it was written.
  const bool mixes = common_scalar(types_, type->innermost(), change->type->innermost()) != nullptr;
  const Expr* result =
      binary(written.op, old_value, mixes ? read_local(operand_local, *change) : change, {written.span, written.at});
  return build_.statement(stmt::Update{place, change, operand_local, old_local, build_.coerce(result, type, declared)},
                          written.span);
}

}  // namespace relc::sema

// Assignments, and what may be assigned.
#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/code_checker.h"
#include "compiler/sema/shapes.h"

namespace relc::sema {

const Type* CodeChecker::assignable(const Expr& place, Span* declared) {
  if (failed(&place)) return place.type;
  const Expr* root = &place;
  int depth = 0;
  for (; root->kind == ExprKind::Element; root = root->operands[0]) ++depth;
  Span declaration;
  const Type* type = assignable_root(*root, place.span, declaration);
  if (declared != nullptr && depth == 0) *declared = declaration;
  for (; depth > 0 && !failed(type); --depth) type = type->element;
  return type;
}

const Type* CodeChecker::assignable_root(const Expr& root, Span span, Span& declared) {
  const auto refuse = [&](std::string_view what, const Declaration& declaration) -> Diagnostic& {
    Diagnostic& refusal = diagnostics_.report(diag::kNotAssignable, span, concat(what, " `", declaration.name, '`'));
    return declaration.name_span.valid() ? refusal.label(declaration.name_span, "declared here") : refusal;
  };
  if (root.kind == ExprKind::Global) {
    require_effects(span, "change a global");
    declared = program_.globals[root.index].name_span;
    return program_.globals[root.index].type;
  }
  if (root.kind == ExprKind::Field) {
    const ObjectType& owner = program_.object_types[root.operands[0]->type->declaration];
    const Field& slot = owner.fields[root.index];
    declared = slot.name_span;
    if (root.index >= owner.keys) {
      require_effects(span, "change a field");
      return slot.type;
    }
    refuse("the key", slot).help("keys never change: erase the fact and `link` another");
  } else if (root.kind == ExprKind::Local) {
    const Local& local = function_.locals[root.index];
    declared = local.span;
    if (local.is_mutable) return local.type;
    const Declaration declaration{.name = local.name, .name_span = local.span};
    switch (bindings_[root.index]) {
      case Binding::Parameter: refuse("the parameter", declaration).help("copy it into a `var`"); break;
      case Binding::Loop: refuse("the loop variable", declaration).help("copy it into a `var`"); break;
      default: refuse("the `let`", declaration).help("declare it with `var`");
    }
  } else if (root.kind == ExprKind::Constant) {
    refuse("the constant", program_.constants[root.index]).help("declare it with `global`");
  } else if (root.kind == ExprKind::EnumField) {
    refuse("the constant field", program_.enums[root.operands[0]->type->declaration].fields[root.index]);
  } else if (root.kind == ExprKind::FieldFormula ||
             (root.kind == ExprKind::Call && program_.functions[root.index].kind == FunctionKind::Formula)) {
    refuse("the formula", program_.functions[root.index]).help("it follows what it reads, so change that");
  } else if (root.kind == ExprKind::Lookup) {
    diagnostics_.report(diag::kNotAssignable, span, "a fact")
        .help("`link` makes one and `erase` takes it away; to change it, assign to one of its fields");
  } else {
    diagnostics_.report(diag::kNotAssignable, span, root.kind == ExprKind::Id ? "an object's ID" : "this expression")
        .note("a place is a `var`, a global, a field, or an element of one");
  }
  return build_.poison();
}

/// It is taken as a declaration, so that later uses of the name are not reported too.
const Stmt* CodeChecker::assign_to_unknown(const syntax::Stmt& written) {
  const syntax::Name& name = written.places[0]->name;
  Diagnostic* unknown = report_unknown_value(name);
  if (unknown != nullptr && unknown->fixes.empty()) unknown->fix("declare it", name.span, concat("var ", name.text));
  Stmt* stmt = build_.statement(StmtKind::Let, written.span, {value(*written.values[0])});
  stmt->local = declare_local(name, build_.poison(), Binding::Var);
  return stmt;
}

const Stmt* CodeChecker::assign(const syntax::Stmt& written) {
  if (written.places.size() == 1 && is_unknown_name(*written.places[0])) return assign_to_unknown(written);
  Stmt* stmt = build_.statement(StmtKind::Assign, written.span);
  for (const syntax::Expr* place : written.places) stmt->places.push_back(value(*place));
  for (size_t i = 0; i < written.values.size(); ++i) {
    Span declared;
    const Type* type = assignable(*stmt->places[i], &declared);
    stmt->values.push_back(build_.coerce(value(*written.values[i]), type, declared));
  }
  return stmt;
}

const Stmt* CodeChecker::update(const syntax::Stmt& written) {
  const Expr* place = value(*written.places[0]);
  Span declared;
  const Type* type = assignable(*place, &declared);
  const Expr* change = value(*written.values[0]);
  build_.warn_of_lost_fraction(*change, type->innermost());

  Stmt* stmt = build_.statement(StmtKind::Update, written.span);
  stmt->local = add_temporary(plain(types_, change->type), change->span);
  stmt->old_local = add_temporary(plain(types_, type), place->span);
  const Expr* old_value = read_local(stmt->old_local, *place);
  // Where the two do not mix, the advice is about the value as it was written.
  const bool mixes = common_scalar(types_, type->innermost(), change->type->innermost()) != nullptr;
  const Expr* result =
      binary(written.op, old_value, mixes ? read_local(stmt->local, *change) : change, {written.span, written.at});
  stmt->places = {place};
  stmt->values = {change, build_.coerce(result, type, declared)};
  return stmt;
}

}  // namespace relc::sema

// Small questions about one node.
#include "compiler/sema/code.h"

namespace relc {

int32_t object_type_of(const Source& source) {
  if (const auto* objects = source.as<source::Objects>()) return objects->object_type;
  const auto* pattern = source.as<source::Pattern>();
  return pattern != nullptr ? pattern->relation : -1;
}

const Expr* chain_operand(const Expr& expr) {
  if (const auto* field = expr.as<expr::Field>()) return field->object;
  if (const auto* id = expr.as<expr::Id>()) return id->object;
  if (const auto* element = expr.as<expr::Element>()) return element->array;
  if (const auto* field = expr.as<expr::EnumField>()) return field->member;
  if (const auto* formula = expr.as<expr::FieldFormula>()) return formula->object;
  if (const auto* field = expr.as<expr::RecordField>()) return field->record;
  if (const auto* element = expr.as<expr::ListElement>()) return element->list;
  const auto* convert = expr.as<expr::Convert>();
  return convert != nullptr && !convert->is_cast ? convert->value : nullptr;
}

int32_t callee_of(const Expr& expr) {
  if (const auto* call = expr.as<expr::Call>()) return call->function;
  if (const auto* formula = expr.as<expr::FieldFormula>()) return formula->function;
  const auto* attempt = expr.as<expr::Attempt>();
  return attempt != nullptr ? attempt->function : -1;
}

const Expr& root_of(const Expr& place) {
  const Expr* root = &place;
  while (root->is<expr::Element, expr::RecordField, expr::ListElement>()) root = chain_operand(*root);
  return *root;
}

const Expr* index_of(const Expr& step) {
  if (const auto* element = step.as<expr::Element>()) return element->index;
  const auto* element = step.as<expr::ListElement>();
  return element != nullptr ? element->index : nullptr;
}

Exprs places_stored_by(const Stmt& stmt) {
  if (const auto* assign = stmt.as<stmt::Assign>()) return assign->places;
  if (const auto* update = stmt.as<stmt::Update>()) return {update->place};
  Exprs places;
  if (const auto* apply = stmt.as<stmt::Apply>()) {
    for (const stmt::Apply::Store& store : apply->stores) places.push_back(apply->entries[store.entry].value);
  }
  return places;
}

}  // namespace relc

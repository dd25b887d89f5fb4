// Keeps the order of evaluation when statements are put between an expression and its use.
#include "compiler/desugar/holder.h"

#include "compiler/sema/effects.h"
#include "compiler/sema/shapes.h"

namespace relc::desugaring {

bool is_quiet_path(const Program& program, const Expr& value) {
  return root_of(value).is<expr::Local, expr::Global, expr::Constant, expr::Field>() && !can_write(program, value);
}

void Writes::add(const Block& block) {
  for_each_effect(program_, block, [&](const Effect& effect) { add(effect); });
}

void Writes::add(const Expr& expr) {
  for_each_effect(program_, expr, [&](const Effect& effect) { add(effect); });
}

void Writes::add(const Effect& effect) {
  if (const auto* local = effect.as<effect::WriteLocal>()) {
    locals_.insert(local->local);
  } else if (const auto* global = effect.as<effect::WriteGlobal>()) {
    globals_.insert(global->global);
  } else if (const auto* field = effect.as<effect::WriteField>()) {
    fields_.emplace(field->object_type, field->field);
  } else {
    whole_world_ = whole_world_ || changes_world(program_, effect);
  }
}

bool Writes::reaches(const Expr& path) const {
  const Expr& root = root_of(path);
  if (const auto* local = root.as<expr::Local>()) return locals_.contains(local->local);
  if (const auto* global = root.as<expr::Global>()) return whole_world_ || globals_.contains(global->global);
  const auto* field = root.as<expr::Field>();
  return field != nullptr && (whole_world_ || fields_.contains({field->object->type->declaration, field->field}));
}

bool Holder::is_frozen(const Expr& value) const {
  if (const auto* read = value.as<expr::Local>()) {
    return !write_.function().locals[read->local].is_mutable || finished_.contains(read->local);
  }
  if (const auto* window = value.as<expr::Window>()) return is_frozen(*window->array);
  if (const auto* fill = value.as<expr::ArrayFill>()) return is_frozen(*fill->element);
  return value.is<expr::Literal, expr::Constant>();
}

const Expr* Holder::freeze(const Expr* value, Block& out, Gap gap) {
  if (is_frozen(*value)) return value;
  if (const auto* window = value->as<expr::Window>()) {
    return write_.remake(*value, expr::Window{write_.let(value, out), window->first, window->count});
  }
  if (!gap.is_open()) return write_.let(value, out);
  const int32_t local = write_.add_local(sema::plain(write_.types(), value->type), false, value->span);
  out.push_back(write_.statement(stmt::LetOrLeave{local, value, gap.label}, value->span));
  return write_.read(local, value->at);
}

const Expr* Holder::hold(const Expr* value, const Writes& later, Block& out, Gap gap) {
  if (value->is<expr::Local>() && !later.reaches(*value)) return value;
  if (const auto* window = value->as<expr::Window>()) {
    if (later.reaches(*window->array) || !is_quiet_path(write_.program(), *window->array)) return freeze(value, out);
    return write_.remake(*value, expr::Window{locate(window->array, value->at, out), window->first, window->count});
  }
  if (value->type->is_scalar() || later.reaches(*value) || !is_quiet_path(write_.program(), *value)) {
    return freeze(value, out, gap);
  }
  return locate(value, value->at, out, gap);
}

const Expr* Holder::living(const Expr* object, Span at, Block& out, Gap gap) {
  object = freeze(object, out, gap);
  if (gap.is_open()) {
    const Stmt* leave = write_.statement(stmt::Leave{gap.label}, at);
    out.push_back(write_.statement(stmt::If{write_.negation(write_.is_some(object)), {leave}}, at));
  } else {
    write_.check(write_.is_some(object), rel::Cause::None, at, out);
  }
  return object;
}

const Expr* Holder::locate(const Expr* place, Span store, Block& out, Gap gap) {
  if (const auto* field = place->as<expr::Field>()) {
    const Expr* object = living(field->object, place->at, out, gap);
    return write_.make(expr::Field{object, field->field}, place->type, store);
  }
  if (const auto* member = place->as<expr::RecordField>()) {
    return write_.remake(*place, expr::RecordField{locate(member->record, store, out, gap), member->field});
  }
  if (const auto* item = place->as<expr::ListElement>()) {
    const Expr* list = locate(item->list, store, out, gap);
    const Expr* index = freeze(item->index, out);
    if (!item->is_in_range) write_.check_index(index, write_.length(list, place->at), place->at, out);
    return write_.make(expr::ListElement{list, index, item->is_in_range}, place->type, store);
  }
  const auto* element = place->as<expr::Element>();
  if (element == nullptr) return place;
  const Expr* array = locate(element->array, store, out, gap);
  const Expr* index = freeze(element->index, out);
  const auto* known = index->as<expr::Literal>();
  const bool fits =
      index->type->is(TypeKind::Enum) || (known != nullptr && known->word >= 0 && known->word < array->type->length);
  if (!fits) write_.check_index(index, write_.integer(array->type->length, place->at), place->at, out);
  return write_.remake(*place, expr::Element{array, index});
}

}  // namespace relc::desugaring

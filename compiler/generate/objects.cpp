// References, fields, and making and erasing objects.
#include <algorithm>

#include "compiler/generate/generator.h"

namespace relc::generate {

/// A slot or local keeps the ID of an erased object. This is the ID that the program sees: 0 for such a one.
Node* Generator::alive(Node* id, const Type* type) {
  const bool may_be_stale = type->declaration < 0 ? plan_.erases_anything() : plan_.table(type->declaration).erasable;
  return may_be_stale ? validated(id, type->declaration) : id;
}

/// Any number as a reference: itself if a live object of that table (or for -1, of any) has it as its ID, else 0.
Node* Generator::validated(Node* id, int32_t table) {
  if (table >= 0) return id_of(table, row_of(table, id));
  return ir_.select(ir_.not_negative(ir_.emit(Op::TypeOf, Ty::I64, {id})), id, ir_.integer(0));
}

void Generator::need(Node* present, Span at, Node* gap) {
  if (gap == nullptr) return ir_.check(present, site(Cause::None, at));
  ir_.leave_if(ir_.negation(present), gap);
}

Place Generator::field_of(int32_t table, int32_t field, Node* row) {
  const ObjectType& type = program_.object_types[table];
  Place place = place_in({Space::Field, table, field}, type.fields[field].type);
  place.row = row;
  if (field < type.keys && place.type->is(TypeKind::Reference)) place.range.low = 1;
  return place;
}

Place Generator::field_place(const Expr& expr, Node* gap) {
  const int32_t table = expr.operands[0]->type->declaration;
  Node* object = evaluate(*expr.operands[0], gap).scalar;
  Node* row = row_of(table, object);
  need(ir_.not_negative(row), expr.at, gap);
  Place place = field_of(table, expr.index, row);
  place.object = object;
  return place;
}

/// After code that may have erased the place's object, or moved its row.
void Generator::find_again(Place& place, Span at) {
  if (place.object == nullptr) return;
  place.row = row_of(place.slot.id, place.object);
  need(ir_.not_negative(place.row), at, nullptr);
}

/// No fact has an erased key, so a stale ID finds none, as `none` would.
Node* Generator::find_fact(int32_t relation, const std::vector<Value>& keys) {
  std::vector<Node*> words;
  for (const Value& key : std::span(keys).first(program_.object_types[relation].keys)) {
    words.push_back(ir_.to_word(key.scalar));
  }
  return ir_.emit(Op::Find, Ty::I64, {Space::Table, relation}, std::move(words));
}

void Generator::fill_fields(const Expr& expr, const std::vector<Value>& values, Node* row, bool is_new) {
  const ObjectType& type = program_.object_types[expr.index];
  std::vector<const Value*> given(type.fields.size());
  for (size_t index = 0; index < values.size(); ++index) given[expr.targets[index]] = &values[index];
  step_ = ++steps_;
  for (int32_t field = type.keys; field < std::ssize(type.fields); ++field) {
    if (given[field] != nullptr) {
      write(field_of(expr.index, field, row), *given[field]);
    } else if (is_new) {
      write_constant(field_of(expr.index, field, row), type.fields[field].initial);
    }
  }
}

Value Generator::make_object(const Expr& expr) {
  const ObjectType& type = program_.object_types[expr.index];
  const ir::Slot table{Space::Table, expr.index};
  std::vector<Value> values = evaluate_all(expr.operands);
  for (size_t index = 0; index < values.size(); ++index) {
    const Type* field_type = type.fields[expr.targets[index]].type;
    if (expr.targets[index] < type.keys && field_type->is(TypeKind::Reference)) {
      need(is_some(values[index].scalar, field_type), expr.at, nullptr);
    }
    check_range(values[index], field_type, site(Cause::OutOfRange, expr.at));
    values[index] = own(values[index]);
  }
  const auto failure = static_cast<int64_t>(site(Cause::None, expr.at).bits);
  if (expr.kind == ExprKind::Spawn) {
    Node* row = ir_.emit(Op::Spawn, Ty::I64, table, {}, failure);
    fill_fields(expr, values, row, true);
    return {id_of(expr.index, row)};
  }
  Node* found = find_fact(expr.index, values);
  Node* fact = ir_.variable(Ty::I64);
  fact->range = fact->declared = {0, INT32_MAX};
  const auto use_row = [&](Node* row, bool is_new) {
    fill_fields(expr, values, row, is_new);
    ir_.set(fact, row);
  };
  ir_.if_else(
         ir_.not_negative(found), [&] { use_row(found, false); },
         [&] { use_row(ir_.emit(Op::Insert, Ty::I64, table, found->args, failure), true); })
      ->number = ir::kLink;
  return {id_of(expr.index, ir_.get(fact))};
}

void Generator::erase(Node* id, const Type* type, Span at) {
  const auto failure = static_cast<int64_t>(site(Cause::OutOfMemory, at).bits);
  if (id->is_const(0)) return;
  if (type->declaration < 0) {
    ir_.emit(Op::EraseAny, Ty::Void, {}, {id}, failure);
    return;
  }
  Node* row = row_of(type->declaration, id);
  ir_.if_then(ir_.not_negative(row),
              [&] { ir_.emit(Op::Erase, Ty::Void, {Space::Table, type->declaration}, {row}, failure); });
}

}  // namespace relc::generate

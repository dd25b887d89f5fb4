// References, fields, and making and erasing objects.
#include <algorithm>

#include "compiler/generate/generator.h"
#include "compiler/sema/effects.h"

namespace relc::generate {

/// A slot or local keeps the ID of an erased object. This is the ID that the program sees: 0 for such a one.
Node* Generator::alive(Node* id, const Type* type) {
  const bool may_be_stale = type->declaration < 0 ? plan_.erases_anything() : plan_.table(type->declaration).erasable;
  return may_be_stale ? validated(id, type->declaration) : id;
}

/// Any number as a reference: itself if a live object of that table (or for -1, of any) has it as its ID, else 0.
Node* Generator::validated(Node* id, int32_t table) {
  if (table >= 0) return id_of(table, row_of(table, id));
  return ir_.select(ir_.not_negative(ir_.add(ir::TypeOf{id})), id, ir_.integer(0));
}

void Generator::need(Node* present, Span at, Node* gap) {
  if (gap == nullptr) return ir_.check(present, site(Cause::None, at));
  ir_.leave_if(ir_.negation(present), gap);
}

View Generator::field_of(int32_t table, int32_t field, Node* row) {
  const ObjectType& type = program_.object_types[table];
  View view = view_of({Space::Field, table, field}, type.fields[field].type);
  view.row = row;
  if (field < type.keys && view.type->is(TypeKind::Reference)) view.range.low = 1;
  return view;
}

View Generator::find_field(const expr::Field& access, Span at, Node* gap) {
  const int32_t table = access.object->type->declaration;
  Node* object = evaluate(*access.object, gap).scalar;
  Node* row = row_of(table, object);
  need(ir_.not_negative(row), at, gap);
  View view = field_of(table, access.field, row);
  view.object = object;
  return view;
}

Value Generator::evaluate(const Expr& expr, const expr::Field& access, Node* gap) {
  return read(find_field(access, expr.at, gap));
}

Value Generator::evaluate(const Expr& expr, const expr::Id& access, Node* gap) {
  Node* id = alive(evaluate(*access.object, gap).scalar, access.object->type);
  if (gap != nullptr) need(ir_.not_zero(id), expr.at, gap);
  return {id};
}

Value Generator::evaluate(const Expr& /*expr*/, const expr::Is& test, Node* /*gap*/) {
  return {ir_.not_zero(validated(scalar(*test.object), test.object_type))};
}

/// Looks up a field's row anew, after code that may have erased its object or moved it.
void Generator::find_again(View& view, Span at) {
  if (view.object == nullptr) return;
  view.row = row_of(view.memory.id, view.object);
  need(ir_.not_negative(view.row), at, nullptr);
}

/// No fact has an erased key, so a stale ID finds none, as `none` would.
Node* Generator::find_fact(int32_t relation, const std::vector<Value>& keys) {
  std::vector<Node*> words;
  for (const Value& key : std::span(keys).first(program_.object_types[relation].keys)) {
    words.push_back(ir_.to_word(key.scalar));
  }
  return ir_.add(ir::Find{ir::table_memory(relation), words});
}

Value Generator::evaluate(const Expr& /*expr*/, const expr::Lookup& lookup, Node* /*gap*/) {
  return {id_of(lookup.relation, find_fact(lookup.relation, evaluate_all(lookup.keys)))};
}

void Generator::fill_fields(const expr::Create& creation, const std::vector<Value>& values, Node* row, bool is_new) {
  const ObjectType& type = program_.object_types[creation.object_type];
  std::vector<const Value*> given(type.fields.size());
  for (size_t index = 0; index < values.size(); ++index) given[creation.fields[index].field] = &values[index];
  step_ = ++steps_;
  for (int32_t field = type.keys; field < std::ssize(type.fields); ++field) {
    if (given[field] != nullptr) {
      write(field_of(creation.object_type, field, row), *given[field]);
    } else if (is_new && !type.fields[field].starts_unused) {
      write_constant(field_of(creation.object_type, field, row), type.fields[field].initial);
    }
  }
}

Value Generator::evaluate(const Expr& expr, const expr::Create& creation, Node* /*gap*/) {
  const ObjectType& type = program_.object_types[creation.object_type];
  const ir::Memory table{Space::Table, creation.object_type};
  Exprs operands;
  for (const FieldValue& given : creation.fields) operands.push_back(given.value);
  std::vector<Value> values = evaluate_all(operands);
  for (size_t index = 0; index < values.size(); ++index) {
    const Type* field_type = type.fields[creation.fields[index].field].type;
    if (creation.fields[index].field < type.keys && field_type->is(TypeKind::Reference)) {
      need(is_some(values[index].scalar, field_type), expr.at, nullptr);
    }
    check_range(values[index], field_type, site(Cause::OutOfRange, expr.at));
    values[index] = own(values[index]);
  }
  const rel::Site failure = site(Cause::None, expr.at);
  if (!type.is_relation()) {
    Node* row = ir_.add(ir::Spawn{table, failure});
    fill_fields(creation, values, row, true);
    return {id_of(creation.object_type, row)};
  }
  Node* found = find_fact(creation.object_type, values);
  Node* fact = ir_.variable(Ty::I64);
  fact->range = fact->declared = {0, INT32_MAX};
  const auto use_row = [&](Node* row, bool is_new) {
    fill_fields(creation, values, row, is_new);
    ir_.set(fact, row);
  };
  ir_.if_else(
      ir_.not_negative(found), [&] { use_row(found, false); },
      [&] { use_row(ir_.add(ir::Insert{table, failure, found->as<ir::Find>().keys}), true); }, {.is_link = true});
  return {id_of(creation.object_type, ir_.get(fact))};
}

/// `table` may be `kAnyObjectType`.
void Generator::erase(Node* id, int32_t table, Span at) {
  const rel::Site failure = site(Cause::OutOfMemory, at);
  if (id->is_const(0)) return;
  if (table == kAnyObjectType) {
    ir_.add(ir::EraseAny{id, failure});
    return;
  }
  Node* row = row_of(table, id);
  ir_.if_then(ir_.not_negative(row), [&] { ir_.add(ir::Erase{ir::table_memory(table), row, failure}); });
}

void Generator::statement(const Stmt& stmt, const stmt::Erase& erasure) {
  erase(scalar(*erasure.object), named_object_type(*erasure.object), stmt.span);
}

void Generator::statement(const Stmt& stmt, const stmt::EraseMatches& erasure) {
  const int32_t relation = erasure.pattern.relation;
  iterate_rows(erasure.pattern, [&](Node* row) { erase(id_of(relation, row), relation, stmt.span); });
}

}  // namespace relc::generate

// The `.field` and `[index]` that follow a console value.
#include "runtime/console/evaluator.h"
#include "runtime/engine/lookup.h"
#include "runtime/text/format.h"

namespace rel {

bool Evaluator::read_field(Value& value) {
  const Chars name = line_.name();
  if (name.empty()) return expected("a field's name");
  if (value.type.kind == ValueKind::Reference) return read_object_field(name, value);
  if (value.type.kind == ValueKind::Enum) return read_enum_field(name, value);
  if (kind_of(value.type) == ValueKind::Record) return read_record_field(name, value);
  const Chars components = "xyzw";
  for (size_t index = 0; value.type.kind == ValueKind::Array && index < components.size; ++index) {
    if (name != components.from(index).first(1) || index >= static_cast<size_t>(value.type.length)) continue;
    return narrow(value, Part{&value.type}.element(schema_, static_cast<int64_t>(index)));
  }
  return no_field(value.type, name, NearestName(name));
}

bool Evaluator::read_object_field(Chars name, Value& value) {
  const Word id = stack_[value.at];
  if (name == "id") return set(value, scalar_type(ValueKind::Int), id);

  // An `object` is taken for what it holds. If it holds nothing, any type with such a field makes the line a fault.
  int32_t type = value.type.declaration;
  if (type < 0) type = id != 0 ? world_.type_of(id) : type_with_field(name);
  NearestName nearest(name);
  if (type < 0) {
    for (const StructInfo& info : schema_.object_types) nearest.consider_all(info.fields);
    return no_field(value.type, name, nearest);
  }
  if (id == 0) note_fault(Cause::None);

  const StructInfo& info = schema_.object_types[type];
  if (const int32_t field = find_named(info.fields, name); field >= 0) {
    const TypeInfo& field_type = schema_.types[info.fields[field].type];
    if (faulted()) return reset(value, field_type);
    Word* fields = stack_.extend(static_cast<size_t>(info.words));
    if (fields == nullptr) return false;
    world_.read_object(type, id, fields);
    return narrow(value, {&field_type, 1 + static_cast<size_t>(info.fields[field].offset)});
  }
  if (const int32_t formula = find_function(schema_, name, type); formula >= 0) return call_pure(formula, value);

  nearest.consider_all(info.fields);
  for (const FunctionInfo& function : schema_.functions) {
    if (function.owner == type) nearest.consider(function.name);
  }
  nearest.consider("id");
  return no_field(scalar_type(ValueKind::Reference, type), name, nearest);
}

int32_t Evaluator::type_with_field(Chars name) const {
  for (int32_t type = 0; type < schema_.object_types.size; ++type) {
    if (find_named(schema_.object_types[type].fields, name) >= 0 || find_function(schema_, name, type) >= 0)
      return type;
  }
  return -1;
}

bool Evaluator::read_enum_field(Chars name, Value& value) {
  const List<VariableInfo>& fields = schema_.enums[value.type.declaration].fields;
  if (const int32_t field = find_named(fields, name); field >= 0) {
    const TypeInfo& type = schema_.types[fields[field].type];
    return set(value, type, &fields[field].value[stack_[value.at] * type.words]);
  }
  NearestName nearest(name);
  nearest.consider_all(fields);
  return no_field(value.type, name, nearest);
}

bool Evaluator::read_record_field(Chars name, Value& value) {
  const List<VariableInfo>& fields = members_of(schema_, value.type);
  const int32_t field = find_named(fields, name);
  if (field >= 0) return narrow(value, Part{&value.type}.member(schema_, fields[field]));
  NearestName nearest(name);
  nearest.consider_all(fields);
  return no_field(value.type, name, nearest);
}

bool Evaluator::no_field(const TypeInfo& type, Chars name, const NearestName& nearest) {
  name_type("", type);
  nearest.write_hint(write_quoted(error_ << " has no field ", name));
  return false;
}

bool Evaluator::read_index(Value& value) {
  if (!has_elements(value.type)) return name_type("", value.type).error(" is not an array");
  line_.eat('[');
  Value index = {};
  if (!read_value(value.type.kind == ValueKind::Array ? index_hint(value.type) : scalar_type(ValueKind::Int), index))
    return false;
  const bool is_member = index.type.kind == ValueKind::Enum && index.type.high.get() + 1 == value.type.length;
  if (!is_member && !coerce(index, scalar_type(ValueKind::Int))) return false;
  if (!line_.eat(']')) return expected("`]`");

  const Word position = stack_[index.at];
  const TypeInfo& element = schema_.types[value.type.element];
  const Elements elements(schema_, {&value.type}, stack_.data() + value.at);
  if (position < 0 || position >= elements.size()) note_fault(Cause::OutOfRange);
  return faulted() ? reset(value, element) : narrow(value, elements[position]);
}

/// The enum of which the name ahead is a member, if that enum can index the array.
TypeInfo Evaluator::index_hint(const TypeInfo& array) const {
  const Chars name = Scanner(line_).name();
  if (array.declaration >= 0 && is_member_of(enum_type(array.declaration), name)) return enum_type(array.declaration);
  for (int32_t index = 0; index < schema_.enums.size; ++index) {
    if (schema_.enums[index].members.size == array.length && is_member_of(enum_type(index), name))
      return enum_type(index);
  }
  return array.declaration >= 0 && !name.empty() ? enum_type(array.declaration) : scalar_type(ValueKind::Int);
}

}  // namespace rel

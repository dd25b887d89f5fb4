// The literals of compound values: `Stats(3, reach: 2.5)`, `Order.go(3)`, `1e300`.
#include "runtime/console/evaluator.h"
#include "runtime/engine/lookup.h"
#include "runtime/text/big_text.h"
#include "runtime/text/format.h"

namespace rel {

bool Evaluator::read_record(int32_t record, const TypeInfo& hint, Value& value) {
  const StructInfo& info = schema_.records[record];
  const TypeInfo& type = declared_type(ValueKind::Record, record);
  if (line_.peek() != '(') return error('`', Chars(info.name), "` is a record; write its fields in parentheses");
  if (!reset(value, type) || !read_fields(info.name, info.fields, {&type, value.at})) return false;
  if (hint.kind == ValueKind::Void || line_.peek() == '.') fault_if_out_of_range(value);
  return true;
}

bool Evaluator::read_qualified_case(int32_t declaration, const TypeInfo& hint, Value& value) {
  const UnionInfo& info = schema_.unions[declaration];
  const TypeInfo& type = declared_type(ValueKind::Union, declaration);
  const Chars name = line_.eat('.') ? line_.name() : Chars();
  if (name.empty()) return error('`', Chars(info.name), "` is a union; write one of its cases");
  if (const int32_t which = find_case(type, name); which >= 0) return read_case(type, which, hint, value);
  NearestName nearest(name);
  nearest.consider_all(info.cases);
  nearest.write_hint(error_ << '`' << info.name << "` has no case `" << name << '`');
  return false;
}

bool Evaluator::read_case(const TypeInfo& type, int32_t which, const TypeInfo& hint, Value& value) {
  const CaseInfo& info = schema_.unions[type.declaration].cases[which];
  if (!reset(value, type)) return false;
  const Part whole = {&type, value.at};
  write_initial(schema_, whole, stack_.data());
  stack_[whole.position_of(kUnionCase)] = which;
  if (line_.peek() == '(' && !read_fields(info.name, info.fields, whole)) return false;
  if (hint.kind == ValueKind::Void) fault_if_out_of_range(value);
  return true;
}

int32_t Evaluator::find_case(const TypeInfo& type, Chars name) const {
  return kind_of(type) == ValueKind::Union ? find_named(schema_.unions[type.declaration].cases, name) : -1;
}

bool Evaluator::read_big(Chars text, bool is_negative, const TypeInfo& type, Value& value) {
  Big number;
  const Parsed parsed = parse_big(text, number);
  if (parsed != Parsed::Ok) {
    write_quoted(error_, text);
    return error(parsed == Parsed::Malformed ? " is not a number" : " does not fit `big`");
  }
  if (!reset(value, type)) return false;
  put_big({&type, value.at}, is_negative ? -number : number, stack_.data());
  return true;
}

bool Evaluator::coerce_to_big(Value& value, const TypeInfo& wanted) {
  const Word word = stack_[value.at];
  const Big number = value.type.kind == ValueKind::Fixed ? big_from_fixed(word) : big_from_int(word);
  if (!reset(value, wanted)) return false;
  put_big({&wanted, value.at}, number, stack_.data());
  return true;
}

/// From an array or another list.
bool Evaluator::coerce_to_list(Value& value, const TypeInfo& wanted) {
  const Elements elements(schema_, {&value.type, value.at}, stack_.data());
  const TypeInfo& element = schema_.types[wanted.element];
  Value list = {wanted, stack_.size()};
  if (!reset(list, wanted)) return false;
  if (elements.size() > wanted.length) note_fault(Cause::OutOfRange);
  const Part whole = {&wanted, list.at};
  for (int32_t index = 0; index < elements.size() && index < wanted.length; ++index) {
    Value one = {*elements[index].type, stack_.size()};
    if (!reset(one, *elements[index].type)) return false;
    read_part(schema_, elements[index], stack_.data(), stack_.data() + one.at);
    if (!coerce(one, element)) return false;
    write_part(schema_, whole.member(schema_, kListItems).element(schema_, index), stack_.data() + one.at,
               stack_.data());
    stack_.truncate(one.at);
    ++stack_[whole.position_of(kListLength)];
  }
  tidy(schema_, whole, stack_.data());
  return narrow(value, {&wanted, list.at - value.at});
}

/// Fields come by position and then by name. Those that are left out take their defaults.
bool Evaluator::read_fields(Chars owner, const List<VariableInfo>& fields, Part part) {
  for (const VariableInfo& field : fields) write_default(schema_, field, part.member(schema_, field), stack_.data());
  Buffer<bool> given(stack_.allocator());
  if (!given.assign(static_cast<size_t>(fields.size))) return run_out_of_memory();
  bool is_by_name = false;
  line_.eat('(');
  for (int32_t position = 0; !line_.eat(')'); ++position) {
    int32_t field = position;
    if (Scanner ahead = line_; !ahead.name().empty() && ahead.peek() == ':') {
      is_by_name = true;
      if (!read_field_name(owner, fields, field)) return false;
    } else if (line_.at_end()) {
      return expected("`)`");
    } else if (is_by_name) {
      return expected("a field's name and `:`");
    } else if (field == fields.size) {
      return error('`', owner, "` has only ", fields.size, fields.size == 1 ? " field" : " fields");
    }
    bool& is_given = given[static_cast<size_t>(field)];
    if (is_given) return error("the field `", Chars(fields[field].name), "` is given twice");
    is_given = true;
    if (!read_into(part.member(schema_, fields[field]))) return false;
    if (!line_.eat(',') && line_.peek() != ')') return expected("`,` or `)`");
  }
  return true;
}

bool Evaluator::read_field_name(Chars owner, const List<VariableInfo>& fields, int32_t& field) {
  const Chars name = line_.name();
  line_.eat(':');
  field = find_named(fields, name);
  if (field >= 0) return true;
  NearestName nearest(name);
  nearest.consider_all(fields);
  nearest.write_hint(write_quoted(error_ << '`' << owner << "` has no field ", name));
  return false;
}

/// For a literal that is not an argument, and so has no callee to check it.
void Evaluator::fault_if_out_of_range(const Value& value) {
  const auto fits = [&](Part scalar) { return in_range(*scalar.type, stack_[scalar.position()]); };
  if (!each_scalar(schema_, {&value.type, value.at}, stack_.data(), fits)) note_fault(Cause::OutOfRange);
}

const TypeInfo& Evaluator::declared_type(ValueKind kind, int32_t declaration) const {
  const TypeInfo* type = schema_.types.begin();
  while (type->kind != kind || type->declaration != declaration) ++type;
  return *type;
}

}  // namespace rel

// The literals of compound values: `Stats(3, reach: 2.5)`.
#include "runtime/console/evaluator.h"
#include "runtime/engine/lookup.h"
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
  if (!each_scalar(schema_, {&value.type, value.at}, fits)) note_fault(Cause::OutOfRange);
}

const TypeInfo& Evaluator::declared_type(ValueKind kind, int32_t declaration) const {
  const TypeInfo* type = schema_.types.begin();
  while (type->kind != kind || type->declaration != declaration) ++type;
  return *type;
}

}  // namespace rel

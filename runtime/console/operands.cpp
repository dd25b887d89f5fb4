// The literals and names with which a console value starts.
#include "runtime/console/evaluator.h"
#include "runtime/engine/lookup.h"
#include "runtime/text/format.h"
#include "runtime/text/number.h"

namespace rel {
namespace {

/// The base of `0xFF` or `0b101`, else 10.
unsigned literal_base(Chars text) {
  if (text[0] == '0' && to_lower(text[1]) == 'x') return 16;
  return text[0] == '0' && to_lower(text[1]) == 'b' ? 2 : 10;
}

ValueKind literal_kind(Chars text) {
  ValueKind kind = ValueKind::Int;
  for (const char c : text) {
    if (c == '.') kind = ValueKind::Fixed;
    if (c == 'f' || to_lower(c) == 'e') return ValueKind::Float;
  }
  return kind;
}

}  // namespace

/// `hint` is the type that is wanted, or `Void`. It settles what a number or a bare name means, and no more.
bool Evaluator::read_value(const TypeInfo& hint, Value& value) {
  if (++depth_ > kDeepest) return error("the line is nested too deeply");
  value.at = stack_.size();
  bool read = read_operand(hint, value);
  while (read && (line_.peek() == '.' || line_.peek() == '[')) {
    read = line_.eat('.') ? read_field(value) : read_index(value);
  }
  --depth_;
  return read;
}

bool Evaluator::read_operand(const TypeInfo& hint, Value& value) {
  if (line_.eat('#')) return read_id(value);
  if (line_.peek() == '-' || is_digit(line_.peek())) return read_number(hint, value);
  if (line_.peek() == '[' && hint.kind != ValueKind::Void) return name_type("expected ", hint).error(", not an array");
  const Chars name = line_.name();
  return name.empty() ? expected("a name or a value") : read_named(name, hint, value);
}

bool Evaluator::read_number(const TypeInfo& hint, Value& value) {
  const bool negative = line_.eat('-');
  if (negative && Scanner(line_).name() == "inf") {
    line_.name();
    return set(value, scalar_type(ValueKind::Float), kFloatSign | kFloatInfinity);
  }
  const Chars text = line_.number();
  if (text.empty()) return expected("a number");

  const unsigned base = literal_base(text);
  ValueKind kind = ValueKind::Int;
  Word word = 0;
  Parsed parsed = Parsed::Ok;
  if (base == 10 && kind_of(hint) == ValueKind::Big) return read_big(text, negative, hint, value);
  if (base == 10) {
    kind = is_number(hint) && hint.kind != ValueKind::Bool ? hint.kind : literal_kind(text);
    parsed = parse_number(text.first(text.size - (text.ends_with("f") ? 1 : 0)), kind, word, negative);
  } else {
    uint64_t bits = 0;
    parsed = parse_unsigned(text.from(2), base, bits);
    word = static_cast<Word>(negative ? 0 - bits : bits);
  }
  if (parsed == Parsed::Ok) return set(value, scalar_type(kind), word);
  write_quoted(error_, text);
  return parsed == Parsed::Malformed ? error(" is not a number")
                                     : name_type(" does not fit ", scalar_type(kind)).error("");
}

bool Evaluator::read_id(Value& value) {
  const Chars digits = line_.digits();
  if (digits.empty()) return expected("an ID after `#`");
  Word id = 0;
  if (parse_number(digits, ValueKind::Int, id) != Parsed::Ok || id == 0 || world_.type_of(id) < 0) id = 0;
  return set(value, scalar_type(ValueKind::Reference), id);
}

bool Evaluator::read_named(Chars name, const TypeInfo& hint, Value& value) {
  const bool is_bare = line_.peek() != '(' && line_.peek() != '.' && line_.peek() != '[';
  if (is_bare && is_member_of(hint, name)) {
    return set(value, hint, Word{find_named(schema_.enums[hint.declaration].members, name)});
  }
  if (const int32_t which = find_case(hint, name); which >= 0 && line_.peek() != '.' && line_.peek() != '[') {
    return read_case(hint, which, hint, value);
  }
  if (const int32_t global = find_named(schema_.globals, name); global >= 0) {
    if (!reset(value, schema_.types[schema_.globals[global].type])) return false;
    world_.read_global(global, stack_.data() + value.at);
    return true;
  }
  if (const int32_t constant = find_named(schema_.constants, name); constant >= 0) {
    return set(value, schema_.types[schema_.constants[constant].type], schema_.constants[constant].value.begin());
  }
  if (const int32_t function = find_function(schema_, name); function >= 0) return read_function(function, value);
  if (const int32_t type = find_named(schema_.object_types, name); type >= 0) return read_fact(type, value);
  if (const int32_t index = find_named(schema_.enums, name); index >= 0) return read_qualified_member(index, value);
  if (!kIsPlainRuntime) {
    if (const int32_t index = find_named(schema_.records, name); index >= 0) return read_record(index, hint, value);
    if (const int32_t index = find_named(schema_.unions, name); index >= 0)
      return read_qualified_case(index, hint, value);
  }
  return read_built_in(name, hint, value);
}

bool Evaluator::read_function(int32_t function, Value& value) {
  const FunctionInfo& info = schema_.functions[function];
  if (changes_world(info.kind))
    return error('`', Chars(info.name), "` changes the world, so it needs a line of its own");
  if (info.is_private != 0)
    return error('`', Chars(info.name), "` has a `var` or `text` parameter, so only the rules can call it");
  return read_arguments(info.name, info.parameters, info.parameters.size) && call_pure(function, value);
}

bool Evaluator::read_fact(int32_t relation, Value& value) {
  const StructInfo& info = schema_.object_types[relation];
  if (info.keys == 0) return error('`', Chars(info.name), "` is a kind; `:table` lists its objects");
  if (!read_arguments(info.name, info.fields, info.keys)) return false;
  return set(value, scalar_type(ValueKind::Reference, relation),
             faulted() ? 0 : look_up_fact(world_, relation, stack_.data() + value.at));
}

bool Evaluator::read_qualified_member(int32_t enumeration, Value& value) {
  const EnumInfo& info = schema_.enums[enumeration];
  const Chars name = line_.eat('.') ? line_.name() : Chars();
  if (name.empty()) return error('`', Chars(info.name), "` is an enum; write one of its members");
  const Word member = find_named(info.members, name);
  if (member >= 0) return set(value, enum_type(enumeration), member);
  NearestName nearest(name);
  nearest.consider_all(info.members);
  nearest.write_hint(error_ << '`' << info.name << "` has no member `" << name << '`');
  return false;
}

bool Evaluator::read_built_in(Chars name, const TypeInfo& hint, Value& value) {
  Word bits = 0;
  if (name == "true" || name == "false") return set(value, scalar_type(ValueKind::Bool), Word{name == "true" ? 1 : 0});
  if (name == "none") return set(value, scalar_type(ValueKind::Reference), Word{0});
  if (name == "MAX_INT") return set(value, scalar_type(ValueKind::Int), Word{INT64_MAX});
  if (name == "MIN_INT") return set(value, scalar_type(ValueKind::Int), Word{INT64_MIN});
  if (parse_special_float(name, bits)) return set(value, scalar_type(ValueKind::Float), bits);
  int32_t owner = -1;
  for (int32_t index = 0; index < schema_.enums.size && line_.peek() != '('; ++index) {
    if (!is_member_of(enum_type(index), name)) continue;
    if (owner >= 0) {
      return error('`', name, "` could be `", Chars(schema_.enums[owner].name), '.', name, "` or `",
                   Chars(schema_.enums[index].name), '.', name, '`');
    }
    owner = index;
  }
  if (owner < 0) return unknown_name(name, hint);
  return set(value, enum_type(owner), Word{find_named(schema_.enums[owner].members, name)});
}

bool Evaluator::unknown_name(Chars name, const TypeInfo& hint) {
  NearestName nearest(name);
  if (hint.kind == ValueKind::Enum) nearest.consider_all(schema_.enums[hint.declaration].members);
  for (const FunctionInfo& function : schema_.functions) {
    if (is_public(function) && function.owner < 0) nearest.consider(function.name);
  }
  nearest.consider_all(schema_.globals);
  nearest.consider_all(schema_.constants);
  nearest.consider_all(schema_.object_types);
  nearest.consider_all(schema_.enums);
  if (kind_of(hint) == ValueKind::Union) nearest.consider_all(schema_.unions[hint.declaration].cases);
  if (!kIsPlainRuntime) {
    nearest.consider_all(schema_.records);
    nearest.consider_all(schema_.unions);
  }
  if (hint.kind != ValueKind::Void) {
    const char* const built_ins[] = {"true", "false", "none", "MAX_INT", "MIN_INT"};
    for (const char* built_in : built_ins) nearest.consider(built_in);
  }
  nearest.write_hint(write_quoted(error_ << "there is no ", name));
  return false;
}

bool Evaluator::is_member_of(const TypeInfo& type, Chars name) const {
  return type.kind == ValueKind::Enum && find_named(schema_.enums[type.declaration].members, name) >= 0;
}

TypeInfo Evaluator::enum_type(int32_t enumeration) const {
  return scalar_type(ValueKind::Enum, enumeration, 0, schema_.enums[enumeration].members.size - 1);
}

}  // namespace rel

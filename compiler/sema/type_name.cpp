// Types and signatures as a program would write them.
#include "compiler/sema/type_name.h"

#include <cstddef>
#include <string>

#include "compiler/base/text.h"
#include "compiler/sema/program.h"
#include "compiler/sema/type.h"
#include "runtime/text/number.h"

namespace relc {
namespace {

std::string number_name(const Type& type, const char* whole) {
  if (!type.is_bounded()) return whole;
  const auto [low, high] = type.float_range.value_or(std::pair(type.low, type.high));
  return concat(number_literal(type.kind, low), "..=", number_literal(type.kind, high));
}

}  // namespace

std::string number_literal(TypeKind kind, Word word) {
  if (kind == TypeKind::Int) return std::to_string(word);
  rel::TextBuffer text;
  kind == TypeKind::Fixed ? rel::write_fixed(text, word) : rel::write_float(text, word);
  return concat(text.terminated(), kind == TypeKind::Float ? "f" : "");
}

std::string type_name(const Program& program, const Type* type) {
  switch (type->kind) {
    case TypeKind::Void: return "nothing";
    case TypeKind::Error: return "?";
    case TypeKind::Int: return number_name(*type, "int");
    case TypeKind::Fixed: return number_name(*type, "fixed");
    case TypeKind::Float: return number_name(*type, "float");
    case TypeKind::Text: return "text";
    case TypeKind::Big: return "big";
    case TypeKind::Union: return program.unions[type->declaration].name;
    case TypeKind::List: return concat('[', type_name(program, type->element), "; ..=", type->length, ']');
    case TypeKind::Bool: return "bool";
    case TypeKind::Enum: return program.enums[type->declaration].name;
    case TypeKind::Reference: return type->declaration < 0 ? "object" : program.object_types[type->declaration].name;
    case TypeKind::Record: return program.records[type->declaration].name;
    case TypeKind::Array: break;
  }
  const std::string length =
      type->declaration < 0 ? std::to_string(type->length) : program.enums[type->declaration].name;
  return "[" + type_name(program, type->element) + "; " + length + "]";
}

std::string signature(const Program& program, const Function& function) {
  std::string text = function.name + "(";
  for (size_t i = 0; i < function.parameters.size(); ++i) {
    const Local& local = function.locals[i];
    if (i > 0) text += ", ";
    if (function.parameters[i].passing == Passing::InOut) text += "var ";
    text += local.name + ": " + type_name(program, local.type);
    if (function.changes_world() && local.type->is(TypeKind::Reference) && function.parameters[i].takes_none)
      text += '?';
  }
  text += ')';
  if (function.result != nullptr && !function.result->is(TypeKind::Void)) {
    text += " -> " + type_name(program, function.result);
  }
  return text;
}

}  // namespace relc

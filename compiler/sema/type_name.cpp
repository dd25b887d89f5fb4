// Types and signatures as a program would write them.
#include "compiler/sema/type_name.h"

#include <cstddef>
#include <string>

#include "compiler/sema/program.h"
#include "compiler/sema/type.h"

namespace relc {

std::string type_name(const Program& program, const Type* type) {
  switch (type->kind) {
    case TypeKind::Void: return "nothing";
    case TypeKind::Error: return "?";
    case TypeKind::Int:
      return type->is_range() ? std::to_string(type->low) + "..=" + std::to_string(type->high) : "int";
    case TypeKind::Fixed: return "fixed";
    case TypeKind::Float: return "float";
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

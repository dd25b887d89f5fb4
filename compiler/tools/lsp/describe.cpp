// Symbols and built-in names as hover and completion show them.
#include "compiler/tools/lsp/describe.h"

#include "compiler/base/runtime_text.h"
#include "compiler/sema/type_name.h"
#include "runtime/text/number.h"

namespace relc::lsp {
namespace {

constexpr BuiltinHelp kBuiltinHelp[] = {
    {"min(a, b, …)", "The least of its arguments, or as an aggregate, of its elements."},
    {"max(a, b, …)", "The greatest of its arguments, or as an aggregate, of its elements."},
    {"clamp(x, low, high)", "`min(max(x, low), high)`."},
    {"abs(x)", "`x` without its sign."},
    {"eq(a, b)", "1 where the two are equal, and otherwise 0."},
    {"floor(x)", "The nearest `int` that is not above `x`."},
    {"ceil(x)", "The nearest `int` that is not below `x`."},
    {"round(x)", "The nearest `int`. A half goes away from zero."},
    {"sqrt(x)", "The square root, in the type of `x`."},
    {"pow(x, n)", "`x` to the whole power `n`."},
    {"popcount(x)", "How many bits of `x` are set."},
    {"len(array)", "How many elements the array has."},
    {"chance(p)", "Draws a random number, and is true with the probability `p`."},
    {"sum(e for x in S)", "The total of the elements."},
    {"count(S)", "How many objects there are, or how many elements are true."},
    {"any(c for x in S)", "Whether some element is true."},
    {"all(c for x in S)", "Whether every element is true."},
    {"first(e for x in S)", "The first element."},
    {"argmin(e for x in S)", "The first `x` whose `e` is least."},
    {"argmax(e for x in S)", "The first `x` whose `e` is greatest."},
    {"random(S)", "One element, drawn by the world's own generator."},
    {"ended", "Whether any `end when` holds."},
    {"MAX_INT", "The greatest `int`, 9223372036854775807."},
    {"MIN_INT", "The least `int`, -9223372036854775808."},
    {"int", "A signed 64-bit integer that faults rather than wraps."},
    {"fixed", "A decimal number with six places."},
    {"float", "An IEEE 754 binary32 number."},
    {"bool", "`true` or `false`."},
    {"object", "A reference to any object, or `none`."},
    {"vec2", "`[float; 2]`."},
    {"vec3", "`[float; 3]`."},
};

/// Nothing where an error has left the type unknown.
std::string typed(const Program& program, std::string_view name, const Type* type, std::string_view sign = ": ") {
  const bool is_known = type != nullptr && !type->is(TypeKind::Error);
  return is_known ? concat(name, sign, type_name(program, type)) : std::string(name);
}

std::string list_fields(const Program& program, std::span<const Field> fields) {
  return join(fields, ", ", [&](const Field& field) {
    const std::string_view mark = field.mark == KeyMark::Owned    ? "owned "
                                  : field.mark == KeyMark::Unique ? "unique "
                                                                  : "";
    return concat(mark, typed(program, field.name, field.type));
  });
}

std::string describe_object_type(const Program& program, const ObjectType& type) {
  const std::span<const Field> fields(type.fields);
  const std::string rest = list_fields(program, fields.subspan(type.keys));
  if (!type.is_relation()) return concat("kind ", type.name, rest.empty() ? " {}" : concat(" { ", rest, " }"));
  return concat("relation ", type.name, '(', list_fields(program, fields.first(type.keys)), ')',
                rest.empty() ? "" : concat(" { ", rest, " }"));
}

std::string describe_function(const Program& program, const Symbol& symbol) {
  const Function& function = program.functions[symbol.index];
  const std::string owner = symbol.owner < 0 ? "" : program.object_types[symbol.owner].name + '.';
  switch (function.kind) {
    case FunctionKind::Formula: return typed(program, concat("formula ", owner, symbol.name), symbol.type);
    case FunctionKind::Invariant: return typed(program, "invariant " + symbol.name, symbol.type);
    case FunctionKind::Conserved: return typed(program, "conserve " + symbol.name, symbol.type);
    case FunctionKind::Fn: return "fn " + signature(program, function);
    case FunctionKind::Action: return "action " + signature(program, function);
    default: return concat(function.is_private ? "private " : "", "transaction ", signature(program, function));
  }
}

/// ` = 3` for a scalar, and nothing for an array.
std::string constant_value(const Program& program, const Constant& constant) {
  if (constant.type == nullptr || constant.value.size() != 1) return "";
  const Word word = constant.value[0];
  rel::TextBuffer text;
  switch (constant.type->kind) {
    case TypeKind::Int: return concat(" = ", word);
    case TypeKind::Bool: return word != 0 ? " = true" : " = false";
    case TypeKind::Enum: {
      const Enum& type = program.enums[constant.type->declaration];
      return concat(" = ", type.name, '.', type.members[word].name);
    }
    case TypeKind::Fixed: rel::write_fixed(text, word); return " = " + to_string(text);
    case TypeKind::Float:
      rel::write_float(text, word);
      return concat(" = ", to_string(text), rel::is_finite_float(word) ? "f" : "");
    default: return "";
  }
}

}  // namespace

std::span<const BuiltinHelp> builtin_help() { return kBuiltinHelp; }

std::string describe(const Analysis& analysis, const Symbol& symbol) {
  const Program& program = analysis.program();
  std::string plain = typed(program, symbol.name, symbol.type);
  if (symbol.kind == SymbolKind::Alias) return typed(program, "type " + symbol.name, symbol.type, " = ");
  // A declaration that did not parse has no row in the program.
  if (symbol.index < 0) return plain;
  switch (symbol.kind) {
    case SymbolKind::Constant: return concat("const ", plain, constant_value(program, program.constants[symbol.index]));
    case SymbolKind::Global: return "global " + plain;
    case SymbolKind::Enum: {
      const auto name_of = [](const Declaration& member) { return member.name; };
      return concat("enum ", symbol.name, " { ", join(program.enums[symbol.index].members, ", ", name_of), " }");
    }
    case SymbolKind::Member: return concat(program.enums[symbol.owner].name, '.', symbol.name);
    case SymbolKind::EnumField: return concat(program.enums[symbol.owner].name, '.', plain);
    case SymbolKind::ObjectType: return describe_object_type(program, program.object_types[symbol.index]);
    case SymbolKind::Field: return concat(program.object_types[symbol.owner].name, '.', plain);
    case SymbolKind::Event:
      return concat("event ", symbol.name, '(', list_fields(program, program.events[symbol.index].fields), ')');
    case SymbolKind::Function: return describe_function(program, symbol);
    default: return plain;
  }
}

}  // namespace relc::lsp

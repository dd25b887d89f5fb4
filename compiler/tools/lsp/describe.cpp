// Symbols as hover and completion show them.
#include "compiler/tools/lsp/describe.h"

#include "compiler/base/json.h"
#include "compiler/base/runtime_text.h"
#include "compiler/sema/type_name.h"
#include "runtime/text/number.h"

namespace relc::lsp {
namespace {

/// `name: type`, or the name alone where an error has left the type unknown.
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

std::string describe_record(const Program& program, const Symbol& record) {
  if (record.type == nullptr || record.type->members.empty()) return "record " + record.name;
  const auto field = [&](const Member& member) { return typed(program, member.name, member.type); };
  return concat("record ", record.name, " { ", join(record.type->members, ", ", field), " }");
}

std::string describe_case(const Program& program, const Union& whole, const UnionCase& one) {
  if (one.fields.empty() || whole.type->members.empty()) return one.name;
  const auto field = [&](const Declaration& own) {
    return typed(program, own.name, whole.type->members[one.first_member + (&own - one.fields.data())].type);
  };
  return concat(one.name, '(', join(one.fields, ", ", field), ')');
}

std::string describe_function(const Program& program, const Symbol& symbol) {
  const Function& function = program.functions[symbol.index];
  const std::string owner = symbol.owner < 0 ? "" : program.object_types[symbol.owner].name + '.';
  switch (function.kind) {
    case FunctionKind::Formula: return typed(program, concat("formula ", owner, symbol.name), symbol.type);
    case FunctionKind::Invariant: return typed(program, "invariant " + symbol.name, symbol.type);
    case FunctionKind::Conserved: return typed(program, "conserve " + symbol.name, symbol.type);
    case FunctionKind::Fn: return "fn " + signature(program, function);
    case FunctionKind::Action: return (function.is_answer() ? "answer " : "action ") + signature(program, function);
    case FunctionKind::Transaction:
      return concat(function.is_private ? "private " : "", "transaction ", signature(program, function));
    case FunctionKind::Initialiser:
    case FunctionKind::Test:
    case FunctionKind::Internal: break;
  }
  return symbol.name;
}

/// ` = 3` for a scalar, and nothing for an array or record.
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
    case TypeKind::Text: return " = " + quote_json(program.strings[word]);
    case TypeKind::List:
    case TypeKind::Union:
    case TypeKind::Big:
    case TypeKind::Void:
    case TypeKind::Error:
    case TypeKind::Reference:
    case TypeKind::Array:
    case TypeKind::Record: break;
  }
  return "";
}

}  // namespace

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
    case SymbolKind::Record: return describe_record(program, symbol);
    case SymbolKind::RecordField: return concat(program.records[symbol.owner].name, '.', plain);
    case SymbolKind::Union: {
      const Union& declared = program.unions[symbol.index];
      return concat(
          "union ", symbol.name, " { ",
          join(declared.cases, ", ", [&](const UnionCase& one) { return describe_case(program, declared, one); }),
          " }");
    }
    case SymbolKind::Case: {
      const Union& declared = program.unions[symbol.owner];
      return concat(declared.name, '.', describe_case(program, declared, declared.cases[symbol.index]));
    }
    case SymbolKind::CaseField:
    case SymbolKind::Alias:
    case SymbolKind::EventField:
    case SymbolKind::Parameter:
    case SymbolKind::Local: break;
  }
  return plain;
}

}  // namespace relc::lsp

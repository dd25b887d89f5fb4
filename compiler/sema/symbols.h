// What each name in the source stands for. Editors read it, so it is filled even when the program has errors.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/base/source.h"
#include "compiler/sema/type.h"

namespace relc {

/// The comments say what `Symbol::index` and `Symbol::owner` count in.
enum class SymbolKind : uint8_t {
  Constant,     ///< `Program::constants[index]`.
  Alias,        ///< A `type` declaration.
  Enum,         ///< `Program::enums[index]`.
  Member,       ///< `Program::enums[owner].members[index]`.
  EnumField,    ///< `Program::enums[owner].fields[index]`.
  Record,       ///< `Program::records[index]`.
  RecordField,  ///< `Program::records[owner].fields[index]`.
  Union,        ///< `Program::unions[index]`.
  Case,         ///< `Program::unions[owner].cases[index]`.
  CaseField,    ///< Field `index` of a case of `Program::unions[owner]`.
  Global,       ///< `Program::globals[index]`.
  ObjectType,   ///< `Program::object_types[index]`.
  Field,        ///< `Program::object_types[owner].fields[index]`.
  Event,        ///< `Program::events[index]`.
  EventField,   ///< `Program::events[owner].fields[index]`.
  Function,     ///< `Program::functions[index]`. `owner` is the object type, for a formula among its fields.
  Parameter,
  Local,
};

struct Symbol {
  SymbolKind kind = SymbolKind::Local;
  std::string name;
  std::string doc;
  Span name_span;
  /// Of its value or result, or the type that it names. Null for an event.
  const Type* type = nullptr;
  int32_t index = -1;
  int32_t owner = -1;
  /// Where a parameter or local can be named. Not valid for the others.
  Span scope;
};

/// A name, other than in its own declaration, that stands for `SymbolTable::symbols[symbol]`.
struct Use {
  Span span;
  int32_t symbol = -1;
};

/// The type of an expression that a `.` follows.
struct Receiver {
  Span span;
  const Type* type = nullptr;
};

struct SymbolTable {
  std::vector<Symbol> symbols;
  std::vector<Use> uses;  ///< By file and position.
  std::vector<Receiver> receivers;
};

}  // namespace relc

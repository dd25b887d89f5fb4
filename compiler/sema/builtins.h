// The built-in functions, aggregates, values and types, as `builtins.def` lists them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace relc {

enum class Builtin : uint8_t {
#define RELC_FUNCTION(enumerator, ...) enumerator,
#include "compiler/sema/builtins.def"
};

enum class Aggregate : uint8_t {
#define RELC_AGGREGATE(enumerator, ...) enumerator,
#include "compiler/sema/builtins.def"
};

enum class BuiltinSource : uint8_t {
#define RELC_SOURCE(enumerator, ...) enumerator,
#include "compiler/sema/builtins.def"
};

enum class Edit : uint8_t {
#define RELC_EDIT(enumerator, ...) enumerator,
#include "compiler/sema/builtins.def"
};

enum class BuiltinValue : uint8_t {
#define RELC_VALUE(enumerator, ...) enumerator,
#include "compiler/sema/builtins.def"
};

enum class BuiltinType : uint8_t {
#define RELC_TYPE(enumerator, ...) enumerator,
#include "compiler/sema/builtins.def"
};

/// What a built-in function takes and gives.
enum class Typing : uint8_t {
  Numbers,    ///< Numbers of one type, which it gives. On arrays it works element by element, and scalars spread.
  Ordered,    ///< Like `Numbers`, but it only compares, so it takes enums and bools as they are.
  Integers,   ///< Single ints, and gives one.
  OneNumber,  ///< A single number, whose type it gives.
  OneBig,     ///< A big, and gives one.
  Power,      ///< A number or square matrix, whose type it gives, and an int; or two bigs.
  Rounding,   ///< A fixed or float, and gives an int; or a big, and gives one.
  Length,     ///< An array or list, and gives an int. The call is kept only where evaluating the array can fault.
  Draw,       ///< A fixed, and gives a bool. It takes a random number.
  Equality,   ///< Two values, and becomes `==` as an int.
  Sign,       ///< Numbers, and gives an int for each.
  Anything,   ///< Values of any types, and gives an int.
  /// Two vectors of one type and a radius, and gives a bool. The radius is a float if they are floats, and otherwise
  /// an int or a fixed, whichever they are.
  Distance,
};

inline constexpr size_t kAnyCount = std::numeric_limits<size_t>::max();

struct BuiltinFunction {
  std::optional<Builtin> builtin;  ///< Empty for one that the checker rewrites.
  std::string_view name;
  size_t least_arguments = 0;
  size_t most_arguments = 0;
  Typing typing = Typing::Numbers;
};

const BuiltinFunction& row_of(Builtin builtin);
std::string_view name_of(Aggregate aggregate);

/// Null if there is none of this name.
const BuiltinFunction* find_builtin_function(std::string_view name);
std::optional<Aggregate> find_aggregate(std::string_view name);
std::optional<BuiltinSource> find_builtin_source(std::string_view name);
std::optional<Edit> find_edit(std::string_view name);
std::optional<BuiltinValue> find_builtin_value(std::string_view name);
std::optional<BuiltinType> find_builtin_type(std::string_view name);

/// A built-in name, as editors and the REPL offer it.
struct BuiltinHelp {
  enum class Sort : uint8_t { Function, Aggregate, Source, Edit, Value, Type };

  Sort sort = Sort::Function;
  std::string_view name;
  std::string_view usage;
  std::string_view help;
};

/// In the table's order. `min` and `max` come twice, first as functions.
std::span<const BuiltinHelp> builtin_help();
std::vector<std::string_view> builtin_names(BuiltinHelp::Sort sort);

}  // namespace relc

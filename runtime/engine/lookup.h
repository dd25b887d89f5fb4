// Questions about a schema.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/engine/chars.h"
#include "runtime/engine/schema.h"

namespace rel {

/// A runtime that is compiled with `REL_PLAIN` serves only games whose values are numbers, members, references and
/// arrays, and that have no players, questions or secrets. It is smaller.
#ifdef REL_PLAIN
constexpr bool kIsPlainRuntime = true;
#else
constexpr bool kIsPlainRuntime = false;
#endif

/// Its kind, in a way that lets a plain runtime leave out the code for the others.
inline ValueKind kind_of(const TypeInfo& type) {
#ifdef REL_PLAIN
  if (type.kind > ValueKind::Array) __builtin_unreachable();
#endif
  return type.kind;
}

/// The names in a list of any declarations, so that a built game holds one copy of the code that searches them.
class Names {
 public:
  Names(const List<String>& members) : size(members.size), first_(members.begin()), stride_(sizeof(String)) {}
  template <typename T>
  Names(const List<T>& list) : size(list.size), first_(size == 0 ? nullptr : &list[0].name), stride_(sizeof(T)) {}

  Chars operator[](int32_t index) const {
    return *reinterpret_cast<const String*>(reinterpret_cast<const char*>(first_) + stride_ * index);
  }

  int32_t size;

 private:
  const String* first_;
  ptrdiff_t stride_;
};

/// The index of the first item with this name, or -1. The item at `likely` is tried before the rest.
inline int32_t find_named(const Names& names, Chars name, int32_t likely = 0) {
  if (likely < names.size && names[likely] == name) return likely;
  for (int32_t index = 0; index < names.size; ++index) {
    if (names[index] == name) return index;
  }
  return -1;
}

/// Whether users know it by its name: not a test, an initialiser or something of the compiler's.
inline bool is_named(const FunctionInfo& function) { return function.kind <= FunctionKind::Action; }

inline bool is_public(const FunctionInfo& function) { return is_named(function) && function.is_private == 0; }

/// The library's constants and the compiler's have names that no program could write.
inline bool is_public(const VariableInfo& constant) {
  for (const char letter : constant.name) {
    if (!is_name_part(letter)) return false;
  }
  return true;
}

/// The named function, private or not, or -1. With an `owner`, a formula of that object type.
inline int32_t find_function(const Schema& schema, Chars name, int32_t owner = -1) {
  for (int32_t index = 0; index < schema.functions.size; ++index) {
    const FunctionInfo& function = schema.functions[index];
    if (is_named(function) && function.owner == owner && name == function.name) return index;
  }
  return -1;
}

/// The transaction that follows each move in a step of play, or -1.
inline int32_t find_tick(const Schema& schema) {
  const int32_t tick = find_function(schema, "tick");
  if (tick < 0) return tick;
  return schema.functions[tick].kind == FunctionKind::Transaction && schema.functions[tick].parameters.size == 0 ? tick
                                                                                                                 : -1;
}

/// The innermost element type, or the type itself.
inline const TypeInfo& scalar_of(const Schema& schema, const TypeInfo& type) {
  return type.kind == ValueKind::Array ? schema.types[type.scalar] : type;
}

inline size_t words_of(const TypeInfo& type) { return static_cast<size_t>(type.words); }

/// Whether a scalar type's range, if it has one, holds the word.
inline bool in_range(const TypeInfo& scalar, Word word) {
  const Word low = scalar.low.get();
  if (scalar.kind == ValueKind::Float) return low == INT64_MIN || is_float_within(word, low, scalar.high.get());
  return scalar.kind == ValueKind::Reference || (word >= low && word <= scalar.high.get());
}

/// Whether it is a range of ints, fixeds or floats.
inline bool is_bounded(const TypeInfo& type) {
  return type.kind >= ValueKind::Int && type.kind <= ValueKind::Float &&
         (type.low.get() != INT64_MIN || type.high.get() != INT64_MAX);
}

inline bool is_range(const TypeInfo& type) { return type.kind == ValueKind::Int && is_bounded(type); }

/// A `bool` counts, as an int of 0 or 1.
inline bool is_number(const TypeInfo& type) { return type.kind >= ValueKind::Int && type.kind <= ValueKind::Bool; }
inline ValueKind number_kind(const TypeInfo& type) { return type.kind == ValueKind::Bool ? ValueKind::Int : type.kind; }

/// A scalar type that need not be in any schema's list.
inline TypeInfo scalar_type(ValueKind kind, int32_t declaration = -1, Word low = INT64_MIN, Word high = INT64_MAX) {
  const auto split = [](Word word) {
    return SplitWord{static_cast<uint32_t>(word), static_cast<uint32_t>(static_cast<uint64_t>(word) >> 32)};
  };
  return {kind, split(low), split(high), declaration, -1, 0, -1, 1, 1, 0};
}

inline Word zero_of(const TypeInfo& scalar) { return in_range(scalar, 0) ? 0 : scalar.low.get(); }

/// Whether a reference of this type can name an object of that one.
inline bool can_refer_to(const TypeInfo& reference, int32_t object_type) {
  return object_type >= 0 && (reference.declaration < 0 || reference.declaration == object_type);
}

}  // namespace rel

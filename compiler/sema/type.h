// The types of a checked program.
#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <map>
#include <tuple>

#include "runtime/engine/word.h"

namespace relc {

using rel::Word;

enum class TypeKind : uint8_t { Void, Error, Int, Fixed, Float, Bool, Enum, Reference, Array };

/// Interned by `TypeTable`, so equal types are equal pointers.
struct Type {
  TypeKind kind = TypeKind::Void;
  /// The words that an int, fixed, bool or enum may hold, both ends included. A range is an `Int` with narrower ends.
  int64_t low = std::numeric_limits<int64_t>::min();
  int64_t high = std::numeric_limits<int64_t>::max();
  /// Enum: its index. Reference: the object type, or -1 for `object`. Array: the enum that gives its length, or -1.
  int32_t declaration = -1;
  const Type* element = nullptr;
  int64_t length = 0;
  /// How many words a value takes. Arrays are flat, in row-major order.
  int64_t words = 1;

  bool is(TypeKind other) const { return kind == other; }
  bool is_array() const { return kind == TypeKind::Array; }
  bool is_range() const {
    return kind == TypeKind::Int &&
           (low != std::numeric_limits<int64_t>::min() || high != std::numeric_limits<int64_t>::max());
  }
  /// The innermost element type, or the type itself.
  const Type* innermost() const { return is_array() ? element->innermost() : this; }
  /// The zero value of each of its words.
  Word zero() const { return scalar()->low > 0 || scalar()->high < 0 ? scalar()->low : 0; }
};

class TypeTable {
 public:
  const Type* void_type() { return intern({.kind = TypeKind::Void, .words = 0}); }
  const Type* error() { return intern({.kind = TypeKind::Error}); }
  const Type* integer() { return intern({.kind = TypeKind::Int}); }
  const Type* range(int64_t low, int64_t high) { return intern({.kind = TypeKind::Int, .low = low, .high = high}); }
  const Type* fixed() { return intern({.kind = TypeKind::Fixed}); }
  const Type* floating() { return intern({.kind = TypeKind::Float}); }
  const Type* boolean() { return intern({.kind = TypeKind::Bool, .low = 0, .high = 1}); }
  const Type* enumeration(int32_t index, int64_t members) {
    return intern({.kind = TypeKind::Enum, .low = 0, .high = members - 1, .declaration = index});
  }
  const Type* reference(int32_t object_type) {
    return intern({.kind = TypeKind::Reference, .low = 0, .declaration = object_type});
  }
  const Type* array(const Type* element, int64_t length, int32_t index_enum = -1) {
    return intern({.kind = TypeKind::Array,
                   .declaration = index_enum,
                   .element = element,
                   .length = length,
                   .words = element->words * length});
  }

 private:
  const Type* intern(const Type& type) {
    const Type*& known = known_[{type.kind, type.low, type.high, type.declaration, type.element, type.length}];
    if (known == nullptr) known = &types_.emplace_back(type);
    return known;
  }

  std::deque<Type> types_;
  std::map<std::tuple<TypeKind, int64_t, int64_t, int32_t, const Type*, int64_t>, const Type*> known_;
};

}  // namespace relc

// The types of a checked program.
//
// A value is a run of words, laid out leaf by leaf. A leaf is one scalar field together with every array around it, so
// an array of records holds all its first fields, then all its second ones. Within a leaf, arrays are row-major.
//
// Lists, unions and bigs are laid out like records, whose members `runtime/engine/value.h` describes.
#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "runtime/engine/value.h"
#include "runtime/engine/word.h"

namespace relc {

using rel::Word;

enum class TypeKind : uint8_t {
  Void,
  Error,
  Int,
  Fixed,
  Float,
  Bool,
  Enum,
  Reference,
  Array,
  Record,
  List,
  Union,
  Text,
  Big
};

struct Type;

/// The part of a value that has one scalar type and can be stored by itself.
struct Leaf {
  const Type* type = nullptr;  ///< The scalar type, inside each array that is on the way to it.
  int64_t offset = 0;          ///< In words, from the start of the value.
  std::string path;            ///< The fields on the way to it, such as `.stats.attack`. Empty outside a record.
  std::vector<Word> initial;   ///< What it starts as: these words, repeated until it is full.
  /// If it holds the items of a list, and no array or other list is around or inside that: the index of the list's
  /// first leaf. Otherwise -1.
  int32_t list = -1;
  bool is_list_start = false;      ///< Whether it says where a list's ring starts, which no program can see.
  std::vector<size_t> subscripts;  ///< For each of its arrays, from the outside in: where its index goes in `path`.

  const Type* scalar() const;
  int64_t count() const;
};

/// A field of a record, or a part of a list, union or big.
struct Member {
  std::string name;
  const Type* type = nullptr;
  std::vector<Word> initial;  ///< Its default; empty for the starting value of its type.
  int64_t offset = 0;         ///< In words, from the start of one record.
  int32_t first_leaf = 0;     ///< Its leaves are the record's from this one on.
};

/// Interned by `TypeTable`, so equal types are equal pointers.
struct Type {
  TypeKind kind = TypeKind::Void;
  /// The words that an int, fixed, bool or enum may hold, both ends included. A range has narrower ends.
  int64_t low = std::numeric_limits<int64_t>::min();
  int64_t high = std::numeric_limits<int64_t>::max();
  /// Enum, record or union: its index in the program. Reference: the object type, or -1 for `object`. Array: the enum
  /// that gives its length, or -1.
  int32_t declaration = -1;
  const Type* element = nullptr;  ///< Of an array or list.
  int64_t length = 0;             ///< For a list, the most.
  /// Of a range of floats: the bits of its ends, which are included.
  std::optional<std::pair<Word, Word>> float_range;
  bool has_list = false;  ///< Whether it is or holds one.
  int64_t words = 1;      ///< How many a value takes.
  int32_t depth = 0;      ///< How many arrays and records lie inside one another in it.
  std::vector<Member> members;
  std::vector<Leaf> leaves;  ///< A scalar, or an array of scalars, is its own only leaf. `Void` has none.

  bool is(TypeKind other) const { return kind == other; }
  bool is_array() const { return kind == TypeKind::Array; }
  bool is_scalar() const { return depth == 0; }
  /// Whether it has members, or is an array of what has. `desugar` leaves no such type.
  bool is_compound() const { return !innermost()->members.empty(); }
  /// Whether it is a range of ints.
  bool is_range() const { return kind == TypeKind::Int && is_bounded(); }
  /// Whether it is a range of ints, fixeds or floats, which every store checks.
  bool is_bounded() const {
    const bool is_whole = low == std::numeric_limits<int64_t>::min() && high == std::numeric_limits<int64_t>::max();
    return float_range || ((kind == TypeKind::Int || kind == TypeKind::Fixed) && !is_whole);
  }
  /// Whether a scalar type can hold the word.
  bool holds(Word word) const {
    return float_range ? rel::is_float_within(word, float_range->first, float_range->second)
                       : word >= low && word <= high;
  }
  bool has_text() const;
  /// What is left without any array around it.
  const Type* innermost() const { return is_array() ? element->innermost() : this; }
  /// What each word starts as, for a type that is not compound.
  Word zero() const { return leaves[0].initial[0]; }
};

inline const Type* Leaf::scalar() const { return type->innermost(); }
inline int64_t Leaf::count() const { return type->words; }

/// Writes the value that a variable of this type starts as.
void write_initial(const Type& type, Word* out);
std::vector<Word> initial_value(const Type& type);
/// The words of one leaf, in a value of the type that it belongs to.
inline std::span<const Word> words_of(const Leaf& leaf, const Word* value) {
  return {value + leaf.offset, static_cast<size_t>(leaf.count())};
}

class TypeTable {
 public:
  /// A table that extends `base` gives its types where it has them. `base` must outlive it, and gain no more.
  explicit TypeTable(const TypeTable* base = nullptr) : base_(base) {}

  const Type* void_type() { return intern({.kind = TypeKind::Void, .words = 0}); }
  const Type* error() { return intern({.kind = TypeKind::Error}); }
  const Type* integer() { return intern({.kind = TypeKind::Int}); }
  const Type* range(int64_t low, int64_t high) { return intern({.kind = TypeKind::Int, .low = low, .high = high}); }
  const Type* fixed() { return intern({.kind = TypeKind::Fixed}); }
  const Type* floating() { return intern({.kind = TypeKind::Float}); }
  /// A range of ints, fixeds or floats, between two words of that type.
  const Type* range_of(TypeKind kind, Word low, Word high);
  /// Its word is an index into `Program::strings`.
  const Type* text() { return intern({.kind = TypeKind::Text, .low = 0, .high = INT32_MAX}); }
  const Type* big();
  const Type* list(const Type* element, int64_t capacity);
  /// `fields` are those of every case, in order.
  const Type* union_of(int32_t index, int64_t cases, std::vector<Member> fields);
  const Type* boolean() { return intern({.kind = TypeKind::Bool, .low = 0, .high = 1}); }
  const Type* enumeration(int32_t index, int64_t members) {
    return intern({.kind = TypeKind::Enum, .low = 0, .high = members - 1, .declaration = index});
  }
  const Type* reference(int32_t object_type) {
    return intern({.kind = TypeKind::Reference, .low = 0, .declaration = object_type});
  }
  const Type* array(const Type* element, int64_t length, int32_t index_enum = -1);
  /// Of each member, only the name, type and default need be set.
  const Type* record(int32_t index, std::vector<Member> members);

 private:
  using Key =
      std::tuple<TypeKind, int64_t, int64_t, int32_t, const Type*, int64_t, std::optional<std::pair<Word, Word>>>;

  const Type* with_members(Type type, std::vector<Member> members);
  const Type* intern(Type type);
  std::vector<Leaf> leaves_of(const Type& type);

  const TypeTable* base_;
  std::deque<Type> types_;
  std::map<Key, const Type*> known_;
};

}  // namespace relc

// What a program declares, as the runtime reads it.
//
// A schema is one block of 32-bit numbers followed by text. Every link in it is a distance in bytes, so the same block
// serves every target and needs no relocation. Its parts are read in place, never copied.
#pragma once

#include <stdint.h>

#include "runtime/engine/word.h"

namespace rel {

template <typename T>
struct List {
  int32_t distance;  ///< From this list to its first item.
  int32_t size;

  List(const List&) = delete;
  const T* begin() const {
    return reinterpret_cast<const T*>(reinterpret_cast<uintptr_t>(this) + static_cast<uintptr_t>(distance));
  }
  const T* end() const { return begin() + size; }
  const T& operator[](int64_t index) const { return begin()[index]; }
};

/// UTF-8. A zero byte follows, which `size` leaves out.
using String = List<char>;

struct SplitWord {
  uint32_t low;
  uint32_t high;

  Word get() const { return static_cast<Word>(static_cast<uint64_t>(high) << 32 | low); }
};

enum class ValueKind : int32_t {
  Void,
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
enum class KeyMark : int32_t { Plain, Unique, Owned };
enum class FunctionKind : int32_t {
  Fn,
  Formula,
  Invariant,
  Conserved,
  Transaction,
  Action,
  Initialiser,  ///< Of a global, an `init` block, or the whole set-up.
  Test,
  Internal,  ///< Pure, made by the compiler, and without a name that a user can call.
};

inline bool changes_world(FunctionKind kind) { return kind >= FunctionKind::Transaction && kind <= FunctionKind::Test; }

/// Every `type` below is an index into `Schema::types`.
struct TypeInfo {
  ValueKind kind;
  SplitWord low;  ///< Both ends included; for an int, fixed, bool or enum, and as bits for a range of floats.
  SplitWord high;
  /// Enum, record or union: its index. List or big: its index in `Schema::layouts`. Reference: the object type, or -1
  /// for `object`. Array: the enum that gives its length, or -1.
  int32_t declaration;
  int32_t element;  ///< Of an array or list.
  int32_t length;   ///< For a list, the most.
  int32_t scalar;   ///< What is left without any array around it. That may be a record: value.h finds the leaves.
  int32_t words;
  int32_t leaves;
  int32_t has_list;  ///< Whether it is or holds one.
};

/// A constant, global, key, field or parameter, or a value of an event.
struct VariableInfo {
  String name;
  String doc;
  int32_t type;
  int32_t offset;      ///< The words of the variables before it in its list.
  int32_t first_leaf;  ///< The leaves of the variables before it in its list.
  KeyMark mark;
  int32_t takes_none;   ///< Of a parameter.
  int32_t initialiser;  ///< A global's function, or -1.
  /// A constant's value; a field's default (empty for its type's initial value); or, for an enum's field, one value
  /// for each member.
  List<SplitWord> value;
};

struct EnumInfo {
  String name;
  List<String> members;
  List<VariableInfo> fields;
};

/// A kind, relation, event or record.
struct StructInfo {
  String name;
  String doc;
  int32_t keys;  ///< So many of `fields` are keys; more than 0 for a relation alone.
  int32_t words;
  List<VariableInfo> fields;
};

struct CaseInfo {
  String name;
  String doc;
  List<VariableInfo> fields;  ///< Some of its union's members.
};

struct UnionInfo {
  String name;
  String doc;
  List<VariableInfo> members;
  List<CaseInfo> cases;
};

struct FunctionInfo {
  String name;
  String doc;
  FunctionKind kind;
  int32_t is_private;
  int32_t owner;  ///< The object type whose formula this is, or -1. Its one parameter is the object.
  int32_t result;
  int32_t parameter_words;
  List<VariableInfo> parameters;
};

/// `pieces[0]`, a value of type `holes[0]`, `pieces[1]`, and so on.
struct TextInfo {
  List<String> pieces;
  List<int32_t> holes;
};

struct RenameInfo {
  String owner;  ///< Empty for a top-level name.
  String from;
  String to;
};

struct CourseInfo;

/// Indexes are those of the checked program.
struct Schema {
  SplitWord rules_hash;  ///< Changes with the rules, and not with comments, tests or the layout of the source.
  int32_t setup;         ///< The function that makes a new world.
  int32_t ended;
  int32_t global_words;
  int32_t reveals_ids;  ///< Whether the rules, tests aside, read `.id` or turn an int into a reference.
  List<String> files;   ///< Base names.
  List<TypeInfo> types;
  List<EnumInfo> enums;
  List<StructInfo> records;
  List<UnionInfo> unions;
  List<List<VariableInfo>> layouts;  ///< The members of each list type, and of `big`.
  List<String> strings;              ///< The values of type `text`.
  List<VariableInfo> constants;
  List<VariableInfo> globals;
  List<StructInfo> object_types;
  List<StructInfo> events;
  List<FunctionInfo> functions;
  List<TextInfo> texts;
  List<RenameInfo> renames;
  List<CourseInfo> course;  ///< At most one: see course.h.
};

}  // namespace rel

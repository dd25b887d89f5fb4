// A game's C interface as data. The header, the LLVM back end and the C++ back end each spell it out.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/engine/engine.h"
#include "runtime/engine/schema.h"

namespace relc {

/// How a C value travels. An enum is an `Int32`, and a `Size` is as wide as a pointer.
enum class Abi : uint8_t { Void, Bool, Int32, Int64, Size, Float, Pointer };

struct CType {
  std::string text;  ///< As in the header: `int64_t`, `const float *`.
  Abi abi = Abi::Void;

  /// `int64_t x`, `const float *x`.
  std::string declare(std::string_view name) const;
};

struct CParameter {
  std::string name;
  CType type;

  // The rest is set for a value of one of the rules' types: an argument, a result or a member of a struct.
  Abi element = Abi::Void;  ///< How each scalar travels; `Void` for a struct or an array of them.
  int32_t offset = 0;       ///< Of its first word, among the words of the call or the struct.
  int32_t words = 0;
  int32_t members = 0;     ///< How many its enum has, or 0.
  int32_t elements = 0;    ///< The scalars or structs in an array, over all its dimensions; 0 if it is no array.
  int32_t structure = -1;  ///< The index in `Interface::structs` of its type or its elements' type.
  std::string doc;
};

/// One function of the interface. Its body has one of two forms.
///
/// With a `target`, it is `return target(first, constants..., the other parameters...)`, where `first` is the address
/// of the `rel::Rules` if `takes_rules`, and otherwise the first parameter. Only pointers need casts.
///
/// Without one, it calls the entry (`function`, `mode`) directly. The first parameter is the world, the last is a
/// nullable pointer for the result if `result_words` is not 0, and those between are packed into words: a float as its
/// bits, a bool as 0 or 1. If an enum is not in `0..members`, it returns `rel_api_bad_enum(world, function)`. The
/// result is unpacked only if the status is ok.
struct Export {
  std::string name;
  std::string method;   ///< In the C++ class; empty if it has none.
  bool yields = false;  ///< Its method is named after the game's own, which had their names first.
  bool is_for_players = false;
  bool reads_schema = false;  ///< An ES module has no use for it.
  /// A second name for the method, which a generic one that takes a pointer has too. A call with 0 then cannot mean
  /// that.
  std::string overload;
  std::string doc;
  CType result;
  std::vector<CParameter> parameters;

  std::string target;  ///< In runtime/api/api.h, for a function that the library defines.
  bool takes_rules = false;
  std::vector<int32_t> constants;

  int32_t function = -1;
  rel::CallMode mode = rel::CallMode::Commit;
  int32_t argument_words = 0;
  int32_t result_words = 0;

  /// Whether the words are too many for a host's stack. They then come from `rel_api_words(world, both counts)`, and if
  /// that is null the status is `REL_FAULT`.
  bool needs_heap() const { return argument_words + result_words > 1024; }
  bool has_struct() const;
  /// `rel_status game_do_eat(game_world *world, rel_id p, rel_id a)`.
  std::string prototype() const;
};

struct CConstant {
  std::string name;
  int32_t value = 0;
};

struct CEnum {
  std::string name;
  std::vector<CConstant> members;
};

/// A value that is no C scalar, with the functions that convert it to words and back.
struct CStruct {
  std::string name;
  std::string pack;
  std::string unpack;
  std::string doc;
  /// A list has its length and items. A union has its case, and then a struct for each case that has fields.
  std::vector<CParameter> members;
  rel::ValueKind kind = rel::ValueKind::Record;
  int32_t capacity = 0;             ///< Of a list.
  std::vector<std::string> labels;  ///< A union's constant for each member after the first; or every value of `text`.
};

/// An event's values as a struct, and the function that fills one.
struct CEvent {
  std::string name;
  std::string reader;
  std::string doc;
  CConstant index;
  std::vector<CParameter> values;
};

/// The look-up and the pattern of a relation, which the header defines over the generic functions.
struct CRelation {
  Export find;
  Export match;
  std::string type;  ///< Its constant.
};

/// What a game has only if it is built with it.
struct Features {
  bool tracks_changes = false;
  bool is_interruptible = false;
};

struct Interface {
  std::string prefix;
  std::string source;  ///< The base name of the rules' file.
  std::string world_type;
  std::string class_name;
  int64_t stack_bytes = 0;  ///< That a call can need, if it is known.
  std::vector<CEnum> enums;
  std::vector<CStruct> structs;  ///< Each comes after those that it holds.
  std::vector<CConstant> types;
  std::vector<CConstant> calls;
  std::vector<CEvent> events;
  std::vector<CRelation> relations;
  std::vector<Export> exports;  ///< The generic ones first.
  /// The functions that take or give a struct. The header defines them over the generic functions, so that the host's
  /// own compiler lays the structs out. A `target` here is a generic function that reads the result as words.
  std::vector<Export> inlines;
};

/// `prefix` is valid. No two names in the result collide, and none is a keyword or a common macro.
Interface describe_interface(const rel::Schema& schema, std::string_view prefix, Features features);

/// The functions that every game has, named as `prefix_world_new` and so on.
std::vector<Export> generic_exports(const std::string& prefix, Features features);

/// Those of runtime/agents.
std::vector<Export> agent_exports(const std::string& prefix);
/// Those that a game has if it uses `big`.
std::vector<Export> big_exports(const std::string& prefix);
bool has_kind(const rel::Schema& schema, rel::ValueKind kind);

/// The macro that comes before each function in the header.
std::string c_export_macro(std::string_view prefix);

/// The text of `game.h`.
std::string c_header(const Interface& interface);

}  // namespace relc

// The functions that every game has, with their documentation.
#include "compiler/backend/bindings/interface.h"
#include "compiler/base/text.h"

namespace relc {
namespace {

/// Whether the C++ class has a method of the function's name.
enum class Method : uint8_t { Same, None };

/// `PREFIX_world_NAME` forwards to `rel_api_NAME`. `@` stands for the type of a world.
struct GenericFunction {
  std::string_view result;
  std::string_view name;
  std::string_view parameters;
  std::string_view doc;
  Method method = Method::Same;
};

constexpr GenericFunction kGenericFunctions[] = {
    {"rel_status", "create", "const rel_options *options, @ **out, rel_error *error",
     "Makes a new world, and runs its initialisers. `options` and `error` may be NULL. On failure `*out` is NULL.",
     Method::None},
    {"@ *", "new", "uint64_t seed", "Makes a new world with default options; NULL on failure.", Method::None},
    {"void", "free", "@ *world", "NULL is harmless.", Method::None},
    {"rel_status", "copy", "@ *to, const @ *from",
     "Snapshot and restore. It allocates only if `to` has never been this large. The next ID goes back too, so forget\n"
     "the IDs of the future that you leave.",
     Method::None},
    {"uint64_t", "hash", "const @ *world", "Equal worlds have equal hashes on every platform."},
    {"size_t", "memory", "const @ *world", "The bytes that the world holds, which `memory_cap` limits."},
    {"const rel_error *", "error", "@ *world", "Why the last call was refused or faulted. Ask before the next call."},
    {"rel_status", "save", "@ *world, rel_format format, const void **bytes, size_t *size",
     "Saves to memory that the world owns. A zero byte follows it."},
    {"rel_status", "load", "@ *world, const void *bytes, size_t size, bool drop",
     "Replaces the world with a save of either format, from these rules or earlier ones. If data would be lost, it is\n"
     "refused unless `drop` is set."},
    {"bool", "next_output", "@ *world, size_t *cursor, rel_output *output",
     "Gives the events and printed lines of the last transaction, in order; false after the last. Start `*cursor` at "
     "0.\n"
     "Reads and dry runs may come between."},
    {"const char *", "output_text", "@ *world, const rel_output *output", "The line that the console shows for it."},
    {"void", "track_changes", "@ *world, bool on", "Switches `spawned` and `erased` on or off. They start off."},
    {"size_t", "spawned", "@ *world, rel_id *ids, size_t capacity", "Lists the objects that the last commit added."},
    {"size_t", "erased", "@ *world, rel_id *ids, size_t capacity", "Lists the objects that the last commit removed."},
    {"rel_status", "moves", "@ *world, const rel_move **moves, size_t *count",
     "Each action call that would be ok. The array lives until moves are listed again."},
    {"rel_status", "play", "@ *world, const rel_move *move", "Makes a move, which may come from another world's list."},
    {"const char *", "move_text", "@ *world, const rel_move *move", "As the console writes it: `place(0, 2)`."},
    {"rel_status", "console", "@ *world, const char *line, const char **answer",
     "Answers one line of the console, which has no files here. An `error:` answer counts as a fault. Only the\n"
     "answer says why a line failed."},
    {"int32_t", "type_of", "@ *world, rel_id id", "A type constant, or -1 if there is no such live object."},
    {"size_t", "count", "@ *world, int32_t type",
     "From here to `words`, functions take constants and words, for hosts that handle any game in the same way."},
    {"size_t", "list", "@ *world, int32_t type, rel_id *ids, size_t capacity", ""},
    {"rel_id", "find", "@ *world, int32_t relation, const rel_word *keys", "The fact with these keys, or 0."},
    {"size_t", "match",
     "@ *world, int32_t relation, const rel_word *keys, const uint8_t *given, rel_id *ids, size_t capacity",
     "Lists the facts that have `keys[i]` wherever `given[i]` is not 0."},
    {"rel_status", "call", "@ *world, int32_t call, rel_mode mode, const rel_word *arguments, rel_word *result",
     "`result` may be NULL. A formula or fn takes REL_COMMIT alone."},
    {"rel_status", "read_global", "@ *world, int32_t global, rel_word *out", "Globals count from 0 as declared."},
    {"rel_status", "read_object", "@ *world, int32_t type, rel_id id, rel_word *out", "All its keys, then its fields."},
    {"rel_status", "read_field", "@ *world, int32_t type, int32_t field, rel_id id, rel_word *out",
     "Keys and fields count from 0 as declared.", Method::None},
    {"rel_status", "column", "@ *world, int32_t type, int32_t word, rel_column *out",
     "`word` counts through an object's words; -1 gives the IDs."},
    {"rel_word *", "words", "@ *world, size_t count",
     "Space for the arguments and result of one call, when they are too large for the stack. NULL without memory.",
     Method::None},
};

Abi abi_of_c_type(std::string_view type) {
  if (type.ends_with('*')) return Abi::Pointer;
  if (type == "void") return Abi::Void;
  if (type == "bool") return Abi::Bool;
  if (type == "size_t") return Abi::Size;
  return type == "uint64_t" || type == "rel_id" ? Abi::Int64 : Abi::Int32;
}

CType generic_type(std::string_view type, const std::string& prefix) {
  return {join(split(type, '@'), prefix + "_world"), abi_of_c_type(type)};
}

Export generic_export(const GenericFunction& generic, const std::string& prefix) {
  Export function = {.name = concat(prefix, "_world_", generic.name),
                     .doc = std::string(generic.doc),
                     .result = generic_type(generic.result, prefix),
                     .target = concat("rel_api_", generic.name),
                     .takes_rules = generic.name == "create" || generic.name == "new"};
  for (const std::string_view parameter : split(generic.parameters, ',')) {
    const size_t name = parameter.find_last_of(" *") + 1;
    function.parameters.push_back(
        {std::string(parameter.substr(name)), generic_type(trim(parameter.substr(0, name)), prefix)});
  }
  if (generic.method == Method::Same) function.method = generic.name;
  return function;
}

}  // namespace

std::vector<Export> generic_exports(const std::string& prefix) {
  std::vector<Export> exports = {{.name = prefix + "_rules_hash",
                                  .doc = "Changes with the rules, and not with comments or tests: for a handshake.",
                                  .result = {"uint64_t", Abi::Int64},
                                  .target = "rel_api_rules_hash",
                                  .takes_rules = true}};
  for (const GenericFunction& generic : kGenericFunctions) exports.push_back(generic_export(generic, prefix));
  return exports;
}

}  // namespace relc

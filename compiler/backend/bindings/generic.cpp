// The functions that every game has, with their documentation.
#include <algorithm>

#include "compiler/backend/bindings/interface.h"
#include "compiler/base/text.h"

namespace relc {
namespace {

/// Whether the C++ class has a method of the function's name. If it `Yields`, the game's own methods are named first.
enum class Method : uint8_t { Same, None, Yields };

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
    {"void", "reseed", "@ *world, uint64_t seed", "Changes the draws to come, and nothing else.", Method::Yields},
    {"bool", "is_asking", "@ *world", "Whether a question is open, so that only its answers can be played.",
     Method::Yields},
    {"int32_t", "asked", "@ *world",
     "The seat that must answer, or -1. A seat is a player's position, from 0. A game without players has seat 0.",
     Method::Yields},
    {"rel_status", "mover", "@ *world, const rel_move *move, int32_t *seat",
     "Whose the move would be; -1 for anyone's.", Method::Yields},
    {"rel_status", "seat_payoff", "@ *world, int32_t seat, double *payoff", "", Method::Yields},
    {"rel_status", "seat_moves", "@ *world, int32_t seat, const rel_move **moves, size_t *count",
     "As `moves`, for one player and those that are anyone's.", Method::Yields},
    {"rel_status", "view", "@ *world, int32_t seat, const char **json",
     "What the player sees of the world, as `:view` shows it.", Method::Yields},
    {"rel_status", "seen_output", "@ *world, int32_t seat, const char **lines",
     "What the player sees of the last transaction's events and printed lines.", Method::Yields},
    {"rel_status", "seen_move", "@ *world, int32_t seat, const rel_move *move, const char **text",
     "What the player sees of a move that is about to be made.", Method::Yields},
    {"rel_status", "choose", "@ *world, int32_t seat, const char *bot, uint64_t seed, rel_move *move",
     "The move that `bot` picks: \"random\", \"greedy:NAME\" or \"mcts:N\". It lives until moves are listed again.\n"
     "It is refused if the player has no move.",
     Method::Yields},
};

/// JavaScript reads these from its own copy of the schema.
constexpr GenericFunction kSchemaFunctions[] = {
    {"rel_status", "read_constant", "@ *world, int32_t constant, rel_word *out", "Constants count from 0 as declared.",
     Method::None},
    {"rel_status", "read_member", "@ *world, int32_t type, int32_t field, int32_t member, rel_word *out",
     "A field of an enum's member. Enums count from 0 as declared.", Method::None},
    {"rel_status", "global_column", "@ *world, int32_t global, int32_t leaf, rel_column *out",
     "One leaf of a global in place, with a row for each element and no `live` or `ids`. It lasts as long as the "
     "world.",
     Method::Yields},
};

constexpr GenericFunction kTrackingFunctions[] = {
    {"rel_status", "mark", "@ *world, rel_mark *mark",
     "Marks the present. A mark costs memory for all that changes after it. A load or a copy to the world forgets them "
     "all.",
     Method::Yields},
    {"rel_status", "go_back", "@ *world, rel_mark mark",
     "The mark stays. The later ones still serve `changes`, but cannot be gone back to.", Method::Yields},
    {"void", "forget_marks", "@ *world, rel_mark before", "", Method::Yields},
    {"rel_status", "changes", "@ *world, rel_mark since, const rel_change **changes, size_t *count",
     "What was erased, spawned and written, in that order. An ID may be erased and then spawned again. A write need "
     "not\n"
     "have changed the value. The array lives until changes are listed again or a delta is made.",
     Method::Yields},
    {"rel_status", "delta", "@ *world, rel_mark since, int32_t seat, const void **bytes, size_t *size",
     "The change since a mark, of one seat's view or for -1 of the whole world. Since 0, it is all there is.",
     Method::Yields},
    {"rel_status", "apply_delta", "@ *world, const void *bytes, size_t size",
     "It is refused if it is damaged, or if the world is not as the other was at the mark.", Method::Yields},
};

constexpr GenericFunction kInterrupt = {
    "void", "interrupt", "@ *world",
    "Safe from any thread. The running call, if there is one, faults with REL_INTERRUPTED and is undone.",
    Method::Yields};

constexpr GenericFunction kAgentFunctions[] = {
    {"rel_status", "create_pinned", "const rel_options *options, @ **out, rel_error *error"},
    {"rel_status", "twin", "@ *world, void *pins, @ **out"},
    {"void", "free_pinned", "void *block"},
    {"rel_status", "batch_create", "@ *world, void *setup, void *out"},
    {"void", "batch_free", "void *batch"},
    {"rel_status", "batch_reset", "void *batch, const void *arrays, uint64_t seed"},
    {"rel_status", "batch_step", "void *batch, const void *arrays, const int64_t *actions"},
    {"rel_status", "batch_observe", "void *batch, int64_t index, int32_t seat, float *out"},
    {"rel_status", "batch_move_text", "void *batch, int64_t index, int64_t column, const char **text"},
    {"rel_status", "batch_copy", "void *batch, int64_t index, @ *world"},
};

Abi abi_of_c_type(std::string_view type) {
  if (type.ends_with('*')) return Abi::Pointer;
  if (type == "void") return Abi::Void;
  if (type == "bool") return Abi::Bool;
  if (type == "size_t") return Abi::Size;
  return type.ends_with("int64_t") || type == "rel_id" || type == "rel_mark" ? Abi::Int64 : Abi::Int32;
}

CType generic_type(std::string_view type, const std::string& prefix) {
  return {join(split(type, '@'), prefix + "_world"), abi_of_c_type(type)};
}

Export generic_export(const GenericFunction& generic, const std::string& prefix) {
  Export function = {.name = concat(prefix, "_world_", generic.name),
                     .doc = std::string(generic.doc),
                     .result = generic_type(generic.result, prefix),
                     .target = concat("rel_api_", generic.name),
                     .takes_rules = generic.name.starts_with("create") || generic.name == "new"};
  for (const std::string_view parameter : split(generic.parameters, ',')) {
    const size_t name = parameter.find_last_of(" *") + 1;
    function.parameters.push_back(
        {std::string(parameter.substr(name)), generic_type(trim(parameter.substr(0, name)), prefix)});
  }
  if (generic.method != Method::None) function.method = generic.name;
  function.yields = generic.method == Method::Yields;
  return function;
}

}  // namespace

std::vector<Export> generic_exports(const std::string& prefix, Features features) {
  std::vector<Export> exports = {{.name = prefix + "_rules_hash",
                                  .doc = "Changes with the rules, and not with comments or tests: for a handshake.",
                                  .result = {"uint64_t", Abi::Int64},
                                  .target = "rel_api_rules_hash",
                                  .takes_rules = true}};
  for (const GenericFunction& generic : kGenericFunctions) {
    Export& function = exports.emplace_back(generic_export(generic, prefix));
    function.is_for_players = function.yields && generic.name != "reseed";
    if (generic.name == "hash" && features.tracks_changes) function.target = "rel_api_tracked_hash";
  }
  for (const GenericFunction& generic : kSchemaFunctions)
    exports.emplace_back(generic_export(generic, prefix)).reads_schema = true;
  for (const GenericFunction& generic : kTrackingFunctions) {
    if (features.tracks_changes) exports.push_back(generic_export(generic, prefix));
  }
  if (features.is_interruptible) exports.push_back(generic_export(kInterrupt, prefix));
  return exports;
}

std::vector<Export> agent_exports(const std::string& prefix) {
  std::vector<Export> exports;
  for (const GenericFunction& generic : kAgentFunctions) exports.push_back(generic_export(generic, prefix));
  return exports;
}

std::vector<Export> big_exports(const std::string& prefix) {
  std::vector<Export> exports = {generic_export({"void", "write_big", "const rel_word *words, char *text",
                                                 "A big's two words as text, in at most 64 bytes.", Method::None},
                                                prefix),
                                 generic_export({"bool", "read_big", "const char *text, rel_word *words",
                                                 "False if the text is not a big.", Method::None},
                                                prefix)};
  for (Export& function : exports)
    function.name = concat(prefix, function.target.substr(function.target.find("_api") + 4));
  return exports;
}

bool has_kind(const rel::Schema& schema, rel::ValueKind kind) {
  return std::ranges::count(schema.types, kind, &rel::TypeInfo::kind) > 0;
}

}  // namespace relc

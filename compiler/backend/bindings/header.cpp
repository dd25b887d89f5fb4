// Writes game.h.
#include <algorithm>
#include <utility>

#include "compiler/backend/bindings/interface.h"
#include "compiler/backend/bindings/names.h"
#include "compiler/backend/bindings/structs.h"
#include "compiler/base/text.h"
#include "embedded/api_types.h"

namespace relc {
namespace {

constexpr std::string_view kHeaderConventions = R"(
Calls
  do_NAME runs a transaction, check_NAME tries it and undoes it, and repeat_NAME runs it so many times as one.
  get_NAME reads a global, formula, fn or field. A result goes to the last pointer, which may be NULL, and only if
  the status is REL_OK. An array is a pointer to all its elements, row by row. A function that lists IDs returns how
  many there are, and writes the first `capacity` of them, ascending.

Structs
  pack_NAME and unpack_NAME convert a struct to and from the words that the functions by index use. It is element
  `index` of an array of `count` there: pass 1 and 0 for a struct by itself. Of a list, only the first `length`
  items count, and of a union only the fields of the case `which`.

Pointers
  What the library hands out belongs to the world, and lives until the next call on that world unless it says
  otherwise. Columns, events and printed lines also outlive reads, so several can be held at once. The library
  keeps no pointer of yours but the allocator's.

Threads
  Worlds share nothing, so each may have its own thread. One world takes one call at a time, reads included, and a
  copy counts as a call on both worlds.

The library never prints, exits or throws. It leaves the floating-point modes as it found them, and they do not
change its results.)";

constexpr std::string_view kClassOpening = R"(
#ifdef __cplusplus
extern "C++" {
/* Owns a world. Test it after construction: it is false if no world could be made. */
class $ {
 public:
  explicit $(uint64_t seed = 0) : world_(@_world_new(seed)) {}
  explicit $(const rel_options &options, rel_error *why = nullptr) { @_world_create(&options, &world_, why); }
  $($ &&other) noexcept : world_(other.world_) { other.world_ = nullptr; }
  $ &operator=($ &&other) noexcept {
    @_world *taken = other.world_;
    other.world_ = world_;
    world_ = taken;
    return *this;
  }
  ~$() { @_world_free(world_); }

  explicit operator bool() const { return world_ != nullptr; }
  @_world *get() const { return world_; }
  rel_status copy_from(const $ &other) { return @_world_copy(world_, other.world_); }
  static uint64_t rules_hash() { return @_rules_hash(); }

)";

constexpr std::string_view kClassClosing = R"(
 private:
  @_world *world_ = nullptr;
};
}
#endif
)";

class HeaderWriter {
 public:
  explicit HeaderWriter(const Interface& interface) : interface_(interface) {}

  std::string write() {
    const std::string guard = concat("REL_GAME_", interface_.prefix, "_H");
    out_ = c_comment(concat("The C interface of ", interface_.source, ", written by relc.\n", kHeaderConventions));
    append(out_, "#ifndef ", guard, "\n#define ", guard, "\n\n#include <string.h>\n\n", embedded::api_types(),
           conversion_helpers());
    append(out_, "\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n\ntypedef struct ", interface_.world_type, ' ',
           interface_.world_type, ";\n");
    if (interface_.stack_bytes > 0) {
      append(out_, "\n/* No call needs more stack than this, beside what your allocator does. */\n#define REL_GAME_",
             interface_.prefix, "_STACK_BYTES ", interface_.stack_bytes, '\n');
    }
    append(out_, "\n/* The library's own C++ file defines this to export each function. */\n#ifndef ", export_macro(),
           "\n#define ", export_macro(), " extern\n#endif\n");
    write_constants();
    for (const CStruct& type : interface_.structs) append(out_, '\n', struct_definition(interface_, type));
    for (const Export& function : interface_.exports) {
      append(out_, function.doc.empty() ? "" : "\n", c_comment(function.doc), export_macro(), ' ', function.prototype(),
             ";\n");
    }
    for (const Export& function : interface_.inlines) write_inline(function);
    for (const CRelation& relation : interface_.relations) write_relation(relation);
    for (const CEvent& event : interface_.events) write_event(event);
    out_ += "\n#ifdef __cplusplus\n}\n#endif\n";
    write_class();
    return out_ + "\n#endif\n";
  }

 private:
  std::string export_macro() const { return c_export_macro(interface_.prefix); }

  void write_enum(std::string_view before, const std::vector<CConstant>& members, std::string_view after) {
    if (members.empty()) return;
    const auto show = [](const CConstant& member) { return concat("  ", member.name, " = ", member.value); };
    append(out_, '\n', before, " {\n", join(members, ",\n", show), "\n}", after, ";\n");
  }

  void write_constants() {
    for (const CEnum& type : interface_.enums) write_enum("typedef REL_ENUM", type.members, ' ' + type.name);
    std::vector<CConstant> events;
    for (const CEvent& event : interface_.events) events.push_back(event.index);
    write_enum("/* Kinds and relations. */\nenum", interface_.types, "");
    write_enum("/* Calls. */\nenum", interface_.calls, "");
    write_enum("/* Events. */\nenum", events, "");
  }

  void write_relation(const CRelation& relation) {
    const std::vector<CParameter> keys(relation.find.parameters.begin() + 1, relation.find.parameters.end());
    append(out_, '\n', c_comment(relation.find.doc), "static inline ", relation.find.prototype(), " {\n");
    append(out_, "  const rel_word keys_[] = {", join(keys, ", ", [](const CParameter& key) { return key.name; }),
           "};\n");
    append(out_, "  return ", interface_.prefix, "_world_find(world, ", relation.type, ", keys_);\n}\n");

    const auto word = [](const CParameter& key) { return concat(key.name, " ? *", key.name, " + INT64_C(0) : 0"); };
    const auto given = [](const CParameter& key) { return "!!" + key.name; };
    const std::vector<CParameter>& all = relation.match.parameters;
    append(out_, '\n', c_comment(relation.match.doc), "static inline ", relation.match.prototype(), " {\n");
    append(out_, "  const rel_word keys_[] = {", join(keys, ", ", word), "};\n");
    append(out_, "  const uint8_t given_[] = {", join(keys, ", ", given), "};\n");
    append(out_, "  return ", interface_.prefix, "_world_match(world, ", relation.type, ", keys_, given_, ",
           all[all.size() - 2].name, ", ", all.back().name, ");\n}\n");
  }

  void write_conversion(std::string_view indent, Direction direction, const CParameter& parameter) {
    const bool is_pointer_to_one = parameter.type.abi == Abi::Pointer && parameter.elements == 0;
    const std::string place = concat(is_pointer_to_one ? "*" : "", parameter.name);
    append(out_, indent, conversion(interface_, direction, parameter, place, "words_"), '\n');
  }

  /// The call of a generic function that does an inline function's work, once its arguments are in `words_`.
  std::string generic_call(const Export& function) const {
    constexpr std::string_view kModes[] = {"REL_COMMIT", "REL_DRY_RUN", "REL_REPEAT"};
    if (function.target.empty()) {
      const auto call = std::ranges::find(interface_.calls, function.function, &CConstant::value);
      return concat(interface_.prefix, "_world_call(world, ", call->name, ", ", kModes[static_cast<int>(function.mode)],
                    ", words_, words_ + ", function.argument_words, ')');
    }
    std::string call = concat(function.target, "(world, ", join(function.constants, ", "));
    for (size_t index = 1; index + 1 < function.parameters.size(); ++index) {
      append(call, ", ", function.parameters[index].name);
    }
    return call + ", words_)";
  }

  void write_inline(const Export& function) {
    const int32_t words = function.argument_words + function.result_words;
    append(out_, '\n', c_comment(function.doc), "static inline ", function.prototype(), " {\n");
    if (function.needs_heap()) {
      append(out_, "  rel_word *words_ = ", interface_.prefix, "_world_words(world, ", words, ");\n",
             "  if (!words_) return REL_FAULT;\n");
    } else {
      append(out_, "  rel_word words_[", words, "] = {0};\n");
    }
    const size_t end = function.parameters.size() - (function.result_words > 0 ? 1 : 0);
    for (size_t index = 1; index < end && function.target.empty(); ++index) {
      write_conversion("  ", Direction::Pack, function.parameters[index]);
    }
    append(out_, "  const rel_status status_ = ", generic_call(function), ";\n");
    if (function.result_words > 0) {
      append(out_, "  if (status_ == REL_OK && ", function.parameters[end].name, ") {\n");
      write_conversion("    ", Direction::Unpack, function.parameters[end]);
      out_ += "  }\n";
    }
    out_ += "  return status_;\n}\n";
  }

  void write_event(const CEvent& event) {
    if (event.values.empty()) return;
    append(out_, '\n', c_comment(event.doc), struct_declaration(event.name, event.values),
           "\n/* False if the output is not this event. */\nstatic inline bool ", event.reader,
           "(const rel_output *output, ", event.name, " *out) {\n  if (output->event != ", event.index.name,
           ") return false;\n");
    for (const CParameter& value : event.values) {
      append(out_, "  ", conversion(interface_, Direction::Unpack, value, "out->" + value.name, "output->values"),
             '\n');
    }
    out_ += "  return true;\n}\n";
  }

  void write_method(const Export& function) {
    if (function.method.empty()) return;
    std::string declared;
    std::string passed = "world_";
    for (size_t index = 1; index < function.parameters.size(); ++index) {
      const CParameter& parameter = function.parameters[index];
      const bool is_reference =
          parameter.structure >= 0 && parameter.elements == 0 && parameter.type.text.starts_with("const ");
      append(declared, index > 1 ? ", " : "",
             is_reference ? concat("const ", interface_.structs[parameter.structure].name, " &", parameter.name)
                          : parameter.type.declare(parameter.name));
      append(passed, is_reference ? ", &" : ", ", parameter.name);
    }
    if (function.result_words != 0 && !function.name.starts_with(interface_.prefix + "_get_")) declared += " = nullptr";
    append(out_, "  ", function.result.declare(function.method), '(', declared, ')',
           function.parameters[0].type.text.starts_with("const ") ? " const" : "", " { return ", function.name, '(',
           passed, "); }\n");
    if (function.overload.empty()) return;
    Export second = function;
    second.method = std::exchange(second.overload, "");
    write_method(second);
  }

  void write_class() {
    const auto fill = [&](std::string_view text) {
      return join(split(join(split(text, '@'), interface_.prefix), '$'), interface_.class_name);
    };
    out_ += fill(kClassOpening);
    for (const Export& function : interface_.exports) write_method(function);
    for (const Export& function : interface_.inlines) write_method(function);
    for (const CRelation& relation : interface_.relations) {
      write_method(relation.find);
      write_method(relation.match);
    }
    out_ += fill(kClassClosing);
  }

  const Interface& interface_;
  std::string out_;
};

}  // namespace

std::string c_export_macro(std::string_view prefix) { return concat("REL_GAME_", prefix, "_API"); }

std::string c_header(const Interface& interface) { return HeaderWriter(interface).write(); }

}  // namespace relc

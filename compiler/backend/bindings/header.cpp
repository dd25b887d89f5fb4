// Writes game.h.
#include "compiler/backend/bindings/interface.h"
#include "compiler/backend/bindings/names.h"
#include "compiler/base/text.h"
#include "embedded/api_types.h"

namespace relc {
namespace {

constexpr std::string_view kHeaderConventions = R"(
Calls
  do_NAME runs a transaction, check_NAME tries it and undoes it, and repeat_NAME runs it so many times as one.
  get_NAME reads a global, formula, fn or field. A result goes to the last pointer, which may be NULL, and only if
  the status is REL_OK. An array is a pointer to all its scalars, row by row. A function that lists IDs returns how
  many there are, and writes the first `capacity` of them, ascending.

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
    append(out_, "#ifndef ", guard, "\n#define ", guard, "\n\n#include <string.h>\n\n", embedded::api_types());
    append(out_, "\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n\ntypedef struct ", interface_.world_type, ' ',
           interface_.world_type, ";\n");
    write_constants();
    for (const Export& function : interface_.exports) {
      append(out_, function.doc.empty() ? "" : "\n", c_comment(function.doc), function.prototype(), ";\n");
    }
    for (const CRelation& relation : interface_.relations) write_relation(relation);
    for (const CEvent& event : interface_.events) write_event(event);
    out_ += "\n#ifdef __cplusplus\n}\n#endif\n";
    write_class();
    return out_ + "\n#endif\n";
  }

 private:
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

  void write_event(const CEvent& event) {
    if (event.values.empty()) return;
    append(out_, '\n', c_comment(event.doc), "typedef struct ", event.name, " {\n");
    for (const CParameter& value : event.values) {
      append(out_, "  ", value.type.declare(value.name), value.words > 1 ? concat('[', value.words, ']') : "", ";\n");
    }
    append(out_, "} ", event.name, ";\n\n/* False if the output is not this event. */\nstatic inline bool ",
           event.reader, "(const rel_output *output, ", event.name,
           " *out) {\n  if (output->event != ", event.index.name, ") return false;\n");
    for (const CParameter& value : event.values) write_event_value(value);
    out_ += "  return true;\n}\n";
  }

  void write_event_value(const CParameter& value) {
    const bool is_array = value.words > 1;
    const std::string place = concat("out->", value.name, is_array ? "[i]" : "");
    const std::string word = concat("output->values[", value.offset, is_array ? " + i]" : "]");
    append(out_, "  ", is_array ? concat("for (int i = 0; i < ", value.words, "; ++i) ") : "");
    if (value.element == Abi::Int64) {
      append(out_, place, " = ", word, ";\n");
    } else if (value.element == Abi::Bool) {
      append(out_, place, " = ", word, " != 0;\n");
    } else {
      append(out_, "{\n    const uint32_t bits = ", word, " & 0xFFFFFFFF;\n    memcpy(&", place, ", &bits, 4);\n  }\n");
    }
  }

  void write_method(const Export& function) {
    if (function.method.empty()) return;
    std::string declared;
    std::string passed = "world_";
    for (size_t index = 1; index < function.parameters.size(); ++index) {
      const CParameter& parameter = function.parameters[index];
      append(declared, index > 1 ? ", " : "", parameter.type.declare(parameter.name));
      append(passed, ", ", parameter.name);
    }
    if (function.result_words != 0 && !function.name.starts_with(interface_.prefix + "_get_")) declared += " = nullptr";
    append(out_, "  ", function.result.declare(function.method), '(', declared, ')',
           function.parameters[0].type.text.starts_with("const ") ? " const" : "", " { return ", function.name, '(',
           passed, "); }\n");
  }

  void write_class() {
    const auto fill = [&](std::string_view text) {
      return join(split(join(split(text, '@'), interface_.prefix), '$'), interface_.class_name);
    };
    out_ += fill(kClassOpening);
    for (const Export& function : interface_.exports) write_method(function);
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

std::string c_header(const Interface& interface) { return HeaderWriter(interface).write(); }

}  // namespace relc

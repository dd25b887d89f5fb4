// Spells out in C the layout that runtime/engine/value.h describes.
#include "compiler/backend/bindings/structs.h"

#include <utility>

#include "compiler/backend/bindings/names.h"
#include "compiler/base/text.h"

namespace relc {
namespace {

constexpr std::string_view kHelpers = R"(
#ifndef REL_WORDS_1
#define REL_WORDS_1
/* Between a word and a float or an enum. */
static inline rel_word rel_load_32(const void *value) {
  uint32_t bits;
  memcpy(&bits, value, 4);
  return bits;
}
static inline void rel_store_32(void *value, rel_word word) {
#ifdef __cplusplus
  const uint32_t bits = static_cast<uint32_t>(word);
#else
  const uint32_t bits = (uint32_t)word;
#endif
  memcpy(value, &bits, 4);
}
#endif
#ifndef REL_WORDS_2
#define REL_WORDS_2
static inline size_t rel_size(rel_word word) {
  size_t size = 0;
  memcpy(&size, &word, sizeof size); /* Every target is little-endian. */
  return size;
}
#endif
)";

/// A `rel::Part` whose numbers are C expressions: value `index` of `outer` that are laid out from `words + base`.
struct CPart {
  std::string_view words;
  std::string base;
  std::string outer = "1";
  std::string index = "0";
};

std::string times(const std::string& factor, int32_t number) {
  if (factor == "0" || number == 0) return "0";
  if (factor == "1") return concat(number);
  return number == 1 ? factor : concat(factor, " * ", number);
}

std::string plus(const std::string& left, const std::string& right) {
  if (left == "0") return right;
  return right == "0" ? left : concat(left, " + ", right);
}

std::string address_of(std::string_view place) {
  return place.starts_with('*') ? concat(place.substr(1)) : concat('&', place);
}

std::string convert_scalar(Direction direction, Abi abi, std::string_view place, std::string_view word) {
  const bool is_32_bits = abi == Abi::Int32 || abi == Abi::Float;
  if (direction == Direction::Pack) {
    return concat(word, " = ", is_32_bits ? concat("rel_load_32(", address_of(place), ')') : concat(place), ';');
  }
  if (is_32_bits) return concat("rel_store_32(", address_of(place), ", ", word, ");");
  return concat(place, " = ", word, abi == Abi::Bool ? " != 0;" : ";");
}

std::string convert(const Interface& interface, Direction direction, const CParameter& value, std::string place,
                    CPart part) {
  std::string loop;
  if (value.elements > 0) {
    loop = concat("for (size_t i_ = 0; i_ < ", value.elements, "; ++i_) ");
    place += "[i_]";
    part.outer = times(part.outer, value.elements);
    part.index = plus(times(part.index, value.elements), "i_");
  }
  if (value.structure < 0) {
    return loop +
           convert_scalar(direction, value.element, place, concat(part.words, '[', plus(part.base, part.index), ']'));
  }
  const CStruct& type = interface.structs[value.structure];
  return concat(loop, direction == Direction::Pack ? type.pack : type.unpack, '(', address_of(place), ", ",
                plus(concat(part.words), part.base), ", ", part.outer, ", ", part.index, ");");
}

/// A list's items are a ring in the words, and start at 0 in the struct.
std::string list_conversion(const Interface& interface, Direction direction, const CStruct& type) {
  const CParameter& length = type.members[0];
  CParameter item = type.members[1];
  const int32_t cells = std::exchange(item.elements, 0) / type.capacity;
  const std::string count = concat("value->", length.name);
  std::string out = concat("  ", convert(interface, direction, length, count, {"words", "0", "count", "index"}), '\n');
  if (direction == Direction::Pack) out += "  words[count + index] = 0;\n";
  const std::string at = direction == Direction::Pack
                             ? "i_"
                             : concat("(i_ + rel_size(words[count + index]) * ", cells, ") % ", cells * type.capacity);
  const CPart part = {"words", times("count", item.offset), times("count", cells * type.capacity),
                      plus(times("index", cells * type.capacity), at)};
  return concat(out, "  for (size_t i_ = 0; i_ < ", cells * type.capacity, " && i_ < rel_size(", count, ") * ", cells,
                "; ++i_) ", convert(interface, direction, item, concat("value->", item.name, "[i_]"), part), '\n');
}

std::string big_conversion(Direction direction) {
  if (direction == Direction::Pack)
    return "  memcpy(&words[index], &value->significand, 8);\n  words[count + index] = value->scale;\n";
  return "  memcpy(&value->significand, &words[index], 8);\n  value->scale = words[count + index];\n";
}

/// No call takes a text, so it is packed as the empty one.
std::string text_conversion(Direction direction, const CStruct& type) {
  if (direction == Direction::Pack) return "  (void)value;\n  words[index] = 0;\n";
  return concat("  static const char *const texts_[] = {\n    ", join(type.labels, ",\n    ", c_string),
                "};\n  *value = texts_[words[index]];\n");
}

std::string converter(const Interface& interface, Direction direction, const CStruct& type) {
  std::string out = direction == Direction::Pack
                        ? concat("static inline void ", type.pack, "(const ", type.name, " *value, ")
                        : concat("static inline void ", type.unpack, '(', type.name, " *value, const ");
  out += "rel_word *words, size_t count, size_t index) {\n  (void)count;\n";
  if (type.kind == rel::ValueKind::List) return out + list_conversion(interface, direction, type) + "}\n";
  if (type.kind == rel::ValueKind::Big) return out + big_conversion(direction) + "}\n";
  if (type.kind == rel::ValueKind::Text) return out + text_conversion(direction, type) + "}\n";
  for (size_t i = 0; i < type.members.size(); ++i) {
    const CParameter& member = type.members[i];
    const CPart part = {"words", times("count", member.offset), "count", "index"};
    out += type.kind == rel::ValueKind::Union && i > 0
               ? concat("  if (value->", type.members[0].name, " == ", type.labels[i - 1], ") ")
               : "  ";
    append(out, convert(interface, direction, member, "value->" + member.name, part), '\n');
  }
  return out + "}\n";
}

std::string declaration_of(const CStruct& type) {
  if (type.kind == rel::ValueKind::Text) return concat("typedef const char *", type.name, ";\n");
  if (type.kind != rel::ValueKind::Big) return struct_declaration(type.name, type.members);
  return concat(
      "/* significand * 2^(512 * (scale - 2^52)). Zero has scale 0. Make one with read_big and unpack_big. */\n",
      "typedef struct ", type.name, " {\n  double significand;\n  int64_t scale;\n} ", type.name, ";\n");
}

}  // namespace

std::string_view conversion_helpers() { return kHelpers; }

std::string struct_declaration(std::string_view name, const std::vector<CParameter>& members) {
  std::string out = concat("typedef struct ", name, " {\n");
  for (const CParameter& member : members) {
    append(out, c_comment(member.doc, "  "), "  ", member.type.declare(member.name),
           member.elements > 0 ? concat('[', member.elements, ']') : "", ";\n");
  }
  return concat(out, "} ", name, ";\n");
}

std::string struct_definition(const Interface& interface, const CStruct& type) {
  return concat(c_comment(type.doc), declaration_of(type), converter(interface, Direction::Pack, type),
                converter(interface, Direction::Unpack, type));
}

std::string conversion(const Interface& interface, Direction direction, const CParameter& value, std::string_view place,
                       std::string_view words) {
  return convert(interface, direction, value, concat(place), {words, concat(value.offset)});
}

}  // namespace relc

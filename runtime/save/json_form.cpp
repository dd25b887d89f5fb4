// The JSON form of a save, and the dump.
#include "runtime/engine/lookup.h"
#include "runtime/save/forms.h"
#include "runtime/save/json_reader.h"
#include "runtime/save/saved_schema.h"
#include "runtime/text/big_text.h"
#include "runtime/text/decode.h"
#include "runtime/text/format.h"
#include "runtime/text/json_writer.h"
#include "runtime/text/nearest.h"
#include "runtime/text/number.h"

namespace rel {
namespace {

class JsonSaveReader {
 public:
  JsonSaveReader(WorldImage& image, Problem& problem)
      : image_(image), problem_(problem), values_(image.words.allocator()) {}

  bool read(const JsonNode& root, const Schema* rules) {
    if (root.member("format") == nullptr) return problem_.invalid("this JSON is not a save: it has no `format`");
    Word format = 0;
    if (!read_integer(root, "format", format) || !check_save_format(format, problem_)) return false;
    if (!read_schema(root, rules) || !read_integer(root, "next_id", image_.next_id) || !read_random(root)) return false;
    const JsonNode* globals = root.require("globals", JsonKind::Object, problem_);
    if (globals == nullptr || !read_row(*globals)) return false;
    const JsonNode* objects = root.require("objects", JsonKind::Array, problem_);
    return objects != nullptr && objects->each([&](int32_t, const JsonNode& node) { return read_object(node); });
  }

 private:
  const Schema& schema() const { return *image_.schema; }

  bool read_schema(const JsonNode& root, const Schema* rules) {
    image_.schema = rules;
    if (rules != nullptr && root.member("schema") == nullptr) return true;
    const JsonNode* node = root.require("schema", JsonKind::Object, problem_);
    return node != nullptr && read_saved_schema(*node, image_, problem_);
  }

  bool read_integer(const JsonNode& parent, Chars name, Word& out) {
    const JsonNode* node = parent.require(name, JsonKind::Number, problem_);
    return node != nullptr && (parse_number(node->number(), ValueKind::Int, out) == Parsed::Ok ||
                               node->locate(problem_).invalid('`', name, "` must be a whole number of 64 bits"));
  }

  bool read_random(const JsonNode& root) {
    const JsonNode* node = root.require("random", JsonKind::Text, problem_);
    return node != nullptr && (parse_hexadecimal(node->text(), image_.random_state) ||
                               node->locate(problem_).invalid("`random` must be 16 hexadecimal digits"));
  }

  /// The index of the name that `node` holds, or -1 and a problem.
  template <typename T>
  int32_t find(const List<T>& list, const JsonNode& node, const char* what, int32_t likely = 0) {
    const int32_t index = find_named(list, node.text(), likely);
    if (index >= 0) return index;
    write_quoted(node.locate(problem_).text << "the schema has no " << what << ' ', node.text());
    NearestName nearest(node.text());
    nearest.consider_all(list);
    nearest.write_hint(problem_.text);
    problem_.invalid("");
    return index;
  }

  bool read_object(const JsonNode& node) {
    ImageObject object = {0, 0, image_.words.size()};
    if (!read_integer(node, "id", object.id)) return false;
    const JsonNode* type = node.require("type", JsonKind::Text, problem_);
    const JsonNode* fields = type == nullptr ? nullptr : node.require("fields", JsonKind::Object, problem_);
    if (fields == nullptr) return false;
    object.type = find(schema().object_types, *type, "type");
    if (object.type < 0) return false;
    if (!image_.objects.push(object)) return problem_.out_of_memory();
    object_ = &image_.objects.back();
    return read_row(*fields);
  }

  /// Calls `read(variable, value)` for each variable in declared order. `node` must have each once, and nothing else.
  /// An idle global of the compiler's may be missing, and then has a null value.
  /// `about(variable, node)` starts a message about one.
  template <typename About, typename Read>
  bool read_variables(const JsonNode& node, const List<VariableInfo>& variables, const char* what, About about,
                      Read read) {
    const size_t first = values_.size();
    for (int32_t index = 0; index < variables.size; ++index) values_.push(nullptr);
    if (values_.failed()) return problem_.out_of_memory();
    const bool matched = node.each([&](int32_t position, const JsonNode& key) {
      const int32_t index = find(variables, key, what, position);
      if (index < 0) return false;
      const JsonNode*& value = values_[first + static_cast<size_t>(index)];
      if (value != nullptr) return about(variables[index], key).invalid(" appears twice");
      value = &key.value();
      return true;
    });
    if (!matched) return false;
    for (int32_t index = 0; index < variables.size; ++index) {
      const JsonNode* value = values_[first + static_cast<size_t>(index)];
      if (value == nullptr && !(&variables == &schema().globals && is_waiting_state(variables[index].name))) {
        return about(variables[index], node).invalid(" is missing");
      }
      if (!read(variables[index], value)) return false;
    }
    values_.truncate(first);
    return true;
  }

  bool read_row(const JsonNode& node) {
    const auto about = [&](const VariableInfo& info, const JsonNode& at) -> Problem& {
      variable_ = &info;
      return about_part(at, {&schema().types[info.type]});
    };
    const auto read = [&](const VariableInfo& info, const JsonNode* value) {
      const TypeInfo& type = schema().types[info.type];
      variable_ = &info;
      words_ = image_.add_variable(type, value != nullptr ? value->nodes : 1, problem_);
      if (problem_.status != LoadStatus::Ok || (value != nullptr && !read_value(*value, {&type}))) return false;
      if (words_ == nullptr) return about_part(node, {&type}).invalid(" is too large for this save");
      if (value == nullptr) write_initial(schema(), {&type}, words_);
      return true;
    };
    return read_variables(node, image_.variables_of(object_), object_ == nullptr ? "global" : "field", about, read);
  }

  Problem& about_part(const JsonNode& node, Part part) {
    const ImageVariable variable = {object_, *variable_, schema().types[variable_->type], nullptr};
    image_.write_name(node.locate(problem_).text << '`', variable, part) << '`';
    return problem_;
  }

  bool read_fields(const JsonNode& node, const List<VariableInfo>& fields, Part part) {
    return read_variables(
        node, fields, "field",
        [&](const VariableInfo& field, const JsonNode& at) -> Problem& {
          return about_part(at, part.member(schema(), field));
        },
        [&](const VariableInfo& field, const JsonNode* value) {
          return read_value(*value, part.member(schema(), field));
        });
  }

  void put(size_t position, Word word) const {
    if (words_ != nullptr) words_[position] = word;
  }

  bool read_elements(const JsonNode& node, Part array) {
    return node.each([&](int32_t at, const JsonNode& item) { return read_value(item, array.element(schema(), at)); });
  }

  /// `"idle"`, or `{"go": {…}}`.
  bool read_union(const JsonNode& node, Part part) {
    const bool has_fields = node.kind == JsonKind::Object && node.size == 1;
    const List<CaseInfo>& cases = schema().unions[part.type->declaration].cases;
    if (!has_fields && node.kind != JsonKind::Text) return misfit(node, part);
    const int32_t which = find(cases, has_fields ? *node.first() : node, "case");
    if (which < 0) return false;
    put(part.position_of(kUnionCase), which);
    if (!has_fields) return cases[which].fields.size == 0 || misfit(node, part);
    const JsonNode& fields = node.first()->value();
    return fields.kind == JsonKind::Object ? read_fields(fields, cases[which].fields, part) : misfit(fields, part);
  }

  bool read_value(const JsonNode& node, Part part) {
    const TypeInfo& type = *part.type;
    switch (kind_of(type)) {
      case ValueKind::Text: break;
      case ValueKind::Void:
      case ValueKind::Int:
      case ValueKind::Fixed:
      case ValueKind::Float:
      case ValueKind::Bool:
      case ValueKind::Enum:
      case ValueKind::Reference: {
        Word word = 0;
        if (!read_scalar(node, type, word)) break;
        put(part.position(), word);
        return true;
      }
      case ValueKind::Array:
        if (node.kind != JsonKind::Array || node.size != static_cast<uint32_t>(type.length)) break;
        return read_elements(node, part);
      case ValueKind::List:
        if (node.kind != JsonKind::Array || node.size > static_cast<uint32_t>(type.length)) break;
        put(part.position_of(kListLength), node.size);
        return read_elements(node, part.member(schema(), kListItems));
      case ValueKind::Union: return read_union(node, part);
      case ValueKind::Big: {
        Big number;
        if (parse_big(node.number(), number) != Parsed::Ok) break;
        if (words_ != nullptr) put_big(part, number, words_);
        return true;
      }
      case ValueKind::Record:
        if (node.kind != JsonKind::Object) break;
        return read_fields(node, members_of(schema(), type), part);
    }
    return misfit(node, part);
  }

  bool misfit(const JsonNode& node, Part part) {
    TextBuffer& text = about_part(node, part).text << " has ";
    if (node.kind == JsonKind::Array) {
      text << "an array of " << Word{node.size};
    } else if (node.kind == JsonKind::Object) {
      text << "an object";
    } else {
      write_quoted(text, node.text());
    }
    write_type(text << ", which does not fit ", schema(), *part.type);
    return problem_.invalid("");
  }

  bool read_scalar(const JsonNode& node, const TypeInfo& type, Word& out) const {
    if (type.kind == ValueKind::Bool) {
      out = node.kind == JsonKind::True ? 1 : 0;
      return node.kind == JsonKind::True || node.kind == JsonKind::False;
    }
    if (type.kind == ValueKind::Enum) {
      out = find_named(schema().enums[type.declaration].members, node.text());
      return node.kind == JsonKind::Text && out >= 0;
    }
    if (type.kind == ValueKind::Reference) {
      return node.kind == JsonKind::Null || (parse_number(node.number(), ValueKind::Int, out) == Parsed::Ok && out > 0);
    }
    if (type.kind == ValueKind::Float && parse_special_float(node.text(), out)) return in_range(type, out);
    return parse_number(node.number(), type.kind, out) == Parsed::Ok && in_range(type, out);
  }

  WorldImage& image_;
  Problem& problem_;
  Buffer<const JsonNode*> values_;  ///< For each variable of the row, and of each record, that is being read.
  const ImageObject* object_ = nullptr;
  const VariableInfo* variable_ = nullptr;
  /// Those of `variable_`. Null if the JSON is too short to fill them: reading then goes on only to find the cause.
  Word* words_ = nullptr;
};

/// Whether the first character, in any encoding, opens an object.
bool looks_like_json(Chars bytes) {
  for (const char c : bytes) {
    if (c > ' ' && c <= '~') return c == '{';
  }
  return false;
}

/// A save that was pasted from somewhere often has a comment or a code fence before it.
bool reject_opening(Chars bytes, Allocator allocator, Problem& problem) {
  TextBuffer text(allocator);
  decode_text(bytes, text);
  Chars rest = text.view();
  int32_t line = 1;
  for (; is_space(rest[0]); rest = rest.from(1)) line += rest[0] == '\n' ? 1 : 0;
  bool is_in_object = false;
  for (size_t at = 0; at < rest.size; ++at) {
    is_in_object = is_in_object || rest[at] == '{';
    if (!is_in_object || !rest.from(at).starts_with("\"format\"")) continue;
    size_t length = 0;
    while (length < at && rest[length] != '\n' && rest[length] != '{') ++length;
    write_quoted(problem.text << "line " << line << ": ", rest.first(length));
    return problem.invalid(" is not JSON; remove what comes before the save's `{`");
  }
  return problem.invalid("this is not a save, binary or JSON");
}

}  // namespace

void write_json_save(const WorldImage& image, bool with_schema, TextBuffer& out) {
  const LongNumbers long_numbers = with_schema ? LongNumbers::Quoted : LongNumbers::Bare;
  const auto write_row = [&](const ImageObject* object) {
    const char* separator = "";
    out << '{';
    for (const VariableInfo& info : image.variables_of(object)) {
      const ImageVariable variable = image.variable(object, info);
      if (image.is_idle(variable)) continue;
      write_json_string(out << separator, info.name);
      write_json_value(out << ':', *image.schema, variable.type, variable.words, long_numbers);
      separator = ",";
    }
    out << '}';
  };
  write_json_number(out << "{\"format\":" << save_format(*image.schema) << ",\"next_id\":", ValueKind::Int,
                    image.next_id, long_numbers);
  (out << ",\"random\":\"").hex(image.random_state) << "\",\"globals\":";
  write_row(nullptr);
  write_json_array(out << ",\"objects\":", image.objects, [&](const ImageObject& object) {
    write_json_number(out << "{\"id\":", ValueKind::Int, object.id, long_numbers);
    out << ",\"type\":\"" << image.schema->object_types[object.type].name << "\",\"fields\":";
    write_row(&object);
    out << '}';
  });
  if (with_schema) write_saved_schema(out << ",\"schema\":", *image.schema);
  out << "}\n";
}

bool read_json_save(Chars bytes, const Schema* rules, WorldImage& image, Problem& problem) {
  if (!looks_like_json(bytes)) return reject_opening(bytes, image.words.allocator(), problem);
  JsonDocument document(image.words.allocator());
  return document.parse(bytes, problem) && JsonSaveReader(image, problem).read(document.root(), rules);
}

}  // namespace rel

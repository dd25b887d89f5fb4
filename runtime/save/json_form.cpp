// The JSON form of a save, and the dump.
#include "runtime/engine/lookup.h"
#include "runtime/save/forms.h"
#include "runtime/save/json_reader.h"
#include "runtime/save/saved_schema.h"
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
    return node != nullptr && (parse_number(node->text(), ValueKind::Int, out) == Parsed::Ok ||
                               node->locate(problem_).invalid('`', name, "` must be a whole number of 64 bits"));
  }

  bool read_random(const JsonNode& root) {
    const JsonNode* node = root.require("random", JsonKind::Text, problem_);
    return node != nullptr && (parse_unsigned(node->text(), 16, image_.random_state) == Parsed::Ok ||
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

  /// Words are added only as the JSON gives them, so a schema cannot claim more memory than the file's size warrants.
  bool read_row(const JsonNode& node) {
    const List<VariableInfo>& slots = image_.slots_of(object_);
    if (!values_.assign(static_cast<size_t>(slots.size))) return problem_.out_of_memory();
    const bool matched = node.each([&](int32_t position, const JsonNode& key) {
      const int32_t index = find(slots, key, object_ == nullptr ? "global" : "field", position);
      if (index < 0) return false;
      slot_ = &slots[index];
      const JsonNode*& value = values_[static_cast<size_t>(index)];
      if (value != nullptr) return about_slot(key).invalid(" appears twice");
      value = &key.value();
      return true;
    });
    if (!matched) return false;
    for (size_t index = 0; index < values_.size(); ++index) {
      slot_ = slots.begin() + index;
      if (values_[index] == nullptr) return about_slot(node).invalid(" is missing");
      if (!read_value(*values_[index], schema().types[slot_->type])) return false;
    }
    return true;
  }

  Problem& about_slot(const JsonNode& node) {
    image_.write_name(node.locate(problem_).text << '`', object_, *slot_) << '`';
    return problem_;
  }

  bool read_value(const JsonNode& node, const TypeInfo& type) {
    if (type.kind != ValueKind::Array) {
      Word word = 0;
      if (read_scalar(node, type, word)) return image_.words.push(word) || problem_.out_of_memory();
    } else if (node.kind == JsonKind::Array && node.size == static_cast<uint32_t>(type.length)) {
      return node.each([&](int32_t, const JsonNode& item) { return read_value(item, schema().types[type.element]); });
    }
    TextBuffer& text = about_slot(node).text << " has ";
    if (node.kind == JsonKind::Array) {
      text << "an array of " << Word{node.size};
    } else if (node.kind == JsonKind::Object) {
      text << "an object";
    } else {
      write_quoted(text, node.text());
    }
    write_type(text << ", which does not fit ", schema(), type);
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
      return node.kind == JsonKind::Null || (parse_number(node.text(), ValueKind::Int, out) == Parsed::Ok && out > 0);
    }
    if (type.kind == ValueKind::Float && parse_special_float(node.text(), out)) return true;
    return parse_number(node.text(), type.kind, out) == Parsed::Ok && in_range(type, out);
  }

  WorldImage& image_;
  Problem& problem_;
  Buffer<const JsonNode*> values_;  ///< For each slot of the row being read.
  const ImageObject* object_ = nullptr;
  const VariableInfo* slot_ = nullptr;
};

/// Whether the first character, in any encoding, opens an object.
bool looks_like_json(Chars bytes) {
  for (const char c : bytes) {
    if (c > ' ' && c <= '~') return c == '{';
  }
  return false;
}

}  // namespace

void write_json_save(const WorldImage& image, bool with_schema, TextBuffer& out) {
  const LongNumbers long_numbers = with_schema ? LongNumbers::Quoted : LongNumbers::Bare;
  const auto write_row = [&](const ImageObject* object) {
    write_json_object(out, image.slots_of(object), [&](const VariableInfo& info) {
      const ImageSlot slot = image.slot(object, info);
      write_json_value(out, *image.schema, slot.type, slot.words, long_numbers);
    });
  };
  write_json_number(out << "{\"format\":" << kSaveFormat << ",\"next_id\":", ValueKind::Int, image.next_id,
                    long_numbers);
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
  if (!looks_like_json(bytes)) return problem.invalid("this is not a save, binary or JSON");
  JsonDocument document(image.words.allocator());
  return document.parse(bytes, problem) && JsonSaveReader(image, problem).read(document.root(), rules);
}

}  // namespace rel

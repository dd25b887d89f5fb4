// Writes a schema's enums, globals and object types as JSON, and builds a schema from that.
#include "runtime/save/saved_schema.h"

#include "runtime/engine/lookup.h"
#include "runtime/engine/sort.h"
#include "runtime/text/format.h"
#include "runtime/text/json_writer.h"
#include "runtime/text/number.h"

namespace rel {
namespace {

void write_saved_type(TextBuffer& out, const Schema& schema, const TypeInfo& type) {
  if (type.kind == ValueKind::Array) {
    write_saved_type(out << "{\"array\":", schema, schema.types[type.element]);
    out << ",\"length\":";
    type.declaration < 0 ? out << type.length : out << '"' << schema.enums[type.declaration].name << '"';
    out << '}';
  } else if (type.kind == ValueKind::Enum || (type.kind == ValueKind::Reference && type.declaration >= 0)) {
    write_type(out << (type.kind == ValueKind::Enum ? "{\"enum\":\"" : "{\"reference\":\""), schema, type);
    out << "\"}";
  } else if (is_range(type)) {
    write_json_number(out << "{\"min\":", ValueKind::Int, type.low.get(), LongNumbers::Quoted);
    write_json_number(out << ",\"max\":", ValueKind::Int, type.high.get(), LongNumbers::Quoted);
    out << '}';
  } else {
    write_type(out << '"', schema, type);
    out << '"';
  }
}

void write_saved_slots(TextBuffer& out, const Schema& schema, const List<VariableInfo>& slots) {
  write_json_object(out, slots,
                    [&](const VariableInfo& slot) { write_saved_type(out, schema, schema.types[slot.type]); });
}

/// Lays the schema out in one block, whose size follows from the JSON's.
class SavedSchemaReader {
 public:
  SavedSchemaReader(WorldImage& image, Problem& problem)
      : block_(image.own_schema), names_(block_.allocator()), problem_(problem) {}

  const Schema* read(const JsonNode& node) {
    const JsonNode* enums = node.require("enums", JsonKind::Object, problem_);
    const JsonNode* globals = enums == nullptr ? nullptr : node.require("globals", JsonKind::Object, problem_);
    const JsonNode* types = globals == nullptr ? nullptr : node.require("types", JsonKind::Object, problem_);
    if (types == nullptr || !reserve(node)) return nullptr;
    schema_ = take<Schema>(1);
    types_ = link(schema_->types, node.nodes);
    schema_->types.size = 0;
    EnumInfo* enum_infos = link(schema_->enums, enums->size);
    StructInfo* records = link(schema_->object_types, types->size);
    const bool read =
        read_names(*enums, [&](int32_t index) -> String& { return enum_infos[index].name; }) &&
        read_names(*types, [&](int32_t index) -> String& { return records[index].name; }) &&
        enums->each([&](int32_t index, const JsonNode& key) { return read_members(key.value(), enum_infos[index]); }) &&
        read_slots(*globals, schema_->globals, schema_->global_words) &&
        types->each([&](int32_t index, const JsonNode& key) {
          return read_slots(key.value(), records[index].fields, records[index].words);
        });
    return read ? schema_ : nullptr;
  }

 private:
  static constexpr int kDeepestType = 256;
  static constexpr Word kMostWords = Word{1} << 30;

  bool reserve(const JsonNode& node) {
    uint64_t bytes = sizeof(Schema);
    for (const JsonNode* part = &node; part != node.next(); ++part) {
      bytes += sizeof(TypeInfo) + sizeof(VariableInfo) + part->text().size + sizeof(int32_t);
    }
    if (bytes > INT32_MAX) return node.locate(problem_).invalid("the schema is too large");
    return block_.assign(static_cast<size_t>(bytes)) || problem_.out_of_memory();
  }

  template <typename T>
  T* take(size_t count) {
    void* items = block_.data() + used_;
    used_ += (count * sizeof(T) + sizeof(int32_t) - 1) / sizeof(int32_t) * sizeof(int32_t);
    return static_cast<T*>(items);
  }

  template <typename T>
  T* link(List<T>& list, size_t count) {
    T* items = take<T>(count);
    list.distance = static_cast<int32_t>(reinterpret_cast<char*>(items) - reinterpret_cast<char*>(&list));
    list.size = static_cast<int32_t>(count);
    return items;
  }

  /// Reads an object's keys or an array's items, which must be names and all differ.
  template <typename NameAt>
  bool read_names(const JsonNode& parent, NameAt name_at) {
    names_.clear();
    return parent.each([&](int32_t index, const JsonNode& node) { return read_name(node, name_at(index)); }) &&
           names_differ(parent);
  }

  bool read_name(const JsonNode& node, String& name) {
    const Chars text = node.text();
    bool is_name = node.kind == JsonKind::Text && is_name_start(text[0]);
    for (const char c : text) is_name = is_name && c > ' ' && c <= '~';
    if (!is_name) {
      write_quoted(node.locate(problem_).text, text);
      return problem_.invalid(" is not a name");
    }
    memcpy(link(name, text.size + 1), text.data, text.size);
    --name.size;
    return names_.push(name.begin()) || problem_.out_of_memory();
  }

  bool names_differ(const JsonNode& parent) {
    sort(names_.data(), names_.size(), [](const char* a, const char* b) { return strcmp(a, b) < 0; });
    for (size_t index = 1; index < names_.size(); ++index) {
      if (strcmp(names_[index - 1], names_[index]) != 0) continue;
      return parent.locate(problem_).invalid("the schema has `", names_[index], "` twice");
    }
    return true;
  }

  bool read_members(const JsonNode& node, EnumInfo& info) {
    if (node.kind != JsonKind::Array || node.size == 0) {
      return node.locate(problem_).invalid("the enum `", Chars(info.name), "` must be an array of names");
    }
    String* members = link(info.members, node.size);
    return read_names(node, [&](int32_t index) -> String& { return members[index]; });
  }

  bool read_slots(const JsonNode& node, List<VariableInfo>& list, int32_t& words) {
    if (node.kind != JsonKind::Object) return node.locate(problem_).invalid("a type's fields must be an object");
    VariableInfo* slots = link(list, node.size);
    if (!read_names(node, [&](int32_t index) -> String& { return slots[index].name; })) return false;
    return node.each([&](int32_t index, const JsonNode& key) {
      if (!read_type(key.value(), 0, slots[index].type)) return false;
      const int32_t more = types_[slots[index].type].words;
      if (more > kMostWords - words) return key.locate(problem_).invalid("the slots are too large");
      slots[index].offset = words;
      words += more;
      return true;
    });
  }

  bool read_type(const JsonNode& node, int depth, int32_t& index) {
    TypeInfo type = {};
    if (const JsonNode* element = node.member("array"); element != nullptr && depth < kDeepestType) {
      if (!read_type(*element, depth + 1, type.element)) return false;
      read_array(node.member("length"), type);
    } else {
      read_scalar(node, type);
    }
    if (type.kind == ValueKind::Void) return node.locate(problem_).invalid("the schema has a type that makes no sense");
    index = schema_->types.size++;
    if (type.kind != ValueKind::Array) type.scalar = index;
    types_[index] = type;
    return true;
  }

  /// This and `read_scalar` leave a bad type `Void`.
  void read_array(const JsonNode* length, TypeInfo& type) const {
    if (length == nullptr) return;
    Word count = 0;
    type.declaration = find_named(schema_->enums, length->text());
    if (type.declaration >= 0) {
      count = schema_->enums[type.declaration].members.size;
    } else if (!read_integer(*length, count)) {
      return;
    }
    const TypeInfo& element = types_[type.element];
    if (count < 1 || count > kMostWords / element.words) return;
    type.kind = ValueKind::Array;
    type.length = static_cast<int32_t>(count);
    type.words = type.length * element.words;
    type.scalar = element.scalar;
  }

  void read_scalar(const JsonNode& node, TypeInfo& type) const {
    const Chars name = node.text();
    if (name == "int") type = scalar_type(ValueKind::Int);
    if (name == "fixed") type = scalar_type(ValueKind::Fixed);
    if (name == "float") type = scalar_type(ValueKind::Float);
    if (name == "bool") type = scalar_type(ValueKind::Bool, -1, 0, 1);
    if (name == "object") type = scalar_type(ValueKind::Reference);
    if (const JsonNode* enumeration = node.member("enum")) {
      const int32_t index = find_named(schema_->enums, enumeration->text());
      if (index >= 0) type = scalar_type(ValueKind::Enum, index, 0, schema_->enums[index].members.size - 1);
    } else if (const JsonNode* reference = node.member("reference")) {
      const int32_t index = find_named(schema_->object_types, reference->text());
      if (index >= 0) type = scalar_type(ValueKind::Reference, index);
    } else if (node.member("min") != nullptr && node.member("max") != nullptr) {
      Word low = 0;
      Word high = 0;
      if (read_integer(*node.member("min"), low) && read_integer(*node.member("max"), high) && low <= high) {
        type = scalar_type(ValueKind::Int, -1, low, high);
      }
    }
  }

  static bool read_integer(const JsonNode& node, Word& out) {
    return parse_number(node.text(), ValueKind::Int, out) == Parsed::Ok;
  }

  Buffer<char>& block_;
  Buffer<const char*> names_;
  Problem& problem_;
  size_t used_ = 0;
  Schema* schema_ = nullptr;
  TypeInfo* types_ = nullptr;
};

}  // namespace

bool check_save_format(Word format, Problem& problem) {
  return format == kSaveFormat ||
         problem.invalid("the save has format ", format, ", and this version reads only format ", kSaveFormat);
}

void write_saved_schema(TextBuffer& out, const Schema& schema) {
  write_json_object(out << "{\"enums\":", schema.enums, [&](const EnumInfo& info) {
    write_json_array(out, info.members, [&](const String& member) { write_json_string(out, member); });
  });
  write_saved_slots(out << ",\"globals\":", schema, schema.globals);
  write_json_object(out << ",\"types\":", schema.object_types,
                    [&](const StructInfo& record) { write_saved_slots(out, schema, record.fields); });
  out << '}';
}

bool read_saved_schema(const JsonNode& node, WorldImage& image, Problem& problem) {
  image.schema = SavedSchemaReader(image, problem).read(node);
  return image.schema != nullptr;
}

}  // namespace rel

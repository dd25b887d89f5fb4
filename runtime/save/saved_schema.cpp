// Writes the part of a schema that describes the world as JSON, and builds a schema from that.
#include "runtime/save/saved_schema.h"

#include "runtime/engine/lookup.h"
#include "runtime/engine/sort.h"
#include "runtime/text/format.h"
#include "runtime/text/json_writer.h"
#include "runtime/text/number.h"

namespace rel {
namespace {

constexpr int32_t kLatestSaveFormat = kIsPlainRuntime ? 1 : 2;

/// Whether `matches` holds for the type, or for one inside it.
template <typename Matches>
bool any_type_in(const Schema& schema, const TypeInfo& type, Matches matches);

template <typename Matches>
bool any_type_in(const Schema& schema, const List<VariableInfo>& variables, Matches matches) {
  for (const VariableInfo& variable : variables) {
    if (any_type_in(schema, schema.types[variable.type], matches)) return true;
  }
  return false;
}

template <typename Matches>
bool any_type_in(const Schema& schema, const TypeInfo& type, Matches matches) {
  const TypeInfo& inner = scalar_of(schema, type);
  return matches(inner) || (has_members(inner) && any_type_in(schema, members_of(schema, inner), matches));
}

template <typename Matches>
bool any_type_in_world(const Schema& schema, Matches matches) {
  for (const StructInfo& type : schema.object_types) {
    if (any_type_in(schema, type.fields, matches)) return true;
  }
  return any_type_in(schema, schema.globals, matches);
}

void write_saved_type(TextBuffer& out, const Schema& schema, const TypeInfo& type) {
  const auto write_name = [&](const char* key) {
    key == nullptr ? out << '"' : out << "{\"" << key << "\":\"";
    write_type(out, schema, type);
    out << (key == nullptr ? "\"" : "\"}");
  };
  switch (kind_of(type)) {
    case ValueKind::Int:
      if (!is_range(type)) return write_name(nullptr);
      write_json_number(out << "{\"min\":", type.kind, type.low.get(), LongNumbers::Quoted);
      write_json_number(out << ",\"max\":", type.kind, type.high.get(), LongNumbers::Quoted);
      out << '}';
      return;
    // A load checks the range of the rules, so the save needs none, and format 1 will do.
    case ValueKind::Fixed: return static_cast<void>(out << "\"fixed\"");
    case ValueKind::Float: return static_cast<void>(out << "\"float\"");
    case ValueKind::Void:
    case ValueKind::Text:
    case ValueKind::Big:
    case ValueKind::Bool: return write_name(nullptr);
    case ValueKind::Union: return write_name("union");
    case ValueKind::List:
      write_saved_type(out << "{\"list\":", schema, schema.types[type.element]);
      out << ",\"capacity\":" << type.length << '}';
      return;
    case ValueKind::Enum: return write_name("enum");
    case ValueKind::Reference: return write_name(type.declaration >= 0 ? "reference" : nullptr);
    case ValueKind::Record: return write_name("record");
    case ValueKind::Array:
      write_saved_type(out << "{\"array\":", schema, schema.types[type.element]);
      out << ",\"length\":";
      type.declaration < 0 ? out << type.length : out << '"' << schema.enums[type.declaration].name << '"';
      out << '}';
      return;
  }
}

void write_saved_variables(TextBuffer& out, const Schema& schema, const List<VariableInfo>& variables) {
  write_json_object(out, variables,
                    [&](const VariableInfo& variable) { write_saved_type(out, schema, schema.types[variable.type]); });
}

/// Writes `,"key":{...}` with the declarations of one kind that the world uses, if there are any.
template <typename Info, typename Write>
void write_used_declarations(TextBuffer& out, const Schema& schema, const char* key, ValueKind kind,
                             const List<Info>& declarations, Write write) {
  bool is_first = true;
  for (int32_t index = 0; !kIsPlainRuntime && index < declarations.size; ++index) {
    const auto is_it = [&](const TypeInfo& type) { return type.kind == kind && type.declaration == index; };
    if (!any_type_in_world(schema, is_it)) continue;
    is_first ? out << ",\"" << key << "\":{" : out << ',';
    is_first = false;
    write_json_string(out, declarations[index].name);
    out << ':';
    write(declarations[index]);
  }
  if (!is_first) out << '}';
}

/// Lays the schema out in one block, whose size follows from the JSON's.
class SavedSchemaReader {
 public:
  SavedSchemaReader(WorldImage& image, Problem& problem)
      : block_(image.own_schema),
        names_(block_.allocator()),
        depths_(block_.allocator()),
        records_(block_.allocator()),
        unions_(block_.allocator()),
        problem_(problem) {}

  const Schema* read(const JsonNode& node) {
    const JsonNode* enums = node.require("enums", JsonKind::Object, problem_);
    const JsonNode* globals = enums == nullptr ? nullptr : node.require("globals", JsonKind::Object, problem_);
    const JsonNode* types = globals == nullptr ? nullptr : node.require("types", JsonKind::Object, problem_);
    if (types == nullptr || !reserve(node)) return nullptr;
    schema_ = take<Schema>(1);
    types_ = link(schema_->types, kTypesForANode * node.nodes);
    layouts_ = link(schema_->layouts, node.nodes);
    schema_->types.size = schema_->layouts.size = 0;
    EnumInfo* enum_infos = link(schema_->enums, enums->size);
    StructInfo* object_types = link(schema_->object_types, types->size);
    const bool read =
        read_names(*enums, [&](int32_t index) -> String& { return enum_infos[index].name; }) &&
        read_names(*types, [&](int32_t index) -> String& { return object_types[index].name; }) &&
        declare_all(node, "records", schema_->records, records_) &&
        declare_all(node, "unions", schema_->unions, unions_) &&
        enums->each([&](int32_t index, const JsonNode& key) { return read_members(key.value(), enum_infos[index]); }) &&
        read_variables(*globals, 0, schema_->globals, schema_->global_words) &&
        types->each([&](int32_t index, const JsonNode& key) {
          return read_variables(key.value(), 0, object_types[index].fields, object_types[index].words);
        });
    return read ? schema_ : nullptr;
  }

 private:
  static constexpr int kDeepestType = 256;
  static constexpr int32_t kMostLeaves = 1 << 16;
  static constexpr Word kMostWords = Word{1} << 30;
  static constexpr size_t kLongestOwnName = 24;

  /// A `big` is one node, and needs a type and a variable for itself and for each of its two members.
  static constexpr size_t kTypesForANode = kIsPlainRuntime ? 1 : 3;

  /// A record or union is read where it is first used, since the JSON may list it after one that holds it.
  template <typename Info>
  struct Declared {
    const JsonNode* node;
    Info* info;
    int32_t type;  ///< -1 until it has been read.
    bool is_begun;
  };

  bool reserve(const JsonNode& node) {
    uint64_t bytes = sizeof(Schema);
    for (const JsonNode* part = &node; part != node.next(); ++part) {
      bytes += kTypesForANode * (sizeof(TypeInfo) + sizeof(VariableInfo) + kLongestOwnName) + part->text().size;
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
    return link(list, take<T>(count), count);
  }

  template <typename T>
  static T* link(List<T>& list, T* items, size_t count) {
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

  void set_name(String& name, Chars text) {
    memcpy(link(name, text.size + 1), text.data, text.size);
    --name.size;
  }

  bool read_name(const JsonNode& node, String& name) {
    const Chars text = node.text();
    bool is_name = node.kind == JsonKind::Text && (is_name_start(text[0]) || text[0] == '$');
    for (const char c : text) is_name = is_name && c > ' ' && c <= '~';
    if (!is_name) {
      write_quoted(node.locate(problem_).text, text);
      return problem_.invalid(" is not a name");
    }
    set_name(name, text);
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

  template <typename Info>
  bool declare_all(const JsonNode& schema, const char* key, List<Info>& list, Buffer<Declared<Info>>& declared) {
    if (kIsPlainRuntime || schema.member(key) == nullptr) return true;
    const JsonNode* node = schema.require(key, JsonKind::Object, problem_);
    if (node == nullptr) return false;
    Info* infos = link(list, node->size);
    return read_names(*node, [&](int32_t index) -> String& { return infos[index].name; }) &&
           node->each([&](int32_t index, const JsonNode& item) {
             return declared.push({&item.value(), infos + index, -1, false}) || problem_.out_of_memory();
           });
  }

  bool read_variables(const JsonNode& node, int depth, List<VariableInfo>& list, int32_t& words) {
    if (node.kind != JsonKind::Object) return node.locate(problem_).invalid("a type's fields must be an object");
    return read_variables(node, depth, link(list, node.size), words);
  }

  bool read_variables(const JsonNode& node, int depth, VariableInfo* variables, int32_t& words) {
    if (!read_names(node, [&](int32_t index) -> String& { return variables[index].name; })) return false;
    return node.each([&](int32_t index, const JsonNode& key) {
      return read_type(key.value(), depth, variables[index].type) && place(key, variables[index], words);
    });
  }

  /// Puts a variable after those that take `words`.
  bool place(const JsonNode& node, VariableInfo& variable, int32_t& words) {
    const int32_t more = types_[variable.type].words;
    if (more > kMostWords - words) return node.locate(problem_).invalid("the variables are too large");
    variable.offset = words;
    words += more;
    return true;
  }

  /// A member that the JSON leaves unsaid.
  bool add_member(const JsonNode& node, const char* name, const TypeInfo& type, VariableInfo& member, int32_t& words) {
    set_name(member.name, name);
    const int depth = type.kind == ValueKind::Array ? depth_of(type.element) + 1 : 0;
    return add_type(node, type, depth, member.type) && place(node, member, words);
  }

  /// `depth` counts the arrays and records around it. Whatever walks a value recurses as deep as its type.
  bool read_type(const JsonNode& node, int depth, int32_t& index) {
    if (depth > kDeepestType) return nonsense(node);
    if (!kIsPlainRuntime) {
      if (const JsonNode* name = node.member("record"))
        return read_declared(*name, schema_->records, records_, depth, index);
      if (const JsonNode* name = node.member("union"))
        return read_declared(*name, schema_->unions, unions_, depth, index);
      if (node.member("list") != nullptr) return read_list(node, depth, index);
      if (node.text() == "big") return read_big(node, index);
    }
    TypeInfo type = {};
    const JsonNode* element = node.member("array");
    if (element == nullptr) {
      read_scalar(node, type);
      return add_type(node, type, 0, index);
    }
    if (!read_type(*element, depth + 1, type.element)) return false;
    read_array(node.member("length"), type);
    return add_type(node, type, depth_of(type.element) + 1, index);
  }

  template <typename Info>
  bool read_declared(const JsonNode& name, const List<Info>& list, Buffer<Declared<Info>>& all, int depth,
                     int32_t& index) {
    const int32_t declaration = find_named(list, name.text());
    if (declaration < 0) return nonsense(name);
    Declared<Info>& declared = all[static_cast<size_t>(declaration)];
    if (declared.type < 0) {
      if (declared.is_begun)
        return name.locate(problem_).invalid("the ", what(*declared.info), " `", name.text(), "` holds itself");
      declared.is_begun = true;
      TypeInfo type = scalar_type(ValueKind::Void, declaration);
      type.words = 0;
      if (!read_members(*declared.node, depth + 1, *declared.info, type) || !add_compound(name, type, declared.type))
        return false;
    }
    index = declared.type;
    return true;
  }

  static const char* what(const StructInfo& /*info*/) { return "record"; }
  static const char* what(const UnionInfo& /*info*/) { return "union"; }

  bool read_members(const JsonNode& node, int depth, StructInfo& info, TypeInfo& type) {
    type.kind = ValueKind::Record;
    if (!read_variables(node, depth, info.fields, info.words)) return false;
    type.words = info.words;
    return true;
  }

  bool read_members(const JsonNode& node, int depth, UnionInfo& info, TypeInfo& type) {
    type.kind = ValueKind::Union;
    size_t count = 1;
    const auto add_fields = [&](int32_t, const JsonNode& key) {
      count += key.value().size;
      return key.value().kind == JsonKind::Object;
    };
    if (node.kind != JsonKind::Object || node.size == 0 || !node.each(add_fields)) return nonsense(node);
    VariableInfo* next = link(info.members, count);
    VariableInfo& tag = *next++;
    CaseInfo* cases = link(info.cases, node.size);
    return add_member(node, "case", scalar_type(ValueKind::Int, -1, 0, node.size - 1), tag, type.words) &&
           read_names(node, [&](int32_t index) -> String& { return cases[index].name; }) &&
           node.each([&](int32_t index, const JsonNode& key) {
             VariableInfo* fields = link(cases[index].fields, next, key.value().size);
             next += key.value().size;
             return read_variables(key.value(), depth, fields, type.words);
           });
  }

  /// Starts a list or a big.
  VariableInfo* add_layout(ValueKind kind, size_t members, TypeInfo& type) {
    type = scalar_type(kind, schema_->layouts.size++);
    type.words = 0;
    return link(layouts_[type.declaration], members);
  }

  bool read_list(const JsonNode& node, int depth, int32_t& index) {
    TypeInfo items = {};
    if (!read_type(*node.member("list"), depth + 2, items.element)) return false;
    read_array(node.member("capacity"), items);
    if (items.kind == ValueKind::Void) return nonsense(node);
    TypeInfo type = {};
    VariableInfo* members = add_layout(ValueKind::List, 3, type);
    type.element = items.element;
    type.length = items.length;
    type.has_list = 1;
    return add_member(node, "length", scalar_type(ValueKind::Int, -1, 0, type.length), members[kListLength],
                      type.words) &&
           add_member(node, "start", scalar_type(ValueKind::Int, -1, 0, type.length - 1), members[kListStart],
                      type.words) &&
           add_member(node, "items", items, members[kListItems], type.words) && add_compound(node, type, index);
  }

  bool read_big(const JsonNode& node, int32_t& index) {
    TypeInfo type = {};
    VariableInfo* members = add_layout(ValueKind::Big, 2, type);
    return add_member(node, "significand", scalar_type(ValueKind::Int), members[kBigSignificand], type.words) &&
           add_member(node, "exponent", scalar_type(ValueKind::Int), members[kBigScale], type.words) &&
           add_compound(node, type, index);
  }

  bool add_compound(const JsonNode& node, TypeInfo type, int32_t& index) {
    type.leaves = 0;
    int deepest = 0;
    for (const VariableInfo& member : members_of(*schema_, type)) {
      if (type.leaves <= kMostLeaves) type.leaves += types_[member.type].leaves;
      type.has_list |= types_[member.type].has_list;
      if (depth_of(member.type) > deepest) deepest = depth_of(member.type);
    }
    return type.leaves == 0 ? nonsense(node) : add_type(node, type, deepest + 1, index);
  }

  int depth_of(int32_t type) const { return depths_[static_cast<size_t>(type)]; }

  bool add_type(const JsonNode& node, TypeInfo type, int depth, int32_t& index) {
    if (type.kind == ValueKind::Void || depth > kDeepestType || type.leaves > kMostLeaves) return nonsense(node);
    index = schema_->types.size++;
    if (type.kind != ValueKind::Array) type.scalar = index;
    types_[index] = type;
    return depths_.push(depth) || problem_.out_of_memory();
  }

  bool nonsense(const JsonNode& node) {
    return node.locate(problem_).invalid("the schema has a type that makes no sense");
  }

  /// Leaves a bad type `Void`.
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
    type.leaves = element.leaves;
    type.has_list = element.has_list;
  }

  /// Leaves a bad type `Void`.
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
    return parse_number(node.number(), ValueKind::Int, out) == Parsed::Ok;
  }

  Buffer<char>& block_;
  Buffer<const char*> names_;
  Buffer<int> depths_;  ///< For each type: how many arrays and records lie inside one another in it.
  Buffer<Declared<StructInfo>> records_;
  Buffer<Declared<UnionInfo>> unions_;
  Problem& problem_;
  size_t used_ = 0;
  Schema* schema_ = nullptr;
  TypeInfo* types_ = nullptr;
  List<VariableInfo>* layouts_ = nullptr;
};

}  // namespace

int32_t save_format(const Schema& schema) {
  return any_type_in_world(schema, [](const TypeInfo& type) { return has_members(type); }) ? 2 : 1;
}

bool check_save_format(Word format, Problem& problem) {
  return (format >= 1 && format <= kLatestSaveFormat) ||
         problem.invalid("the save has format ", format, ", and this version reads only formats 1 to ",
                         kLatestSaveFormat);
}

void write_saved_schema(TextBuffer& out, const Schema& schema) {
  const auto write_fields = [&](const StructInfo& info) { write_saved_variables(out, schema, info.fields); };
  write_json_object(out << "{\"enums\":", schema.enums, [&](const EnumInfo& info) {
    write_json_array(out, info.members, [&](const String& member) { write_json_string(out, member); });
  });
  write_saved_variables(out << ",\"globals\":", schema, schema.globals);
  write_json_object(out << ",\"types\":", schema.object_types, write_fields);
  write_used_declarations(out, schema, "records", ValueKind::Record, schema.records, write_fields);
  write_used_declarations(out, schema, "unions", ValueKind::Union, schema.unions, [&](const UnionInfo& info) {
    write_json_object(out, info.cases, [&](const CaseInfo& one) { write_saved_variables(out, schema, one.fields); });
  });
  out << '}';
}

bool read_saved_schema(const JsonNode& node, WorldImage& image, Problem& problem) {
  image.schema = SavedSchemaReader(image, problem).read(node);
  return image.schema != nullptr;
}

}  // namespace rel

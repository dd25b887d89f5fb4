// Describes a checked program to the runtime.
#include "compiler/schema/schema.h"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "compiler/schema/fingerprint.h"

namespace relc {
namespace {

using Cursor = BlockWriter::Cursor;

/// What a constant, global, field or parameter has to say in a `rel::VariableInfo`.
struct Variable {
  std::string_view name;
  std::string_view doc;
  const Type* type = nullptr;
  KeyMark mark = KeyMark::Plain;
  bool takes_none = true;
  int32_t initialiser = -1;
  std::span<const Word> value;
};

Variable describe(const Constant& constant) {
  return {.name = constant.name, .doc = constant.doc, .type = constant.type, .value = constant.value};
}

Variable describe(const Global& global) {
  return {.name = global.name, .doc = global.doc, .type = global.type, .initialiser = global.initialiser};
}

Variable describe(const Field& field) {
  return {.name = field.name, .doc = field.doc, .type = field.type, .mark = field.mark, .value = field.initial};
}

Variable describe(const Variable& variable) { return variable; }

std::vector<Variable> parameters_of(const Function& function) {
  std::vector<Variable> parameters;
  for (const Parameter& parameter : function.parameters) {
    const Local& local = function.locals[parameters.size()];
    parameters.push_back({.name = local.name, .type = local.type, .takes_none = parameter.takes_none});
  }
  return parameters;
}

/// Members from `first` on, one for each of `declarations`.
std::vector<Variable> fields_of(const Type& type, std::span<const Declaration> declarations, size_t first = 0) {
  std::vector<Variable> fields;
  for (const Declaration& declared : declarations) {
    const Member& member = type.members[first + fields.size()];
    fields.push_back({.name = declared.name, .doc = declared.doc, .type = member.type, .value = member.initial});
  }
  return fields;
}

Variable describe(const Member& member) { return {.name = member.name, .type = member.type, .value = member.initial}; }

bool has_course(const Program& program) {
  const Course& course = program.course;
  return course.players != nullptr || course.is_asking >= 0 || !course.secrets.empty();
}

template <typename Variables>
int64_t words_of(const Variables& variables) {
  int64_t words = 0;
  for (const auto& variable : variables) words += variable.type->words;
  return words;
}

void write_strings(Cursor& out, const std::vector<std::string>& strings) {
  out.list<rel::String>(strings, [](Cursor& item, const std::string& text) { item.string(text); });
}

class SchemaWriter {
 public:
  explicit SchemaWriter(const Program& program) : program_(program) {}

  DataBlock build() {
    const Fingerprint fingerprint = fingerprint_of(program_);
    Cursor root = writer_.root<rel::Schema>();
    root.word(static_cast<Word>(fingerprint.hash)).number(program_.setup).number(program_.ended);
    root.number(words_of(program_.globals)).number(fingerprint.reveals_ids);
    write_strings(root, file_names());
    Cursor types = root.postpone_list();
    write_all<rel::EnumInfo>(root, program_.enums);
    write_all<rel::StructInfo>(root, program_.records);
    write_all<rel::UnionInfo>(root, program_.unions);
    Cursor layouts = root.postpone_list();
    write_strings(root, program_.strings);
    write_variables(root, program_.constants);
    write_variables(root, program_.globals);
    write_all<rel::StructInfo>(root, program_.object_types);
    write_all<rel::StructInfo>(root, program_.events);
    write_all<rel::FunctionInfo>(root, program_.functions);
    write_all<rel::TextInfo>(root, program_.texts);
    write_all<rel::RenameInfo>(root, program_.renames);
    write_all<rel::CourseInfo>(root, std::span(&program_.course, has_course(program_) ? 1 : 0));
    layouts.list<rel::List<rel::VariableInfo>>(
        layouts_, [&](Cursor& item, const Type* type) { write_variables(item, type->members); });
    write_all<rel::TypeInfo>(types, types_);
    return writer_.finish();
  }

 private:
  std::vector<std::string> file_names() const {
    std::vector<std::string> names(program_.sources->size());
    for (int32_t file = 0; file < program_.sources->size(); ++file) {
      names[file] = program_.sources->file(file).base_name();
    }
    return names;
  }

  static bool has_layout(const Type* type) { return type->is(TypeKind::List) || type->is(TypeKind::Big); }

  /// Types are numbered as they are met, each after its element.
  int32_t index_of(const Type* type) {
    if (const auto known = type_indexes_.find(type); known != type_indexes_.end()) return known->second;
    if (type->is_array()) index_of(type->element);
    if (has_layout(type)) {
      for (const Member& member : type->members) index_of(member.type);
      layouts_.push_back(type);
    }
    types_.push_back(type);
    return type_indexes_[type] = static_cast<int32_t>(types_.size() - 1);
  }

  template <typename Info, typename Items>
  void write_all(Cursor& out, const Items& items) {
    out.list<Info>(items, [this](Cursor& cursor, const auto& item) { this->write(cursor, item); });
  }

  template <typename Variables>
  void write_variables(Cursor& out, const Variables& variables, int64_t offset = 0, size_t leaves = 0) {
    out.list<rel::VariableInfo>(variables, [&](Cursor& item, const auto& declared) {
      const Variable variable = describe(declared);
      item.string(variable.name).string(variable.doc).number(index_of(variable.type)).number(offset).number(leaves);
      item.number(variable.mark).number(variable.takes_none).number(variable.initialiser);
      item.list<rel::SplitWord>(variable.value, [](Cursor& cursor, Word word) { cursor.word(word); });
      offset += variable.type->words;
      leaves += variable.type->leaves.size();
    });
  }

  template <typename Variables>
  void write_struct(Cursor& out, const Declaration& declaration, int32_t keys, const Variables& fields) {
    out.string(declaration.name).string(declaration.doc).number(keys).number(words_of(fields));
    write_variables(out, fields);
  }

  void write(Cursor& out, const ObjectType& type) { write_struct(out, type, type.keys, type.fields); }
  void write(Cursor& out, const Event& event) { write_struct(out, event, 0, event.fields); }
  void write(Cursor& out, const Record& record) {
    index_of(record.type);  // The console can build one even if no declaration has the type.
    write_struct(out, record, 0, fields_of(*record.type, record.fields));
  }

  void write(Cursor& out, const Union& declared) {
    const Type& type = *declared.type;
    index_of(&type);
    write_variables(out.string(declared.name).string(declared.doc), type.members);
    out.list<rel::CaseInfo>(declared.cases, [&](Cursor& item, const UnionCase& one) {
      const Member& first = type.members[one.fields.empty() ? 0 : one.first_member];
      write_variables(item.string(one.name).string(one.doc), fields_of(type, one.fields, one.first_member),
                      first.offset, first.first_leaf);
    });
  }

  void write(Cursor& out, const Course& course) {
    const auto write_number = [](Cursor& item, int32_t number) { item.number(number); };
    std::vector<int32_t> public_texts;
    for (int32_t text = 0; text < std::ssize(program_.texts); ++text) {
      if (program_.texts[text].is_public) public_texts.push_back(text);
    }
    out.number(course.players != nullptr ? index_of(course.players) : -1).number(course.payoff).number(course.imagine);
    out.number(course.is_asking).number(course.asked);
    out.list<int32_t>(program_.functions, [](Cursor& item, const Function& function) { item.number(function.mover); });
    out.list<rel::SecretInfo>(course.secrets, [](Cursor& item, const rel::SecretInfo& secret) {
      item.number(secret.holder).number(secret.owner).number(secret.variable).number(secret.unless);
    });
    out.list<int32_t>(course.unseen_formulas, write_number).list<int32_t>(public_texts, write_number);
  }

  void write(Cursor& out, const Enum& enumeration) {
    out.string(enumeration.name);
    out.list<rel::String>(enumeration.members,
                          [](Cursor& item, const Declaration& member) { item.string(member.name); });
    write_variables(out, enumeration.fields);
  }

  void write(Cursor& out, const Function& function) {
    const std::vector<Variable> parameters = parameters_of(function);
    out.string(function.name).string(function.doc).number(function.kind).number(function.is_private);
    out.number(function.owner).number(index_of(function.result)).number(words_of(parameters));
    write_variables(out, parameters);
  }

  void write(Cursor& out, const Text& text) {
    write_strings(out, text.pieces);
    out.list<int32_t>(text.holes, [this](Cursor& item, const Type* hole) { item.number(index_of(hole)); });
  }

  static void write(Cursor& out, const Rename& rename) {
    out.string(rename.owner).string(rename.from).string(rename.to);
  }

  void write(Cursor& out, const Type* type) {
    const auto [low, high] = type->float_range.value_or(std::pair(type->low, type->high));
    out.number(value_kind(type->kind)).word(low).word(high);
    out.number(has_layout(type) ? std::ranges::find(layouts_, type) - layouts_.begin() : type->declaration);
    out.number(type->element != nullptr ? index_of(type->element) : -1).number(type->length);
    out.number(index_of(type->innermost())).number(type->words).number(type->leaves.size()).number(type->has_list);
  }

  const Program& program_;
  BlockWriter writer_;
  std::vector<const Type*> types_;
  std::vector<const Type*> layouts_;
  std::unordered_map<const Type*, int32_t> type_indexes_;
};

}  // namespace

rel::ValueKind value_kind(TypeKind kind) {
  switch (kind) {
    case TypeKind::Int: return rel::ValueKind::Int;
    case TypeKind::Fixed: return rel::ValueKind::Fixed;
    case TypeKind::Float: return rel::ValueKind::Float;
    case TypeKind::Bool: return rel::ValueKind::Bool;
    case TypeKind::Enum: return rel::ValueKind::Enum;
    case TypeKind::Reference: return rel::ValueKind::Reference;
    case TypeKind::Array: return rel::ValueKind::Array;
    case TypeKind::Record: return rel::ValueKind::Record;
    case TypeKind::List: return rel::ValueKind::List;
    case TypeKind::Union: return rel::ValueKind::Union;
    case TypeKind::Text: return rel::ValueKind::Text;
    case TypeKind::Big: return rel::ValueKind::Big;
    case TypeKind::Void:
    case TypeKind::Error: break;
  }
  return rel::ValueKind::Void;
}

DataBlock build_schema(const Program& program) { return SchemaWriter(program).build(); }

}  // namespace relc

// Works out a game's typed functions and all their names.
#include "compiler/backend/bindings/interface.h"

#include <algorithm>
#include <map>

#include "compiler/backend/bindings/names.h"
#include "compiler/backend/bindings/structs.h"
#include "compiler/base/runtime_text.h"
#include "compiler/base/text.h"
#include "runtime/engine/course.h"
#include "runtime/engine/lookup.h"
#include "runtime/engine/value.h"
#include "runtime/text/format.h"

namespace relc {
namespace {

using rel::CallMode;
using rel::ValueKind;

CType pointer_to(const CType& element, std::string_view qualifier = "") {
  return {concat(qualifier, element.text, " *"), Abi::Pointer};
}

/// Names are claimed in order of importance, so that the ones the manual promises are never the ones to give way.
class InterfaceBuilder {
 public:
  InterfaceBuilder(const rel::Schema& schema, std::string_view prefix) : schema_(schema) {
    out_.prefix = prefix;
    out_.source = view_of(schema.files[0]);
  }

  Interface build(Features features) {
    out_.world_type = claim("world");
    out_.exports = generic_exports(out_.prefix, features);
    for (const Export& function : out_.exports) names_.claim(function.name);
    reserve_promised_names();
    for (Export& function : has_kind(schema_, ValueKind::Big) ? big_exports(out_.prefix) : std::vector<Export>{}) {
      function.name = names_.claim(function.name);
      out_.exports.push_back(std::move(function));
    }
    out_.class_name = claim("World");
    for (const std::string_view name : kConversionNames) names_.claim(concat(name));
    for (const rel::EnumInfo& info : schema_.enums) add_enum(info);
    for (const rel::TypeInfo& type : schema_.types) {
      const bool is_declared_union =
          type.kind == ValueKind::Union && !rel::is_waiting_state(schema_.unions[type.declaration].name);
      if (type.kind == ValueKind::Record || is_declared_union) struct_of(type);
    }
    for (int32_t index = 0; index < schema_.events.size; ++index) add_event(index);
    for (int32_t index = 0; index < schema_.functions.size; ++index) add_function(index, -1);
    for (int32_t index = 0; index < schema_.globals.size; ++index) add_global(index);
    for (int32_t index = 0; index < schema_.object_types.size; ++index) add_object_type(index);
    add_reads_that_yield();
    name_parameters_and_methods();
    return std::move(out_);
  }

 private:
  std::string claim(std::string_view suffix) { return names_.claim(concat(out_.prefix, '_', suffix)); }

  /// An enum is named before the functions that use it, and must not take a name of theirs.
  void reserve_promised_names() {
    const auto promise = [&](std::string_view verb, rel::Chars name) {
      promised_[concat(verb, view_of(name))] = claim(concat(verb, view_of(name)));
    };
    for (const rel::FunctionInfo& function : schema_.functions) {
      if (!is_exported(function, -1)) continue;
      promise(rel::changes_world(function.kind) ? "do_" : "get_", function.name);
      if (rel::changes_world(function.kind)) promise("check_", function.name);
    }
    for (const rel::VariableInfo& global : schema_.globals) {
      if (!rel::is_waiting_state(global.name)) promise("get_", global.name);
    }
  }

  static bool is_exported(const rel::FunctionInfo& function, int32_t owner) {
    return rel::is_public(function) && function.owner == owner;
  }

  /// The index of a type's struct, which is made when it is first wanted.
  int32_t struct_of(const rel::TypeInfo& type) {
    if (const auto known = struct_indexes_.find(&type); known != struct_indexes_.end()) return known->second;
    CStruct made = begin_struct(name_for(type));
    made.kind = type.kind;
    if (type.kind == ValueKind::Record) {
      made.doc = view_of(schema_.records[type.declaration].doc);
      for (const rel::VariableInfo& field : rel::members_of(schema_, type)) made.members.push_back(member(field));
    } else if (type.kind == ValueKind::List) {
      made.members = {member(rel::members_of(schema_, type)[rel::kListLength]),
                      member(rel::members_of(schema_, type)[rel::kListItems])};
      made.capacity = type.length;
    } else if (type.kind == ValueKind::Union) {
      add_cases(schema_.unions[type.declaration], made);
    } else if (type.kind == ValueKind::Text) {
      for (const rel::String& text : schema_.strings) made.labels.emplace_back(view_of(text));
    }
    return struct_indexes_[&type] = add_struct(std::move(made));
  }

  CStruct begin_struct(const std::string& name) {
    return {claim(name), claim("pack_" + name), claim("unpack_" + name)};
  }

  int32_t add_struct(CStruct made) {
    out_.structs.push_back(std::move(made));
    return static_cast<int32_t>(out_.structs.size() - 1);
  }

  /// `Stats`, or for a list `list_Card_60`.
  std::string name_for(const rel::TypeInfo& type) const {
    if (rel::has_elements(type))
      return concat(type.kind == ValueKind::List ? "list_" : "array_", name_for(schema_.types[type.element]), '_',
                    type.length);
    if (type.kind == ValueKind::Int || type.kind == ValueKind::Fixed || type.kind == ValueKind::Float) {
      return type.kind == ValueKind::Int ? "int" : type.kind == ValueKind::Fixed ? "fixed" : "float";
    }
    rel::TextBuffer name;
    rel::write_type(name, schema_, type);
    return to_string(name);
  }

  void add_cases(const rel::UnionInfo& info, CStruct& made) {
    const std::string name(view_of(info.name));
    CEnum cases{claim(name + "_case")};
    made.doc = view_of(info.doc);
    made.members.push_back({.name = "which", .type = {cases.name, Abi::Int32}, .element = Abi::Int32, .words = 1});
    for (const rel::CaseInfo& one : info.cases) {
      const std::string own = concat(name, '_', view_of(one.name));
      cases.members.push_back({claim(own), static_cast<int32_t>(cases.members.size())});
      if (one.fields.size == 0) continue;
      // Its fields have their offsets in the whole union.
      CStruct fields = begin_struct(own + "_fields");
      for (const rel::VariableInfo& field : one.fields) fields.members.push_back(member(field));
      made.labels.push_back(cases.members.back().name);
      made.members.push_back(
          {.name = concat(view_of(one.name)), .type = {fields.name}, .doc = concat(view_of(one.doc))});
      made.members.back().structure = add_struct(std::move(fields));
    }
    out_.enums.push_back(std::move(cases));
  }

  /// A value of one of the rules' types. For an array, the C type is that of its innermost elements.
  CParameter value(std::string_view name, const rel::TypeInfo& type) {
    CParameter made = {.name = concat(name)};
    switch (type.kind) {
      case ValueKind::Void: made.type = {"void", Abi::Void}; break;
      case ValueKind::Int: made.type = {"int64_t", Abi::Int64}; break;
      case ValueKind::Fixed: made.type = {"rel_fixed", Abi::Int64}; break;
      case ValueKind::Float: made.type = {"float", Abi::Float}; break;
      case ValueKind::Bool: made.type = {"bool", Abi::Bool}; break;
      case ValueKind::Reference: made.type = {"rel_id", Abi::Int64}; break;
      case ValueKind::Enum:
        made.type = {out_.enums[type.declaration].name, Abi::Int32};
        made.members = schema_.enums[type.declaration].members.size;
        break;
      case ValueKind::Array:
        made = value(name, schema_.types[type.element]);
        made.elements = std::max(made.elements, 1) * type.length;
        break;
      case ValueKind::Record:
      case ValueKind::List:
      case ValueKind::Union:
      case ValueKind::Text:
      case ValueKind::Big:
        made.structure = struct_of(type);
        made.type = {out_.structs[made.structure].name};
        break;
    }
    made.element = made.type.abi;
    made.words = type.words;
    return made;
  }

  CParameter member(const rel::VariableInfo& variable) {
    CParameter made = value(view_of(variable.name), schema_.types[variable.type]);
    made.offset = variable.offset;
    made.doc = view_of(variable.doc);
    return made;
  }

  CParameter argument(const rel::VariableInfo& variable) {
    CParameter parameter = member(variable);
    if (parameter.elements > 0 || parameter.structure >= 0) parameter.type = pointer_to(parameter.type, "const ");
    return parameter;
  }

  CParameter result(int32_t type, int32_t offset = 0) {
    CParameter parameter = value("out", schema_.types[type]);
    parameter.type = pointer_to(parameter.type);
    parameter.offset = offset;
    return parameter;
  }

  std::string variable_doc(std::string_view owner, const rel::VariableInfo& variable) const {
    rel::TextBuffer type;
    rel::write_type(type, schema_, schema_.types[variable.type]);
    return concat(view_of(variable.doc), '\n', owner, view_of(variable.name), ": ", to_string(type));
  }

  Export start(const std::string& suffix, std::string doc, CType result = {"rel_status", Abi::Int32}) {
    const auto promise = promised_.extract(suffix);
    return {.name = promise ? promise.mapped() : claim(suffix),
            .method = suffix.starts_with("do_") ? suffix.substr(3) : suffix,
            .doc = std::move(doc),
            .result = std::move(result),
            .parameters = {{"world", {out_.world_type + " *", Abi::Pointer}}}};
  }

  void forward(Export function, std::string target, std::vector<int32_t> constants, std::vector<CParameter> more) {
    function.target = std::move(target);
    function.constants = std::move(constants);
    function.parameters.insert(function.parameters.end(), more.begin(), more.end());
    out_.exports.push_back(std::move(function));
  }

  /// `what` is "global", "field", "constant" or "member".
  void add_read(Export function, std::string_view what, std::vector<int32_t> constants, int32_t type) {
    function.parameters.push_back(result(type));
    function.constants = std::move(constants);
    if (function.has_struct()) {
      function.target = concat(out_.prefix, "_world_read_", what);
      function.result_words = schema_.types[type].words;
      out_.inlines.push_back(std::move(function));
    } else {
      function.target = concat("rel_api_get_", what);
      out_.exports.push_back(std::move(function));
    }
  }

  static std::vector<CParameter> list_parameters() {
    return {{"ids", {"rel_id *", Abi::Pointer}}, {"capacity", {"size_t", Abi::Size}}};
  }

  void add_enum(const rel::EnumInfo& info) {
    CEnum& added = out_.enums.emplace_back(CEnum{claim(view_of(info.name))});
    for (int32_t member = 0; member < info.members.size; ++member) {
      added.members.push_back({claim(concat(view_of(info.name), '_', view_of(info.members[member]))), member});
    }
  }

  void add_event(int32_t index) {
    const rel::StructInfo& info = schema_.events[index];
    const std::string name(view_of(info.name));
    CEvent event = {claim(name), claim("read_" + name), concat(view_of(info.doc)), {claim("event_" + name), index}};
    for (const rel::VariableInfo& field : info.fields) {
      CParameter& added = event.values.emplace_back(member(field));
      // Hosts rely on an event's array of one scalar being a plain member.
      if (added.structure < 0 && added.words == 1) added.elements = 0;
    }
    out_.events.push_back(std::move(event));
  }

  void add_function(int32_t index, int32_t owner) {
    const rel::FunctionInfo& info = schema_.functions[index];
    if (!is_exported(info, owner)) return;
    const std::string name =
        concat(owner < 0 ? "" : concat(view_of(schema_.object_types[owner].name), '_'), view_of(info.name));
    rel::TextBuffer signature;
    rel::write_signature(signature, schema_, info);
    const std::string doc = concat(view_of(info.doc), '\n', to_string(signature));
    out_.calls.push_back({claim("call_" + name), index});
    if (!rel::changes_world(info.kind)) {
      add_entry(start("get_" + name, doc), index, CallMode::Commit);
      return;
    }
    add_entry(start("do_" + name, doc), index, CallMode::Commit);
    add_entry(start("check_" + name, ""), index, CallMode::Dry);
    add_entry(start("repeat_" + name, ""), index, CallMode::Repeat);
  }

  void add_entry(Export function, int32_t index, CallMode mode) {
    const rel::FunctionInfo& info = schema_.functions[index];
    function.function = index;
    function.mode = mode;
    function.argument_words = info.parameter_words;
    for (const rel::VariableInfo& parameter : info.parameters) function.parameters.push_back(argument(parameter));
    if (mode == CallMode::Repeat) {
      function.parameters.push_back({"times", {"int64_t", Abi::Int64}, Abi::Int64, function.argument_words++, 1});
    }
    if (mode == CallMode::Commit) function.result_words = schema_.types[info.result].words;
    if (function.result_words != 0) function.parameters.push_back(result(info.result, function.argument_words));
    (function.has_struct() ? out_.inlines : out_.exports).push_back(std::move(function));
  }

  void add_global(int32_t index) {
    const rel::VariableInfo& global = schema_.globals[index];
    if (rel::is_waiting_state(global.name)) return;
    add_read(start(concat("get_", view_of(global.name)), variable_doc("", global)), "global", {index}, global.type);
  }

  void add_object_type(int32_t index) {
    const rel::StructInfo& info = schema_.object_types[index];
    const std::string name(view_of(info.name));
    const CType size = {"size_t", Abi::Size};
    out_.types.push_back({claim("type_" + name), index});
    const std::string doc = concat(view_of(info.doc), info.keys > 0 ? "\nrelation " : "\nkind ", name);
    forward(start("count_" + name, doc, size), "rel_api_count", {index}, {});
    forward(start("list_" + name, "", size), "rel_api_list", {index}, list_parameters());
    for (int32_t field = 0; field < info.fields.size; ++field) add_field(index, field);
    for (int32_t function = 0; function < schema_.functions.size; ++function) add_function(function, index);
    if (info.keys > 0) add_relation(info, name);
  }

  void add_field(int32_t type, int32_t index) {
    const std::string owner(view_of(schema_.object_types[type].name));
    const rel::VariableInfo& field = schema_.object_types[type].fields[index];
    const std::string name = concat(owner, '_', view_of(field.name));
    Export read = start("get_" + name, variable_doc(owner + '.', field));
    read.parameters.push_back({"id", {"rel_id", Abi::Int64}});
    add_read(std::move(read), "field", {type, index}, field.type);
    add_columns(type, name, schema_.types[field.type], field.offset, 0);
  }

  /// One function for each leaf of a value that starts at an object's word `first`. `copies` is how many of the value
  /// the arrays around it hold, or 0 if there are none.
  void add_columns(int32_t object_type, const std::string& name, const rel::TypeInfo& type, int32_t first,
                   int32_t copies) {
    const int32_t outer = std::max(copies, 1);
    const CParameter column = {"out", {"rel_column *", Abi::Pointer}};
    if (type.kind == ValueKind::Array) {
      add_columns(object_type, name, schema_.types[type.element], first, outer * type.length);
    } else if (rel::has_members(type)) {
      for (const rel::VariableInfo& member : rel::members_of(schema_, type)) {
        add_columns(object_type, concat(name, '_', join(split(view_of(member.name), '.'), "_")),
                    schema_.types[member.type], first + outer * member.offset, copies);
      }
    } else if (copies > 0) {
      forward(start("column_" + name, ""), "rel_api_element_column", {object_type, first, copies},
              {{"element", {"size_t", Abi::Size}}, column});
    } else {
      forward(start("column_" + name, ""), "rel_api_column", {object_type, first}, {column});
    }
  }

  /// Constants, the fields of enums, and global arrays in place. They get the names that the rest have left.
  void add_reads_that_yield() {
    const size_t exports = out_.exports.size();
    const size_t inlines = out_.inlines.size();
    for (int32_t index = 0; index < schema_.constants.size; ++index) {
      const rel::VariableInfo& constant = schema_.constants[index];
      if (!rel::is_public(constant)) continue;
      add_read(start(concat("get_", view_of(constant.name)), variable_doc("const ", constant)), "constant", {index},
               constant.type);
    }
    for (int32_t index = 0; index < schema_.enums.size; ++index) {
      const rel::EnumInfo& info = schema_.enums[index];
      for (int32_t at = 0; at < info.fields.size; ++at) {
        const rel::VariableInfo& field = info.fields[at];
        Export read = start(concat("get_", view_of(info.name), '_', view_of(field.name)),
                            variable_doc(concat(view_of(info.name), '.'), field));
        read.parameters.push_back({"member", {out_.enums[index].name, Abi::Int32}});
        add_read(std::move(read), "member", {index, at}, field.type);
      }
    }
    for (int32_t index = 0; index < schema_.globals.size; ++index) {
      const rel::VariableInfo& global = schema_.globals[index];
      int32_t leaf = 0;
      if (schema_.types[global.type].kind != ValueKind::Array || rel::is_waiting_state(global.name)) continue;
      add_global_columns(index, concat(view_of(global.name)), schema_.types[global.type], leaf);
    }
    for (size_t at = exports; at < out_.exports.size(); ++at) out_.exports[at].yields = true;
    for (size_t at = inlines; at < out_.inlines.size(); ++at) out_.inlines[at].yields = true;
  }

  void add_global_columns(int32_t global, const std::string& name, const rel::TypeInfo& type, int32_t& leaf) {
    const rel::TypeInfo& inner = rel::scalar_of(schema_, type);
    if (!rel::has_members(inner)) {
      return forward(start("column_" + name, ""), "rel_api_global_column", {global, leaf++},
                     {{"out", {"rel_column *", Abi::Pointer}}});
    }
    for (const rel::VariableInfo& member : rel::members_of(schema_, inner)) {
      add_global_columns(global, concat(name, '_', join(split(view_of(member.name), '.'), "_")),
                         schema_.types[member.type], leaf);
    }
  }

  void add_relation(const rel::StructInfo& info, const std::string& name) {
    CRelation relation = {
        start("find_" + name, "The fact with these keys, or 0.", {"rel_id", Abi::Int64}),
        start("match_" + name, "Lists the facts that match. A NULL key matches anything.", {"size_t", Abi::Size}),
        out_.types.back().name};
    for (int32_t key = 0; key < info.keys; ++key) {
      CParameter parameter = argument(info.fields[key]);
      relation.find.parameters.push_back(parameter);
      parameter.type = pointer_to(parameter.type, "const ");
      relation.match.parameters.push_back(parameter);
    }
    for (const CParameter& parameter : list_parameters()) relation.match.parameters.push_back(parameter);
    out_.relations.push_back(std::move(relation));
  }

  void name_locals(std::vector<CParameter>& parameters) const {
    NameScope scope(&names_);
    for (CParameter& parameter : parameters) parameter.name = scope.claim_bare(parameter.name);
  }

  /// Last, so that none of these hides a name of the header's.
  void name_parameters_and_methods() {
    for (const char* used_in_bodies : {"world_", "keys_", "given_"}) names_.claim(used_in_bodies);
    NameScope methods(&names_);
    for (const char* own : {"get", "copy_from", "rules_hash"}) methods.claim(own);
    std::set<std::string> taking_pointers;
    const auto name = [&](Export& function) {
      name_locals(function.parameters);
      if (function.method.empty()) return;
      const bool takes_pointer = function.parameters.size() > 1 && function.parameters[1].type.abi == Abi::Pointer;
      if (function.function >= 0 && !takes_pointer && taking_pointers.contains(function.method))
        function.overload = function.method;
      if (function.function < 0 && takes_pointer) taking_pointers.insert(function.method);
      function.method = methods.claim_bare(function.method);
    };
    const auto name_all = [&](bool yields) {
      for (std::vector<Export>* functions : {&out_.exports, &out_.inlines}) {
        for (Export& function : *functions) {
          if (function.yields == yields) name(function);
        }
      }
    };
    name_all(/*yields=*/false);
    for (CRelation& relation : out_.relations) {
      name(relation.find);
      name(relation.match);
    }
    name_all(/*yields=*/true);
    for (CStruct& type : out_.structs) name_locals(type.members);
    for (CEvent& event : out_.events) name_locals(event.values);
  }

  const rel::Schema& schema_;
  Interface out_;
  NameScope names_;
  std::map<const rel::TypeInfo*, int32_t> struct_indexes_;
  std::map<std::string, std::string> promised_;  ///< By what follows the prefix.
};

}  // namespace

std::string CType::declare(std::string_view name) const { return concat(text, abi == Abi::Pointer ? "" : " ", name); }

bool Export::has_struct() const {
  return std::ranges::any_of(parameters, [](const CParameter& parameter) { return parameter.structure >= 0; });
}

std::string Export::prototype() const {
  const std::string list = join(parameters, ", ", [](const CParameter& p) { return p.type.declare(p.name); });
  return concat(result.declare(name), '(', list.empty() ? "void" : list, ')');
}

Interface describe_interface(const rel::Schema& schema, std::string_view prefix, Features features) {
  return InterfaceBuilder(schema, prefix).build(features);
}

}  // namespace relc

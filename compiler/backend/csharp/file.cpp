// Writes the class `World`, and the declarations of the library's functions.
#include "compiler/backend/csharp/file.h"

#include <algorithm>

#include "compiler/backend/csharp/text.h"
#include "compiler/backend/csharp/types.h"
#include "compiler/base/runtime_text.h"
#include "compiler/base/text.h"
#include "embedded/csharp_tracking.h"
#include "embedded/csharp_values.h"
#include "embedded/csharp_world.h"
#include "runtime/engine/course.h"
#include "runtime/engine/value.h"
#include "runtime/text/format.h"

namespace relc {
namespace {

constexpr std::string_view kSupportOpening = R"(
{
    using global::System;
    using global::System.Collections.Generic;
    using global::System.Globalization;
    using global::System.Runtime.InteropServices;
    using global::System.Text;

)";

constexpr std::string_view kInterruptMethod = R"(
    public abstract partial class WorldBase
    {
        /// <summary>Safe from any thread. The running call, if there is one, faults and is undone.</summary>
        public void Interrupt() { Native.interrupt(Handle); }
    }
)";

/// How the C types that are not numbers travel. `@` stands for the type of a world.
constexpr std::pair<std::string_view, std::string_view> kMarshalled[] = {
    {"@ *", "Handle"},
    {"const @ *", "Handle"},
    {"@ **", "out IntPtr"},
    {"const rel_options *", "ref NativeOptions"},
    {"const void **", "out IntPtr"},
    {"const char **", "out IntPtr"},
    {"const rel_move **", "out IntPtr"},
    {"const rel_change **", "out IntPtr"},
    {"const void *", "byte[]"},
    {"const char *", "byte[]"},
    {"const uint8_t *", "byte[]"},
    {"char *", "[Out] byte[]"},
    {"const rel_word *", "ref long"},
    {"rel_word *", "ref long"},
    {"rel_id *", "ref long"},
    {"rel_mark *", "out long"},
    {"size_t *", "out IntPtr"},
    {"int32_t *", "out int"},
    {"double *", "out double"},
    {"rel_output *", "out NativeOutput"},
    {"const rel_output *", "ref NativeOutput"},
    {"const rel_move *", "ref NativeMove"},
    {"rel_column *", "out NativeColumn"},
};

std::string marshalled_number(const CType& type) {
  switch (type.abi) {
    case Abi::Void: return "void";
    case Abi::Bool: return "byte";
    case Abi::Int32: return type.text == "rel_status" ? "Status" : "int";
    case Abi::Int64: return type.text == "uint64_t" ? "ulong" : "long";
    case Abi::Float: return "float";
    case Abi::Size:
    case Abi::Pointer: break;
  }
  return "IntPtr";
}

std::string import_of(const Export& function, const std::string& prefix, std::string_view library) {
  std::string_view name = std::string_view(function.name).substr(prefix.size() + 1);
  if (name.starts_with("world_")) name.remove_prefix(name.find('_') + 1);
  const auto declare = [&](const CParameter& parameter) {
    std::string type = marshalled_number(parameter.type);
    for (const auto& [in_c, in_csharp] : kMarshalled) {
      if (parameter.type.text == join(split(in_c, '@'), prefix + "_world")) type = in_csharp;
    }
    if (name == "free") type = "IntPtr";  // The handle is closed by then.
    if (parameter.name == "cursor") type = "ref IntPtr";
    return concat(type, " @", parameter.name);
  };
  return concat("        [DllImport(", csharp_string(library), ", EntryPoint = \"", function.name,
                "\", CallingConvention = CallingConvention.Cdecl)]\n", "        public static extern ",
                marshalled_number(function.result), ' ', name, '(', join(function.parameters, ", ", declare), ");\n");
}

class WorldClassWriter {
 public:
  WorldClassWriter(const rel::Schema& schema, CSharpTypes& types)
      : schema_(schema), types_(types), native_(types.support("Native")) {
    methods_.reserve("GetHashCode GetType");
  }

  std::string write() {
    for (int32_t index = 0; index < schema_.functions.size; ++index) write_function(index, -1);
    for (int32_t index = 0; index < schema_.globals.size; ++index) write_global(index);
    for (int32_t index = 0; index < schema_.object_types.size; ++index) write_kind(index);
    for (int32_t index = 0; index < schema_.constants.size; ++index) {
      const rel::VariableInfo& constant = schema_.constants[index];
      if (!rel::is_public(constant)) continue;
      write_read(pascal_case(view_of(constant.name)), view_of(constant.doc), {}, constant.type, 0,
                 native("read_constant", concat(index)));
    }
    for (int32_t index = 0; index < schema_.enums.size; ++index) write_enum_fields(index);
    for (int32_t index = 0; index < schema_.events.size; ++index) {
      begin("False if the output is not this event.", "bool", "TryRead",
            {types_.support("Output") + " output", concat("ref ", types_.event(index), " into")});
      body(concat("if (!TakeEvent(output, ", index, ")) return false;"), types_.read_event(index, part(0), "into"),
           "return true;");
      words_ = std::max(words_, schema_.events[index].words);
    }
    return concat(
        "    /// <summary>One game. Dispose of it to free its memory.</summary>\n    public sealed class World : ",
        types_.support("WorldBase"),
        "\n    {\n        /// <summary>Changes with the rules, and not with comments or tests: for a "
        "handshake.</summary>\n",
        "        public const ulong RulesHash = 0x", to_string(rel::TextBuffer().hex(schema_.rules_hash.get())),
        "UL;\n\n",
        "        /// <summary>The cap is in bytes, and 0 for none. Large loops are split among the "
        "threads.</summary>\n",
        "        public World(ulong seed = 0, long memoryCap = 0, int threads = 1) : base(seed, memoryCap, threads, "
        "RulesHash, ",
        words_ + 2, ") { }\n", out_, "    }\n");
  }

  /// The members of the enum `Call`.
  const std::vector<std::string>& calls() const { return calls_; }

 private:
  using Strings = std::vector<std::string>;

  std::string part(int32_t offset) const { return concat("new ", types_.support("Part"), "(Words, ", offset, ')'); }

  std::string native(std::string_view name, std::string_view arguments) const {
    return concat(native_, '.', name, "(Handle, ", arguments, ", ref Words[0])");
  }

  void begin(std::string_view doc, std::string_view result, std::string_view name, const Strings& parameters) {
    append(out_, '\n', csharp_summary(doc, "        "), "        public ", result, ' ', name, '(',
           join(parameters, ", "), ")\n");
  }

  template <typename... Lines>
  void body(const Lines&... lines) {
    out_ += "        {\n";
    for (const std::string_view line : {std::string_view(lines)...})
      append(out_, line.empty() ? "" : "            ", line, line.empty() ? "" : "\n");
    out_ += "        }\n";
  }

  /// `packing` comes first, and then `call` leaves the value at word `offset`.
  void write_read(const std::string& name, std::string_view doc, Strings parameters, int32_t type, int32_t offset,
                  const std::string& call, const std::string& packing = "") {
    const std::string method = methods_.claim_apart("Get" + name);
    const std::string checked = concat("Check(", call, ");");
    words_ = std::max(words_, offset + schema_.types[type].words);
    begin(doc, types_.name_of(type), method, parameters);
    if (schema_.types[type].words == 0) return body(packing, checked);
    body(packing, checked, concat("var result_ = default(", types_.name_of(type), ");"),
         types_.read(type, part(offset), "result_"), "return result_;");
    if (!types_.is_reusable(type)) return;
    parameters.push_back(concat("ref ", types_.name_of(type), " into_"));
    begin("The same, into the arrays and lists that are there already.", "void", method, parameters);
    body(packing, checked, types_.read(type, part(offset), "into_"));
  }

  /// Adds the parameters, and returns the statements that put them in `Words`.
  std::string pack(const rel::List<rel::VariableInfo>& variables, int32_t count, Strings& parameters) {
    NameScope locals;
    locals.reserve("@times @into");
    Strings statements;
    for (int32_t at = 0; at < count; ++at) {
      const std::string name = locals.claim_apart(csharp_local(view_of(variables[at].name)));
      parameters.push_back(concat(types_.name_of(variables[at].type), ' ', name));
      statements.push_back(types_.write(variables[at].type, part(variables[at].offset), name));
    }
    return join(statements, "\n            ");
  }

  void write_function(int32_t index, int32_t owner) {
    const rel::FunctionInfo& function = schema_.functions[index];
    if (!rel::is_public(function) || function.owner != owner) return;
    rel::TextBuffer signature;
    rel::write_signature(signature, schema_, function);
    const std::string doc = concat(view_of(function.doc), '\n', to_string(signature));
    const std::string name = pascal_case(view_of(function.name));
    const int32_t end = function.parameter_words;
    Strings parameters;
    const std::string packing = pack(function.parameters, function.parameters.size, parameters);
    const auto run = [&](int32_t mode) { return concat("Run(", index, ", ", mode, ", ", end + 1, ')'); };
    if (!rel::changes_world(function.kind)) {
      return write_read(concat(owner < 0 ? "" : types_.kind_names()[owner], name), doc, parameters, function.result,
                        end + 1, run(0), packing);
    }
    const std::string status = types_.support("Status");
    const std::string own = methods_.claim_apart("Do" + name).substr(2);
    if (function.kind == rel::FunctionKind::Action) calls_.push_back(concat(own, " = ", index));
    words_ = std::max(words_, end + 1 + schema_.types[function.result].words);
    begin(doc, status, "Do" + own, parameters);
    body(packing, "Version++;", concat("return ", run(0), ';'));
    if (schema_.types[function.result].words > 0) {
      const bool reuses = types_.is_reusable(function.result);
      const std::string result = types_.name_of(function.result);
      Strings with_result = parameters;
      with_result.push_back(concat(reuses ? "ref " : "out ", result, " result_"));
      begin(doc, status, "Do" + own, with_result);
      body(packing, "Version++;", reuses ? "" : concat("result_ = default(", result, ");"),
           concat("var status_ = ", run(0), ';'),
           concat("if (status_ == ", status, ".Ok) ", types_.read(function.result, part(end + 1), "result_")),
           "return status_;");
    }
    begin("Tries it, and undoes it.", status, "Check" + own, parameters);
    body(packing, "Version++;", concat("return ", run(1), ';'));
    parameters.emplace_back("long times");
    begin("Runs it so many times, as one transaction.", status, "Repeat" + own, parameters);
    body(packing, concat("Words[", end, "] = times;"), "Version++;", concat("return ", run(2), ';'));
  }

  /// Calls `visit(name, first word, count)` for each leaf of a value, or of `copies` of it.
  template <typename Visit>
  void for_each_named_leaf(const std::string& name, const rel::TypeInfo& type, int32_t first, int32_t copies,
                           Visit&& visit) {
    const rel::TypeInfo& inner = rel::scalar_of(schema_, type);
    copies *= type.words / inner.words;
    if (!rel::has_members(inner)) return visit(methods_.claim_apart("Column" + name), first, copies);
    for (const rel::VariableInfo& member : rel::members_of(schema_, inner)) {
      for_each_named_leaf(name + pascal_case(view_of(member.name)), schema_.types[member.type],
                          first + copies * member.offset, copies, visit);
    }
  }

  void write_global(int32_t index) {
    const rel::VariableInfo& global = schema_.globals[index];
    if (rel::is_waiting_state(global.name)) return;
    const std::string name = pascal_case(view_of(global.name));
    write_read(name, view_of(global.doc), {}, global.type, 0, native("read_global", concat(index)));
    if (schema_.types[global.type].kind != rel::ValueKind::Array) return;
    int32_t leaf = 0;
    for_each_named_leaf(name, schema_.types[global.type], 0, 1,
                        [&](const std::string& method, int32_t /*first*/, int32_t /*count*/) {
                          begin("Every element, in place.", types_.support("Column"), method, {});
                          body(concat("return GlobalColumn(", index, ", ", leaf++, ");"));
                        });
  }

  void write_listing(int32_t index, std::string_view doc, const std::string& method, Strings parameters,
                     const std::string& packing, std::string_view given) {
    parameters.push_back(concat("global::System.Collections.Generic.List<", types_.kind(index), "> into"));
    begin(doc, "void", methods_.claim_apart(method), parameters);
    body(packing, "int count_;", concat("long[] ids_ = Ids(", index, ", ", given, ", out count_);"), "into.Clear();",
         concat("for (int at_ = 0; at_ < count_; at_++) into.Add(new ", types_.kind(index), "(ids_[at_]));"));
  }

  void write_relation(int32_t index) {
    const rel::StructInfo& info = schema_.object_types[index];
    const std::string& name = types_.kind_names()[index];
    Strings parameters;
    const std::string packing = pack(info.fields, info.keys, parameters);
    words_ = std::max(words_, info.keys);
    begin("The fact with these keys, or none.", types_.kind(index), methods_.claim_apart("Find" + name), parameters);
    body(packing, concat("return new ", types_.kind(index), '(', native("find", concat(index)), ");"));
    const std::string given = concat("given", index);
    append(out_, "\n        readonly byte[] ", given, " = new byte[", info.keys, "];\n");
    Strings statements;
    for (int32_t key = 0; key < info.keys; ++key) {
      const std::string local = parameters[key].substr(parameters[key].rfind(' ') + 1);
      parameters[key].insert(parameters[key].rfind(' '), "?");
      statements.push_back(concat(given, '[', key, "] = (byte)(", local, ".HasValue ? 1 : 0);"));
      statements.push_back(types_.write(info.fields[key].type, part(key), local + ".GetValueOrDefault()"));
    }
    write_listing(index, "The facts that match. A null key matches anything.", "Match" + name, parameters,
                  join(statements, "\n            "), given);
  }

  void write_kind(int32_t index) {
    const rel::StructInfo& info = schema_.object_types[index];
    const std::string& name = types_.kind_names()[index];
    begin("", "int", methods_.claim_apart("Count" + name), {});
    body(concat("return (int)", native_, ".count(Handle, ", index, ");"));
    write_listing(index, "In the order of their IDs.", "List" + name, {}, "", "null");
    for (int32_t at = 0; at < info.fields.size; ++at) {
      const rel::VariableInfo& field = info.fields[at];
      const std::string own = name + pascal_case(view_of(field.name));
      write_read(own, view_of(field.doc), {types_.kind(index) + " of"}, field.type, 0,
                 native("read_field", concat(index, ", ", at, ", of.Id")));
      for_each_named_leaf(
          own, schema_.types[field.type], field.offset, 1,
          [&](const std::string& method, int32_t first, int32_t count) {
            begin("That of every row, in place.", types_.support("Column"), method,
                  count > 1 ? Strings{"int element"} : Strings{});
            body(concat("return ColumnOf(", index, ", ", first, ", ", count, count > 1 ? ", element);" : ", 0);"));
          });
    }
    for (int32_t function = 0; function < schema_.functions.size; ++function) write_function(function, index);
    if (info.keys > 0) write_relation(index);
  }

  void write_enum_fields(int32_t index) {
    const rel::EnumInfo& info = schema_.enums[index];
    for (int32_t at = 0; at < info.fields.size; ++at) {
      const rel::VariableInfo& field = info.fields[at];
      write_read(pascal_case(view_of(info.name)) + pascal_case(view_of(field.name)), view_of(field.doc),
                 {types_.enumeration(index) + " of"}, field.type, 0,
                 native("read_member", concat(index, ", ", at, ", (int)of")));
    }
  }

  const rel::Schema& schema_;
  CSharpTypes& types_;
  std::string native_;
  NameScope methods_;
  Strings calls_;
  int32_t words_ = 0;
  std::string out_;
};

}  // namespace

std::vector<Export> csharp_exports(const rel::Schema& schema, const std::string& prefix, Features features) {
  std::vector<Export> exports = generic_exports(prefix, features);
  if (has_kind(schema, rel::ValueKind::Big)) std::ranges::move(big_exports(prefix), std::back_inserter(exports));
  return exports;
}

std::string csharp_file(const rel::Schema& schema, const std::string& prefix, std::string_view library,
                        Features features) {
  const std::string space = pascal_case(prefix) + (pascal_case(prefix) == "System" ? "Game" : "");
  CSharpTypes types(schema, space);
  WorldClassWriter writer(schema, types);
  const std::string world = writer.write();
  std::string out = concat("// <auto-generated>\n// The rules of ", csharp_string(view_of(schema.files[0])),
                           ", for C# 7.2 and later. Written by relc: edit those, not this.\n",
                           "// </auto-generated>\n#pragma warning disable 649, 1591\n\nnamespace ", space, "\n{\n",
                           world, "}\n\n", types.declarations());
  append(
      out, "\nnamespace ", space, ".Rel", kSupportOpening,
      "    /// <summary>The kinds and relations.</summary>\n    public enum Kind { None = -1, ",
      join(types.kind_names(), ", "),
      " }\n\n    /// <summary>The actions. The numbers hold for this build alone.</summary>\n    public enum Call { ",
      join(writer.calls(), ", "), " }\n\n", embedded::csharp_values(), '\n', embedded::csharp_world());
  if (features.tracks_changes) append(out, '\n', embedded::csharp_tracking());
  if (features.is_interruptible) out += kInterruptMethod;
  out += "\n    internal static class Native\n    {\n";
  for (const Export& function : csharp_exports(schema, prefix, features)) {
    if (!function.name.ends_with("_world_new")) out += import_of(function, prefix, library);
  }
  return out + "    }\n}\n";
}

}  // namespace relc

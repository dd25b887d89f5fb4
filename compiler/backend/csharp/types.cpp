// Records, unions, events and handles are structs, so that reading one allocates nothing.
#include "compiler/backend/csharp/types.h"

#include "compiler/backend/bindings/interface.h"
#include "compiler/backend/csharp/text.h"
#include "compiler/base/runtime_text.h"
#include "compiler/base/text.h"
#include "runtime/engine/course.h"
#include "runtime/engine/value.h"

namespace relc {
namespace {

using rel::ValueKind;

constexpr std::string_view kInheritedNames =
    "Equals GetHashCode GetType ToString MemberwiseClone ReferenceEquals Finalize";

constexpr std::string_view kHandleMembers = R"(        /// <summary>0 is none, which is the default.</summary>
        public readonly long Id;

        public $(long id) { Id = id; }

        public bool IsNone => Id == 0;
        public static implicit operator Rel.AnyObject($ handle) => new Rel.AnyObject(handle.Id);
        public static bool operator ==($ a, $ b) => a.Id == b.Id;
        public static bool operator !=($ a, $ b) => a.Id != b.Id;
        public bool Equals($ other) => Id == other.Id;
        public override bool Equals(object other) => other is $ && Equals(($)other);
        public override int GetHashCode() => Id.GetHashCode();
        public override string ToString() => IsNone ? "none" : "#" + Id;
)";

constexpr std::string_view kBig = R"(
    /// <summary>The rules' <c>big</c>.</summary>
    public readonly struct Big
    {
        internal readonly long Significand, Scale;

        internal Big(long significand, long scale) { Significand = significand; Scale = scale; }

        /// <summary>Takes text such as "1.5e400".</summary>
        public static Big Parse(string text)
        {
            var words = new long[2];
            if (Rel.Native.read_big(Rel.Text.Terminated(text), ref words[0]) == 0) throw new global::System.FormatException("not a big");
            return new Big(words[0], words[1]);
        }

        /// <summary>It is infinite beyond 1e308.</summary>
        public double ToDouble()
        {
            double half = global::System.Math.Pow(2, 256.0 * (Scale - (1L << 52)));
            return Scale == 0 ? 0 : global::System.BitConverter.Int64BitsToDouble(Significand) * half * half;
        }

        public override string ToString()
        {
            var text = new byte[64];
            var words = new[] { Significand, Scale };
            Rel.Native.write_big(ref words[0], text);
            return global::System.Text.Encoding.ASCII.GetString(text).TrimEnd('\0');
        }
    }
)";

}  // namespace

CSharpTypes::CSharpTypes(const rel::Schema& schema, std::string space) : schema_(schema), space_(std::move(space)) {
  NameScope names;
  names.reserve(kInheritedNames);
  names.reserve("World Rel Big Id IsNone None Case Which");
  const auto claim_all = [&](const auto& list, std::vector<std::string>& out) {
    for (const auto& info : list)
      out.push_back(rel::is_waiting_state(info.name) ? "" : names.claim_apart(pascal_case(view_of(info.name))));
  };
  claim_all(schema.object_types, kinds_);
  claim_all(schema.enums, enums_);
  claim_all(schema.records, records_);
  claim_all(schema.unions, unions_);
  claim_all(schema.events, events_);
}

std::string CSharpTypes::qualified(std::string_view name) const { return concat("global::", space_, '.', name); }

std::string CSharpTypes::support(std::string_view name) const { return qualified(concat("Rel.", name)); }

std::string CSharpTypes::name_of(int32_t index) const {
  const rel::TypeInfo& type = schema_.types[index];
  switch (type.kind) {
    case ValueKind::Void: return "void";
    case ValueKind::Int: return "long";
    case ValueKind::Fixed: return support("Fixed");
    case ValueKind::Float: return "float";
    case ValueKind::Bool: return "bool";
    case ValueKind::Text: return "string";
    case ValueKind::Big: return qualified("Big");
    case ValueKind::Enum: return enumeration(type.declaration);
    case ValueKind::Record: return qualified(records_[type.declaration]);
    case ValueKind::Union: return qualified(unions_[type.declaration]);
    case ValueKind::Reference: return type.declaration < 0 ? support("AnyObject") : kind(type.declaration);
    case ValueKind::Array: return name_of(type.element) + "[]";
    case ValueKind::List: break;
  }
  return concat("global::System.Collections.Generic.List<", name_of(type.element), '>');
}

bool CSharpTypes::is_reusable(int32_t index) const {
  const rel::TypeInfo& type = schema_.types[index];
  if (rel::has_elements(type) || !rel::has_members(type)) return rel::has_elements(type);
  return std::ranges::any_of(rel::members_of(schema_, type),
                             [&](const rel::VariableInfo& member) { return is_reusable(member.type); });
}

std::string CSharpTypes::read(int32_t type, std::string_view part, std::string_view place) {
  add_converters(type);
  return concat(support("Codec"), ".Read", type, '(', part, ", ref ", place, ");");
}

std::string CSharpTypes::write(int32_t type, std::string_view part, std::string_view value) {
  add_converters(type);
  return concat(support("Codec"), ".Write", type, '(', part, ", ", value, ");");
}

std::string CSharpTypes::read_event(int32_t index, std::string_view part, std::string_view place) {
  return convert_fields(/*reads=*/true, schema_.events[index].fields, events_[index], part, place);
}

std::vector<std::string> CSharpTypes::field_names(const Variables& fields, const std::string& owner) const {
  NameScope scope;
  scope.reserve(kInheritedNames);
  scope.reserve(owner);
  std::vector<std::string> names;
  for (const rel::VariableInfo& field : fields) names.push_back(scope.claim_apart(pascal_case(view_of(field.name))));
  return names;
}

std::string CSharpTypes::fields_of(const Variables& fields, const std::string& owner, std::string_view indent) const {
  const std::vector<std::string> names = field_names(fields, owner);
  std::string out = concat(indent, "public struct ", owner, '\n', indent, "{\n");
  for (int32_t at = 0; at < fields.size; ++at) {
    append(out, csharp_summary(view_of(fields[at].doc), concat(indent, "    ")), indent, "    public ",
           name_of(fields[at].type), ' ', names[at], ";\n");
  }
  return concat(out, indent, "}\n");
}

std::string CSharpTypes::convert_fields(bool reads, const Variables& fields, const std::string& owner,
                                        std::string_view part, std::string_view place) {
  const std::vector<std::string> names = field_names(fields, owner);
  std::vector<std::string> statements;
  for (int32_t at = 0; at < fields.size; ++at) {
    const std::string member = concat(part, ".Member(", fields[at].offset, ')');
    const std::string field = concat(place, '.', names[at]);
    statements.push_back(reads ? read(fields[at].type, member, field) : write(fields[at].type, member, field));
  }
  return join(statements, "\n            ");
}

std::vector<std::string> CSharpTypes::case_names(int32_t index) const {
  NameScope scope;
  scope.reserve(kInheritedNames);
  scope.reserve(concat("Case Which ", unions_[index]));
  std::vector<std::string> names;
  for (const rel::CaseInfo& one : schema_.unions[index].cases) {
    std::string name = pascal_case(view_of(one.name));
    while (scope.is_taken(name) || scope.is_taken("As" + name) || scope.is_taken(name + "Fields")) name += '_';
    scope.reserve(concat(name, " As", name, ' ', name, "Fields"));
    names.push_back(name);
  }
  return names;
}

std::string CSharpTypes::union_declaration(int32_t index) const {
  const rel::UnionInfo& info = schema_.unions[index];
  const std::string& name = unions_[index];
  const std::vector<std::string> cases = case_names(index);
  std::string out =
      concat('\n', csharp_summary(view_of(info.doc), "    "), "    public struct ", name,
             "\n    {\n        public enum Case { ", join(cases, ", "),
             " }\n\n        /// <summary>Only the fields of this case count.</summary>\n        public Case Which;\n");
  for (int32_t at = 0; at < info.cases.size; ++at) {
    const Variables& fields = info.cases[at].fields;
    const std::string own = cases[at] + "Fields";
    const std::vector<std::string> names = field_names(fields, own);
    std::vector<std::string> parameters;
    std::vector<std::string> values;
    NameScope locals;
    for (int32_t field = 0; field < fields.size; ++field) {
      const std::string local = locals.claim_apart(csharp_local(names[field]));
      parameters.push_back(concat(name_of(fields[field].type), ' ', local));
      values.push_back(concat(names[field], " = ", local));
    }
    out += '\n';
    if (fields.size > 0)
      append(out, fields_of(fields, own, "        "), "        public ", own, " As", cases[at], ";\n");
    append(out, csharp_summary(view_of(info.cases[at].doc), "        "), "        public static ", qualified(name), ' ',
           cases[at], '(', join(parameters, ", "), ") => new ", qualified(name), " { Which = Case.", cases[at],
           fields.size > 0 ? concat(", As", cases[at], " = { ", join(values, ", "), " }") : "", " };\n");
  }
  return out + "    }\n";
}

std::string CSharpTypes::handle_declaration(int32_t index) const {
  const std::string& name = kinds_[index];
  return concat('\n', csharp_summary(view_of(schema_.object_types[index].doc), "    "), "    public readonly struct ",
                name, " : global::System.IEquatable<", name, ">\n    {\n", join(split(kHandleMembers, '$'), name),
                "    }\n");
}

std::string CSharpTypes::convert_cases(bool reads, const rel::TypeInfo& type) {
  const std::vector<std::string> cases = case_names(type.declaration);
  const std::string which = qualified(unions_[type.declaration]) + ".Case";
  std::string out = reads ? concat("value.Which = (", which, ")part.Word;") : "part.Set((long)value.Which);";
  for (size_t at = 0; at < cases.size(); ++at) {
    const Variables& fields = schema_.unions[type.declaration].cases[static_cast<int64_t>(at)].fields;
    if (fields.size == 0) continue;
    append(out, "\n            if (value.Which == ", which, '.', cases[at], ") { ",
           convert_fields(reads, fields, cases[at] + "Fields", "part", "value.As" + cases[at]), " }");
  }
  return out;
}

std::string CSharpTypes::reader_body(const rel::TypeInfo& type) {
  const std::string name = name_of(static_cast<int32_t>(&type - schema_.types.begin()));
  switch (type.kind) {
    case ValueKind::Void: return "";
    case ValueKind::Int: return "value = part.Word;";
    case ValueKind::Fixed: return "value = Fixed.FromMillionths(part.Word);";
    case ValueKind::Float: return "value = part.Float;";
    case ValueKind::Bool: return "value = part.Word != 0;";
    case ValueKind::Text: return "value = Texts[part.Word];";
    case ValueKind::Big: return concat("value = new ", name, "(part.Word, part.Member(1).Word);");
    case ValueKind::Enum: return concat("value = (", name, ")part.Word;");
    case ValueKind::Reference: return concat("value = new ", name, "(part.Word);");
    case ValueKind::Record:
      return convert_fields(/*reads=*/true, rel::members_of(schema_, type), records_[type.declaration], "part",
                            "value");
    case ValueKind::Union: return convert_cases(/*reads=*/true, type);
    case ValueKind::Array:
      return concat("if (value == null || value.Length != ", type.length, ") Array.Resize(ref value, ", type.length,
                    ");\n            for (int at = 0; at < ", type.length, "; at++) ",
                    read(type.element, concat("part.Element(", type.length, ", at)"), "value[at]"));
    case ValueKind::List: break;
  }
  return concat(
      "int length = (int)part.Word, start = (int)part.Member(1).Word;\n            if (value == null) value = new ",
      name, '(', type.length,
      ");\n            if (value.Count > length) value.RemoveRange(length, value.Count - length);\n"
      "            for (int at = 0; at < length; at++)\n            {\n                if (at == value.Count) "
      "value.Add(default(",
      name_of(type.element), "));\n                var item = value[at];\n                ",
      read(type.element, concat("part.Member(2).Element(", type.length, ", (start + at) % ", type.length, ')'), "item"),
      "\n                value[at] = item;\n            }");
}

std::string CSharpTypes::writer_body(const rel::TypeInfo& type) {
  switch (type.kind) {
    case ValueKind::Void: return "";
    case ValueKind::Int: return "part.Set(value);";
    case ValueKind::Fixed: return "part.Set(value.Millionths);";
    case ValueKind::Float: return "part.SetFloat(value);";
    case ValueKind::Bool: return "part.Set(value ? 1 : 0);";
    case ValueKind::Text: return "part.Set(Array.IndexOf(Texts, value ?? \"\"));";
    case ValueKind::Big: return "part.Set(value.Significand);\n            part.Member(1).Set(value.Scale);";
    case ValueKind::Enum: return "part.Set((long)value);";
    case ValueKind::Reference: return "part.Set(value.Id);";
    case ValueKind::Record:
      return convert_fields(/*reads=*/false, rel::members_of(schema_, type), records_[type.declaration], "part",
                            "value");
    case ValueKind::Union: return convert_cases(/*reads=*/false, type);
    case ValueKind::Array:
      return concat("Part.CheckLength(value == null ? 0 : value.Length, ", type.length, ", ", type.length,
                    ");\n            for (int at = 0; at < ", type.length, "; at++) ",
                    write(type.element, concat("part.Element(", type.length, ", at)"), "value[at]"));
    case ValueKind::List: break;
  }
  return concat("int length = value == null ? 0 : value.Count;\n            Part.CheckLength(length, 0, ", type.length,
                ");\n            part.Set(length);\n            part.Member(1).Set(0);\n            for (int at = 0; "
                "at < length; at++) ",
                write(type.element, concat("part.Member(2).Element(", type.length, ", at)"), "value[at]"));
}

void CSharpTypes::add_converters(int32_t type) {
  if (!converted_.insert(type).second) return;
  const std::string reader = reader_body(schema_.types[type]);
  const std::string writer = writer_body(schema_.types[type]);
  append(converters_, "\n        public static void Read", type, "(Part part, ref ", name_of(type),
         " value)\n        {\n            ", reader, "\n        }\n\n        public static void Write", type,
         "(Part part, ", name_of(type), " value)\n        {\n            ", writer, "\n        }\n");
}

std::string CSharpTypes::declarations() {
  std::string out = concat("namespace ", space_, "\n{");
  for (int32_t index = 0; index < schema_.enums.size; ++index) {
    NameScope members;
    const auto name = [&](const rel::String& member) { return members.claim_apart(pascal_case(view_of(member))); };
    append(out, "\n    public enum ", enums_[index], " { ", join(schema_.enums[index].members, ", ", name), " }\n");
  }
  const auto add_structs = [&](const rel::List<rel::StructInfo>& list, const std::vector<std::string>& names) {
    for (int32_t index = 0; index < list.size; ++index) {
      append(out, '\n', csharp_summary(view_of(list[index].doc), "    "),
             fields_of(list[index].fields, names[index], "    "));
    }
  };
  add_structs(schema_.records, records_);
  add_structs(schema_.events, events_);
  for (int32_t index = 0; index < schema_.unions.size; ++index)
    out += unions_[index].empty() ? "" : union_declaration(index);
  for (int32_t index = 0; index < schema_.object_types.size; ++index) out += handle_declaration(index);
  if (has_kind(schema_, ValueKind::Big)) out += kBig;
  const auto literal = [](const rel::String& text) { return csharp_string(view_of(text)); };
  return concat(out, "}\n\nnamespace ", space_,
                ".Rel\n{\n    using Array = global::System.Array;\n\n    internal static class Codec\n    {\n",
                "        internal static readonly string[] Texts = { ", join(schema_.strings, ", ", literal), " };\n",
                converters_, "    }\n}\n");
}

}  // namespace relc

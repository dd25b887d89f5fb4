// Writes the schema as JSON, but for the numbers that only JavaScript can spell.
#include "compiler/backend/wasm/schema_literal.h"

#include <cmath>
#include <ranges>

#include "compiler/base/json.h"
#include "compiler/base/runtime_text.h"
#include "compiler/base/text.h"
#include "runtime/engine/course.h"
#include "runtime/engine/lookup.h"
#include "runtime/engine/value.h"
#include "runtime/text/big_text.h"
#include "runtime/text/number.h"

namespace relc {
namespace {

using rel::ValueKind;
using rel::Word;

constexpr Word kLargestExactInt = (Word{1} << 53) - 1;
constexpr Word kExactMillionths = 1'000'000'000'000'000;

std::string int_literal(Word word) {
  return concat(word, word < -kLargestExactInt || word > kLargestExactInt ? "n" : "");
}

std::string fixed_literal(Word word) {
  rel::TextBuffer text{rel::Allocator{}};
  rel::write_fixed(text, word);
  return word > -kExactMillionths && word < kExactMillionths ? to_string(text) : quote_json(to_string(text));
}

std::string js_float_literal(float number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number < 0 ? "-Infinity" : "Infinity";
  return JsonWriter().real(number).text();
}

class SchemaWriter {
 public:
  explicit SchemaWriter(const rel::Schema& schema) : schema_(schema) {}

  std::string write() {
    json_.begin_object().key("source").string(view_of(schema_.files[0]));
    list("enums", schema_.enums, [&](const rel::EnumInfo& info) {
      json_.begin_object().key("name").string(view_of(info.name));
      list("members", info.members, [&](const rel::String& member) { json_.string(view_of(member)); });
      if (info.fields.size > 0) {
        list("fields", info.fields, [&](const rel::VariableInfo& field) { enum_field(field, info.members.size); });
      }
      json_.end_object();
    });
    list("records", schema_.records, [&](const rel::StructInfo& info) { structure(info, true); });
    list("unions", schema_.unions, [&](const rel::UnionInfo& info) { cases(info); });
    list("texts", schema_.strings, [&](const rel::String& text) { json_.string(view_of(text)); });
    if (const int32_t players = rel::course_of(schema_).players; players >= 0) type("players", players);
    json_.key("hasSecrets")
        .boolean(rel::has_secrets(schema_))
        .key("imagines")
        .boolean(rel::course_of(schema_).imagine >= 0);
    list("constants", schema_.constants, [&](const rel::VariableInfo& info) { constant(info); });
    variables("globals", schema_.globals);
    list("objectTypes", schema_.object_types, [&](const rel::StructInfo& info) { structure(info); });
    list("events", schema_.events, [&](const rel::StructInfo& info) { structure(info); });
    list("functions", schema_.functions, [&](const rel::FunctionInfo& info) { function(info); });
    return json_.key("ticks").boolean(rel::find_tick(schema_) >= 0).end_object().text();
  }

 private:
  template <typename Item, typename Write>
  void list(std::string_view key, const rel::List<Item>& items, Write write) {
    json_.key(key).begin_array();
    for (const Item& item : items) write(item);
    json_.end_array();
  }

  template <typename Info>
  JsonWriter& begin_named(const Info& info) {
    return json_.begin_object().key("name").string(view_of(info.name)).key("doc").string(view_of(info.doc));
  }

  void object_type_name(std::string_view key, int32_t index) {
    json_.key(key).raw(index < 0 ? "null" : quote_json(view_of(schema_.object_types[index].name)));
  }

  void type(std::string_view key, int32_t index) {
    constexpr std::string_view kKinds[] = {"void",  "int",    "fixed", "float", "bool", "enum", "reference",
                                           "array", "record", "list",  "union", "text", "big"};
    const rel::TypeInfo& info = schema_.types[index];
    json_.key(key).begin_object().key("kind").string(kKinds[static_cast<int>(info.kind)]);
    if (info.kind == ValueKind::Int && (info.low.get() != INT64_MIN || info.high.get() != INT64_MAX)) {
      json_.key("low").raw(int_literal(info.low.get())).key("high").raw(int_literal(info.high.get()));
    } else if (info.kind == ValueKind::Enum) {
      json_.key("name").string(view_of(schema_.enums[info.declaration].name));
    } else if (info.kind == ValueKind::Reference) {
      object_type_name("name", info.declaration);
    } else if (info.kind == ValueKind::Array) {
      type("element", info.element);
      json_.key("length").integer(info.length);
      if (info.declaration >= 0) json_.key("indexEnum").string(view_of(schema_.enums[info.declaration].name));
    } else if (info.kind == ValueKind::List) {
      type("element", info.element);
      json_.key("capacity").integer(info.length);
    } else if (info.kind == ValueKind::Union) {
      json_.key("name").string(view_of(schema_.unions[info.declaration].name)).key("words").integer(info.words);
    } else if (info.kind == ValueKind::Record) {
      json_.key("name").string(view_of(schema_.records[info.declaration].name)).key("words").integer(info.words);
    }
    json_.end_object();
  }

  /// In brackets, a key is a plain property even if it is `__proto__`.
  std::string fields_literal(const rel::Part& part, const rel::List<rel::VariableInfo>& fields,
                             const Word* words) const {
    const auto field = [&](const rel::VariableInfo& member) {
      return concat('[', quote_json(view_of(member.name)), "]:", literal(part.member(schema_, member), words));
    };
    return concat('{', join(fields, ",", field), '}');
  }

  std::string literal(const rel::Part& part, const Word* words) const {
    const auto word = [&] { return words[part.position()]; };
    switch (part.type->kind) {
      case ValueKind::Void:
      case ValueKind::Reference: return "null";
      case ValueKind::Int: return int_literal(word());
      case ValueKind::Fixed: return fixed_literal(word());
      case ValueKind::Float: return js_float_literal(rel::float_from_word(word()));
      case ValueKind::Bool: return word() != 0 ? "true" : "false";
      case ValueKind::Enum: return quote_json(view_of(schema_.enums[part.type->declaration].members[word()]));
      case ValueKind::Text: return quote_json(view_of(schema_.strings[word()]));
      case ValueKind::Array:
      case ValueKind::List: {
        const rel::Elements elements(schema_, part, words);
        return concat(
            '[',
            join(std::views::iota(0, elements.size()), ",", [&](int32_t at) { return literal(elements[at], words); }),
            ']');
      }
      case ValueKind::Record: return fields_literal(part, rel::members_of(schema_, *part.type), words);
      case ValueKind::Union: {
        const rel::CaseInfo& which = rel::case_of(schema_, part, words);
        const std::string name = quote_json(view_of(which.name));
        return which.fields.size == 0 ? name : concat("{[", name, "]:", fields_literal(part, which.fields, words), '}');
      }
      case ValueKind::Big: {
        rel::TextBuffer text;
        rel::write_big(text, rel::big_at(part, words));
        return quote_json(to_string(text));
      }
    }
    return {};
  }

  /// An enum's field has several values.
  std::string literal_of(const rel::VariableInfo& info, int32_t which = 0) const {
    const rel::TypeInfo& type = schema_.types[info.type];
    std::vector<Word> words;
    for (int32_t word = 0; word < type.words; ++word)
      words.push_back(info.value[int64_t{which} * type.words + word].get());
    return literal({&type}, words.data());
  }

  void value(const rel::VariableInfo& info) { json_.key("value").raw(literal_of(info)); }

  void enum_field(const rel::VariableInfo& info, int32_t members) {
    begin_named(info);
    type("type", info.type);
    json_.key("values").begin_array();
    for (int32_t member = 0; member < members; ++member) json_.raw(literal_of(info, member));
    json_.end_array().end_object();
  }

  void cases(const rel::UnionInfo& info) {
    if (rel::is_waiting_state(info.name)) return;
    begin_named(info);
    list("cases", info.cases, [&](const rel::CaseInfo& one) {
      begin_named(one);
      variables("fields", one.fields, true);
      json_.end_object();
    });
    json_.end_object();
  }

  void constant(const rel::VariableInfo& info) {
    if (!is_visible(info.name)) return;
    begin_named(info);
    type("type", info.type);
    value(info);
    json_.end_object();
  }

  void variables(std::string_view key, const rel::List<rel::VariableInfo>& items, bool with_defaults = false) {
    list(key, items, [&](const rel::VariableInfo& info) {
      if (key == "globals" && rel::is_waiting_state(info.name)) return;
      begin_named(info);
      type("type", info.type);
      if (key == "parameters" && schema_.types[info.type].kind == ValueKind::Reference) {
        json_.key("takesNone").boolean(info.takes_none != 0);
      }
      if (with_defaults && info.value.size > 0) value(info);
      json_.end_object();
    });
  }

  void structure(const rel::StructInfo& info, bool with_defaults = false) {
    begin_named(info).key("keys").integer(info.keys);
    variables("fields", info.fields, with_defaults);
    json_.end_object();
  }

  void function(const rel::FunctionInfo& info) {
    constexpr std::string_view kKinds[] = {"fn", "formula", "invariant", "conserved", "transaction", "action"};
    if (!rel::is_public(info)) return;
    begin_named(info).key("kind").string(kKinds[static_cast<int>(info.kind)]);
    json_.key("index").integer(&info - schema_.functions.begin());
    if (rel::is_answer(schema_, static_cast<int32_t>(&info - schema_.functions.begin())))
      json_.key("isAnswer").boolean(true);
    object_type_name("owner", info.owner);
    variables("parameters", info.parameters);
    type("result", info.result);
    json_.end_object();
  }

  const rel::Schema& schema_;
  JsonWriter json_;
};

}  // namespace

std::string schema_literal(const rel::Schema& schema) { return SchemaWriter(schema).write(); }

}  // namespace relc

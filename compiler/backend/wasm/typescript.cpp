// Declares a game's own types and calls, after those that all games share.
#include "compiler/backend/bindings/names.h"
#include "compiler/backend/wasm/module.h"
#include "compiler/backend/wasm/schema_literal.h"
#include "compiler/base/json.h"
#include "compiler/base/text.h"
#include "embedded/wasm_types.h"
#include "runtime/engine/lookup.h"

namespace relc {
namespace {

using rel::ValueKind;

constexpr std::string_view kReservedWords =
    " arguments await case catch class const debugger default delete do enum eval export extends finally function"
    " implements import instanceof interface new null package private protected public static super switch this throw"
    " typeof void while with yield ";

constexpr std::string_view kEnding = R"(
export interface World extends AnyWorld {
  do: Transactions;
  /** The same calls, as dry runs. */
  check: { [Name in keyof Transactions]: (...args: Parameters<Transactions[Name]>) => Outcome<undefined> };
  get: Reads;
}

export type Game = AnyGame<World>;

export declare const schema: Schema;

/** Without a source, it reads the .wasm file beside the module. */
export declare function load(source?: Source): Promise<Game>;
)";

/// Every name of the rules is a quoted member, so none can clash with TypeScript's or this file's.
class DeclarationWriter {
 public:
  explicit DeclarationWriter(const rel::Schema& schema) : schema_(schema) {}

  std::string write() {
    out_ = embedded::wasm_types();
    interface("Enums", [&] {
      for (const rel::EnumInfo& info : schema_.enums) {
        append(out_, "  ", quoted(info.name), ": ", join(info.members, " | ", quoted), ";\n");
      }
    });
    interface("Records", [&] { structs(schema_.records); });
    interface("Unions", [&] { unions(); });
    interface("Objects", [&] { structs(schema_.object_types); });
    interface("Events", [&] { structs(schema_.events); });
    interface("Transactions", [&] { functions(true); });
    interface("Reads", [&] {
      getters(schema_.constants);
      getters(schema_.globals);
      functions(false);
    });
    return concat(out_, kEnding);
  }

 private:
  static std::string quoted(const rel::String& name) { return quote_json(view_of(name)); }

  template <typename Members>
  void interface(std::string_view name, Members members) {
    append(out_, "\nexport interface ", name, " {\n");
    members();
    out_ += "}\n";
  }

  template <typename Info>
  void begin_member(const Info& info) {
    std::string comment = c_comment(view_of(info.doc), "  ");
    if (!comment.empty()) comment.insert(comment.find('*'), "*");
    append(out_, comment, "  ", quoted(info.name));
  }

  std::string type(int32_t index) const {
    const rel::TypeInfo& info = schema_.types[index];
    switch (info.kind) {
      case ValueKind::Void: return "undefined";
      case ValueKind::Int: return info.low.get() >= INT32_MIN && info.high.get() <= UINT32_MAX ? "number" : "Int";
      case ValueKind::Fixed: return "Fixed";
      case ValueKind::Float: return "number";
      case ValueKind::Bool: return "boolean";
      case ValueKind::Enum: return concat("Enums[", quoted(schema_.enums[info.declaration].name), ']');
      case ValueKind::Reference: return "Id | null";
      case ValueKind::Text: return "string";
      case ValueKind::Big: return "Big";
      case ValueKind::Union: return concat("Unions[", quoted(schema_.unions[info.declaration].name), ']');
      case ValueKind::List:
      case ValueKind::Array: return concat("Array<", type(info.element), '>');
      case ValueKind::Record: return concat("Records[", quoted(schema_.records[info.declaration].name), ']');
    }
    return {};
  }

  void structs(const rel::List<rel::StructInfo>& infos) {
    for (const rel::StructInfo& info : infos) {
      begin_member(info);
      append(out_, ": ", object_of(info.fields), ";\n");
    }
  }

  std::string object_of(const rel::List<rel::VariableInfo>& fields) const {
    const auto field = [&](const rel::VariableInfo& variable) {
      return concat(quoted(variable.name), ": ", type(variable.type));
    };
    return concat("{ ", join(fields, "; ", field), " }");
  }

  void unions() {
    const auto one = [&](const rel::CaseInfo& info) {
      return info.fields.size == 0 ? quoted(info.name)
                                   : concat("{ ", quoted(info.name), ": ", object_of(info.fields), " }");
    };
    for (const rel::UnionInfo& info : schema_.unions) {
      if (!is_visible(info.name)) continue;
      begin_member(info);
      append(out_, ": ", join(info.cases, " | ", one), ";\n");
    }
  }

  void getters(const rel::List<rel::VariableInfo>& infos) {
    for (const rel::VariableInfo& info : infos) {
      if (!is_visible(info.name)) continue;
      begin_member(info);
      append(out_, "(): ", type(info.type), ";\n");
    }
  }

  void functions(bool transactions) {
    const auto parameter = [&](const rel::VariableInfo& variable) {
      const bool is_reserved = kReservedWords.find(concat(' ', view_of(variable.name), ' ')) != std::string_view::npos;
      return concat(view_of(variable.name), is_reserved ? "$: " : ": ", type(variable.type));
    };
    for (const rel::FunctionInfo& info : schema_.functions) {
      if (!rel::is_public(info) || info.owner >= 0) continue;
      if (rel::changes_world(info.kind) != transactions) continue;
      begin_member(info);
      const std::string result = transactions ? concat("Outcome<", type(info.result), '>') : type(info.result);
      append(out_, '(', join(info.parameters, ", ", parameter), "): ", result, ";\n");
    }
  }

  const rel::Schema& schema_;
  std::string out_;
};

}  // namespace

std::string typescript_declarations(const rel::Schema& schema) { return DeclarationWriter(schema).write(); }

}  // namespace relc

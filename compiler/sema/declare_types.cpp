// Kinds, relations, records, unions, events and enums: the declarations that have fields.
#include <algorithm>
#include <memory>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/declarations.h"
#include "compiler/sema/shapes.h"

namespace relc::sema {
namespace {

constexpr std::string_view kRecordCycleAdvice =
    "a record or union is a value, so it cannot hold itself; for a chain or a tree, use a `kind` and references";

KeyMark mark_of(const syntax::Field& written) {
  if (written.mark == syntax::KeyMark::Plain) return KeyMark::Plain;
  return written.mark == syntax::KeyMark::Unique ? KeyMark::Unique : KeyMark::Owned;
}

}  // namespace

SymbolId Declarer::add_field(Names& names, const syntax::Field& written, SymbolKind kind, size_t index, int32_t owner) {
  if (written.name.text == "id" && (kind == SymbolKind::Field || kind == SymbolKind::Function)) {
    session_.diagnostics.report(diag::kReservedField, written.name.span).note("every object has an `.id` already");
  }
  return add_symbol(names, written.name, written.doc, kind, index, owner);
}

void Declarer::declare_object_type(const syntax::Decl& decl) {
  const auto owner = static_cast<int32_t>(program_.object_types.size());
  const SymbolId id = add_top_level(decl, SymbolKind::ObjectType, owner);
  program_.object_types.push_back({declaration_of(id), nullptr, static_cast<int32_t>(decl.parameters.size())});
  set_type(id, program_.object_types.back().type, session_.types.reference(owner));
  session_.object_scopes.emplace_back();
  if (decl.kind == syntax::DeclKind::Relation && decl.parameters.empty()) {
    session_.diagnostics.report(diag::kNoKeys, decl.name.span, decl.name.text)
        .help("give it one, as in `relation energy(of: object)`, or make it a `kind`");
    session_.declared[id].is_broken = true;
  }
  reject_marks(decl.parameters, "a key");
  declare_secret(decl.secrecy, {rel::SecretHolder::Object, owner, -1}, {}, {});
  for (const syntax::Field& key : decl.parameters) declare_object_field(key, owner, true);
  for (const syntax::Field& field : decl.fields) {
    if (!field.is_formula) {
      declare_object_field(field, owner, false);
    } else if (field.value != nullptr) {
      Names& members = session_.object_scopes[owner].members;
      declare_formula(add_field(members, field, SymbolKind::Function, program_.functions.size(), owner),
                      FunctionKind::Formula, field.type, *field.value, field.span);
      program_.functions.back().is_public = field.is_public;
      reject_marks({field}, "a formula");
    }
  }
  limit_size(session_.object_scopes[owner].fields, kMaxTypeWords, concat('`', decl.name.text, '`'));
}

void Declarer::declare_object_field(const syntax::Field& written, int32_t owner, bool is_key) {
  FieldScope& scope = session_.object_scopes[owner];
  const size_t index = scope.fields.size();
  const SymbolId id = add_field(scope.members, written, SymbolKind::Field, index, owner);
  scope.fields.push_back(id);
  program_.object_types[owner].fields.push_back({declaration_of(id), session_.types.error(), mark_of(written)});

  const std::string name = concat(program_.object_types[owner].name, '.', written.name.text);
  session_.declared[id].task = session_.agenda.add(name, [this, &written, id, owner, index, is_key] {
    const Type* type = stored_type(written_type(written.type), written.name);
    set_type(id, program_.object_types[owner].fields[index].type, type);
    if (is_key && !failed(type)) check_key(written, type);
  });
  if (!is_key)
    declare_secret(written.secrecy, {rel::SecretHolder::Object, owner, static_cast<int32_t>(index)}, {}, {id});
  if (written.value == nullptr) return;
  session_.agenda.add(name, [this, &written, id, owner, index] {
    if (std::optional<Value> initial = constant(*written.value, session_.type_of(id, written.name.span))) {
      program_.object_types[owner].fields[index].initial = std::move(initial->words);
    }
  });
}

void Declarer::check_key(const syntax::Field& written, const Type* type) {
  if (type->is(TypeKind::Reference)) return;
  if (!is_integer(type) && !type->is(TypeKind::Enum)) {
    session_.diagnostics.report(diag::kBadKey, written.type->span, session_.build.name_of(type))
        .help("make it a field, between `{` and `}`");
  } else if (written.mark == syntax::KeyMark::Owned) {
    session_.diagnostics.report(diag::kOwnedValue, written.type->span, session_.build.name_of(type))
        .help("`unique` allows one fact for each value of any key");
  }
}

const Type* Declarer::stored_type(const Type* type, const syntax::Name& name) {
  if (!type->has_text()) return type;
  session_.diagnostics.report(diag::kTextInWorld, name.span, name.text)
      .help("keep a member of an `enum` there, and give the enum a field of type `text`");
  return session_.build.poison();
}

void Declarer::declare_record(const syntax::Decl& decl) {
  const auto owner = static_cast<int32_t>(program_.records.size());
  const SymbolId id = add_top_level(decl, SymbolKind::Record, owner);
  Record& record = program_.records.emplace_back(Record{declaration_of(id), session_.types.error()});
  FieldScope& scope = session_.record_scopes.emplace_back();
  if (decl.fields.empty()) {
    session_.diagnostics.report(diag::kNoFields, decl.name.span, decl.name.text);
    session_.declared[id].is_broken = true;
    return;
  }
  record.fields = declare_members(decl.fields, SymbolKind::RecordField, id, scope);
  const auto finish = [this, &decl, id, owner] {
    const int64_t poisons = session_.build.poison_count();
    std::vector<Member> members;
    add_members(decl.fields, session_.record_scopes[owner], "", members);
    if (session_.build.poison_count() != poisons || !is_small_enough(decl, members)) return;
    set_type(id, program_.records[owner].type, session_.types.record(owner, std::move(members)));
  };
  session_.declared[id].task = session_.agenda.add(record.name, finish, kRecordCycleAdvice);
}

void Declarer::declare_union(const syntax::Decl& decl) {
  const auto owner = static_cast<int32_t>(program_.unions.size());
  const SymbolId id = add_top_level(decl, SymbolKind::Union, owner);
  Union& declared = program_.unions.emplace_back(Union{declaration_of(id), session_.types.error()});
  UnionScope& scope = session_.union_scopes.emplace_back();
  if (decl.members.empty()) {
    session_.diagnostics.report(diag::kNoCases, decl.name.span, decl.name.text);
    session_.declared[id].is_broken = true;
    return;
  }
  int32_t members = 1;
  std::vector<SymbolId> cases;
  for (const syntax::Member& one : decl.members) {
    cases.push_back(add_symbol(scope.cases, one.name, one.doc, SymbolKind::Case, cases.size(), owner));
    declared.cases.push_back({declaration_of(cases.back()), members,
                              declare_members(one.fields, SymbolKind::CaseField, id, scope.fields.emplace_back())});
    members += static_cast<int32_t>(one.fields.size());
  }
  const auto finish = [this, &decl, id, owner, cases] {
    const int64_t poisons = session_.build.poison_count();
    std::vector<Member> fields;
    for (size_t i = 0; i < cases.size(); ++i) {
      add_members(decl.members[i].fields, session_.union_scopes[owner].fields[i],
                  concat(decl.members[i].name.text, '.'), fields);
    }
    if (session_.build.poison_count() != poisons || !is_small_enough(decl, fields)) return;
    const Type* type = session_.types.union_of(owner, std::ssize(cases), std::move(fields));
    set_type(id, program_.unions[owner].type, type);
    for (const SymbolId one : cases) session_.table.symbols[one].type = type;
  };
  session_.declared[id].task = session_.agenda.add(declared.name, finish, kRecordCycleAdvice);
}

std::vector<Declaration> Declarer::declare_members(const std::vector<syntax::Field>& fields, SymbolKind kind,
                                                   SymbolId owner, FieldScope& scope) {
  reject_marks(fields, "a part of a value");
  std::vector<Declaration> names;
  for (const syntax::Field& written : fields) {
    const SymbolId field = add_field(scope.members, written, kind, scope.fields.size(), session_.symbol(owner).index);
    scope.fields.push_back(field);
    names.push_back(declaration_of(field));
    const auto find_type = [this, &written, field] {
      const Type* type = written_type(written.type);
      session_.table.symbols[field].type = type;
    };
    session_.declared[field].task = session_.agenda.add(session_.symbol(owner).name, find_type, kRecordCycleAdvice);
  }
  return names;
}

/// The defaults are part of the type, since they are what every variable of it starts as.
void Declarer::add_members(const std::vector<syntax::Field>& fields, const FieldScope& scope, const std::string& prefix,
                           std::vector<Member>& members) {
  for (size_t i = 0; i < fields.size(); ++i) {
    const syntax::Field& written = fields[i];
    const Type* type = session_.type_of(scope.fields[i], written.name.span);
    std::optional<Value> initial = written.value != nullptr ? constant(*written.value, type) : std::nullopt;
    members.push_back(
        {concat(prefix, written.name.text), type, initial ? std::move(initial->words) : std::vector<Word>{}});
  }
}

bool Declarer::is_small_enough(const syntax::Decl& decl, const std::vector<Member>& members) {
  int64_t words = 0;
  int64_t leaves = 0;
  int32_t depth = 0;
  for (const Member& member : members) {
    words += member.type->words;
    leaves += std::ssize(member.type->leaves);
    depth = std::max(depth, member.type->depth);
  }
  const std::string limit = words > kMaxTypeWords    ? counted(kMaxTypeWords, "scalar")
                            : leaves > kMaxLeaves    ? concat(kMaxLeaves, " fields, counting those of its records")
                            : depth >= kMaxTypeDepth ? concat(kMaxTypeDepth, " records and arrays inside one another")
                                                     : "";
  if (limit.empty()) return true;
  session_.diagnostics.report(diag::kTypeTooLarge, decl.name.span, concat('`', decl.name.text, '`'), limit);
  return false;
}

void Declarer::declare_event(const syntax::Decl& decl) {
  const auto owner = static_cast<int32_t>(program_.events.size());
  program_.events.push_back({declaration_of(add_top_level(decl, SymbolKind::Event, owner))});
  std::vector<SymbolId>& fields = session_.event_fields.emplace_back();
  Names names;
  for (const syntax::Field& written : decl.parameters) {
    const size_t index = fields.size();
    const SymbolId id = fields.emplace_back(add_field(names, written, SymbolKind::EventField, index, owner));
    program_.events[owner].fields.push_back({declaration_of(id), session_.types.error()});
    session_.declared[id].task = session_.agenda.add(program_.events[owner].name, [this, &written, id, owner, index] {
      set_type(id, program_.events[owner].fields[index].type, written_type(written.type));
    });
  }
  limit_size(fields, kMaxTypeWords, concat('`', decl.name.text, '`'));
  reject_marks(decl.parameters, "", true);
  for (int32_t field = 0; field < std::ssize(fields); ++field) {
    declare_secret(decl.parameters[field].secrecy, {rel::SecretHolder::Event, owner, field}, decl.parameters, fields);
  }
}

void Declarer::declare_enum(const syntax::Decl& decl) {
  const auto owner = static_cast<int32_t>(program_.enums.size());
  const SymbolId enum_id = add_top_level(decl, SymbolKind::Enum, owner);
  Enum& declared = program_.enums.emplace_back(Enum{declaration_of(enum_id)});
  EnumScope& scope = session_.enum_scopes.emplace_back();
  reject_marks(decl.parameters, "a constant");
  std::vector<SymbolId> fields;
  for (const syntax::Field& written : decl.parameters) {
    fields.push_back(add_field(scope.fields, written, SymbolKind::EnumField, fields.size(), owner));
    declared.fields.push_back({declaration_of(fields.back()), session_.types.error()});
  }
  const EnumRows rows =
      decl.table.valid() ? enum_rows_in_table(decl).value_or(EnumRows{}) : written_enum_rows(decl, owner);
  set_type(enum_id, declared.type, session_.types.enumeration(owner, std::ssize(rows.members)));
  if (rows.members.empty()) {
    session_.declared[enum_id].is_broken = true;
    if (decl.table.valid()) return;
    session_.diagnostics.report(diag::kNoMembers, decl.name.span, decl.name.text)
        .note("it needs a first one, which is its zero value");
  }
  for (const syntax::Member& member : rows.members) {
    const SymbolId id =
        add_symbol(scope.members, member.name, member.doc, SymbolKind::Member, declared.members.size(), owner);
    session_.table.symbols[id].type = declared.type;
    declared.members.push_back(declaration_of(id));
  }
  for (size_t i = 0; i < fields.size(); ++i) declare_enum_values(decl, owner, i, fields[i], rows);
}

Declarer::EnumRows Declarer::written_enum_rows(const syntax::Decl& decl, int32_t owner) {
  const size_t fields = decl.parameters.size();
  std::vector<std::vector<CellValue>> table(fields, std::vector<CellValue>(decl.members.size()));
  for (size_t m = 0; m < decl.members.size(); ++m) {
    const syntax::Member& member = decl.members[m];
    if (fields == 0 && !member.arguments.empty()) {
      session_.diagnostics
          .report(diag::kArgumentCount, member.name.span, member.name.text, "0 arguments", member.arguments.size())
          .help("members that carry values of their own, as payloads, are the cases of a `union`");
      continue;
    }
    const std::vector<int32_t> targets =
        match_arguments(session_, member.name, member.arguments, session_.enum_scopes[owner].fields, fields);
    for (size_t i = 0; i < targets.size(); ++i) {
      if (targets[i] < 0) continue;
      table[targets[i]][m] = [this, value = member.arguments[i].value](const Type* type) {
        return constant(*value, type);
      };
    }
    if (std::find(targets.begin(), targets.end(), -1) != targets.end()) continue;
    for (size_t field = 0; field < fields; ++field) {
      const syntax::Field& written = decl.parameters[field];
      if (table[field][m] != nullptr || written.value != nullptr) continue;
      session_.diagnostics.report(diag::kMissingArgument, member.name.span, member.name.text, written.name.text)
          .label(written.name.span, "declared without a default");
      break;
    }
  }
  return {decl.members, std::move(table)};
}

void Declarer::declare_enum_values(const syntax::Decl& decl, int32_t owner, size_t field, SymbolId id,
                                   const EnumRows& rows) {
  const syntax::Field& written = decl.parameters[field];
  const std::string name = concat(decl.name.text, '.', written.name.text);
  const auto members = std::ssize(rows.members);
  session_.declared[id].task = session_.agenda.add(name, [this, &written, owner, field, id, members] {
    Constant& values = program_.enums[owner].fields[field];
    set_type(id, values.type, written_type(written.type));
    if (values.type->words * members <= kMaxRowWords) {
      values.value.resize(values.type->words * members);
    } else {
      session_.diagnostics.report(diag::kTypeTooLarge, written.name.span, "this field, over all members,",
                                  counted(kMaxRowWords, "scalar"));
    }
  });

  const auto fallback = std::make_shared<std::optional<Value>>();
  const Task fallback_task = session_.agenda.add(name, [this, &written, id, fallback] {
    if (written.value != nullptr) *fallback = constant(*written.value, session_.type_of(id, written.name.span));
  });
  std::vector<Task> cells;
  for (int64_t member = 0; member < members; ++member) {
    const syntax::Name& member_name = rows.members[member].name;
    const auto evaluate = [=, this, argument = rows.cells[field][member], where = member_name.span] {
      std::optional<Value> value;
      if (argument != nullptr) value = argument(session_.type_of(id, where));
      if (argument == nullptr && session_.need(fallback_task, where)) value = *fallback;
      if (!value) {
        session_.build.poison();
        return;
      }
      std::vector<Word>& values = program_.enums[owner].fields[field].value;
      std::copy(value->words.begin(), value->words.end(), values.begin() + member * value->type->words);
    };
    cells.push_back(
        session_.agenda.add(concat(decl.name.text, '.', member_name.text, '.', written.name.text), evaluate));
  }
  EnumScope& scope = session_.enum_scopes[owner];
  scope.whole_fields.push_back(session_.agenda.add(name, [this, cells] {
    for (const Task cell : cells) session_.need(cell, {});
  }));
  scope.cells.push_back(std::move(cells));
}

}  // namespace relc::sema

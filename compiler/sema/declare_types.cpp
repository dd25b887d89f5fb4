// Kinds, relations, records, events and enums: the declarations that have fields.
#include <algorithm>
#include <memory>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/declarations.h"
#include "compiler/sema/shapes.h"

namespace relc::sema {
namespace {

constexpr std::string_view kRecordCycleAdvice =
    "a record is a value, so it cannot hold itself; for a chain or a tree, use a `kind` and references";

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
  for (const syntax::Field& key : decl.parameters) declare_object_field(key, owner, true);
  for (const syntax::Field& field : decl.fields) {
    if (!field.is_formula) {
      declare_object_field(field, owner, false);
    } else if (field.value != nullptr) {
      Names& members = session_.object_scopes[owner].members;
      declare_formula(add_field(members, field, SymbolKind::Function, program_.functions.size(), owner),
                      FunctionKind::Formula, field.type, *field.value, field.span);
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
    const Type* type = written_type(written.type);
    set_type(id, program_.object_types[owner].fields[index].type, type);
    if (is_key && !failed(type)) check_key(written, type);
  });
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
  for (const syntax::Field& written : decl.fields) {
    const SymbolId field = add_field(scope.members, written, SymbolKind::RecordField, scope.fields.size(), owner);
    scope.fields.push_back(field);
    record.fields.push_back(declaration_of(field));
    const auto find_type = [this, &written, field] {
      const Type* type = written_type(written.type);
      session_.table.symbols[field].type = type;
    };
    session_.declared[field].task = session_.agenda.add(record.name, find_type, kRecordCycleAdvice);
  }
  session_.declared[id].task =
      session_.agenda.add(record.name, [this, &decl, id] { finish_record(decl, id); }, kRecordCycleAdvice);
}

/// The defaults are part of the type, since they are what every variable of it starts as.
void Declarer::finish_record(const syntax::Decl& decl, SymbolId id) {
  const int32_t owner = session_.symbol(id).index;
  const int64_t poisons = session_.build.poison_count();
  std::vector<Member> members;
  int64_t words = 0;
  int64_t leaves = 0;
  int32_t depth = 0;
  for (size_t i = 0; i < decl.fields.size(); ++i) {
    const syntax::Field& written = decl.fields[i];
    const Type* type = session_.type_of(session_.record_scopes[owner].fields[i], written.name.span);
    std::optional<Value> initial = written.value != nullptr ? constant(*written.value, type) : std::nullopt;
    members.push_back(
        {std::string(written.name.text), type, initial ? std::move(initial->words) : std::vector<Word>{}});
    words += type->words;
    leaves += std::ssize(type->leaves);
    depth = std::max(depth, type->depth);
  }
  if (session_.build.poison_count() != poisons) return;
  const std::string limit = words > kMaxTypeWords    ? counted(kMaxTypeWords, "scalar")
                            : leaves > kMaxLeaves    ? concat(kMaxLeaves, " fields, counting those of its records")
                            : depth >= kMaxTypeDepth ? concat(kMaxTypeDepth, " records and arrays inside one another")
                                                     : "";
  if (!limit.empty()) {
    session_.diagnostics.report(diag::kTypeTooLarge, decl.name.span, concat('`', decl.name.text, '`'), limit);
    return;
  }
  set_type(id, program_.records[owner].type, session_.types.record(owner, std::move(members)));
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
}

void Declarer::declare_enum(const syntax::Decl& decl) {
  const auto owner = static_cast<int32_t>(program_.enums.size());
  const SymbolId enum_id = add_top_level(decl, SymbolKind::Enum, owner);
  Enum& declared = program_.enums.emplace_back(Enum{declaration_of(enum_id)});
  set_type(enum_id, declared.type, session_.types.enumeration(owner, static_cast<int64_t>(decl.members.size())));
  if (decl.members.empty()) {
    session_.diagnostics.report(diag::kNoMembers, decl.name.span, decl.name.text)
        .note("it needs a first one, which is its zero value");
    session_.declared[enum_id].is_broken = true;
  }
  EnumScope& scope = session_.enum_scopes.emplace_back();
  for (const syntax::Member& member : decl.members) {
    const SymbolId id =
        add_symbol(scope.members, member.name, member.doc, SymbolKind::Member, declared.members.size(), owner);
    session_.table.symbols[id].type = declared.type;
    declared.members.push_back(declaration_of(id));
  }
  std::vector<SymbolId> fields;
  for (const syntax::Field& written : decl.parameters) {
    fields.push_back(add_field(scope.fields, written, SymbolKind::EnumField, fields.size(), owner));
    declared.fields.push_back({declaration_of(fields.back()), session_.types.error()});
  }
  const std::vector<std::vector<const syntax::Expr*>> arguments = member_arguments(decl, owner);
  for (size_t i = 0; i < fields.size(); ++i) declare_enum_values(decl, owner, i, fields[i], arguments[i]);
}

std::vector<std::vector<const syntax::Expr*>> Declarer::member_arguments(const syntax::Decl& decl, int32_t owner) {
  const size_t fields = decl.parameters.size();
  std::vector<std::vector<const syntax::Expr*>> table(fields, std::vector<const syntax::Expr*>(decl.members.size()));
  for (size_t m = 0; m < decl.members.size(); ++m) {
    const syntax::Member& member = decl.members[m];
    const std::vector<int32_t> targets =
        match_arguments(session_, member.name, member.arguments, session_.enum_scopes[owner].fields, fields);
    for (size_t i = 0; i < targets.size(); ++i) {
      if (targets[i] >= 0) table[targets[i]][m] = member.arguments[i].value;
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
  return table;
}

void Declarer::declare_enum_values(const syntax::Decl& decl, int32_t owner, size_t field, SymbolId id,
                                   const std::vector<const syntax::Expr*>& arguments) {
  const syntax::Field& written = decl.parameters[field];
  const std::string name = concat(decl.name.text, '.', written.name.text);
  const auto members = static_cast<int64_t>(arguments.size());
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
    const syntax::Name& member_name = decl.members[member].name;
    const auto evaluate = [=, this, argument = arguments[member], where = member_name.span] {
      std::optional<Value> value;
      if (argument != nullptr) value = constant(*argument, session_.type_of(id, where));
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

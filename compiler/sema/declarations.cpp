// Top-level names, constants and type aliases.
#include "compiler/sema/declarations.h"

#include <algorithm>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/renames.h"

namespace relc::sema {

void Declarer::declare_all() {
  for (const syntax::File& file : session_.module.files) {
    session_.has_list_types |= std::ranges::count(file.type_nodes, syntax::TypeKind::List, &syntax::Type::kind) > 0;
  }
  for (const syntax::Decl* decl : session_.module.declarations) {
    declare(*decl);
    declare_answers(decl->body);
  }
  find_imagine();
  add_built_in_functions();
  limit_size(globals_, kMaxRowWords, "the row of globals");
  rename_hidden_standard_names();
  check_renames(session_);
}

void Declarer::declare(const syntax::Decl& decl) {
  using enum syntax::DeclKind;
  if (decl.is_broken || decl.kind == Error) {
    if (!decl.name.empty()) session_.declared[add_top_level(decl, SymbolKind::Alias, 0)].is_broken = true;
    return;
  }
  switch (decl.kind) {
    case Const: declare_constant(decl); break;
    case Global: declare_global(decl); break;
    case Formula:
      declare_formula(add_top_level(decl, SymbolKind::Function, program_.functions.size()), FunctionKind::Formula,
                      decl.type, *decl.value, decl.span);
      program_.functions.back().is_public = decl.is_public;
      break;
    case Type: declare_alias(decl); break;
    case Enum: declare_enum(decl); break;
    case Record: declare_record(decl); break;
    case Init:
    case Test: declare_block(decl); break;
    case Kind:
    case Relation: declare_object_type(decl); break;
    case Fn: declare_function(decl, FunctionKind::Fn); break;
    case Transaction: declare_function(decl, FunctionKind::Transaction); break;
    case Action: declare_function(decl, FunctionKind::Action); break;
    case EndWhen: end_conditions_.push_back(declare_condition(decl)); break;
    case Invariant: invariants_.push_back(declare_condition(decl)); break;
    case Event: declare_event(decl); break;
    case Conserve: declare_conservation(decl); break;
    case Union: declare_union(decl); break;
    case Handler: declare_handler(decl); break;
    case Flow: declare_flow(decl); break;
    case Players: declare_players(decl); break;
    case Payoff: declare_payoff(decl); break;
    case Error:
    case Import:
    case Renamed: break;
  }
}

SymbolId Declarer::add_symbol(Names& names, const syntax::Name& name, const std::string& doc, SymbolKind kind,
                              size_t index, int32_t owner) {
  const SymbolId id = session_.add_symbol({.kind = kind,
                                           .name = std::string(name.text),
                                           .doc = doc,
                                           .name_span = name.span,
                                           .type = kind == SymbolKind::Event ? nullptr : session_.types.error(),
                                           .index = static_cast<int32_t>(index),
                                           .owner = owner});
  session_.declared.emplace_back();
  const auto [entry, is_new] = names.try_emplace(name.text, id);
  if (is_new) return id;
  const Symbol& first = session_.symbol(entry->second);
  Diagnostic& duplicate = session_.diagnostics.report(diag::kDuplicateName, name.span, name.text);
  duplicate.label(first.name_span, "first declared here");
  if (owner < 0 && kind == SymbolKind::Function && first.kind == kind) duplicate.note("there is no overloading");
  // A use may mean either one, so none can be judged.
  if (owner < 0) session_.declared[entry->second].is_broken = true;
  return id;
}

SymbolId Declarer::add_top_level(const syntax::Decl& decl, SymbolKind kind, size_t index) {
  Names& names = session_.is_standard(decl.span) ? session_.standard_names : session_.own_names;
  return add_symbol(names, decl.name, decl.doc, kind, index);
}

Declaration Declarer::declaration_of(SymbolId id) const {
  const Symbol& symbol = session_.symbol(id);
  return {symbol.name, symbol.doc, symbol.name_span};
}

void Declarer::set_type(SymbolId id, const Type*& target, const Type* type) {
  target = session_.table.symbols[id].type = type;
}

const Type* Declarer::written_type(const syntax::Type* written) {
  if (written == nullptr) return session_.build.poison();
  Function scratch;
  scratch.kind = FunctionKind::Internal;
  return CodeChecker(session_, scratch, {}).type(*written);
}

std::optional<Value> Declarer::constant(const syntax::Expr& written, const Type* wanted) {
  Function scratch;
  scratch.kind = FunctionKind::Internal;
  return CodeChecker(session_, scratch, {}).constant(written, wanted);
}

void Declarer::limit_size(const std::vector<SymbolId>& variables, int64_t limit, const std::string& what) {
  session_.agenda.add(what, [this, variables, limit, what] {
    int64_t words = 0;
    for (const SymbolId variable : variables) {
      const Span span = session_.symbol(variable).name_span;
      words += session_.type_of(variable, span)->words;
      if (words <= limit) continue;
      session_.diagnostics.report(diag::kTypeTooLarge, span, what, counted(limit, "scalar"));
      return;
    }
  });
}

void Declarer::declare_constant(const syntax::Decl& decl) {
  const size_t index = program_.constants.size();
  const SymbolId id = add_top_level(decl, SymbolKind::Constant, index);
  program_.constants.push_back({declaration_of(id), session_.types.error()});
  session_.declared[id].task = session_.agenda.add(session_.symbol(id).name, [this, &decl, id, index] {
    std::optional<Value> value = decl.table.valid()
                                     ? constant_in_table(decl)
                                     : constant(*decl.value, decl.type != nullptr ? written_type(decl.type) : nullptr);
    if (!value) return static_cast<void>(session_.build.poison());
    set_type(id, program_.constants[index].type, value->type);
    program_.constants[index].value = std::move(value->words);
  });
}

void Declarer::declare_alias(const syntax::Decl& decl) {
  const SymbolId id = add_top_level(decl, SymbolKind::Alias, 0);
  session_.declared[id].task = session_.agenda.add(session_.symbol(id).name, [this, &decl, id] {
    const Type* type = written_type(decl.type);
    session_.table.symbols[id].type = type;
  });
}

/// The console and the host find things by name, and must find the program's own, and none of the library's helpers.
void Declarer::rename_hidden_standard_names() {
  for (const auto& [name, id] : session_.standard_names) {
    if (!session_.own_names.contains(name) && !name.starts_with('_')) continue;
    const std::string qualified = concat("std.", name);
    const Symbol& hidden = session_.symbol(id);
    if (hidden.kind == SymbolKind::Function) {
      program_.functions[hidden.index].name = qualified;
      program_.functions[hidden.index].is_private = true;
    }
    if (hidden.kind == SymbolKind::Constant) program_.constants[hidden.index].name = qualified;
  }
}

}  // namespace relc::sema

// What all parts of the checker share: the program so far, its names, and the work still to do.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/sema/agenda.h"
#include "compiler/sema/builder.h"
#include "compiler/sema/check.h"
#include "compiler/sema/random_flow.h"
#include "compiler/syntax/csv.h"

namespace relc::sema {

/// An index into `SymbolTable::symbols`.
using SymbolId = int32_t;
inline constexpr SymbolId kNoSymbol = -1;

using Names = std::unordered_map<std::string_view, SymbolId>;

inline SymbolId find_in(const Names& names, std::string_view name) {
  const auto found = names.find(name);
  return found == names.end() ? kNoSymbol : found->second;
}

inline bool is_type(SymbolKind kind) {
  return kind == SymbolKind::Alias || kind == SymbolKind::Enum || kind == SymbolKind::Record ||
         kind == SymbolKind::Union || kind == SymbolKind::ObjectType;
}

/// What the checker keeps beside each symbol but a parameter or local.
struct Declared {
  Task task = -1;          ///< It finds the symbol's type, signature or constant value. -1 if nothing is left to find.
  bool is_broken = false;  ///< The declaration did not parse, so it may be anything.
};

struct EnumScope {
  Names members;
  Names fields;
  /// For each field, the task that evaluates each member's value, and the one that needs them all.
  std::vector<std::vector<Task>> cells;
  std::vector<Task> whole_fields;
};

/// What a kind, relation or record declares.
struct FieldScope {
  Names members;                 ///< Keys, fields and formulas.
  std::vector<SymbolId> fields;  ///< The keys and fields, in order.
};

struct UnionScope {
  Names cases;
  std::vector<FieldScope> fields;  ///< Of each case.
};

/// What is known of a function together with all that it calls, once `task` has succeeded.
struct Summary {
  Task task = -1;
  int32_t depth = 1;
  bool reads_world = false;
  RandomEffects random;
};

class Session {
 public:
  Session(const syntax::Module& module, const ConstantEvaluator& evaluate, Program& program, Diagnostics& output);

  /// Runs every task, and then hands over the diagnostics.
  void run();
  /// Whether `task` has succeeded. If not, the running task fails too, or is tried again.
  bool need(Task task, Span where);
  /// The `Error` type if it is not known.
  const Type* type_of(SymbolId symbol, Span where);

  const Symbol& symbol(SymbolId id) const { return table.symbols[id]; }
  SymbolId add_symbol(Symbol symbol);
  /// The word of a `text`.
  Word intern(const std::string& string);
  /// The `Error` type if the game has none, after reporting that `user`, such as "`by`", needs them.
  const Type* player_type(std::string_view user, Span where);
  void note_use(SymbolId symbol, Span where) { table.uses.push_back({where, symbol}); }
  bool is_standard(Span span) const { return program.sources->file(span.file).is_standard_library; }

  /// The top-level symbol that `name` means where it is written, looking past any that `fits` turns down.
  SymbolId find_declared(const syntax::Name& name, const std::function<bool(SymbolId)>& fits = nullptr) const;
  /// Like `find_declared`, but notes the use or reports that there is no `wanted`, such as "a kind".
  SymbolId resolve(const syntax::Name& name, std::string_view wanted, const std::function<bool(SymbolId)>& fits);
  /// Such as "a global" or "an action".
  std::string_view describe(SymbolId id) const;
  /// Reports that `name` means `found` where `wanted`, such as "a type", is needed.
  Diagnostic& report_wrong_sort(const syntax::Name& name, SymbolId found, std::string_view wanted);
  /// Reports that there is no `sort`, such as "type", of this name. It suggests one of `others`, or a top-level name
  /// that `fits`. Null if the name may be in text that was skipped.
  Diagnostic* report_unknown(const syntax::Name& name, std::string_view sort, const std::function<bool(SymbolId)>& fits,
                             std::vector<std::string_view> others = {});
  /// Reports that `owner` has no `sort`, such as "field", of this name among `members`.
  Diagnostic& report_unknown_member(const syntax::Name& name, std::string_view owner, std::string_view sort,
                                    const Names& members);

  const syntax::Module& module;
  const ConstantEvaluator& evaluate;
  Program& program;
  TypeTable& types;
  /// Those of the running task, which are dropped if it has to be tried again.
  Diagnostics diagnostics;
  Builder build;
  Agenda agenda;

  syntax::CellParser cells;
  bool has_list_types = false;  ///< Whether the source has one anywhere.
  SymbolTable table;
  std::vector<Declared> declared;
  Names own_names;
  Names standard_names;
  std::vector<EnumScope> enum_scopes;
  std::vector<FieldScope> object_scopes;
  std::vector<FieldScope> record_scopes;
  std::vector<UnionScope> union_scopes;
  SymbolId players = kNoSymbol;  ///< Its type is theirs.
  std::vector<std::vector<SymbolId>> event_fields;
  std::vector<Summary> summaries;  ///< One for each function.

 private:
  bool attempt(const std::function<void()>& work);
  void keep_diagnostics();
  bool may_suggest();
  bool advise_on_name(Diagnostic& diagnostic, const syntax::Name& name, std::string_view sort) const;

  Diagnostics& output_;
  int suggestions_ = 0;
  std::unordered_map<std::string, Word> strings_ = {{"", 0}};
};

}  // namespace relc::sema

// Gives each declaration its index in the program, its name, and the tasks that check it.
#pragma once

#include <string>
#include <vector>

#include "compiler/sema/code_checker.h"

namespace relc::sema {

class Declarer {
 public:
  explicit Declarer(Session& session) : session_(session), program_(session.program) {}

  /// The tasks refer to this object, so it must live until they have run.
  void declare_all();

 private:
  // declarations.cpp
  void declare(const syntax::Decl& decl);
  /// Adds a symbol, and enters it in `names`.
  SymbolId add_symbol(Names& names, const syntax::Name& name, const std::string& doc, SymbolKind kind, size_t index,
                      int32_t owner = -1);
  SymbolId add_top_level(const syntax::Decl& decl, SymbolKind kind, size_t index);
  Declaration declaration_of(SymbolId id) const;
  void set_type(SymbolId id, const Type*& target, const Type* type);
  /// Checks a type or a constant that is in no function.
  const Type* written_type(const syntax::Type* written);
  std::optional<Value> constant(const syntax::Expr& written, const Type* wanted);
  /// Reports it if the variables have more than `limit` scalars together.
  void limit_size(const std::vector<SymbolId>& variables, int64_t limit, const std::string& what);
  void declare_constant(const syntax::Decl& decl);
  void declare_alias(const syntax::Decl& decl);
  void rename_hidden_standard_names();

  // declare_types.cpp
  SymbolId add_field(Names& names, const syntax::Field& written, SymbolKind kind, size_t index, int32_t owner);
  void declare_object_type(const syntax::Decl& decl);
  void declare_object_field(const syntax::Field& written, int32_t owner, bool is_key);
  void check_key(const syntax::Field& written, const Type* type);
  void declare_record(const syntax::Decl& decl);
  void finish_record(const syntax::Decl& decl, SymbolId id);
  void declare_event(const syntax::Decl& decl);
  void declare_enum(const syntax::Decl& decl);
  /// For each field, each member's argument, or null.
  std::vector<std::vector<const syntax::Expr*>> member_arguments(const syntax::Decl& decl, int32_t owner);
  void declare_enum_values(const syntax::Decl& decl, int32_t owner, size_t field, SymbolId id,
                           const std::vector<const syntax::Expr*>& arguments);

  // declare_functions.cpp
  int32_t add_function(FunctionKind kind, Declaration declaration, Span span, const Type* result);
  /// Adds the tasks for a body. `check` gives its statements.
  Task add_body(int32_t function, const std::string& name, Setting setting, std::function<Block(CodeChecker&)> check,
                std::string_view advice = {});
  /// The body that returns `value`, which gives the function its result type if `infers`.
  Block short_body(CodeChecker& checker, SymbolId id, const syntax::Expr& value, bool infers);
  void declare_function(const syntax::Decl& decl, FunctionKind kind);
  void check_signature(const syntax::Decl& decl, SymbolId id);
  void check_parameter(const syntax::Field& written, Function& function, size_t position);
  void declare_formula(SymbolId id, FunctionKind kind, const syntax::Type* type, const syntax::Expr& value, Span span);
  void declare_global(const syntax::Decl& decl);
  void declare_block(const syntax::Decl& decl);
  int32_t declare_condition(const syntax::Decl& decl);
  void declare_conservation(const syntax::Decl& decl);
  void add_built_in_functions();

  Session& session_;
  Program& program_;
  std::vector<SymbolId> globals_;
  std::vector<int32_t> initialisers_;
  std::vector<int32_t> end_conditions_;
  std::vector<int32_t> invariants_;
};

}  // namespace relc::sema

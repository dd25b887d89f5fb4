// Gives each declaration its index in the program, its name, and the tasks that check it.
#pragma once

#include <string>
#include <vector>

#include "compiler/sema/code_checker.h"
#include "compiler/sema/tables.h"

namespace relc::sema {

class Declarer {
 public:
  explicit Declarer(Session& session) : session_(session), program_(session.program) {}

  /// The tasks refer to this object, so it must live until they have run.
  void declare_all();

 private:
  /// Evaluates one member's value for one field. It is empty where the field's default stands.
  using CellValue = std::function<std::optional<Value>(const Type*)>;
  struct EnumRows {
    std::vector<syntax::Member> members;
    std::vector<std::vector<CellValue>> cells;  ///< By field, and then by member.
  };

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
  /// Gives the names that they are declared under.
  std::vector<Declaration> declare_members(const std::vector<syntax::Field>& fields, SymbolKind kind, SymbolId owner,
                                           FieldScope& scope);
  void add_members(const std::vector<syntax::Field>& fields, const FieldScope& scope, const std::string& prefix,
                   std::vector<Member>& members);
  bool is_small_enough(const syntax::Decl& decl, const std::vector<Member>& members);
  void declare_union(const syntax::Decl& decl);
  /// Reports it if the world would hold text.
  const Type* stored_type(const Type* type, const syntax::Name& name);
  void declare_event(const syntax::Decl& decl);
  void declare_enum(const syntax::Decl& decl);
  EnumRows written_enum_rows(const syntax::Decl& decl, int32_t owner);
  void declare_enum_values(const syntax::Decl& decl, int32_t owner, size_t field, SymbolId id, const EnumRows& rows);

  // declare_tables.cpp
  std::optional<EnumRows> enum_rows_in_table(const syntax::Decl& decl);
  const Type* table_type(const syntax::Decl& decl, const syntax::Type& written, const Type* element, int64_t count,
                         std::string_view noun);
  std::optional<Value> records_in_table(const syntax::Decl& decl, const Type* record);
  std::optional<Value> grid_in_table(const syntax::Decl& decl, const syntax::Type& written_row);
  std::optional<Value> constant_in_table(const syntax::Decl& decl);

  // declare_course.cpp
  void declare_players(const syntax::Decl& decl);
  void declare_payoff(const syntax::Decl& decl);
  void declare_flow(const syntax::Decl& decl);
  void declare_handler(const syntax::Decl& decl);
  void declare_answers(const syntax::Block& body);
  void declare_answer(const syntax::Arm& arm);
  /// A pure function with the parameters `written` and some more, whose types are yet to be set.
  int32_t add_helper(const std::string& name, Span span, const std::vector<syntax::Field>& written, size_t extra);
  void declare_mover(const syntax::Decl& decl, int32_t action, Task signature);
  /// `variables` are the symbols of all the event's fields, of the one global or field, or none for a move.
  void declare_secret(const syntax::Secrecy& secrecy, rel::SecretInfo secret, const std::vector<syntax::Field>& written,
                      const std::vector<SymbolId>& variables, Task signature = -1);
  void declare_secret_parameters(const std::vector<syntax::Field>& parameters, int32_t function, Task signature);
  /// Reports any `secret` or `var` on fields that cannot have one. `what` is such as "a key".
  void reject_marks(const std::vector<syntax::Field>& fields, std::string_view what, bool takes_secret = false);
  void find_imagine();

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
  std::deque<Table> tables_;
  std::deque<std::string> names_;  ///< Those of members that come from tables.
  /// The first `flow`, to point at if there is another.
  Span flow_;
};

}  // namespace relc::sema

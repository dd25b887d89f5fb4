// Checks the types, expressions and statements of one declaration. Each group of methods has a file, named beside it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/sema/session.h"

namespace relc::sema {

/// Where the code stands, and so what it may do.
struct Setting {
  std::string_view pure_as;         ///< Such as "a formula". Empty if the code may change the world.
  int32_t initialised_global = -1;  ///< It may name only the globals before this one.
  bool is_end_condition = false;
  bool is_cell = false;          ///< In a table, where a member or a case needs no type before it.
  std::string_view no_edits_as;  ///< Such as "a `where`", if the code may not even edit its own lists.
};

struct Value {
  const Type* type = nullptr;
  std::vector<Word> words;
};

/// Which of `fields`, the symbols among `members`, each argument of a `spawn`, `link`, record or enum member is for; or
/// -1.
std::vector<int32_t> match_arguments(Session& session, const syntax::Name& callee,
                                     const std::vector<syntax::Argument>& arguments, const Names& members,
                                     size_t fields);

/// `code` as written, with one space for each line break and the blanks and comments around it.
std::string on_one_line(std::string_view code);

/// The expression inside any parentheses.
const syntax::Expr& ungrouped(const syntax::Expr& expr);

class CodeChecker {
 public:
  /// Locals are added to `function`, after its parameters.
  CodeChecker(Session& session, Function& function, Setting setting);

  // scopes.cpp
  /// Makes the function's parameters visible.
  void declare_parameters(const std::vector<syntax::Field>& parameters);
  /// Gives a type and a name to a parameter that the source does not declare.
  void name_parameter(int32_t local, std::string_view name, const Type* type);

  // constants.cpp
  const Type* type(const syntax::Type& written);
  /// An array or list type, with `element` in place of the one that is written.
  const Type* sequence_type(const syntax::Type& written, const Type* element);
  /// Evaluates `written` for a variable of type `wanted`, or if that is null, in its own type.
  std::optional<Value> constant(const syntax::Expr& written, const Type* wanted);

  // expressions.cpp
  const Expr* value(const syntax::Expr& written);
  const Expr* condition(const syntax::Expr& written) { return build_.condition(value(written)); }

  // lists.cpp
  /// For a variable of type `wanted`, which is declared at `declared` if that is valid.
  const Expr* value_as(const syntax::Expr& written, const Type* wanted, Span declared = {});

  // matching.cpp
  /// The `where` of an arm or a handler.
  const Expr* guard(const syntax::Expr& written);

  // statements.cpp
  Block block(const syntax::Block& written);

 private:
  enum class LocalKind : uint8_t { Parameter, Let, Var, Loop };
  struct Variable {
    int32_t local = -1;
    SymbolId symbol = kNoSymbol;
  };
  /// Locals declared while it lives are visible until it ends.
  class Scope {
   public:
    Scope(CodeChecker& checker, Span span) : checker_(checker), span_(span), size_(checker.declared_.size()) {}
    Scope(const Scope&) = delete;
    ~Scope();

   private:
    CodeChecker& checker_;
    Span span_;
    size_t size_;
  };
  /// Code checked while it lives may not edit a list or pass a `var`; and unless `is_pure` is false, must be pure.
  class Purity {
   public:
    Purity(CodeChecker& checker, std::string_view as, bool is_pure = true);
    Purity(const Purity&) = delete;
    ~Purity() { setting_ = before_; }

   private:
    Setting& setting_;
    Setting before_;
  };
  /// Checks values of which one will be chosen, or that go in one array, and gives them one type.
  class Alternatives {
   public:
    /// `wanted` is the type that they are for, or null.
    Alternatives(CodeChecker& checker, const Type* wanted) : checker_(checker), wanted_(wanted) {}

    void add(const syntax::Expr& written);
    /// `what` names them in an error.
    const Type* finish(std::string_view what, Span at);

    Exprs values;

   private:
    CodeChecker& checker_;
    const Type* wanted_;
    std::vector<std::pair<size_t, const syntax::Expr*>> empty_lists_;  ///< They wait for another to give the type.
  };
  class Coverage;
  struct ApplyEntry;

  // scopes.cpp
  int32_t add_temporary(const Type* type, Span span);
  int32_t declare_local(const syntax::Name& name, const Type* type, LocalKind kind);
  void make_visible(const syntax::Name& name, int32_t local, LocalKind kind);
  const Expr* read_local(int32_t local, Origin origin);
  /// The local, or the member of `self`, that hides any top-level `name`.
  SymbolId find_inner(std::string_view name) const;
  const Expr* name(const syntax::Expr& written);
  const Expr* declared_value(const syntax::Expr& written, SymbolId id);
  const Expr* global(const syntax::Expr& written, SymbolId id);
  /// Null if there is none of this name.
  const Expr* builtin_value(const syntax::Expr& written);
  bool is_unknown_name(const syntax::Expr& written);
  /// As `Session::report_unknown`.
  Diagnostic* report_unknown_value(const syntax::Name& name);
  /// The type that `written` names, if it is a declared type's name that nothing hides; otherwise null.
  const Type* type_in_expression(const syntax::Expr& written);
  /// Reports it if the code must be pure. `action` is such as "erase an object".
  void require_effects(Span span, std::string_view action);

  /// Reports it if the code may not edit a list or pass a `var`.
  void require_edits(Span span);

  // constants.cpp
  const Type* named_type(const syntax::Name& name);
  const Type* builtin_type(BuiltinType which);
  const Type* range_type(const syntax::Expr& range);
  const Type* array_type(const Type* element, const syntax::Expr& length, Span span);
  std::optional<int64_t> constant_int(const syntax::Expr& written);
  /// The word of a scalar that is a literal or the name of a constant.
  std::optional<Word> known_word(const Expr& expr) const;
  bool is_constant(const Expr& expr, int32_t first_own_local);
  std::optional<std::vector<Word>> run(const Expr& expr, bool has_locals);

  // expressions.cpp
  /// Like `value`, but it may be the call of a transaction that returns nothing.
  const Expr* expression(const syntax::Expr& written);
  const Expr* not_a_value(const syntax::Expr& written);
  const Expr* field(const syntax::Expr& written);
  const Expr* enum_member(const syntax::Expr& written, const Type* type);
  const Expr* enum_field(const syntax::Expr& written, const Expr* member);
  const Expr* object_field(const syntax::Expr& written, const Expr* object);
  const Expr* read_member(const syntax::Expr& written, const Expr* object, SymbolId id);
  const Expr* record_field(const syntax::Expr& written, const Expr* record);
  const Expr* vector_component(const syntax::Expr& written, const Expr* vector);
  const Expr* element(const syntax::Expr& written);
  const Expr* type_test(const syntax::Expr& written);
  // Each `wanted` is the type that the value, or each element, is for. It is null unless that decides its type.
  const Expr* choice(const syntax::Expr& written, const Type* wanted = nullptr);
  const Expr* array_of(const syntax::Expr& written, const Type* wanted = nullptr);
  const Expr* array_fill(const syntax::Expr& written, const Type* wanted = nullptr);
  const Expr* array_for(const syntax::Expr& written, const Type* wanted = nullptr);

  // lists.cpp
  /// What `written` is when it is for `wanted`, which decides its type; or null if it has a type of its own.
  const Expr* directed(const syntax::Expr& written, const Type* wanted);
  /// Like `Builder::coerce`, but it also makes lists.
  const Expr* convert(const Expr* value, const Type* wanted, Span declared = {});
  const Expr* collect(const syntax::Expr& written, const Type* list);
  const Expr* collect_source(Clause only, const Type* element, const Type* list, Origin origin);
  const Expr* list_edit(const syntax::Expr& written, const Expr* place, Edit edit);
  const Expr* method(const syntax::Expr& written);
  /// The two sides of `==` or `!=`. If one is a list, they become lists of one type.
  /// Whether it is an `[… for …]` of a form that no array has.
  bool makes_only_lists(const syntax::Expr& written);
  Exprs compared(const syntax::Expr& written);

  // matching.cpp
  /// The case of a union that `name` is, or -1 after an error.
  int32_t find_case(const syntax::Name& name, const Type* type);
  const Expr* union_value(const syntax::Expr& written, const Type* type);
  const Expr* case_test(const syntax::Expr& written, const Expr* subject, const Type* type);
  const Expr* match_subject(const syntax::Expr& written);
  Alternative pattern_of(const syntax::Expr& written, const Type* subject);
  Alternative case_pattern(const syntax::Expr& written, const Type* subject);
  /// Declares its names in the present scope.
  ArmTest arm_test(const syntax::Arm& written, const Expr* subject, Coverage& coverage);
  void need_coverage(const Expr* subject, const Coverage& coverage, Span at);
  const Expr* match_expression(const syntax::Expr& written, const Type* wanted = nullptr);
  const Stmt* match_statement(const syntax::Stmt& written);
  const Stmt* ask(const syntax::Stmt& written);

  // operators.cpp
  const Expr* unary(const syntax::Expr& written);
  const Expr* binary(syntax::Operator op, const Expr* left, const Expr* right, Origin origin);
  /// `op` element by element. `word` is how it is written.
  const Expr* arithmetic(BinaryOperator op, std::string_view word, Exprs operands, Origin origin);
  const Expr* comparison(Comparison op, std::string_view word, Exprs operands, Origin origin);
  const Expr* bitwise(BinaryOperator op, std::string_view word, Exprs operands, Origin origin);
  /// Widens numbers, or arrays of them, for an operation on each element. Gives the type of its result.
  const Type* unify_numbers(std::string_view word, Exprs& operands, Span at);
  /// Like `unify_numbers`, for an operation that only compares, and so also takes enums.
  const Type* unify_ordered(std::string_view word, Exprs& operands, Span at);
  /// Widens single ints and bools to ints, or with `keeps_bools`, to their common type.
  const Type* unify_integers(std::string_view word, Exprs& operands, Span at, bool keeps_bools = false);
  const Expr* matrix_product(Exprs operands, Origin origin);
  const Expr* coalesce(Exprs operands, Origin origin);
  void warn_of_zero_quotient(const Expr& quotient);
  /// Whether no operand failed and `fits` each one's type. `wanted` is such as "numbers".
  bool accepts(std::string_view word, const Exprs& operands, bool (*fits)(const Type*), std::string_view wanted);

  // calls.cpp
  const Expr* call(const syntax::Expr& written);
  SymbolId find_callable(const syntax::Name& name);
  /// The relation that a call with a `_` among its arguments names, or `kNoSymbol`.
  SymbolId pattern_relation(const syntax::Expr& written);
  const Expr* call_function(const syntax::Expr& written, SymbolId id);
  const Expr* argument_for(const syntax::Argument& written, const Function& callee, size_t position);
  const Expr* not_callable(const syntax::Expr& written);
  const Expr* attempt(const syntax::Expr& written);
  const Expr* lookup(const syntax::Expr& written, SymbolId id);
  const Expr* creation(const syntax::Expr& written);
  const Expr* record_of(const syntax::Expr& written, const Type* type);
  /// The arguments, given by position and then by name, for the fields of `scope`. Empty after an error.
  std::optional<std::vector<FieldValue>> field_values(const syntax::Expr& written, const FieldScope& scope);
  bool has_its_keys(const syntax::Expr& written, const ObjectType& relation, const std::vector<FieldValue>& fields);
  const Stmt* emit(const syntax::Stmt& written);
  /// Reports named arguments, and a count outside `least..=most`.
  bool has_positional_arguments(const syntax::Expr& written, size_t least, size_t most, Span declared = {},
                                bool takes_vars = false);
  /// The arguments for these keys or event fields. With `takes_placeholders`, a `_` gives null. Empty after a wrong
  /// count.
  std::optional<Exprs> arguments(const syntax::Expr& written, SymbolId callee, const std::vector<SymbolId>& fields,
                                 bool takes_placeholders);
  /// Checks the arguments of a call that is itself wrong, for the sake of their own errors.
  const Expr* abandon(const syntax::Expr& written);

  // builtin_calls.cpp
  /// Null if there is none of this name.
  const Expr* builtin_call(const syntax::Expr& written);
  const Expr* builtin_function(const BuiltinFunction& row, Exprs arguments, Origin origin);
  const Expr* power(Exprs arguments, Origin origin);

  // aggregates.cpp
  /// `user` is what runs over it, for an error.
  Clause source(const syntax::Expr& written, const Type*& element, std::string_view user = "a loop");
  /// Which it is, if `written` calls `reversed` or `reachable` and the program has no such function.
  std::optional<BuiltinSource> builtin_source(const syntax::Expr& written);
  Source plain_source(const syntax::Expr& written, const Type*& element, std::string_view user);
  Source range_source(const syntax::Expr& written, const Type*& element, bool takes_fixed);
  Source reachable(const syntax::Expr& written, const Type*& element);
  Exprs keys(const syntax::Expr& written, int32_t local);
  /// Every value of an enum, range or object type.
  Source type_source(const Type* type, Span span);
  /// Its relation is -1 after an error.
  source::Pattern pattern(const syntax::Expr& written, SymbolId id);
  /// Declares its variable in the present scope.
  Clause clause(const syntax::Clause& written);
  const Expr* aggregate(const syntax::Expr& written, Aggregate which);
  const Expr* short_aggregate(const syntax::Expr& written, Aggregate which);
  const Expr* finish_aggregate(const syntax::Expr& written, Aggregate which, const Expr* element,
                               std::vector<Clause> clauses);

  // statements.cpp
  void statement(const syntax::Stmt& written, Block& out);
  const Stmt* let(const syntax::Stmt& written);
  const Stmt* branch(const syntax::Stmt& written);
  const Stmt* loop(const syntax::Stmt& written);
  const Stmt* jump(const syntax::Stmt& written);
  const Stmt* return_statement(const syntax::Stmt& written);
  const Stmt* erase(const syntax::Stmt& written);
  const Stmt* evaluate(const syntax::Stmt& written);

  // places.cpp
  /// The declared type of `place`, after reporting why it cannot be assigned, if so.
  const Type* assignable(const Expr& place, Span* declared = nullptr);
  const Type* assignable_root(const Expr& root, Span span, Span& declared);
  const Stmt* assign_to_unknown(const syntax::Stmt& written);
  const Stmt* assign(const syntax::Stmt& written);
  const Stmt* update(const syntax::Stmt& written);

  // messages.cpp
  const Stmt* print(const syntax::Stmt& written);
  const Stmt* require(const syntax::Stmt& written);
  Message message(const syntax::Text& written);
  void expect(const syntax::Expr& written, Span span, Block& out);
  const Stmt* expect_fault(const syntax::Stmt& written);

  // apply.cpp
  void apply(const syntax::Stmt& written, Block& out);
  /// False unless the matrix is a power that is not a constant.
  bool apply_power(const syntax::Stmt& written, Block& out);
  bool has_placeholder(const syntax::Expr& written);
  ApplyEntry apply_entry(const syntax::Expr& written, stmt::Apply& apply);
  bool fits_entries(const syntax::Stmt& written, const Type* matrix);
  void apply_row(const Value& matrix, size_t row, std::vector<ApplyEntry>& entries, stmt::Apply& apply, Span span);
  const Expr* row_value(const Value& matrix, size_t row, std::vector<ApplyEntry>& entries, Span span);
  const Expr* formula_entry(const syntax::Expr& written, const Expr* sum);

  Session& session_;
  Program& program_;
  TypeTable& types_;
  Builder& build_;
  Diagnostics& diagnostics_;
  Function& function_;
  Setting setting_;
  std::unordered_map<std::string_view, Variable> visible_;
  std::vector<std::string_view> declared_;      ///< The keys of `visible_`, oldest first.
  std::vector<LocalKind> local_kinds_;          ///< One for each local.
  std::vector<std::string_view> shared_names_;  ///< Those that the earlier alternatives of a pattern have bound.
  int loop_depth_ = 0;
  const Expr* placeholder_ = nullptr;  ///< What `_` stands for, in a formula entry.
};

}  // namespace relc::sema

// The state shared by the files that generate one function's IR.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "compiler/ir/builder.h"
#include "compiler/plan/storage_plan.h"

namespace relc::generate {

using ir::Node;
using ir::Op;
using ir::Space;
using ir::Ty;
using rel::Cause;

/// Where a value lives: in a variable, or in words `offset` onwards of a slot.
struct Place {
  const Type* type = nullptr;
  ir::Slot slot;
  Node* variable = nullptr;
  Node* filler = nullptr;  ///< For an array that is one word throughout, and is stored nowhere.
  Node* offset = nullptr;
  Node* object = nullptr;  ///< For a field: the object's ID, and its row when it was last looked up.
  Node* row = nullptr;
  ir::Range range;          ///< Of each word.
  bool is_mutable = false;  ///< Whether it is, or is part of, a `var`.
};

/// A scalar, or a view of an array. A view is not a copy: see `Generator::own`.
struct Value {
  Node* scalar = nullptr;
  Place array;
};

/// What all the functions of a module share.
struct ModuleGenerator {
  const StoragePlan& plan;
  bool inline_calls;
  ir::Module& module;
  std::map<int32_t, ir::Function*> out_of_line;
  std::map<const Constant*, Place> constants;
};

class Generator {
 public:
  Generator(ModuleGenerator& shared, ir::Function& function)
      : shared_(shared), plan_(shared.plan), program_(shared.plan.program()), ir_(function, function.body) {}

  void entry(ir::EntryPoint point);

 private:
  using Exprs = std::span<const Expr* const>;
  using Action = std::function<void()>;

  struct LoopExits {
    Node* done;
    Node* next;
  };
  /// One activation of a source function.
  struct Frame {
    const Function* function = nullptr;
    std::vector<Value> values;  ///< Of the locals that never change.
    std::vector<Place> places;  ///< Of the `var`s.
    Place result;
    Node* done = nullptr;
    std::vector<LoopExits> loops;
  };
  /// Who answers for a bad argument.
  enum class Caller : uint8_t { Plain, Trying, Outside };

  // values.cpp
  static Ty type_of(const Type* type);
  rel::Site site(Cause cause, Span span, int32_t text = 0) const;
  Node* literal(const Type* type, Word word);
  Place place_in(ir::Slot slot, const Type* type);
  Place temporary(const Type* type, std::string_view name = {});
  Place data(const Type* type, std::vector<Word> words);
  Place constant_table(const Constant& constant);
  Place element(const Place& array, const Type* type, Node* index);
  Node* load(const Place& place, Node* index);
  void store(const Place& place, Node* index, Node* word);
  Node* word_at(const Value& value, Node* index);
  Value read(const Place& place);
  void write(const Place& place, const Value& value);
  void write_constant(const Place& place, const std::vector<Word>& words);
  Value copy(const Value& value);
  Value own(const Value& value);
  void each_index(int64_t count, const std::function<void(Node*)>& body);
  Value build(const Type* type, const std::function<Node*(Node*)>& word);
  void check_range(const Value& value, const Type* type, rel::Site failure, bool from_outside = false);
  Node* outgoing_word(const Value& value, const Type* type, Node* index);

  // expressions.cpp
  Value evaluate(const Expr& expr, Node* gap = nullptr);
  Node* scalar(const Expr& expr) { return evaluate(expr).scalar; }
  std::vector<Value> evaluate_all(Exprs exprs);
  Node* checked_index(const Expr& access);
  Value element_of(const Expr& expr, Node* gap);
  Value enum_field(const Expr& expr, Node* gap);
  Value short_circuit(const Expr& expr);
  Value choice(const Expr& expr);
  Value coalesce(const Expr& expr);
  Value array_fill(const Expr& expr);
  Value array_of(const Expr& expr);
  Value array_for(const Expr& expr);

  // arithmetic.cpp
  Value conversion(const Expr& expr, Node* gap);
  Node* convert(Node* value, const Type* from, const Type* to, Span at);
  Value operation(const Expr& expr);
  Value equality(const Expr& expr, const std::vector<Value>& operands);
  Value matrix_product(const Expr& expr, const std::vector<Value>& operands);
  Node* scalar_operation(Operator op, TypeKind kind, const std::vector<Node*>& operands, Span at);
  Node* checked(Op op, Node* a, Node* b, Span at);
  Node* checked_helper(std::string_view overflows, std::string_view helper, Node* a, Node* b, Span at);
  Node* multiply(TypeKind kind, Node* a, Node* b, Span at);
  Node* divide(Operator op, TypeKind kind, Node* a, Node* b, Span at);
  Node* extreme(Operator op, Node* a, Node* b);
  Node* round_to_int(Operator op, TypeKind kind, Node* value, Span at);
  Node* root(TypeKind kind, Node* value, Span at);
  Node* power(TypeKind kind, Node* base, Node* exponent, Span at);
  Node* draw(Node* count, bool may_be_all = false);

  // objects.cpp
  Node* row_of(int32_t table, Node* id) { return ir_.emit(Op::Row, Ty::I64, {Space::Table, table}, {id}); }
  Node* id_of(int32_t table, Node* row) { return ir_.emit(Op::IdOf, Ty::I64, {Space::Table, table}, {row}); }
  Node* alive(Node* id, const Type* type);
  Node* validated(Node* id, int32_t table);
  Node* is_some(Node* id, const Type* type) { return ir_.not_zero(alive(id, type)); }
  void need(Node* present, Span at, Node* gap);
  Place field_of(int32_t table, int32_t field, Node* row);
  Place field_place(const Expr& expr, Node* gap);
  void find_again(Place& place, Span at);
  Node* find_fact(int32_t relation, const std::vector<Value>& keys);
  void fill_fields(const Expr& expr, const std::vector<Value>& values, Node* row, bool is_new);
  Value make_object(const Expr& expr);
  void erase(Node* id, const Type* type, Span at);

  // loops.cpp
  void iterate(const Clause& clause, const Action& body);
  void iterate_all(std::span<const Clause> clauses, const Action& body);
  void iterate_range(const Clause& clause, const std::function<void(Node*)>& turn);
  void iterate_rows(const Clause& clause, const std::function<void(Node*)>& turn);
  void loop_statement(const Stmt& stmt);

  // aggregates.cpp
  Value aggregate(const Expr& expr, Node* gap);
  Value sum(const Expr& expr, Node* gap);
  Value count(const Expr& expr, Node* gap);
  Value quantifier(const Expr& expr, Node* gap);
  Value extreme_integer(const Expr& expr, Node* gap);
  Value pick(const Expr& expr, Node* gap);
  Value random_in_range(const Expr& expr, Node* gap);
  Value random_element(const Expr& expr, Node* gap);
  void fold(const Expr& expr, Node* gap, const Action& body);
  void need_element(Node* has_element, const Expr& expr, Node* gap);
  void without_element(const Expr& expr, Node* gap, const Place& result);

  // statements.cpp
  void block(const Block& statements);
  void statement(const Stmt& stmt);
  void bind(int32_t local, const Value& value);
  void declare(const Stmt& stmt);
  Place find_place(const Expr& expr);
  void commit_store(Place place, const Value& value, const Stmt& stmt, int64_t step);
  void assign(const Stmt& stmt);
  void update(const Stmt& stmt);
  void apply(const Stmt& stmt);
  void require(const Stmt& stmt, Cause cause);
  void message_holes(const Stmt& stmt);
  void output(const Stmt& stmt);
  void expect_fault(const Stmt& stmt);

  // calls.cpp
  Node* atomic(ir::Scope scope, const Action& body);
  Value call(const Expr& expr, Node* gap);
  Value attempt(const Expr& expr);
  std::vector<Value> arguments(const Expr& expr);
  void admit(const Function& callee, const std::vector<Value>& values, Caller caller, Span at, bool check_ended);
  Value invoke(int32_t function, const std::vector<Value>& values);
  Value expand(const Function& callee, const std::vector<Value>& values);
  ir::Function& out_of_line(int32_t function);
  void define(int32_t function);
  void check_invariants_in_test(const Function& callee);
  std::vector<Value> entry_arguments(const Function& callee, Place& words);

  ModuleGenerator& shared_;
  const StoragePlan& plan_;
  const Program& program_;
  ir::Builder ir_;
  Frame* frame_ = nullptr;
  Node* quiet_ = nullptr;  ///< Whether a `try` or `can` will catch a refusal, so that it needs no message.
  int64_t step_ = 0;       ///< Numbers the stores of one statement, which make one matrix.
  int64_t steps_ = 0;
  bool in_aggregate_ = false;
  bool in_repeat_ = false;
  bool in_expect_fault_ = false;
};

/// Whether evaluating it can change the world.
bool has_effects(const Program& program, const Expr& expr);

}  // namespace relc::generate

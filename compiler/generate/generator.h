// The state shared by the files that generate one function's IR.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "compiler/ir/builder.h"
#include "compiler/plan/storage_plan.h"

namespace relc::generate {

using ir::Intrinsic;
using ir::Node;
using ir::Op;
using ir::Space;
using ir::Ty;
using rel::Cause;

/// Where a value lives: in an IR variable, or in memory from word `offset` on.
struct View {
  const Type* type = nullptr;
  ir::Memory memory;
  Node* variable = nullptr;
  Node* filler = nullptr;  ///< For an array that is one word throughout, and is stored nowhere.
  Node* offset = nullptr;
  Node* object = nullptr;  ///< For a field: the object's ID, and its row when it was last looked up.
  Node* row = nullptr;
  ir::Range range;          ///< Of each word.
  bool is_mutable = false;  ///< Whether it is, or is part of, a `var`.
  /// If not null, only so many words matter, from word `window_first` on and round the end.
  Node* window_words = nullptr;
  Node* window_first = nullptr;
};

/// A scalar, or a view of an array. The array may change later, unless it has been through `Generator::own`.
struct Value {
  Node* scalar = nullptr;
  View array;
};

/// What all the functions of a module share.
struct ModuleGenerator {
  const StoragePlan& plan;
  bool inline_calls;
  bool shares_bodies;
  ir::Module& module;
  /// For each function, a copy for each way in which its arrays are stored. One in the world is named, and not copied.
  std::map<int32_t, std::map<std::vector<ir::Memory>, ir::Function*>> out_of_line;
  std::map<const Constant*, View> constants;
};

/// Each kind of expression has an overload of `evaluate`, and each kind of statement one of `statement`.
///
/// A parameter called `gap` is the block to leave if the expression is the left side of a `??` and turns out missing.
/// Where it is null, a missing value is a fault.
class Generator {
 public:
  Generator(ModuleGenerator& shared, ir::Function& function)
      : shared_(shared), plan_(shared.plan), program_(shared.plan.program()), ir_(function, function.body) {}

  void entry(ir::EntryPoint point);

 private:
  using Operands = std::span<const Expr* const>;
  using Action = std::function<void()>;

  struct LoopExits {
    Node* done;
    Node* next;
  };
  /// One activation of a source function.
  struct Frame {
    const Function* function = nullptr;
    std::vector<Value> values;    ///< Of the locals that never change.
    std::vector<View> variables;  ///< Of the mutable locals.
    View result;
    Node* done = nullptr;
    std::vector<LoopExits> loops;
    std::map<int32_t, Node*> labels;
  };
  /// One for each parameter. Unless that is passed by value, it is a place, in `Value::array` even if it is a scalar.
  using Arguments = std::vector<Value>;
  /// Who answers for a bad argument.
  enum class Caller : uint8_t { Plain, Trying, Outside };

  // values.cpp
  static Ty type_of(const Type* type);
  rel::Site site(Cause cause, Span span, int32_t text = 0) const;
  Node* literal(const Type* type, Word word);
  View view_of(ir::Memory memory, const Type* type);
  View temporary(const Type* type, std::string_view name = {});
  View local_array(const Type* type, ir::Range range);
  Value whole(const Value& value);
  View data(const Type* type, std::vector<Word> words);
  Value filled(const Type* type, Node* word);
  View constant_table(const Constant& constant);
  View element(const View& array, const Type* type, Node* index);
  Node* load(const View& view, Node* index);
  void store(const View& view, Node* index, Node* word);
  Node* word_at(const Value& value, Node* index);
  Value read(const View& view);
  void write(const View& view, const Value& value);
  void write_constant(const View& view, const std::vector<Word>& words);
  Value copy(const Value& value);
  Value own(const Value& value);
  void each_index(int64_t count, const std::function<void(Node*)>& body);
  Value build(const Type* type, const std::function<Node*(Node*)>& word);
  Node* holds(const Type* scalar, Node* word);
  void check_range(const Value& value, const Type* type, rel::Site failure, bool from_outside = false);
  Node* outgoing_word(const Value& value, const Type* type, Node* index);

  // expressions.cpp
  Value evaluate(const Expr& expr, Node* gap = nullptr);
  Node* scalar(const Expr& expr) { return evaluate(expr).scalar; }
  std::vector<Value> evaluate_all(Operands operands);
  Value evaluate(const Expr& expr, const expr::Literal& constant, Node* gap);
  Value evaluate(const Expr& expr, const expr::Constant& name, Node* gap);
  Value evaluate(const Expr& expr, const expr::Local& name, Node* gap);
  Value evaluate(const Expr& expr, const expr::Global& name, Node* gap);
  Value evaluate(const Expr& expr, const expr::Element& access, Node* gap);
  Value evaluate(const Expr& expr, const expr::EnumField& access, Node* gap);
  Value evaluate(const Expr& expr, const expr::Logical& logical, Node* gap);
  Value evaluate(const Expr& expr, const expr::If& choice, Node* gap);
  Value evaluate(const Expr& expr, const expr::Coalesce& coalesce, Node* gap);
  Value evaluate(const Expr& expr, const expr::ArrayFill& fill, Node* gap);
  Value evaluate(const Expr& expr, const expr::ArrayOf& list, Node* gap);
  Value evaluate(const Expr& expr, const expr::ArrayFor& loop, Node* gap);
  Value evaluate(const Expr& expr, const expr::Sequence& sequence, Node* gap);
  Value evaluate(const Expr& expr, const expr::Window& window, Node* gap);
  Value evaluate(const Expr& expr, const expr::Reinterpret& cast, Node* gap);
  Node* checked_index(const expr::Element& access, Span at);

  // services.cpp
  Value evaluate(const Expr& expr, const expr::Scratch& work, Node* gap);
  Value evaluate(const Expr& expr, const expr::BigStep& step, Node* gap);
  Node* service(Intrinsic callee, const std::vector<Node*>& arguments);

  // arithmetic.cpp
  Value evaluate(const Expr& expr, const expr::Convert& conversion, Node* gap);
  Value evaluate(const Expr& expr, const expr::Unary& operation, Node* gap);
  Value evaluate(const Expr& expr, const expr::Binary& operation, Node* gap);
  Value evaluate(const Expr& expr, const expr::Compare& comparison, Node* gap);
  Value evaluate(const Expr& expr, const expr::BuiltinCall& call, Node* gap);
  Value map_elements(const Type* type, const std::vector<Value>& operands,
                     const std::function<Node*(std::span<Node* const>)>& operate);
  Node* convert(Node* value, const Type* from, const Type* to, Span at);
  Node* unary(UnaryOperator op, Node* a, Span at);
  Node* binary(BinaryOperator op, TypeKind kind, Node* a, Node* b, Span at);
  Node* equality(const expr::Compare& comparison, const std::vector<Value>& operands);
  Value matrix_product(const Expr& expr, const Type* right_type, const std::vector<Value>& operands);
  Node* checked(Op op, Node* a, Node* b, Span at);
  Node* checked_helper(Intrinsic overflows, Intrinsic helper, Node* a, Node* b, Span at);
  Node* multiply(TypeKind kind, Node* a, Node* b, Span at);
  Node* divide(BinaryOperator op, TypeKind kind, Node* a, Node* b, Span at);
  Node* scale(Node* value, Node* numerator, Node* denominator, Span at);
  Node* with_whole(BinaryOperator op, Node* a, Node* b, bool is_first_whole, Span at);
  Node* hash(Operands arguments, const std::vector<Value>& values);
  Node* extreme(Op op, Node* a, Node* b);
  Node* absolute(Node* value, Span at);
  Node* round_to_int(Builtin how, Node* value, Span at);
  Node* root(TypeKind kind, Node* value, Span at);
  Node* power(TypeKind kind, Node* base, Node* exponent, Span at);
  Node* draw(Node* count, bool may_be_all = false);

  // objects.cpp
  Value evaluate(const Expr& expr, const expr::Field& access, Node* gap);
  Value evaluate(const Expr& expr, const expr::Id& access, Node* gap);
  Value evaluate(const Expr& expr, const expr::Is& test, Node* gap);
  Value evaluate(const Expr& expr, const expr::Lookup& lookup, Node* gap);
  Value evaluate(const Expr& expr, const expr::Create& creation, Node* gap);
  void statement(const Stmt& stmt, const stmt::Erase& erasure);
  void statement(const Stmt& stmt, const stmt::EraseMatches& erasure);
  Node* row_of(int32_t table, Node* id) { return ir_.add(ir::Row{ir::table_memory(table), id}); }
  Node* id_of(int32_t table, Node* row) { return ir_.add(ir::IdOf{ir::table_memory(table), row}); }
  Node* alive(Node* id, const Type* type);
  Node* validated(Node* id, int32_t table);
  Node* is_some(Node* id, const Type* type) { return ir_.not_zero(alive(id, type)); }
  void need(Node* present, Span at, Node* gap);
  View field_of(int32_t table, int32_t field, Node* row);
  View find_field(const expr::Field& access, Span at, Node* gap);
  void find_again(View& view, Span at);
  Node* find_fact(int32_t relation, const std::vector<Value>& keys);
  void fill_fields(const expr::Create& creation, const std::vector<Value>& values, Node* row, bool is_new);
  void erase(Node* id, int32_t table, Span at);

  // loops.cpp
  void statement(const Stmt& stmt, const stmt::For& loop);
  void statement(const Stmt& stmt, const stmt::Repeat& loop);
  void iterate(const Clause& clause, const Action& body);
  void iterate_all(std::span<const Clause> clauses, const Action& body);
  void iterate_range(const source::Range& range, const std::function<void(Node*)>& iteration);
  void iterate_rows(const source::Pattern& pattern, const std::function<void(Node*)>& iteration);
  void breakable_loop(const Block& body, const std::function<void(const Action&)>& make_loop);

  // aggregates.cpp
  Value evaluate(const Expr& expr, const expr::Aggregate& aggregate, Node* gap);
  Value sum(const Expr& expr, const expr::Aggregate& aggregate, Node* gap);
  Value count(const Expr& expr, const expr::Aggregate& aggregate, Node* gap);
  Value quantifier(const expr::Aggregate& aggregate, Node* gap);
  Value extreme_integer(const Expr& expr, const expr::Aggregate& aggregate, Node* gap);
  Value first(const Expr& expr, const expr::Aggregate& aggregate, Node* gap);
  Value best(const Expr& expr, const expr::Aggregate& aggregate, Node* gap);
  Value random_in_range(const Expr& expr, const source::Range& range, Node* gap);
  Value random_element(const Expr& expr, const expr::Aggregate& aggregate, Node* gap);
  void fold(const expr::Aggregate& aggregate, Node* gap, const Action& body);
  void need_element(Node* has_element, const Expr& expr, Node* gap);
  void without_element(const Expr& expr, Node* gap, const View& result);

  // statements.cpp
  void block(const Block& statements);
  void statement(const Stmt& stmt, const stmt::Let& let);
  void statement(const Stmt& stmt, const stmt::Reserve& reserve);
  void statement(const Stmt& stmt, const stmt::LetOrLeave& let);
  void statement(const Stmt& stmt, const stmt::Assign& assign);
  void statement(const Stmt& stmt, const stmt::Update& update);
  void statement(const Stmt& stmt, const stmt::Apply& apply);
  void statement(const Stmt& stmt, const stmt::If& branch);
  void statement(const Stmt& stmt, const stmt::Break& jump);
  void statement(const Stmt& stmt, const stmt::Continue& jump);
  void statement(const Stmt& stmt, const stmt::Return& jump);
  void statement(const Stmt& stmt, const stmt::Labelled& labelled);
  void statement(const Stmt& stmt, const stmt::Leave& jump);
  void statement(const Stmt& stmt, const stmt::Check& check);
  void statement(const Stmt& stmt, const stmt::Require& require);
  void statement(const Stmt& stmt, const stmt::Expect& expect);
  void statement(const Stmt& stmt, const stmt::ExpectFault& expect);
  void statement(const Stmt& stmt, const stmt::Emit& emit);
  void statement(const Stmt& stmt, const stmt::Print& print);
  void statement(const Stmt& stmt, const stmt::Evaluate& evaluation);
  void bind(int32_t local, const Value& value);
  View add_variable(int32_t local);
  void declare(int32_t local, const Value& value, Span at);
  View find_place(const Expr& place);
  void commit_store(View place, const Value& value, Span at, int64_t step);
  void fail_unless(const Expr& condition, rel::Site failure, const Message& reason, Node* quiet);
  void message_holes(const Message& message);
  void output(Word tag, Operands operands, const std::vector<Value>& values, Span at);

  // calls.cpp
  Value evaluate(const Expr& expr, const expr::Call& call, Node* gap);
  Value evaluate(const Expr& expr, const expr::FieldFormula& formula, Node* gap);
  Value evaluate(const Expr& expr, const expr::Attempt& call, Node* gap);
  Node* atomic(ir::Scope scope, const Action& body);
  Arguments evaluate_arguments(const Function& callee, Operands operands);
  void admit(const Function& callee, const std::vector<Value>& values, Caller caller, Span at, bool check_ended);
  Value invoke(int32_t function, const Arguments& arguments = {});
  Value standard_length(const Arguments& arguments);
  Value expand(const Function& callee, const Arguments& arguments);
  Value call_out_of_line(int32_t function, Arguments arguments);
  void define(int32_t function, const std::vector<ir::Memory>& arrays);
  Arguments entry_arguments(const Function& callee, View& words);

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
  bool is_trying_move_ = false;  ///< Under a `can` of an action, in a loop.
};

}  // namespace relc::generate

// Runs a function on the symbolic world, along all its paths at once, and keeps count of what each quantity gains.
//
// Only ok calls matter, so a fault is simply assumed not to happen, and so is a refusal that no `try` catches. Whatever
// is not followed exactly becomes an unknown. That can lose a proof, but never makes a false one.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>
#include <utility>
#include <vector>

#include "compiler/prove/binders.h"
#include "compiler/prove/session.h"
#include "compiler/sema/effects.h"

namespace relc::prove {

class Executor {
 public:
  Executor(Session& session, const Strategy& strategy);

  /// A call from outside. A null argument, or one left out, may be anything.
  Run run(int32_t function, std::vector<Term> arguments);

 private:
  using Action = llvm::function_ref<void()>;
  using Computation = llvm::function_ref<Term()>;

  struct State {
    Term guard;   ///< The branches taken to get here. Null or false if no path does.
    Cells cells;  ///< The world, each quantity's gain, the value being returned, and each open call's locals.

    bool is_reached() const { return !guard.is_null() && !guard.equals(0); }
  };

  /// Where a jump goes: to the end of the block with this label, or to one of the targets below.
  using Target = int32_t;
  static constexpr Target kAfterLoop = -1;
  static constexpr Target kNextIteration = -2;
  static constexpr Target kCaller = -3;
  static constexpr Target kFallback = -4;  ///< The right side of a `??`.

  /// The paths that have jumped ahead, and wait to be joined again.
  struct Exits {
    std::map<Target, State> jumps;
    Term refused;  ///< Only a guard, since a refusal undoes the rest. Null where no `try` catches one.
  };

  /// `truth` holds on the paths where `guard` does.
  struct Assumption {
    Term guard;
    Term truth;
  };

  /// Where `guard` holds, a fact that was asked for by its keys has them, unless it is none.
  struct KnownKeys {
    Term guard;
    Substitution keys;
  };

  struct Place {
    int32_t cell = 0;
    Term row;     ///< Null outside an object.
    Term offset;  ///< Null for the whole cell.
    const Type* type = nullptr;
  };

  /// What a loop or an aggregate visits.
  struct Traversal {
    Extent extent;
    Term array;  ///< If not null, the loop's local is its element at the variable.
    bool is_listed = false;
    std::vector<Term> points;  ///< If it is listed, the only values of the variable to try, in order.
  };

  struct Loop {
    const Stmt& stmt;
    Traversal traversal;
    llvm::function_ref<void(Term)> body;  ///< Runs it for one value of the variable.
  };

  struct Invocation {
    int32_t function = -1;
    const Exprs& written;         ///< The arguments as expressions, among which are the locals that take results.
    std::vector<Term> arguments;  ///< Their values.
    std::vector<Place> places;    ///< For each argument, where it goes back to if it is a `var`.
  };

  /// An aggregate over some of its elements.
  struct Partial {
    Term found;  ///< Whether there is an element; for `any` and `all`, one that settles it.
    Term value;
    Term rank;  ///< What the least is chosen by.
  };

  // paths.cpp: guards, assumptions, forks and joins.
  bool is_on_path(Term guard) const;
  Term decide(Term truth) const;
  void assume(Term truth);
  void refuse_unless(Term truth);
  Term assumptions_from(size_t first) const;
  Term take_assumptions(size_t first);
  Term relative_guard(Term outer) const;
  static void merge_cells(Term condition, Cells& then, const Cells& otherwise);
  void branch(Term condition, Action then, Action otherwise);
  Term select(Term condition, Computation then, Computation otherwise);
  void jump(Target target, Term condition);
  Term join(State& into, State other) const;
  void rejoin(Target target, Action action);
  State divert(Target target, Action action);
  Term unknown(const Type& type) const;
  Term unknown_number() const { return terms_.new_symbol(scope_); }
  Term unknown_truth() const { return terms_.new_symbol(scope_, true); }
  Term random_draw(bool is_truth) const;

  // statements.cpp
  void execute(const Block& block);
  void execute(const Stmt& stmt);
  void declare(int32_t index, Term value);
  void declare_or_leave(const stmt::LetOrLeave& let);
  void assign(const stmt::Assign& assignment);
  void update(const stmt::Update& update);
  void apply(const stmt::Apply& apply);
  void finish_call(const Expr* result);
  Place find_place(const Expr& expr);
  Term read(const Place& place) const;
  void store(const Place& place, Term value);
  Term stored(const Place& place, Term value) const;
  Term weighted_step(const Quantity& quantity, const Place& place, Term value) const;
  void assume_fits(Term value, const Type& type);
  Term& local(int32_t index) { return state_.cells[frame_ + index]; }
  int32_t gain_cell(size_t quantity) const { return world_.size() + static_cast<int32_t>(quantity); }
  int32_t result_cell() const { return gain_cell(quantities_.size()); }
  void gain(size_t quantity, Term amount);
  void merge_changes(size_t first, Term amount);

  // expressions.cpp
  Term evaluate(const Expr& expr, bool in_chain = false);
  std::vector<Term> evaluate_all(const Exprs& exprs);
  Term evaluate_object(const Expr& expr, bool in_chain);
  Term evaluate_offset(const expr::Element& element);
  void need(Term truth, bool in_chain);
  Term read_field(const expr::Field& field, bool in_chain);
  Term id_of(const Expr& reference, bool in_chain);
  Term is_of_type(const expr::Is& test);
  Term convert(const Expr& operand, const Type& result, bool in_chain);
  Term reinterpret(const Expr& operand, const Type& result);
  Term binary(const expr::Binary& operation, const Type& result);
  Term compare(const expr::Compare& comparison);
  Term equality(const expr::Compare& comparison, Term left, Term right);
  Term matrix_product(const expr::Binary& product, const Type& result);
  Term builtin(const expr::BuiltinCall& call, const Type& result);
  Term coalesce(const expr::Coalesce& choice);

  // calls.cpp
  Invocation prepare(int32_t function, const Exprs& arguments);
  Term call(Invocation call);
  Term attempt(const expr::Attempt& attempt);
  Term is_good_argument(const Function& function, size_t position, Term argument) const;
  Term invoke(Invocation& call, bool checks_ended);
  Term has_ended();
  Term follow(int32_t function, std::vector<Term>& arguments);
  Term skip(int32_t function, std::vector<Term>& arguments);
  void skip_changes(int32_t function, const std::vector<Term>& arguments);

  // objects.cpp
  Term is_alive(int32_t object_type, Term id) const;
  Term look_up(int32_t relation, const std::vector<Term>& keys);
  void note_keys(int32_t relation, Term fact, const std::vector<Term>& keys);
  Term with_known_keys(Term object, Term term) const;
  Term spawn_or_link(const expr::Create& creation);
  Term link(int32_t relation, const std::vector<Term>& values);
  Term create(int32_t object_type, std::vector<Term> values);
  void erase(int32_t object_type, Term id);
  void erase_live(int32_t object_type, Term id);

  // loops.cpp
  Traversal traversal_of(const Source& source);
  Traversal range_traversal(Term low, Term end);
  Traversal object_traversal(int32_t type, std::vector<Term> keys);
  void bind_local(int32_t index, const Traversal& traversal, Term point);
  void run_for(const Stmt& whole, const stmt::For& loop);
  void run_repeat(const Stmt& whole, const stmt::Repeat& loop);
  void erase_matches(const Stmt& whole, const source::Pattern& pattern);
  void run_loop(const Loop& loop);
  void iterate(const Loop& loop, Term point);
  void unroll(const Loop& loop);
  friend class LoopSummary;

  // aggregates.cpp
  Term aggregate(const expr::Aggregate& expr, const Type& result, bool in_chain);
  Partial gather(const expr::Aggregate& expr, size_t clause);
  Partial gather_at(const expr::Aggregate& expr, size_t clause, const Traversal& traversal, Term point);
  Partial gather_listed(const expr::Aggregate& expr, size_t clause, const Traversal& traversal);
  Partial gather_unlisted(const expr::Aggregate& expr, size_t clause, const Traversal& traversal);
  Term comprehension(const expr::ArrayFor& array, const Type& type);

  Session& session_;
  const Program& program_;
  const World& world_;
  Terms& terms_;
  const std::vector<Quantity>& quantities_;
  Strategy strategy_;

  State state_;
  Exits exits_;
  std::vector<Assumption> assumptions_;
  TermMap<KnownKeys> known_keys_;  ///< By fact.
  std::vector<Change> changes_;
  std::vector<Term> scope_;  ///< The variables of the loops being summarised. Every unknown depends on them.
  int64_t copies_ = 1;       ///< How many times the present code is being unrolled.
  const Function* function_ = nullptr;
  int32_t frame_ = 0;  ///< The cell of the first local.
  Term answer_;        ///< The function that was called from outside, if it is an answer.
  int32_t calls_ = 0;  ///< How many are open.
  Span statement_;     ///< The outermost function's present statement.
};

/// Gives a variable another value until the end of the scope.
template <typename Value>
class Override {
 public:
  Override(Value& variable, Value value) : variable_(variable), saved_(std::exchange(variable, std::move(value))) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { variable_ = std::move(saved_); }

 private:
  Value& variable_;
  Value saved_;
};

}  // namespace relc::prove

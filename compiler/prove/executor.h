// Runs a function on the symbolic world, along all its paths at once, and keeps count of what each quantity gains.
//
// Only ok calls matter, so a fault is simply assumed not to happen, and so is a refusal that no `try` catches. Whatever
// is not followed exactly becomes an unknown. That can lose a proof, but never makes a false one.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <utility>
#include <vector>

#include "compiler/prove/binders.h"
#include "compiler/prove/session.h"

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

  /// The paths that have jumped ahead, and wait to be joined again.
  struct Exits {
    State broken;
    State continued;
    State returned;
    State missing;  ///< To the right side of a `??`.
    Term refused;   ///< Only a guard, since a refusal undoes the rest. Null where no `try` catches one.
  };

  struct Fact {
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
  struct Source {
    Extent extent;
    Term array;  ///< If not null, the loop's local is its element at the variable.
    bool is_listed = false;
    std::vector<Term> points;  ///< If it is listed, the only values of the variable to try, in order.
  };

  struct Loop {
    const Stmt& stmt;
    Source source;
  };

  /// An aggregate over some of its elements.
  struct Partial {
    Term found;  ///< Whether there is an element; for `any` and `all`, one that settles it.
    Term value;
    Term rank;  ///< What the least is chosen by.
  };

  // paths.cpp: guards, facts, forks and joins.
  bool is_on_path(Term guard) const;
  Term decide(Term truth) const;
  void assume(Term truth);
  void refuse_unless(Term truth);
  Term facts_from(size_t first) const;
  Term take_facts(size_t first);
  Term relative_guard(Term outer) const;
  static void merge_cells(Term condition, Cells& then, const Cells& otherwise);
  void branch(Term condition, Action then, Action otherwise);
  Term select(Term condition, Computation then, Computation otherwise);
  void leave(State& exit, Term condition);
  Term join(State& into, State other) const;
  void rejoin(State Exits::* exit, Action action);
  Term unknown(const Type& type) const;
  Term unknown_number() const { return terms_.new_symbol(scope_); }
  Term unknown_truth() const { return terms_.new_symbol(scope_, true); }
  Term random_draw(bool is_truth) const;

  // statements.cpp
  void execute(const Block& block);
  void execute(const Stmt& stmt);
  void assign(const Stmt& stmt);
  void update(const Stmt& stmt);
  void apply(const Apply& apply);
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
  std::vector<Term> evaluate_all(const std::vector<const Expr*>& exprs);
  Term evaluate_object(const Expr& expr, bool in_chain);
  Term evaluate_offset(const Expr& element);
  void need(Term truth, bool in_chain);
  Term id_of(const Expr& reference, bool in_chain);
  Term convert(const Expr& expr, bool in_chain);
  Term operation(const Expr& expr);
  Term equality(const Expr& expr, Term left, Term right);
  Term matrix_product(const Expr& expr, Term left, Term right);
  Term coalesce(const Expr& expr);

  // calls.cpp
  Term call(const Expr& expr, bool in_chain);
  Term attempt(const Expr& expr);
  Term is_good_argument(const Function& function, size_t position, Term argument) const;
  Term invoke(const Expr& call, const std::vector<Term>& arguments);
  Term has_ended();
  Term follow(int32_t function, const std::vector<Term>& arguments);
  Term skip(int32_t function, const std::vector<Term>& arguments);

  // objects.cpp
  Term is_alive(int32_t object_type, Term id) const;
  Term look_up(int32_t relation, const std::vector<Term>& keys);
  void note_keys(int32_t relation, Term fact, const std::vector<Term>& keys);
  Term with_known_keys(Term object, Term term) const;
  Term spawn_or_link(const Expr& expr);
  Term link(int32_t relation, const std::vector<Term>& values);
  Term create(int32_t object_type, std::vector<Term> values);
  void erase(int32_t object_type, Term id);
  void erase_live(int32_t object_type, Term id);

  // loops.cpp
  Source source_of(const Clause& clause);
  Source range_source(Term low, Term end);
  Source object_source(const Clause& clause);
  void bind_local(const Clause& clause, const Source& source, Term point);
  void loop(const Stmt& stmt);
  void take_turn(const Loop& loop, Term point);
  void unroll(const Loop& loop);
  friend class LoopSummary;

  // aggregates.cpp
  Term aggregate(const Expr& expr, bool in_chain);
  Partial gather(const Expr& expr, size_t clause);
  Partial gather_at(const Expr& expr, size_t clause, const Source& source, Term point);
  Partial gather_listed(const Expr& expr, size_t clause, const Source& source);
  Partial gather_unlisted(const Expr& expr, size_t clause, const Source& source);
  Term comprehension(const Expr& expr);

  Session& session_;
  const Program& program_;
  const World& world_;
  Terms& terms_;
  const std::vector<Quantity>& quantities_;
  Strategy strategy_;

  State state_;
  Exits exits_;
  std::vector<Fact> facts_;
  TermMap<KnownKeys> known_keys_;  ///< By fact.
  std::vector<Change> changes_;
  std::vector<Term> scope_;  ///< The variables of the loops being summarised. Every unknown depends on them.
  int64_t copies_ = 1;       ///< How many times the present code is being unrolled.
  const Function* function_ = nullptr;
  int32_t frame_ = 0;  ///< The cell of the first local.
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

// Runs checked code on a store, one node at a time, in the order that the language defines.
//
// A reference anywhere, even in a temporary, may be the ID of an erased object. It is made `none` where it is used.
#pragma once

#include <cstdint>
#include <new>
#include <optional>
#include <unordered_map>
#include <vector>

#include "compiler/interp/arithmetic.h"
#include "compiler/interp/store.h"
#include "compiler/interp/value.h"
#include "compiler/sema/program.h"
#include "runtime/engine/engine.h"

namespace relc::interp {

class Tracer;

/// Where the locals of each function that has run begin, and then where they end.
using FrameLayouts = std::unordered_map<const Function*, std::vector<int64_t>>;

/// What a call has to say, in the forms of `rel::Engine::output` and `rel::Failure::holes`.
struct Messages {
  std::pmr::vector<Word> output;
  std::pmr::vector<Word> holes;
};

/// A run of words that can be assigned. Its object is found again at each use, since it may have been erased.
struct Place {
  const Expr* root = nullptr;  ///< The `Local`, `Global` or `Field`.
  Word owner = 0;              ///< The ID of a field's object.
  int64_t offset = 0;          ///< From the start of the root.
  const Type* type = nullptr;  ///< As declared, with its range.
};

/// Here and in the files of `Machine`, `gnu::noinline` keeps a large stack frame out of the functions that run at every
/// node. A constant that is too slow is refused only once it has taken all its steps.
class Machine {
 public:
  Machine(const Program& program, Store& store, FrameLayouts& layouts, Messages& messages, Meter meter, Tracer* tracer)
      : program_(program), store_(store), layouts_(layouts), messages_(messages), meter_(meter), tracer_(tracer) {}

  /// A call from outside, as `rel::Engine::call` describes it. Returns its failure, if it has one.
  std::optional<Failure> run(const Function& function, rel::CallMode mode, const Word* arguments, Word* result);

 private:
  /// How a statement ends. `Refuse` saves a `try` or `can` the cost of an exception from its own callee.
  enum class Flow : uint8_t { Next, Break, Continue, Return, Refuse };
  /// Whether meeting `none` or an empty aggregate is a fault, or makes the left side of a `??` missing.
  enum class Gap : uint8_t { Faults, IsMissing };
  /// Who answers for a bad argument.
  enum class Caller : uint8_t { Code, Trial, Outside };

  struct Frame {
    const Function& function;
    const int64_t* offsets;
    Value locals;
    Word* result = nullptr;
    bool checks_invariants = false;

    Word* local(int32_t index) const { return locals.data() + offsets[index]; }
    const Type& local_type(int32_t index) const { return *function.locals[index].type; }
  };

  /// Gives a variable another value for as long as it lasts.
  template <typename T>
  class Override {
   public:
    Override(T& variable, T value) : variable_(variable), old_(variable) { variable = value; }
    Override(const Override&) = delete;
    ~Override() { variable_ = old_; }

   private:
    T& variable_;
    T old_;
  };

  class Savepoint;
  class Walk;

  // calls.cpp
  Frame make_frame(const Function& function);
  void evaluate_arguments(const Expr& call, const Frame& callee);
  bool accept_arguments(Frame& callee, Caller caller, Span at);
  bool has_ended();
  Flow enter(Frame& callee, Caller caller, Span at, bool skips_ended_check = false);
  void enter_or_throw(Frame& callee, Caller caller, Span at);
  void call_without_arguments(int32_t function, Word* result);
  void call(const Expr& expr, Word* out);
  void call_formula(const Expr& expr, Word self, Word* out);
  bool attempt(const Expr& expr);
  void expect_fault(const Stmt& stmt);
  Flow refuse(const Stmt& stmt);
  void evaluate_holes(const Stmt& stmt);
  /// Runs `code`, and returns its failure, with running out of memory as a fault.
  template <typename Code>
  std::optional<Failure> catch_failure(Code code);

  // statements.cpp
  Flow execute(const Block& block);
  Flow execute(const Stmt& stmt);
  Flow loop(const Stmt& stmt);
  void declare(const Stmt& stmt);
  void assign(const Stmt& stmt);
  /// An `Assign` or `Update` of one scalar local, which needs no `Place`.
  void set_local(const Stmt& stmt);
  void update(const Stmt& stmt);
  void apply(const Stmt& stmt);
  void erase_matches(const Stmt& stmt);
  void send(const Stmt& stmt);
  Place find_place(const Expr& expr);
  Word* words_at(const Place& place, Span at);
  void store(const Place& place, const Word* value, Span at);

  // objects.cpp
  Word live(Word id) { return store_.find(id) != nullptr ? id : 0; }
  Word live_as(const Type& type, Word id);
  void drop_dead_references(const Type& type, Word* words);
  Word lookup(const Expr& expr);
  Word spawn_or_link(const Expr& expr);
  void erase_clashing_facts(const Expr& link, const Word* keys);
  Word create(const Expr& expr, const Word* words);
  void erase(Word id, Span at);

  // expressions.cpp
  void evaluate(const Expr& expr, Word* out) {
    if (expr.kind == ExprKind::Call) {
      call(expr, out);
    } else if (expr.type->is_array()) {
      evaluate_array(expr, out);
    } else {
      *out = scalar(expr);
    }
  }
  Word scalar(const Expr& expr) {
    if (expr.kind == ExprKind::Local) return *frame_->local(expr.index);
    if (expr.kind == ExprKind::Literal) return expr.word;
    return expr.kind == ExprKind::Operation ? scalar_operation(expr) : other_scalar(expr);
  }
  Word other_scalar(const Expr& expr);
  void evaluate_and_drop(const Expr& expr);
  const Expr& branch_taken(const Expr& choice);
  void evaluate_array(const Expr& expr, Word* out);
  /// Puts the values one after another in `out`.
  void evaluate_all(const std::vector<const Expr*>& values, Value& out);
  const Word* locate(const Expr& expr, Value& scratch, Gap gap);
  const Word* locate_member(const Expr& expr, Value& scratch, Gap gap);
  const Word* locate_element(const Expr& expr, Value& scratch, Gap gap);
  int64_t element_offset(const Expr& element);
  bool can_change_world(const Expr& expr) const;
  void coalesce(const Expr& expr, Word* out);
  void convert(const Expr& expr, const Word* from, Word* out);
  void build_array(const Expr& expr, Word* out);
  void copy(const Word* from, const Type& type, Word* to);

  // operations.cpp
  Word scalar_operation(const Expr& expr);
  Word other_scalar_operation(const Expr& expr);
  void array_operation(const Expr& expr, Word* out);
  Word operate(const Expr& expr, const Word* operands);
  bool are_equal(const Expr& left, const Expr& right);
  void multiply_matrices(const Expr& expr, Word* out);

  // aggregates.cpp
  /// Returns whether there was an element. If not, `out` is the aggregate's value for none, or its zero value.
  bool aggregate(const Expr& expr, Word* out);
  void aggregate_or_fault(const Expr& expr, Word* out);
  template <typename Visit>
  bool visit_elements(const Expr& expr, size_t clause, Visit& visit);
  bool search(const Expr& expr, Word* out);
  bool sum(const Expr& expr, Word* out);
  bool count(const Expr& expr, Word* out);
  bool find_extreme(const Expr& expr, Word* out);
  bool choose(const Expr& expr, Word* out);

  const Program& program_;
  Store& store_;
  FrameLayouts& layouts_;
  Messages& messages_;
  Meter meter_;
  Tracer* tracer_;
  Frame* frame_ = nullptr;
  Failure refusal_;         ///< Of the last `Flow::Refuse`.
  bool is_trying_ = false;  ///< A refusal would stop at a `try` or `can`.
  uintptr_t stack_start_ = 0;
};

/// Faults with `out of range` if the type has a range, and a word of the value is outside it.
void check_range(const Type& type, const Word* words, Span at);

}  // namespace relc::interp

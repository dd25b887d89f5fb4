// Runs checked code on a store, one node at a time, in the order that the language defines.
//
// A reference anywhere, even in a temporary, may be the ID of an erased object. It is made `none` where it is used.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <new>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "compiler/interp/arithmetic.h"
#include "compiler/interp/draws.h"
#include "compiler/interp/store.h"
#include "compiler/interp/value.h"
#include "compiler/sema/program.h"
#include "runtime/engine/engine.h"

namespace relc::interp {

class Inquiry;
class Tracer;

/// What has been worked out about the code that has run.
struct CodeCache {
  /// Where each local of a function begins, and then where the last one ends.
  std::unordered_map<const Function*, std::vector<int64_t>> frame_layouts;
  std::unordered_map<const Expr*, bool> can_write;
};

/// What a call has to say, in the forms of `rel::Engine::output` and `rel::Failure::holes`.
struct Messages {
  std::pmr::vector<Word> output;
  std::pmr::vector<Word> holes;
};

/// An assignable expression, once its object and indexes are known. The object is found again at each use, since it
/// may have been erased.
struct Place {
  enum class Root : uint8_t { Local, Global, Field };

  Root root = Root::Local;
  int32_t variable = 0;        ///< Which local, global or field.
  Word owner = 0;              ///< The ID of a field's object.
  const Type* type = nullptr;  ///< As declared, with its range.
  Part<int64_t> part;          ///< Counted from the first word of the variable, as if every list started at 0.
  const Expr* expr = nullptr;
  bool is_in_list = false;  ///< Then its indexes are checked again at each use.
};

/// Each kind of statement has an overload of `execute`. Each kind of expression has one of `compute`, or if it can be
/// part of a `??` chain, one of `locate`.
///
/// In the files of this class, `gnu::noinline` keeps a large stack frame out of the functions that run at every node.
class Machine {
 public:
  Machine(const Program& program, Store& store, CodeCache& cache, Messages& messages, Meter meter, Tracer* tracer,
          DrawSource* draws = nullptr, Inquiry* inquiry = nullptr)
      : program_(program),
        store_(store),
        cache_(cache),
        messages_(messages),
        meter_(meter),
        tracer_(tracer),
        draws_(draws),
        inquiry_(inquiry) {}

  const Meter& meter() const { return meter_; }

  /// A call from outside, as `rel::Engine::call` describes it. Returns its failure, if it has one.
  std::optional<Failure> run(const Function& function, rel::CallMode mode, const Word* arguments, Word* result);

 private:
  /// How a statement ends. `Refuse` saves a `try` or `can` the cost of an exception from its own callee.
  enum class Flow : uint8_t { Next, Break, Continue, Return, Refuse, Leave };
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

  /// Runs `code`. In an inquiry, `note(failure)` is called as a failure leaves it.
  template <typename Code, typename Note>
  auto noting(Code code, Note note) {
    if (inquiry_ == nullptr) return code();
    try {
      return code();
    } catch (const Failure& failure) {
      note(failure);
      throw;
    }
  }

  // calls.cpp
  Frame make_frame(const Function& function);
  /// Gives the places of the `var` arguments.
  std::vector<Place> evaluate_arguments(const Exprs& arguments, const Frame& callee);
  void store_back(const std::vector<Place>& places, const Frame& callee, Span at);
  bool accept_arguments(Frame& callee, Caller caller, Span at);
  bool has_ended();
  Flow enter(Frame& callee, Caller caller, Span at, bool skips_ended_check = false);
  void enter_or_throw(Frame& callee, Caller caller, Span at);
  Flow run_call(Frame& callee, Caller caller, Span at, bool skips_ended_check);
  /// An inquiry needs it thrown, so that each scope is seen as it is left.
  Flow refuse(Failure refusal);
  void note_call(Frame& callee, Span at, const Failure& failure);
  void call_without_arguments(int32_t function, Word* result);
  void call_formula(int32_t function, Word self, Span at, Word* out);
  void compute(const Expr& expr, const expr::Call& call, Word* out);
  void compute(const Expr& expr, const expr::Attempt& call, Word* out);
  Flow execute(const Stmt& stmt, const stmt::Require& require);
  Flow execute(const Stmt& stmt, const stmt::Expect& expect);
  Flow execute(const Stmt& stmt, const stmt::ExpectFault& expect);
  void evaluate_holes(const Message& message);
  /// Runs `code`, and returns its failure, with running out of memory as a fault.
  template <typename Code>
  std::optional<Failure> catch_failure(Code code);

  // statements.cpp
  Flow execute(const Block& block);
  Flow execute(const Stmt& stmt, const stmt::Let& let);
  Flow execute(const Stmt& stmt, const stmt::Assign& assign);
  Flow execute(const Stmt& stmt, const stmt::Update& update);
  Flow execute(const Stmt& stmt, const stmt::If& branch);
  Flow execute(const Stmt& stmt, const stmt::For& loop);
  Flow execute(const Stmt& stmt, const stmt::Repeat& loop);
  Flow execute(const Stmt& stmt, const stmt::While& loop);
  static Flow execute(const Stmt& /*stmt*/, const stmt::Break& /*jump*/) { return Flow::Break; }
  static Flow execute(const Stmt& /*stmt*/, const stmt::Continue& /*jump*/) { return Flow::Continue; }
  Flow execute(const Stmt& stmt, const stmt::Return& leave);
  Flow execute(const Stmt& stmt, const stmt::Erase& erasure);
  Flow execute(const Stmt& stmt, const stmt::EraseMatches& erasure);
  Flow execute(const Stmt& stmt, const stmt::Emit& emit);
  Flow execute(const Stmt& stmt, const stmt::Print& print);
  Flow execute(const Stmt& stmt, const stmt::Apply& apply);
  Flow execute(const Stmt& stmt, const stmt::Evaluate& evaluation);
  /// Runs `body` for as long as `advance()` is true, and gives the flow after the loop.
  template <typename Advance>
  Flow iterate(const Block& body, Advance advance);
  void foresee_loop(Wide iterations, const Block& body) const;
  void set_scalar_local(int32_t local, Word value, Span at);
  void assign_places(const stmt::Assign& assign, Span at);
  void update_place(const stmt::Update& update, Span at);
  void send(Word tag, const Exprs& values, const Event* event, Span at);
  Place find_place(const Expr& expr);
  Part<Word*> words_at(const Place& place, Span at);
  Part<Word*> follow(const Expr& step, int64_t index, Word* variable, Span at);
  void store(const Place& place, const Word* value, Span at);
  /// To a part of the place's variable, so that it can be undone.
  void write(const Place& place, View from, const Type& type, Part<Word*> to);

  // lists.cpp
  void compute(const Expr& expr, const expr::ListEdit& edit, Word* out);
  void compute(const Expr& expr, const expr::Collect& list, Word* out);
  void compute(const Expr& expr, const expr::Match& match, Word* out);
  Flow execute(const Stmt& stmt, const stmt::Match& match);
  template <typename Match>
  const typename Match::Arm& find_arm(const Match& match);

  // rewritten.cpp
  void compute(const Expr& expr, const expr::Scratch& work, Word* out);
  void compute(const Expr& expr, const expr::Sequence& steps, Word* out);
  void compute(const Expr& /*expr*/, const expr::Reinterpret& cast, Word* out) { *out = scalar(*cast.value); }
  Flow execute(const Stmt& stmt, const stmt::Reserve& reserve);
  Flow execute(const Stmt& stmt, const stmt::Labelled& labelled);
  Flow execute(const Stmt& stmt, const stmt::Leave& jump);
  Flow execute(const Stmt& stmt, const stmt::Check& check);

  // objects.cpp
  Word live(Word id) { return store_.find(id) != nullptr ? id : 0; }
  Word live_as(const Type& type, Word id);
  void drop_dead_references(const Type& type, Word* words);
  void compute(const Expr& expr, const expr::Is& test, Word* out);
  void compute(const Expr& expr, const expr::Lookup& lookup, Word* out);
  void compute(const Expr& expr, const expr::Create& creation, Word* out);
  void erase_clashing_facts(int32_t relation, const Word* keys, Span at);
  Word create(int32_t type, const Word* words, Span at);
  void erase(Word id, Span at);

  // expressions.cpp
  void evaluate(const Expr& expr, Word* out) {
    if (expr.type->words == 1) {
      *out = scalar(expr);
    } else {
      evaluate_words(expr, out);
    }
  }
  /// For any value of one word.
  Word scalar(const Expr& expr) {
    if (const auto* read = expr.as<expr::Local>()) return *frame_->local(read->local);
    if (const auto* literal = expr.as<expr::Literal>()) return literal->word;
    return evaluate_word(expr);
  }
  Word evaluate_word(const Expr& expr);
  void evaluate_words(const Expr& expr, Word* out);
  template <typename Node>
  void evaluate_node(const Expr& expr, const Node& node, Word* out);
  void evaluate_and_drop(const Expr& expr);
  /// Puts the values one after another in `out`.
  void evaluate_all(std::span<const Expr* const> values, Value& out);
  void evaluate_element(const Expr& element, const Type& array, int64_t index, Word* out);
  static void compute(const Expr& /*expr*/, const expr::Literal& literal, Word* out) { *out = literal.word; }
  void compute(const Expr& expr, const expr::Logical& logical, Word* out);
  void compute(const Expr& expr, const expr::Coalesce& coalesce, Word* out);
  void compute(const Expr& expr, const expr::If& choice, Word* out);
  void compute(const Expr& expr, const expr::ArrayOf& array, Word* out);
  void compute(const Expr& expr, const expr::ArrayFill& array, Word* out);
  void compute(const Expr& expr, const expr::ArrayFor& array, Word* out);
  void compute(const Expr& expr, const expr::RecordOf& record, Word* out);
  /// A value where it already is, so that reading one element copies no array, or else in `scratch`. The view lasts
  /// until the world next changes.
  View locate(const Expr& expr, Value& scratch, Gap gap);
  View locate(const Expr& expr, const expr::Constant& read, Value& scratch, Gap gap);
  View locate(const Expr& expr, const expr::Local& read, Value& scratch, Gap gap);
  View locate(const Expr& expr, const expr::Global& read, Value& scratch, Gap gap);
  View locate(const Expr& expr, const expr::Field& read, Value& scratch, Gap gap);
  View locate(const Expr& expr, const expr::Id& read, Value& scratch, Gap gap);
  View locate(const Expr& expr, const expr::FieldFormula& read, Value& scratch, Gap gap);
  View locate(const Expr& expr, const expr::EnumField& read, Value& scratch, Gap gap);
  View locate(const Expr& expr, const expr::RecordField& read, Value& scratch, Gap gap);
  View locate(const Expr& expr, const expr::Element& read, Value& scratch, Gap gap);
  View locate(const Expr& expr, const expr::ListElement& read, Value& scratch, Gap gap);
  View locate_element(const Expr& array, const Expr& index, Span at, Value& scratch, Gap gap);
  View locate(const Expr& expr, const expr::Convert& convert, Value& scratch, Gap gap);
  const Object* find_object(const Expr& reference, Gap gap, Span at);
  bool may_write(const Expr& expr);
  void copy(View from, const Type& type, Part<Word*> to);
  /// A copy with every word defined, even past the ends of its lists.
  std::vector<Word> snapshot(View from, const Type& type);
  /// Writes what a variable of the type starts as.
  void start(const Type& type, Part<Word*> to);

  // operations.cpp
  void compute(const Expr& expr, const expr::Unary& operation, Word* out);
  void compute(const Expr& expr, const expr::Binary& operation, Word* out);
  void compute(const Expr& expr, const expr::Compare& comparison, Word* out);
  void compute(const Expr& expr, const expr::BuiltinCall& call, Word* out);
  void apply_builtin(const Expr& expr, const expr::BuiltinCall& call, const Word* values, Word* out);
  template <typename Operate>
  void map_elements(const Expr& expr, std::span<const Expr* const> operands, const Word* values, Word* out,
                    Operate operate);
  bool are_equal(const Expr& left, const Expr& right);
  bool are_equal(View a, const Type& type, View b, const Type& other);
  void add_to_hash(View value, const Type& type, Word& hash);
  void multiply_matrices(const Type& left_type, const Word* left, const Type& right_type, const Word* right,
                         const Expr& expr, Word* out);
  void raise_matrix(const Expr& expr, const Word* values, Word* out);

  // aggregates.cpp
  View locate(const Expr& expr, const expr::Aggregate& aggregate, Value& scratch, Gap gap);
  /// Calls `visit()` with the locals set for each element in order. Returns true once a call says to stop.
  bool visit_elements(std::span<const Clause> clauses, bool visits_all, const std::function<bool()>& visit);
  bool visit_elements(const expr::Aggregate& aggregate, const std::function<bool()>& visit);
  // Each of these says whether there was an element. If there was none, it leaves 0 in `out`, or true for `all`.
  bool fold(const Expr& expr, const expr::Aggregate& aggregate, Word* out);
  bool search(const expr::Aggregate& aggregate, Word* out);
  bool sum(const Expr& expr, const expr::Aggregate& aggregate, Word* out);
  bool count(const Expr& expr, const expr::Aggregate& aggregate, Word* out);
  bool find_extreme(const Expr& expr, const expr::Aggregate& aggregate, Comparison is_better, Word* out);
  bool choose(const expr::Aggregate& aggregate, Word* out);

  const Program& program_;
  Store& store_;
  CodeCache& cache_;
  Messages& messages_;
  Meter meter_;
  Tracer* tracer_;
  DrawSource* draws_;
  Inquiry* inquiry_;

  Wide draw(uint64_t& state, Wide choices) {
    const Wide drawn = interp::draw(state, choices);
    return draws_ == nullptr ? drawn : draws_->pick(state, choices);
  }
  bool draws_below(uint64_t& state, Wide choices, Wide limit) {
    const Wide drawn = interp::draw(state, choices);
    return draws_ == nullptr ? drawn < limit : draws_->picks_below(state, choices, limit);
  }
  Frame* frame_ = nullptr;
  Failure refusal_;     ///< Of the last `Flow::Refuse`.
  int32_t label_ = -1;  ///< Of the last `Flow::Leave`.
  std::map<int32_t, std::vector<Word>> vectors_;
  bool is_trying_ = false;  ///< A refusal would stop at a `try` or `can`.
  uintptr_t stack_start_ = 0;
};

/// Whether each word of the value is in the range of its leaf.
bool is_in_range(const Type& type, const Word* words);
/// The index, or the fault `out of range`.
inline Word checked_index(Word index, int64_t length, Span at) {
  if (index < 0 || index >= length) fault_at_index(index, length, at);
  return index;
}
/// Says which word of a value is not.
std::string first_misfit(const Type& type, const Word* words);

/// Faults with `out of range` if a word of the value is outside the range of its leaf.
void check_range(const Type& type, const Word* words, Span at);

}  // namespace relc::interp

// Symbolic integers, kept in a normal form in which what cancels on paper cancels here.
//
// Terms are interned, so equal terms are equal pointers. A truth is a term that is 0 or 1. An array or a column of the
// world is a term over placeholders: `index` stands for the position of a word, and `row` for an object.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/matrix/rows.h"

namespace relc::prove {

using matrix::Integer;

std::string decimal(const Integer& number);
std::optional<int64_t> narrow(const Integer& number);

/// Thrown when an attempt has used up its steps.
struct OutOfSteps {};

enum class Op : uint8_t {
  Linear,    ///< `constant` plus each operand times its weight. With no operands, a number. All else is an atom.
  Variable,  ///< Number `index`.
  Apply,     ///< Symbol `index` of the operands.
  Product,
  Floor,     ///< A division, rounded down.
  Quotient,  ///< A division, rounded toward zero.
  Choice,    ///< Condition, then both values. If one of them is 0, it is called a gate.
  IsZero,
  NotNegative,
  And,
  // The rest bind a variable. `index` is its domain, an object type or `kIntegers`, and `constant` is their height.
  Sum,     ///< Of the second operand wherever the first holds, which is at finitely many points.
  Exists,  ///< Whether the operand holds somewhere.
  Always,  ///< Whether it holds everywhere. Only for assumptions: nothing follows from its being false.
};

constexpr int32_t kIntegers = -1;

struct Node;
class Terms;

class Term {
 public:
  Term() = default;
  explicit Term(const Node* node) : node_(node) {}

  const Node* operator->() const { return node_; }
  bool operator==(const Term&) const = default;
  bool is_null() const { return node_ == nullptr; }
  bool is(Op op) const;
  bool is_number() const;
  bool equals(int64_t number) const;
  bool is_binder() const;
  bool mentions(Term variable) const;
  bool has_placeholder() const;
  Term operand(size_t position) const;
  Terms& terms() const;

 private:
  const Node* node_ = nullptr;
};

struct Node {
  Op op = Op::Linear;
  int32_t index = 0;
  std::vector<Term> operands;
  std::vector<Integer> weights;
  Integer constant;

  // `Terms::intern` fills in the rest.
  Terms* terms = nullptr;
  uint32_t id = 0;
  int32_t depth = 0;
  int32_t height = 0;  ///< How deep binders nest in it. A binder's own variable is named after its height.
  bool is_truth = false;
  bool is_table = false;           ///< Whether it is a choice among numbers.
  std::vector<int32_t> variables;  ///< The free ones, ascending.
};

/// Orders by age, so that no result depends on an address.
struct ByAge {
  bool operator()(Term left, Term right) const { return left->id < right->id; }
};
template <typename Value>
using TermMap = std::map<Term, Value, ByAge>;

/// An unknown function.
struct Symbol {
  bool is_truth = false;
  bool is_drawn = false;         ///< Whether it is a random draw.
  std::vector<Term> parameters;  ///< Variables.
  Term axiom;                    ///< What holds for all values of the parameters, or null.
  /// The operands worth trying in a binder: each one's position and domain.
  std::vector<std::pair<size_t, int32_t>> points;
};

class Terms {
 public:
  Terms() = default;
  Terms(const Terms&) = delete;
  Terms& operator=(const Terms&) = delete;

  Term number(const Integer& value);
  Term number(int64_t value) { return number(Integer(value)); }
  Term truth(bool value) { return number(value ? 1 : 0); }

  Term index() { return variable(0); }
  Term key(size_t position) { return variable(1 + static_cast<int32_t>(position)); }
  Term row() { return key(0); }
  Term bound(int32_t height) { return variable(-height); }
  Term new_variable() { return variable(next_variable_++); }

  /// A new symbol, applied to its parameters.
  Term new_symbol(std::vector<Term> parameters, bool is_truth = false);
  /// An operation of which nothing is known but that equal operands give equal results.
  Term opaque(const std::string& name, std::vector<Term> operands, bool is_truth = false);
  Symbol& symbol(Term application) { return symbols_[application->index]; }

  /// Takes `node` as it is. The functions of algebra.h put it in normal form first.
  Term intern(Node node);

  /// Allows so many more steps, and returns how many were left.
  int64_t set_steps(int64_t steps);
  int64_t steps_left() const { return steps_; }
  void spend(size_t steps);

  static constexpr int32_t kFirstVariable = 1 << 20;  ///< Placeholders are numbered from 0 up to here.

 private:
  Term variable(int32_t number) { return intern({.op = Op::Variable, .index = number}); }
  void describe(Node& node);

  std::deque<Node> nodes_;
  std::unordered_multimap<size_t, const Node*> by_hash_;
  std::deque<Symbol> symbols_;
  std::map<std::string, int32_t> named_symbols_;
  int32_t next_variable_ = kFirstVariable;
  int64_t steps_ = INT64_MAX;
};

/// Gives the work within its scope steps of its own.
class StepLimit {
 public:
  StepLimit(Terms& terms, int64_t steps) : terms_(terms), steps_(steps), outer_steps_(terms.set_steps(steps)) {}
  StepLimit(const StepLimit&) = delete;
  StepLimit& operator=(const StepLimit&) = delete;
  ~StepLimit() { terms_.set_steps(outer_steps_); }

  int64_t used() const { return steps_ - terms_.steps_left(); }

 private:
  Terms& terms_;
  int64_t steps_;
  int64_t outer_steps_;
};

inline bool Term::is(Op op) const { return node_->op == op; }
inline bool Term::is_number() const { return is(Op::Linear) && node_->operands.empty(); }
inline bool Term::is_binder() const { return node_->op >= Op::Sum; }
inline Term Term::operand(size_t position) const { return node_->operands[position]; }
inline Terms& Term::terms() const { return *node_->terms; }

}  // namespace relc::prove

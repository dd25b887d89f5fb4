// Rewrites of one pure operation into simpler ones.
#pragma once

#include <functional>
#include <vector>

#include "compiler/optimise/known_values.h"

namespace relc::optimise {

/// Whether one bool is plainly the other's negation.
bool are_opposite(const Node* a, const Node* b);

class Algebra {
 public:
  /// Simplifies a new node at the present point, and gives what it comes to.
  using Add = std::function<Node*(Node*)>;

  Algebra(const Unit& unit, const KnownValues& known, Add add) : unit_(unit), known_(known), add_(std::move(add)) {}

  /// The range of a node whose operands are simplified.
  ir::Range range_of(const Node& node) const;
  /// A simpler value that equals it here, or null.
  Node* rewrite(const Node& node);

 private:
  Node* number(int64_t value) { return unit_.function.constant(Ty::I64, value); }
  Node* truth(bool value) { return unit_.function.constant(Ty::Bool, value ? 1 : 0); }
  Node* binary(Op op, Node* a, Node* b) { return add_(unit_.function.make(op, a->type, ir::Binary{a, b})); }
  Node* test(Op op, Node* a, Node* b) { return add_(unit_.function.make(op, Ty::Bool, ir::Binary{a, b})); }
  Node* negation(Node* a) { return add_(unit_.function.make(Op::Not, Ty::Bool, ir::Unary{a})); }
  Node* select(Node* condition, Node* a, Node* b) {
    return add_(unit_.function.make(Op::Select, a->type, ir::Select{condition, a, b}));
  }

  Node* arithmetic(const Node& node);
  Node* overflow_test(const Node& node);
  Node* equality(Node* a, Node* b);
  Node* ordering(Op op, Node* a, Node* b);
  Node* order_of_root(const Node& order);
  Node* choice(const ir::Select& node);
  bool is_exact_step(const Node* node) const;

  const Unit& unit_;
  const KnownValues& known_;
  Add add_;
};

}  // namespace relc::optimise

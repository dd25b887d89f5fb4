// Rewrites of one pure operation into simpler ones.
#pragma once

#include <functional>
#include <vector>

#include "compiler/optimise/facts.h"

namespace relc::optimise {

class Algebra {
 public:
  /// Makes a node at the present point, and simplifies it in turn.
  using Make = std::function<Node*(Op, Ty, std::vector<Node*>)>;

  Algebra(const Unit& unit, const Facts& facts, Make make) : unit_(unit), facts_(facts), make_(std::move(make)) {}

  /// The range of a node whose arguments are simplified.
  ir::Range range_of(const Node& node) const;
  /// A simpler value that equals it here, or null.
  Node* rewrite(const Node& node);

 private:
  Node* number(int64_t value) { return unit_.function.constant(Ty::I64, value); }
  Node* truth(bool value) { return unit_.function.constant(Ty::Bool, value ? 1 : 0); }
  Node* test(Op op, Node* a, Node* b) { return make_(op, Ty::Bool, {a, b}); }
  Node* negation(Node* a) { return make_(Op::Not, Ty::Bool, {a}); }

  Node* arithmetic(const Node& node);
  Node* overflow_test(const Node& node);
  Node* equality(Node* a, Node* b);
  Node* ordering(Op op, Node* a, Node* b);
  Node* choice(Node* condition, Node* a, Node* b);
  bool is_exact_step(const Node* node) const;

  const Unit& unit_;
  const Facts& facts_;
  Make make_;
};

}  // namespace relc::optimise

// Runs the body of a loop symbolically for one iteration, and turns its branches into selects. What is done with
// loads, stores and all else that is not arithmetic is for a subclass to say.
#pragma once

#include <map>
#include <unordered_map>

#include "compiler/ir/builder.h"
#include "compiler/ir/walk.h"
#include "compiler/optimise/flatten.h"

namespace relc::optimise {

class Linearizer {
 public:
  virtual ~Linearizer() = default;

 protected:
  using Key = std::pair<ir::Memory, int64_t>;

  /// One way through the body.
  struct Path {
    Node* reached = nullptr;  ///< Null once it has ended.
    std::map<Key, Node*> values;
  };

  Linearizer(const Unit& unit, const std::vector<Node*>& loops);

  /// A `Load` or `Get`. Null if there is an obstacle.
  virtual Node* read(const Node& old) = 0;
  /// A `Store` or `Set`.
  virtual void write(const Node& old) = 0;
  /// Any other node. Null if it cannot be followed.
  virtual Node* value(const Node& old) = 0;
  virtual void stop_at(const Node& old) = 0;
  /// Whether the present path, which has just entered this arm, ends here.
  virtual bool leaves_out(const Node& /*branch*/, const Region& /*arm*/, Node* /*reached_before*/) { return false; }
  virtual void guard(Node* condition, Span span);

  /// Whether the row is live, as a loop over a table needs it to be.
  Node* liveness();
  void region(const Region& nodes);
  Node* refuse(Obstacle reason, Span span);

  bool varies(const Node* node) const { return flat_.varying.contains(node); }
  bool is_running(const Node* node) const { return flat_.running.contains(node); }
  bool has_varying_operand(const Node& node) const;

  /// Puts it in the prelude or the body, as its operands decide.
  Node* add(Node* node);
  Node* copy(const Node& old) { return ir::shallow_copy(unit_.function, old, values_); }
  Node* binary(Op op, Node* a, Node* b) { return add(each_.make(op, a->type, ir::Binary{a, b})); }
  Node* select(Node* condition, Node* a, Node* b);
  Node* both(Node* a, Node* b) { return binary(Op::And, a, b); }
  Node* negation(Node* a) { return add(each_.make(Op::Not, Ty::Bool, ir::Unary{a})); }
  /// A value that depends on what earlier iterations did.
  Node* running_value(Ty type);

  /// A copy of a load whose row does not vary, made safe whether or not its branch is taken and its checks have passed.
  /// Null if the array's length is not known.
  Node* load_ahead(Node* load);
  /// 0 if it is not known.
  int64_t words_in(ir::Memory memory) const;

  Node* held(const Path& path, const Key& key) const;

  const Unit& unit_;
  const std::vector<Node*>& loops_;
  ir::Memory table_;
  Effects effects_;
  FlatLoop flat_;
  ir::Builder once_;
  ir::Builder each_;
  ir::Renaming values_;
  Path path_;
  std::map<Key, FlatLoop::Cell> cells_;

 private:
  void step(const Node& old);
  void join(Node* condition, const Path& other);
  void arm(const Node& branch, const Region& nodes, Node* reached_before);
  void branch(const Node& old);
  void block(const Node& old);

  std::unordered_map<const Node*, std::vector<Path>> exits_;
};

/// Whether it asks a table for a row, an ID or a count.
bool is_lookup(const Node& node);

}  // namespace relc::optimise

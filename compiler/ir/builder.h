// Appends nodes to a region, giving each its range and folding those that turn out constant.
#pragma once

#include <utility>
#include <vector>

#include "compiler/ir/ir.h"

namespace relc::ir {

class Builder {
 public:
  Builder(Function& function, Region& region) : function_(function), region_(&region) {}

  Function& function() { return function_; }
  /// Nodes made from here on come from this statement.
  void set_span(Span span) { span_ = span; }
  Span span() const { return span_; }

  Node* integer(int64_t value) { return function_.constant(Ty::I64, value); }
  Node* boolean(bool value) { return function_.constant(Ty::Bool, value ? 1 : 0); }

  /// A node to be filled in and then given to `append`.
  Node* make(Op op, Ty type, std::vector<Node*> args = {});
  /// Returns the node, or the constant or argument that it comes to.
  Node* append(Node* node);
  /// Appends it as it is.
  void place(Node* node) { region_->push_back(node); }
  Node* emit(Op op, Ty type, std::vector<Node*> args = {}) { return append(make(op, type, std::move(args))); }
  Node* emit(Op op, Ty type, Slot slot, std::vector<Node*> args = {}, int64_t number = 0);

  Node* binary(Op op, Node* a, Node* b) { return emit(op, a->type, {a, b}); }
  Node* binary(Op op, Node* a, int64_t b) { return binary(op, a, function_.constant(a->type, b)); }
  Node* test(Op op, Node* a, Node* b) { return emit(op, Ty::Bool, {a, b}); }
  Node* test(Op op, Node* a, int64_t b) { return test(op, a, function_.constant(a->type, b)); }
  Node* negation(Node* a) { return emit(Op::Not, Ty::Bool, {a}); }
  Node* not_zero(Node* a) { return negation(test(Op::Eq, a, int64_t{0})); }
  Node* not_negative(Node* a) { return test(Op::Le, integer(0), a); }
  Node* within(Node* a, Range range);
  Node* select(Node* condition, Node* a, Node* b) { return emit(Op::Select, a->type, {condition, a, b}); }
  Node* helper(std::string_view symbol, Ty type, std::vector<Node*> args, Range declared = {});
  /// A bool, int or float as the word that holds it, and back.
  Node* to_word(Node* value);
  Node* from_word(Node* word, Ty type);

  Node* variable(Ty type, Node* initial = nullptr, std::string_view name = {});
  Node* get(Node* variable);
  void set(Node* variable, Node* value);
  /// `row` is null unless the slot is a field.
  Node* load(Ty type, Slot slot, Node* element, Node* row, Range declared = {});
  Node* store(Slot slot, Node* element, Node* row, Node* value);

  void check(Node* condition, rel::Site site);
  void fail(rel::Site site);
  void leave(Node* block);
  void leave_if(Node* condition, Node* block) {
    if_then(condition, [&] { leave(block); });
  }

  template <typename Fill>
  void fill(Region& region, Fill&& fill_region) {
    Region* outer = std::exchange(region_, &region);
    fill_region();
    region_ = outer;
  }
  /// Appends a loop, block or `Atomic`, and calls `fill_body(node)` to fill it.
  template <typename Fill>
  Node* nest(Node* node, Fill&& fill_body) {
    append(node);
    fill(node->body, [&] { fill_body(node); });
    return node;
  }
  template <typename Fill>
  Node* block(Fill&& fill_body) {
    return nest(make(Op::Block, Ty::Void), fill_body);
  }
  template <typename Fill>
  Node* count(Node* from, Node* to, Fill&& fill_body) {
    return nest(make(Op::For, Ty::I64, {from, to}), fill_body);
  }
  template <typename Then>
  Node* if_then(Node* condition, Then&& then) {
    return nest(make(Op::If, Ty::Void, {condition}), [&](Node*) { then(); });
  }
  template <typename Then, typename Else>
  Node* if_else(Node* condition, Then&& then, Else&& otherwise) {
    Node* branch = if_then(condition, then);
    fill(branch->otherwise, otherwise);
    return branch;
  }

 private:
  Function& function_;
  Region* region_;
  Span span_;
};

/// The argument that `node` gives back unchanged, such as the `a` of `a + 0`, or null.
Node* identity_of(const Node& node);

}  // namespace relc::ir

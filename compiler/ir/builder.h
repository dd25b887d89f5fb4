// Appends nodes to a region, giving each its range and folding those that turn out constant.
#pragma once

#include <utility>
#include <vector>

#include "compiler/ir/ir.h"

namespace relc::ir {

constexpr BranchHints kRarely{.is_rare = true};

class Builder {
 public:
  Builder(Function& function, Region& region) : function_(function), region_(&region) {}

  Function& function() { return function_; }
  /// Nodes made from here on come from this statement.
  void set_span(Span span) { span_ = span; }
  Span span() const { return span_; }

  Node* integer(int64_t value) { return function_.constant(Ty::I64, value); }
  Node* boolean(bool value) { return function_.constant(Ty::Bool, value ? 1 : 0); }

  /// A node to be given to `append` or `nest`. The operation and type can be left out where the struct implies them.
  template <typename Struct>
  Node* make(Op op, Ty type, const Struct& fields) {
    Node* node = function_.make(op, type, fields);
    node->span = span_;
    return node;
  }
  template <typename Struct>
  Node* make(const Struct& fields, Ty type = result_of<Struct>()) {
    return make(op_with<Struct>(), type, fields);
  }
  /// A node with the operation, operands and name of `old`, which may be another function's, and no range yet.
  Node* make_like(const Node& old, Ty type);
  /// Returns the node, or the constant or operand that it comes to.
  Node* append(Node* node);
  /// Appends a node without folding it or working out its range again.
  void keep(Node* node) { region_->push_back(node); }
  /// Makes a node and appends it.
  template <typename Struct>
  Node* add(const Struct& fields, Ty type = result_of<Struct>()) {
    return append(make(fields, type));
  }
  template <typename Struct>
  Node* add(Op op, const Struct& fields, Ty type = result_of<Struct>()) {
    return append(make(op, type, fields));
  }

  Node* unary(Op op, Ty type, Node* a) { return add(op, Unary{a}, type); }
  Node* binary(Op op, Node* a, Node* b);
  Node* binary(Op op, Node* a, int64_t b) { return binary(op, a, function_.constant(a->type, b)); }
  Node* test(Op op, Node* a, Node* b) { return add(op, Binary{a, b}, Ty::Bool); }
  Node* test(Op op, Node* a, int64_t b) { return test(op, a, function_.constant(a->type, b)); }
  Node* negation(Node* a) { return unary(Op::Not, Ty::Bool, a); }
  Node* not_zero(Node* a) { return negation(test(Op::Eq, a, int64_t{0})); }
  Node* not_negative(Node* a) { return test(Op::Le, integer(0), a); }
  Node* within(Node* a, Range range);
  Node* select(Node* condition, Node* a, Node* b) { return add(Select{condition, a, b}, a->type); }
  /// `declared` is what the caller knows of the result, beyond what intrinsics.def says.
  Node* intrinsic(Intrinsic callee, const std::vector<Node*>& arguments, Range declared = {});
  /// A bool, int or float as the word that holds it.
  Node* to_word(Node* value);
  /// The bool, int or float that a word holds.
  Node* from_word(Node* word, Ty type);

  Node* variable(Ty type, Node* initial = nullptr, std::string_view name = {});
  Node* get(Node* variable) { return add(Get{variable}, variable->type); }
  void set(Node* variable, Node* value) { add(Set{variable, value}); }
  /// `row` is null unless the memory is a field.
  Node* load(Ty type, Memory memory, Node* element, Node* row, Range declared = {});
  Node* store(Memory memory, Node* element, Node* row, Node* value, int64_t step = 0) {
    return add(Store{memory, element, value, row, step});
  }

  void check(Node* condition, rel::Site site);
  void fail(rel::Site site) { add(Fail{site}); }
  void leave(Node* block) { add(Break{block}); }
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
    return nest(make(Op::Block, Ty::Void, NoOperands{}), fill_body);
  }
  /// A loop that runs until `fill_body(done)` leaves `done`.
  template <typename Fill>
  void loop(Fill&& fill_body) {
    block([&](Node* done) { nest(make(Op::Loop, Ty::Void, NoOperands{}), [&](Node*) { fill_body(done); }); });
  }
  template <typename Fill>
  Node* count(Node* first, Node* end, Fill&& fill_body) {
    return nest(make(For{first, end}), fill_body);
  }
  /// The loop of a `repeat`.
  template <typename Fill>
  Node* repeat(Node* iterations, Fill&& fill_body) {
    return nest(make(For{integer(0), iterations, CountRole::Repeat}), [&](Node*) { fill_body(); });
  }
  template <typename Then>
  Node* if_then(Node* condition, Then&& then, BranchHints hints = {}) {
    return nest(make(If{condition, hints}), [&](Node*) { then(); });
  }
  template <typename Then>
  Node* if_rarely(Node* condition, Then&& then) {
    return if_then(condition, then, kRarely);
  }
  template <typename Then, typename Else>
  Node* if_else(Node* condition, Then&& then, Else&& otherwise, BranchHints hints = {}) {
    Node* branch = if_then(condition, then, hints);
    fill(branch->otherwise, otherwise);
    return branch;
  }

 private:
  Function& function_;
  Region* region_;
  Span span_;
};

/// The operand that `node` gives back unchanged, such as the `a` of `a + 0`, or null.
Node* identity_of(const Node& node);

}  // namespace relc::ir

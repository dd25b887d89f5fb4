// Visiting, measuring and copying regions.
#pragma once

#include <algorithm>
#include <unordered_map>

#include "compiler/ir/ir.h"

namespace relc::ir {

/// Calls `visit` on each node of the region, and then on those inside that node.
template <typename Visit>
void each_node(const Region& region, Visit&& visit) {
  for (Node* node : region) {
    visit(node);
    each_node(node->body, visit);
    each_node(node->otherwise, visit);
  }
}

/// Calls `visit` on each region, the inner ones first. It may change the region that it is given.
template <typename Visit>
void each_region(Region& region, Visit&& visit) {
  for (Node* node : region) {
    if (!has_trait(node->op, kControl)) continue;
    each_region(node->body, visit);
    each_region(node->otherwise, visit);
  }
  visit(region);
}

int64_t size_of(const Region& region);
/// Whether control never reaches the end of the region.
bool ends(const Region& region);
bool uses(const Region& region, const Node* value);

/// The row of a `Load` or `Store`, or null if it is not of a field.
inline Node* row_of(const Node& access) { return access_of(access).row; }
inline Node* element_of(const Node& access) { return access_of(access).element; }
/// Whether two loads name one slot, by the very same nodes.
inline bool is_same_slot(const Node& a, const Node& b) {
  return a.memory == b.memory && std::ranges::equal(a.operands(), b.operands());
}
/// What a `Store` or `Set` puts in its memory or variable.
inline Node* stored_value(const Node& node) {
  return node.op == Op::Set ? node.as<Set>().value : node.as<Store>().value;
}
/// The condition of an `If` or `Check`.
inline Node* condition_of(const Node& node) {
  return node.op == Op::If ? node.as<If>().condition : node.as<Check>().condition;
}
inline bool is_row_loop(const Node& node, RowLoopRole role) {
  return node.op == Op::ForRows && node.as<ForRows>().role == role;
}
/// Whether any node in it, at any depth, passes the test.
template <typename Test>
bool any_node(const Region& region, Test&& test) {
  for (const Node* node : region) {
    if (test(*node) || any_node(node->body, test) || any_node(node->otherwise, test)) return true;
  }
  return false;
}

inline bool has_loop(const Region& region) {
  return any_node(region, [](const Node& node) { return has_trait(node.op, kLoop); });
}

/// Whether it runs only when the bulk loop that replaces it cannot.
inline bool is_fallback(const Node& node) {
  return is_row_loop(node, RowLoopRole::Fallback) || (node.op == Op::For && node.as<For>().role == CountRole::Fallback);
}

/// Whether it is the ID of that row.
inline bool is_id_of(const Node& node, const Node* row) { return node.op == Op::IdOf && node.as<IdOf>().row == row; }

/// From old nodes to new ones. A node that is not in it stands for itself.
class Renaming {
 public:
  void add(const Node* from, Node* to) { nodes_[from] = to; }
  bool has(const Node* node) const { return nodes_.contains(node); }
  Node* operator()(Node* node) const {
    const auto found = nodes_.find(node);
    return found == nodes_.end() ? node : found->second;
  }

 private:
  std::unordered_map<const Node*, Node*> nodes_;
};

/// A copy of `node` without its regions.
Node* shallow_copy(Function& function, const Node& node, const Renaming& renaming);
/// Adds each copied node to `renaming`.
Region clone(Function& function, const Region& region, Renaming& renaming);

}  // namespace relc::ir

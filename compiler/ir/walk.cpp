#include "compiler/ir/walk.h"

#include <algorithm>

namespace relc::ir {

int64_t size_of(const Region& region) {
  int64_t size = 0;
  each_node(region, [&](const Node*) { ++size; });
  return size;
}

bool ends(const Region& region) {
  if (region.empty()) return false;
  const Node& last = *region.back();
  return has_trait(last.op, kEnds) || (last.op == Op::If && ends(last.body) && ends(last.otherwise));
}

bool uses(const Region& region, const Node* value) {
  return std::any_of(region.begin(), region.end(), [&](const Node* node) {
    return node->target == value || std::ranges::count(node->operands(), value) > 0 || uses(node->body, value) ||
           uses(node->otherwise, value);
  });
}

Node* shallow_copy(Function& function, const Node& node, const Renaming& renaming) {
  Node* copy = function.copy(node);
  copy->target = renaming(node.target);
  for (Node*& operand : copy->operands()) operand = renaming(operand);
  return copy;
}

Region clone(Function& function, const Region& region, Renaming& renaming) {
  Region result;
  for (const Node* node : region) {
    Node* copy = result.emplace_back(shallow_copy(function, *node, renaming));
    renaming.add(node, copy);
    copy->body = clone(function, node->body, renaming);
    copy->otherwise = clone(function, node->otherwise, renaming);
  }
  return result;
}

}  // namespace relc::ir

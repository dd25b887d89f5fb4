// Finds the nodes that matter, and nests those that one neighbour uses once.
#include "compiler/backend/cpp/usage.h"

#include <utility>

#include "compiler/ir/walk.h"

namespace relc {
namespace {

using ir::Node;
using ir::Op;

/// Deeper expressions are harder to read than a few named steps.
constexpr int kMostNesting = 3;

bool has_effect(const Node& node) {
  if (node.op == Op::Runtime) return ir::info_of(node.as<ir::IntrinsicCall>().callee).effects == ir::kWrites;
  return ir::has_trait(node.op, ir::kWrites | ir::kControl | ir::kEnds);
}

}  // namespace

Usage::Usage(const ir::Function& function) : nodes_(function.node_count()) {
  find_needed(function);
  nest(function.body, 1);
}

void Usage::find_needed(const ir::Function& function) {
  std::vector<const Node*> work;
  std::vector<std::vector<const Node*>> assignments(nodes_.size());
  ir::each_node(function.body, [&](const Node* node) {
    if (node->op == Op::Set) {
      assignments[node->target->id].push_back(node);
    } else if (has_effect(*node)) {
      work.push_back(node);
    }
  });

  const auto use = [&](const Node* value, const Node* user) {
    ++nodes_[value->id].uses;
    nodes_[value->id].user = user;
    work.push_back(value);
  };
  while (!work.empty()) {
    const Node* node = work.back();
    work.pop_back();
    if (std::exchange(nodes_[node->id].is_needed, true)) continue;
    for (const Node* argument : node->operands()) use(argument, node);
    if (node->op == Op::Get) use(node->target, node);
    work.insert(work.end(), assignments[node->id].begin(), assignments[node->id].end());
  }
}

void Usage::nest(const ir::Region& region, int depth) {
  depth_ = std::max(depth_, depth);
  int effects = 0;
  for (const Node* node : region) {
    nodes_[node->id].region = &region;
    nodes_[node->id].effects_before = effects;
    if (has_effect(*node)) ++effects;
    if (!node->body.empty()) nest(node->body, depth + 1);
    if (!node->otherwise.empty()) nest(node->otherwise, depth + 1);
  }
  // Backwards, so that each node knows where its user ends up.
  for (auto node = region.rbegin(); node != region.rend(); ++node) try_to_nest(**node);
}

void Usage::try_to_nest(const Node& node) {
  NodeUsage& own = nodes_[node.id];
  const bool is_value = ir::has_trait(node.op, ir::kPure | ir::kReads) && !has_effect(node);
  if (!is_value || own.uses != 1 || !node.name.empty()) return;
  const NodeUsage& user = nodes_[own.user->id];
  if (user.region != own.region || user.depth == kMostNesting || own.user->op == Op::For) return;
  if (ir::has_trait(node.op, ir::kReads) && user.effects_before != own.effects_before) return;
  own.depth = user.depth + 1;
  own.effects_before = user.effects_before;
}

}  // namespace relc

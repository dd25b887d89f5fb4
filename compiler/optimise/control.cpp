#include "compiler/optimise/control.h"

#include <algorithm>
#include <set>

#include "compiler/ir/builder.h"
#include "compiler/ir/walk.h"

namespace relc::optimise {
namespace {

/// Each exit that is removed nests what follows it one level deeper.
constexpr int kMostEarlyExits = 12;
constexpr int64_t kMostUnrolledIterations = 16;
/// In nodes. Writing a loop out pays most where its index becomes a constant.
constexpr int64_t kLargestUnrolledIndexed = 1000;
constexpr int64_t kLargestUnrolledRepeat = 64;
constexpr int64_t kLargestUnrolledWalk = 128;
constexpr int32_t kLargestFunctionToUnrollIn = 40000;

bool leaves(const Region& region, const Node& block) {
  return !region.empty() && region.back()->op == Op::Break && region.back()->target == &block;
}

/// The end of `region` is the end of `block`.
void remove_exits_in_tail(Region& region, const Node& block, int depth) {
  const auto exit = std::find_if(region.begin(), region.end(), [&](const Node* node) {
    return node->target == &block ||
           (node->op == Op::If && (leaves(node->body, block) || leaves(node->otherwise, block)));
  });
  if (exit != region.end() && depth < kMostEarlyExits) {
    Node& node = **exit;
    Region& staying = leaves(node.body, block) ? node.otherwise : node.body;
    if (node.op == Op::If && !ir::ends(staying)) staying.insert(staying.end(), exit + 1, region.end());
    region.erase(exit + 1, region.end());
  }
  if (leaves(region, block)) region.pop_back();
  if (region.empty() || (region.back()->op != Op::If && region.back()->op != Op::Block)) return;
  remove_exits_in_tail(region.back()->body, block, depth + 1);
  remove_exits_in_tail(region.back()->otherwise, block, depth + 1);
}

/// Whether it goes along until something stops it, as a ray over a board does, and picks nothing from a table.
/// Writing that out gains little, and would leave no room to write out the loop over directions around it.
bool is_walk(const Node& loop, int64_t iterations) {
  constexpr int64_t kFewSteps = 4;
  std::set<const Node*> inside;
  std::set<const Node*> counted = {&loop};
  bool stops = false;
  bool picks = false;
  ir::each_node(loop.body, [&](const Node* node) {
    inside.insert(node);
    stops |= node->op == Op::Break && !inside.contains(node->target);
    if (std::ranges::none_of(node->operands(), [&](const Node* operand) { return counted.contains(operand); })) return;
    if (ir::has_trait(node->op, ir::kPure)) counted.insert(node);
    picks |= node->memory.is_words();
  });
  return iterations > kFewSteps && stops && !picks;
}

void refusals_to_exits(ir::Function& function, Region& region, Node* block) {
  Region result;
  ir::Builder ir(function, result);
  for (Node* node : region) {
    const bool refuses =
        (node->op == Op::Check || node->op == Op::Fail) && rel::status_of(node->site().cause()) == rel::Status::Refused;
    if (refuses) {
      ir.set_span(node->span);
      ir.leave_if(node->op == Op::Fail ? ir.boolean(true) : ir.negation(ir::condition_of(*node)), block);
      continue;
    }
    if (node->op != Op::Atomic) {
      refusals_to_exits(function, node->body, block);
      refusals_to_exits(function, node->otherwise, block);
    }
    result.push_back(node);
  }
  region = std::move(result);
}

}  // namespace

void remove_early_exits(Node& block) { remove_exits_in_tail(block.body, block, 0); }

Region guards_as_branches(ir::Function& function, Node& atomic, Node*& result) {
  Region region;
  ir::Builder ir(function, region);
  ir.set_span(atomic.span);
  Node* passed = ir.variable(Ty::Bool, ir.boolean(false));
  ir.block([&](Node* block) {
    block->body = std::move(atomic.body);
    refusals_to_exits(function, block->body, block);
    ir.set(passed, ir.boolean(true));
  });
  result = ir.get(passed);
  return region;
}

void write_ahead_of_each(ir::Function& function, Region& region,
                         const std::function<void(Node&, ir::Builder&)>& visit) {
  ir::Builder ir(function, region);
  for (Node* node : std::exchange(region, {})) {
    visit(*node, ir);
    write_ahead_of_each(function, node->body, visit);
    if (node->op != Op::FastForward) write_ahead_of_each(function, node->otherwise, visit);
    region.push_back(node);
  }
}

void each_set_bit(ir::Builder& ir, Node* mask, const std::function<void(Node*)>& visit) {
  Node* left = ir.variable(Ty::I64, mask, "bits");
  ir.block([&](Node* done) {
    ir.count(ir.integer(0), ir.integer(kMaskBits), [&](Node*) {
      Node* bits = ir.get(left);
      ir.leave_if(ir.test(Op::Eq, bits, int64_t{0}), done);
      Node* below = ir.binary(Op::Sub, bits, 1);
      ir.set(left, ir.binary(Op::And, bits, below));
      visit(ir.intrinsic(ir::Intrinsic::Popcount, {ir.binary(Op::And, ir.binary(Op::Xor, bits, -1), below)}));
    });
  });
}

int64_t iterations_to_unroll(const ir::Function& function, const Node& loop) {
  if (loop.op != Op::For) return -1;
  const auto range = loop.as<ir::For>();
  if (!range.first->is_const() || !range.end->is_const()) return -1;
  const __int128_t iterations = __int128_t{range.end->constant()} - range.first->constant();
  if (iterations > kMostUnrolledIterations || function.node_count() > kLargestFunctionToUnrollIn) return -1;
  bool is_light = true;
  ir::each_node(loop.body, [&](const Node* node) {
    is_light &= node->op != Op::Call && node->op != Op::Spawn && node->op != Op::Insert && node->op != Op::Atomic &&
                (node->op == Op::For || !ir::has_trait(node->op, ir::kLoop));
  });
  const int64_t limit = !ir::uses(loop.body, &loop)                       ? kLargestUnrolledRepeat
                        : is_walk(loop, static_cast<int64_t>(iterations)) ? kLargestUnrolledWalk
                                                                          : kLargestUnrolledIndexed;
  return iterations == 1 || (is_light && iterations * ir::size_of(loop.body) <= limit)
             ? static_cast<int64_t>(iterations)
             : -1;
}

}  // namespace relc::optimise

// Makes neighbouring loops over a table one bulk loop.
#include <algorithm>

#include "compiler/optimise/bulk_loop.h"

namespace relc::optimise {
namespace {

constexpr size_t kMostFusedLoops = 32;

BulkLoop bulk_loop_of(const Unit& unit, const std::vector<Node*>& loops) {
  return {unit, *loops[0], flatten(unit, loops)};
}

void write_fused(const Unit& unit, const std::vector<Node*>& loops, ir::Builder& ir) {
  BulkLoop bulk = bulk_loop_of(unit, loops);
  ir.set_span(loops[0]->span);
  ir.block([&](Node* done) {
    bulk.attempt(ir, done, [&] { bulk.update_rows(ir); });
    for (Node* loop : loops) {
      loop->set(&ir::ForRows::role, ir::RowLoopRole::Fallback);
      ir.keep(loop);
    }
  });
  bulk.report(loops);
}

/// Whether a node between two loops can go before the first.
bool can_go_first(const Unit& unit, const Node& node, const std::vector<Node*>& loops) {
  if (node.op == Op::Var || ir::has_trait(node.op, ir::kPure)) return true;
  if (node.op != Op::Set && (!ir::has_trait(node.op, ir::kReads) || node.op == Op::Call)) return false;
  const Effects own = unit.effects.of(node);
  const Effects theirs = unit.effects.of(loops);
  return std::none_of(own.reads.begin(), own.reads.end(),
                      [&](ir::Memory memory) { return theirs.writes.contains(memory); }) &&
         std::none_of(own.writes.begin(), own.writes.end(), [&](ir::Memory memory) { return theirs.touches(memory); });
}

/// Takes into `loops` as many of the loops from `nodes[next]` on as can join it, and returns where they end.
size_t extend(const Unit& unit, const Region& nodes, size_t next, std::vector<Node*>& loops, ir::Builder& ir) {
  while (loops.size() < kMostFusedLoops) {
    size_t at = next;
    while (at < nodes.size() && can_go_first(unit, *nodes[at], loops)) ++at;
    if (at == nodes.size() || nodes[at]->op != Op::ForRows || nodes[at]->memory != loops[0]->memory) break;
    loops.push_back(nodes[at]);
    if (const BulkLoop trial = bulk_loop_of(unit, loops); trial.flat().obstacle != Obstacle::None) {
      unit.decline(Attempt::Fuse, nodes[at]->span, trial.flat().obstacle, trial.flat().obstacle_span);
      loops.pop_back();
      break;
    }
    for (; next < at; ++next) ir.keep(nodes[next]);
    ++next;
  }
  return next;
}

void fuse_loops_in(const Unit& unit, Region& region) {
  const Region nodes = std::exchange(region, {});
  ir::Builder ir(unit.function, region);
  for (size_t next = 0; next < nodes.size();) {
    Node* node = nodes[next++];
    if (node->op == Op::ForRows) {
      std::vector<Node*> loops{node};
      const BulkLoop alone = bulk_loop_of(unit, loops);
      if (alone.flat().obstacle == Obstacle::None) {
        next = extend(unit, nodes, next, loops, ir);
        write_fused(unit, loops, ir);
        continue;
      }
      if (write_sifted(unit, *node, ir)) continue;
      unit.decline(Attempt::Vectorise, node->span, alone.flat().obstacle, alone.flat().obstacle_span);
    }
    fuse_loops_in(unit, node->body);
    if (node->op != Op::FastForward) fuse_loops_in(unit, node->otherwise);
    region.push_back(node);
  }
}

}  // namespace

void fuse_loops(const Unit& unit) { fuse_loops_in(unit, unit.function.body); }

}  // namespace relc::optimise

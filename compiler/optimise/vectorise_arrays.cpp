// An innermost loop along arrays becomes a bulk loop. If it has to treat the edges of a grid differently, it runs as
// written for those, and in bulk between them.
#include <algorithm>

#include "compiler/optimise/bulk_loop.h"

namespace relc::optimise {
namespace {

constexpr int64_t kFewestValues = 32;
constexpr int64_t kWidestEdge = 8;

bool is_along_array(const Node& node) {
  return ir::is_access(node) && !ir::element_of(node)->is_const() &&
         (node.memory.space == Space::Global || node.memory.space == Space::Local);
}

/// How far its indexes reach from the counter, if it has a branch, a wrap or a clamp that may be for an edge.
int64_t edge_of(const Node& loop) {
  int64_t reach = 0;
  bool has_edge = false;
  ir::each_node(loop.body, [&](const Node* node) {
    has_edge |= node->op == Op::If || node->op == Op::FloorMod || node->op == Op::Min || node->op == Op::Max;
    if (node->op != Op::Add || node->left() != &loop || !node->right()->is_const()) return;
    if (node->right()->range.magnitude() <= kWidestEdge) reach = std::max(reach, node->right()->range.magnitude());
  });
  return has_edge ? reach : 0;
}

/// A loop that only copies or fills gains nothing, unless its stores would each be journaled.
bool is_worth_it(const Unit& unit, const Node& loop) {
  const auto computes = [](const Node& node) {
    return !ir::is_access(node) && node.op != Op::Add && node.op != Op::Mul;
  };
  const auto is_journaled = [&](const Node& node) {
    return node.op == Op::Store && node.memory.space == Space::Global && !unit.plan.global(node.memory.id).is_small;
  };
  const auto adds_elements = [](const Node& node) { return node.op == Op::Add && node.left()->op == Op::Load; };
  return ir::any_node(loop.body, is_along_array) && ir::any_node(loop.body, [&](const Node& node) {
           return computes(node) || is_journaled(node) || adds_elements(node);
         });
}

bool write_in_bulk(const Unit& unit, Node& loop, ir::Builder& out) {
  const ir::For whole = loop.as<ir::For>();
  const bool is_long = __int128_t{loop.range.high} - loop.range.low >= kFewestValues - 1;
  if (!is_long || ir::has_loop(loop.body) || !is_worth_it(unit, loop)) return false;

  Region written;
  ir::Builder ir(unit.function, written);
  ir.set_span(loop.span);
  const int64_t edge = edge_of(loop);
  Node* first = whole.first;
  Node* end = whole.end;
  if (edge > 0) {
    first = ir.binary(Op::Max, first, ir.binary(Op::Min, ir.binary(Op::Add, first, edge), end));
    end = ir.binary(Op::Max, first, ir.binary(Op::Min, ir.binary(Op::Sub, end, edge), end));
  }
  BulkLoop bulk(unit, loop, flatten_along_arrays(unit, loop, first, end));
  if (const Obstacle obstacle = bulk.flat().obstacle; obstacle != Obstacle::None) {
    const bool is_index = obstacle == Obstacle::VaryingIndex || obstacle == Obstacle::VaryingArray;
    // A loop with no name is of the compiler's making.
    if (!loop.name.empty())
      unit.decline(Attempt::Vectorise, loop.span, is_index ? Obstacle::ScatteredIndex : obstacle,
                   bulk.flat().obstacle_span);
    return false;
  }
  bulk.limit_to(first, end);
  const auto attempt = [&](Node* done) { return bulk.attempt(ir, done, [&] { bulk.update_rows(ir); }); };
  if (edge == 0) {
    loop.set(&ir::For::role, ir::CountRole::Fallback);
    ir.block([&](Node* done) {
      if (attempt(done)) ir.keep(&loop);
    });
  } else {
    loop.declared = loop.range;
    Node* from = ir.variable(Ty::I64, whole.first);
    Node* to = ir.variable(Ty::I64, first);
    from->range = from->declared = to->range = to->declared = whole.first->range.join(whole.end->range);
    // The second round takes the far edge, and the middle too if the bulk loop gave up.
    ir.count(ir.integer(0), ir.integer(2), [&](Node* round) {
      loop.assign(ir::For{ir.get(from), ir.get(to), ir::CountRole::Fallback});
      ir.keep(&loop);
      ir.if_then(ir.test(Op::Eq, round, int64_t{0}), [&] {
        ir.set(to, whole.end);
        ir.set(from, end);
        ir.block([&](Node* done) {
          attempt(done);
          ir.set(from, first);
        });
      });
    });
  }
  for (Node* node : written) out.keep(node);
  bulk.report({&loop});
  return true;
}

void vectorise_in(const Unit& unit, Region& region) {
  ir::Builder ir(unit.function, region);
  for (Node* node : std::exchange(region, {})) {
    if (node->op == Op::For && write_in_bulk(unit, *node, ir)) continue;
    if (!ir::is_fallback(*node)) vectorise_in(unit, node->body);
    if (node->op != Op::FastForward) vectorise_in(unit, node->otherwise);
    region.push_back(node);
  }
}

}  // namespace

void vectorise_arrays(const Unit& unit) { vectorise_in(unit, unit.function.body); }

}  // namespace relc::optimise

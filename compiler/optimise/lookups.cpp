// A mask over IDs has a single 1. To see that the other rows are left alone, simplify the body for one of them.
#include <algorithm>

#include "compiler/ir/builder.h"
#include "compiler/ir/walk.h"
#include "compiler/optimise/assuming.h"
#include "compiler/optimise/invariants.h"

namespace relc::optimise {
namespace {

/// The value that `test` compares the loop's own ID with, or null.
Node* wanted_id(const Node& test, const Node& loop) {
  if (test.op != Op::Eq) return nullptr;
  if (ir::is_id_of(*test.left(), &loop)) return test.right();
  return ir::is_id_of(*test.right(), &loop) ? test.left() : nullptr;
}

bool replace_by_lookup(const Unit& unit, Node& loop, ir::Builder& ir) {
  Node* wanted = nullptr;
  ir::each_node(loop.body, [&](const Node* test) { wanted = wanted != nullptr ? wanted : wanted_id(*test, loop); });
  if (wanted == nullptr) return false;
  const Effects effects = unit.effects.of(loop.body);
  Invariants invariants(unit, loop, effects);
  if (effects.moved.contains(loop.table()) || !invariants.has(wanted)) return false;
  const auto is_its_test = [&](const Node& test) { return wanted_id(test, loop) == wanted; };
  if (!is_idle_unless(unit, loop, is_its_test)) return false;

  ir.set_span(loop.span);
  Node* row = ir.add(ir::Row{loop.memory, invariants.hoist(ir, wanted)});
  row->name = loop.name;
  ir.add(ir::If{ir.not_negative(row)})->body = body_assuming(unit, loop, is_its_test, true, row);
  unit.remark(loop.span, LookedUp{});
  return true;
}

}  // namespace

void masks_to_lookups(const Unit& unit) {
  ir::each_region(unit.function.body, [&](Region& region) {
    ir::Builder ir(unit.function, region);
    for (Node* node : std::exchange(region, {})) {
      if (node->op != Op::ForRows || !replace_by_lookup(unit, *node, ir)) region.push_back(node);
    }
  });
}

}  // namespace relc::optimise

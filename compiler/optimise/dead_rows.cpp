// Erased rows lie scattered among live ones, so a branch that skips them is often mispredicted. Where a loop does a
// little work on its own row and then branches anyway, that work is masked instead, and the two branches become one.
#include <algorithm>

#include "compiler/ir/builder.h"
#include "compiler/ir/walk.h"
#include "compiler/optimise/passes.h"

namespace relc::optimise {
namespace {

constexpr size_t kMostMaskedNodes = 24;

bool is_maskable(const Node& node, const Node& loop) {
  if (ir::is_access(node)) {
    return ir::element_of(node)->is_const() &&
           (ir::row_of(node) == &loop || (node.op == Op::Load && ir::row_of(node) == nullptr));
  }
  if (node.op == Op::IdOf) return ir::is_id_of(node, &loop);
  const bool is_slow = node.op == Op::Helper || node.is<ir::Division>();
  return node.op == Op::Check || node.op == Op::Get || (ir::has_trait(node.op, ir::kPure) && !is_slow);
}

void mask_rows_of(const Unit& unit, Node& loop) {
  const auto stays_live_only = [&](const Node* node) { return !is_maskable(*node, loop); };
  if (loop.body.size() > kMostMaskedNodes || std::count_if(loop.body.begin(), loop.body.end(), stays_live_only) != 1)
    return;
  const Node* branch = *std::find_if(loop.body.begin(), loop.body.end(), stays_live_only);
  if (branch->op != Op::If || !branch->otherwise.empty()) return;
  const Region nodes = std::exchange(loop.body, {});
  ir::Builder ir(unit.function, loop.body);
  ir.set_span(loop.span);
  Node* live = ir.add(ir::IsLive{loop.memory, &loop});
  for (Node* node : nodes) {
    ir.set_span(node->span);
    if (node->op == Op::Check) {
      node->set(&ir::Check::condition, ir.binary(Op::Or, ir::condition_of(*node), ir.negation(live)));
    } else if (node->op == Op::Store) {
      const auto store = node->as<ir::Store>();
      node->set(&ir::Store::value,
                ir.select(live, store.value, ir.load(store.value->type, store.memory, store.element, &loop)));
    } else if (node == branch) {
      node->set(&ir::If::condition, ir.binary(Op::And, ir::condition_of(*node), live));
    }
    ir.keep(node);
  }
  loop.set(&ir::ForRows::role, ir::RowLoopRole::Masked);
}

}  // namespace

void mask_dead_rows(const Unit& unit) {
  ir::each_node(unit.function.body, [&](Node* node) {
    // Only a loop that erases is likely to have left dead rows behind the last time.
    if (ir::is_row_loop(*node, ir::RowLoopRole::Plain) && unit.effects.of(node->body).erased.contains(node->table()))
      mask_rows_of(unit, *node);
  });
}

}  // namespace relc::optimise

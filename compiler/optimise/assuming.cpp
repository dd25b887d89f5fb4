#include "compiler/optimise/assuming.h"

#include "compiler/ir/walk.h"

namespace relc::optimise {

Region body_assuming(const Unit& unit, const Node& loop, const TestFilter& is_known, bool result, Node* row) {
  ir::Renaming renaming;
  renaming.add(&loop, row);
  Region body = ir::clone(unit.function, loop.body, renaming);
  ir::each_node(loop.body, [&](Node* test) {
    if (is_known(*test))
      renaming(test)->assign(Op::Resize, ir::Unary{unit.function.constant(Ty::Bool, result ? 1 : 0)});
  });
  return body;
}

bool is_idle_unless(const Unit& unit, Node& loop, const TestFilter& is_known) {
  Region body = body_assuming(unit, loop, is_known, false, &loop);
  simplify_copy({unit.function, unit.module, unit.plan, unit.effects, nullptr}, body);
  std::set<const Node*> own;
  return !ir::any_node(body, [&](const Node& node) {
    own.insert(&node);
    if (node.op == Op::Set || node.op == Op::Break) return !own.contains(node.target);
    return ir::has_trait(node.op, ir::kWrites | ir::kFails);
  });
}

}  // namespace relc::optimise

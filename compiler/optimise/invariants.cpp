#include "compiler/optimise/invariants.h"

#include <algorithm>

namespace relc::optimise {

Invariants::Invariants(const Unit& unit, const Node& loop, const Effects& effects) : unit_(unit), effects_(effects) {
  inside_.insert(&loop);
  ir::each_node(loop.body, [&](const Node* node) { inside_.insert(node); });
}

bool Invariants::reads_the_same(const Node& node) const {
  switch (node.op) {
    case Op::Load: {
      const Node* row = ir::row_of(node);
      const bool is_safe =
          node.args[0]->is_const() && (row == nullptr || (!inside_.contains(row) && row->range.low >= 0));
      return is_safe && !effects_.writes.contains(node.slot);
    }
    case Op::Get: return !effects_.writes.contains(slot_of_variable(node.target));
    case Op::Row:
    case Op::IdOf:
    case Op::Find:
    case Op::Count: return !effects_.changes_table(node.slot.id);
    default: return ir::has_trait(node.op, ir::kPure);
  }
}

bool Invariants::has(const Node* value) {
  if (!inside_.contains(value)) return true;
  if (const auto known = known_.find(value); known != known_.end()) return known->second;
  const bool is_invariant = reads_the_same(*value) && std::all_of(value->args.begin(), value->args.end(),
                                                                  [&](const Node* arg) { return has(arg); });
  return known_[value] = is_invariant;
}

Node* Invariants::hoist(ir::Builder& ir, Node* value) {
  if (!inside_.contains(value) || hoisted_.has(value)) return hoisted_(value);
  for (Node* arg : value->args) hoist(ir, arg);
  hoisted_.add(value, ir.append(ir::shallow_copy(unit_.function, *value, hoisted_)));
  return hoisted_(value);
}

}  // namespace relc::optimise

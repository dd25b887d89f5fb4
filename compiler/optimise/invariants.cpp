#include "compiler/optimise/invariants.h"

#include <algorithm>

namespace relc::optimise {

Invariants::Invariants(const Unit& unit, const Node& loop, const Effects& effects) : unit_(unit), effects_(effects) {
  inside_.insert(&loop);
  ir::each_node(loop.body, [&](const Node* node) { inside_.insert(node); });
}

bool Invariants::reads_the_same(const Node& node) const {
  if (node.op == Op::Load) {
    const auto [memory, element, row] = node.as<ir::Load>();
    const bool is_safe = element->is_const() && (row == nullptr || (!inside_.contains(row) && row->range.low >= 0));
    return is_safe && !effects_.writes.contains(memory);
  }
  if (node.op == Op::Get) return !effects_.writes.contains(memory_of_variable(node.target));
  const bool is_lookup = node.op == Op::Row || node.op == Op::IdOf || node.op == Op::Find || node.op == Op::Count;
  return is_lookup ? !effects_.changes_table(node.table()) : ir::has_trait(node.op, ir::kPure);
}

bool Invariants::has(const Node* value) {
  if (!inside_.contains(value)) return true;
  if (const auto known = known_.find(value); known != known_.end()) return known->second;
  const bool is_invariant = reads_the_same(*value) &&
                            std::ranges::all_of(value->operands(), [&](const Node* operand) { return has(operand); });
  return known_[value] = is_invariant;
}

Node* Invariants::hoist(ir::Builder& ir, Node* value) {
  if (!inside_.contains(value) || hoisted_.has(value)) return hoisted_(value);
  for (Node* operand : value->operands()) hoist(ir, operand);
  hoisted_.add(value, ir.append(ir::shallow_copy(unit_.function, *value, hoisted_)));
  return hoisted_(value);
}

}  // namespace relc::optimise

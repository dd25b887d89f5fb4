#include "compiler/optimise/totals.h"

#include <algorithm>

#include "compiler/ir/walk.h"

namespace relc::optimise {
namespace {

class TotalFinder {
 public:
  explicit TotalFinder(const std::set<ir::Memory>& changed) : changed_(changed) {}

  bool accepts(const Node& node) {
    if (ir::is_access(node) && node.memory.space == Space::Global && changed_.contains(node.memory))
      return accepts_access(node);
    if (std::ranges::none_of(node.operands(), [&](const Node* operand) { return sums_.contains(operand); }))
      return true;
    if (node.op == Op::Select) {
      const auto [condition, if_true, if_false] = node.as<ir::Select>();
      return sums_.contains(if_true) && is_sum_of(if_false, sums_.at(if_true)) && add_sum(node, sums_.at(if_true));
    }
    if (!node.has_two_sides() || sums_.contains(node.left()) == sums_.contains(node.right())) return false;
    const bool is_left = sums_.contains(node.left());
    const Totals::Slot slot = sums_.at(is_left ? node.left() : node.right());
    Node* other = is_left ? node.right() : node.left();
    if (node.op == Op::Le && other->is_const()) {
      ir::Range& limit = found.limits.at(slot);
      limit = limit.meet(is_left ? ir::Range{.high = other->constant()} : ir::Range{.low = other->constant()});
      return found.outcomes[&node] = true;
    }
    found.terms[&node] = other;
    if (node.op == Op::Add || (node.op == Op::Sub && is_left)) return add_sum(node, slot);
    found.outcomes[&node] = false;
    return node.op == Op::AddOverflows || (node.op == Op::SubOverflows && is_left);
  }

  Totals found;

 private:
  bool accepts_access(const Node& node) {
    if (!ir::element_of(node)->is_const()) return false;
    const Totals::Slot slot = {node.memory, ir::element_of(node)->constant()};
    found.limits.try_emplace(slot);
    return node.op == Op::Load ? node.type == Ty::I64 && add_sum(node, slot) : is_sum_of(ir::stored_value(node), slot);
  }

  bool is_sum_of(const Node* value, Totals::Slot slot) const {
    return sums_.contains(value) && sums_.at(value) == slot;
  }
  bool add_sum(const Node& node, Totals::Slot slot) { return sums_.emplace(&node, slot).second; }

  const std::set<ir::Memory>& changed_;
  std::map<const Node*, Totals::Slot> sums_;  ///< The values that are a total plus something.
};

}  // namespace

std::optional<Totals> find_totals(const Region& code, const std::set<ir::Memory>& changed) {
  TotalFinder finder(changed);
  if (ir::any_node(code, [&](const Node& node) { return !finder.accepts(node); })) return std::nullopt;
  return std::move(finder.found);
}

}  // namespace relc::optimise

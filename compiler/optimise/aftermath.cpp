#include "compiler/optimise/aftermath.h"

#include <algorithm>

#include "compiler/ir/builder.h"
#include "compiler/ir/walk.h"

namespace relc::optimise {
namespace {

class Aftermath {
 public:
  Aftermath(const Unit& unit, const Trial& trial, const Region& code) : trial_(trial), ir_(unit.function, dropped_) {
    ir::each_node(code, [&](const Node* node) { inside_.insert(node); });
    is_idle = does_nothing(code);
  }

  bool is_idle = false;

 private:
  bool does_nothing(const Region& region) {
    return std::ranges::all_of(region, [&](Node* node) { return does_nothing(*node); });
  }

  bool does_nothing(Node& node) {
    if (&node == trial_.can) {
      values_.add(&node, ir_.boolean(false));
      return is_past_can_ = true;
    }
    if (!is_past_can_) {
      if (std::ranges::count(trial_.around, &node) > 0) return passes_through(node);
      ir::each_node({&node}, [&](const Node* inner) { left_early_.insert(inner->target); });
      return true;
    }
    if (has_trait(node.op, ir::kPure)) {
      Node* copy = ir_.make_like(node, node.type);
      for (Node*& operand : copy->operands()) operand = values_(operand);
      values_.add(&node, ir_.append(copy));
    } else if (node.op == Op::Get) {
      if (is_false_.contains(node.target)) values_.add(&node, ir_.boolean(false));
      reads_.insert(&node);
    } else if (node.op == Op::Var || node.op == Op::Set) {
      return assigns_nothing(node);
    } else if (node.op == Op::If) {
      const Node* condition = values_(ir::condition_of(node));
      const int doubt = condition->is_const() ? 0 : 1;
      doubts_ += doubt;
      const bool are_idle = (condition->is_const(0) || does_nothing(node.body)) &&
                            (condition->is_const(1) || does_nothing(node.otherwise));
      doubts_ -= doubt;
      return are_idle;
    } else if (node.op == Op::Break) {
      ++doubts_;
      return inside_.contains(node.target);
    } else if (node.op == Op::Check) {
      return values_(ir::condition_of(node))->is_const(1);
    } else if (node.op == Op::Block) {
      return does_nothing(node.body);
    }
    return !has_trait(node.op, ir::kWrites | ir::kFails | ir::kControl);
  }

  /// The `can` may also have been bypassed, so of the variables only that of an `and` is still known after it.
  bool passes_through(Node& node) {
    bool is_idle = does_nothing(node.body);
    if (node.op == Op::Block && !left_early_.contains(&node)) return is_idle;
    if (!node.otherwise.empty()) is_false_.clear();
    is_idle = is_idle && does_nothing(node.otherwise);
    const Node* condition = node.op == Op::If && node.otherwise.empty() ? ir::condition_of(node) : nullptr;
    const Node* tested = condition != nullptr && condition->op == Op::Get && is_read_last_before(*condition, node)
                             ? condition->target
                             : nullptr;
    std::erase_if(is_false_, [&](const Node* variable) { return variable != tested; });
    return is_idle;
  }

  bool is_read_last_before(const Node& read, const Node& branch) const {
    const auto position = std::ranges::find(trial_.around, &branch);
    if (position == trial_.around.begin()) return false;
    const Region& region = position[-1]->body;
    const auto found = std::ranges::find(region, &branch);
    return found != region.end() && found != region.begin() && found[-1] == &read;
  }

  bool assigns_nothing(Node& node) {
    const Node* variable = node.op == Op::Var ? &node : node.target;
    if (node.operands().empty()) return true;
    const Node* value = values_(*node.operands().begin());
    if (!inside_.contains(variable)) return reads_.contains(value) && value->target == variable;
    if (value->is_const(0) && value->type == Ty::Bool && doubts_ == 0) {
      is_false_.insert(variable);
    } else {
      is_false_.erase(variable);
    }
    return true;
  }

  const Trial& trial_;
  Region dropped_;
  ir::Builder ir_;
  std::set<const Node*> inside_;
  ir::Renaming values_;
  std::set<const Node*> is_false_;
  std::set<const Node*> reads_;
  std::set<const Node*> left_early_;
  bool is_past_can_ = false;
  int doubts_ = 0;
};

}  // namespace

bool is_idle_if_refused(const Unit& unit, const Trial& trial, const Region& code) {
  return Aftermath(unit, trial, code).is_idle;
}

}  // namespace relc::optimise

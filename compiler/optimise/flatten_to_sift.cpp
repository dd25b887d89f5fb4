// Flattens the part of a loop that most rows take. A row that would take any other, or fail, escapes: it is left as it
// is, for the loop's own body to deal with after the rest of its batch. So that order must not matter.
#include <algorithm>

#include "compiler/optimise/flattener.h"

namespace relc::optimise {
namespace {

/// A total that goes up by more than this is no counter.
constexpr int64_t kLargestCount = int64_t{1} << 24;

class Sifter final : public Flattener {
 public:
  using Flattener::Flattener;

 private:
  /// The inner branches of an arm are judged by themselves.
  static bool has_side_effect(const Region& arm) {
    return std::ranges::any_of(arm, [](const Node* node) {
      return node->op != Op::If && ir::any_node({const_cast<Node*>(node)}, [](const Node& inner) {
               return side_effect_of(inner) != Obstacle::None || inner.op == Op::Call;
             });
    });
  }

  bool leaves_out(const Node& /*branch*/, const Region& arm, Node* /*reached_before*/) override {
    const bool fails = !arm.empty() && arm.back()->op == Op::Fail;
    if (!fails && !has_side_effect(arm)) return false;
    escapes_.push_back(path_.reached);
    left_out_.insert(left_out_.end(), arm.begin(), arm.end());
    return true;
  }

  /// A row that has not escaped has not been erased.
  Node* value(const Node& old) override {
    if (old.op == Op::IsLive && values_(old.as<ir::IsLive>().row) == flat_.row) return each_.boolean(true);
    return Flattener::value(old);
  }

  void finish_path() override {
    std::erase_if(flat_.guards, [&](const FlatLoop::Guard& guard) {
      if (!is_running(guard.condition)) escapes_.push_back(both(guard.reached, negation(guard.condition)));
      return !is_running(guard.condition);
    });
    flat_.escapes = each_.boolean(false);
    for (Node* escape : escapes_) flat_.escapes = binary(Op::Or, flat_.escapes, escape);
    const Span span = loops_[0]->span;
    if (is_running(flat_.escapes)) refuse(Obstacle::RunningCheck, span);
    if (!effects_.exits.empty()) refuse(Obstacle::EarlyExit, span);
    if (effects_.moved.contains(table_.id)) refuse(Obstacle::MakesObjects, span);
    for (const ir::Memory memory : unit_.effects.of(flat_.prelude).reads) {
      if (effects_.writes.contains(memory) && !is_total(memory)) refuse(Obstacle::RunningValue, span);
    }
    ir::each_node(left_out_, [&](const Node* node) { check_independence(*node); });
    ir::each_node(loops_[0]->body, [&](const Node* node) { bound_gain(*node); });
  }

  bool is_total(ir::Memory memory) const {
    return std::ranges::any_of(
        cells_, [&](const auto& cell) { return cell.second.start != nullptr && cell.first.first == memory; });
  }

  void check_independence(const Node& node) {
    if (ir::has_trait(node.op, ir::kControl)) return;
    const Node* row = ir::is_access(node) ? ir::row_of(node) : nullptr;
    if (row == loops_[0] || (row != nullptr && row->op == Op::Spawn)) return;
    const Effects own = unit_.effects.of(node);
    const bool erases_others = own.erased.contains(table_.id) && !erases_only_own_row(node);
    for (const auto& [key, cell] : cells_) {
      const bool is_stored = path_.values.contains(key);
      if (cell.start != nullptr && (own.touches(key.first) || erases_others)) refuse(Obstacle::RunningValue, node.span);
      if (key.first.space == Space::Field && (is_stored ? own.touches(key.first) : own.writes.contains(key.first))) {
        refuse(Obstacle::OtherRowsField, node.span);
      }
    }
  }

  bool erases_only_own_row(const Node& node) const {
    const auto owns = [&](int32_t table) {
      return std::ranges::count(unit_.plan.program().object_types[table].fields, KeyMark::Owned, &Field::mark) > 0;
    };
    return node.op == Op::Erase && node.as<ir::Erase>().row == loops_[0] &&
           !unit_.plan.program().object_types[table_.id].is_relation() &&
           std::ranges::none_of(unit_.plan.table(table_.id).reach, owns);
  }

  /// Rows that escape add to the totals out of turn, so each must be a counter that cannot get near a limit.
  void bound_gain(const Node& node) {
    if (node.op != Op::Set && node.op != Op::Store) return;
    const ir::Memory memory = node.op == Op::Set ? memory_of_variable(node.target) : node.memory;
    if (!is_total(memory)) return;
    const int64_t gain = most_gained(*ir::stored_value(node), memory);
    if (gain > kLargestCount) refuse(Obstacle::RunningValue, node.span);
    flat_.escaped_gain += gain;
  }

  static int64_t most_gained(const Node& value, ir::Memory total) {
    if (value.type != Ty::I64) return kLargestCount + 1;
    if (value.op == Op::Get ? memory_of_variable(value.target) == total : value.op == Op::Load && value.memory == total)
      return 0;
    if (value.op == Op::Select) {
      return std::max(most_gained(*value.as<ir::Select>().if_true, total),
                      most_gained(*value.as<ir::Select>().if_false, total));
    }
    if (value.op != Op::Add && value.op != Op::Sub) return kLargestCount + 1;
    return most_gained(*value.left(), total) + std::min(value.right()->range.magnitude(), kLargestCount + 1);
  }

  std::vector<Node*> escapes_;
  Region left_out_;
};

}  // namespace

FlatLoop flatten_to_sift(const Unit& unit, Node& loop) {
  const std::vector<Node*> loops = {&loop};
  return Sifter(unit, loops).run();
}

}  // namespace relc::optimise

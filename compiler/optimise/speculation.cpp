// What lies on a board is hard to predict, so a few squares are best read whether or not they are needed. A square
// past the edge is read too: the runtime keeps a margin around the globals, and the value is never selected.
#include "compiler/optimise/speculation.h"

#include <algorithm>
#include <unordered_map>

#include "compiler/ir/infer_range.h"
#include "compiler/ir/walk.h"

namespace relc::optimise {
namespace {

constexpr size_t kLargestSelectedBranch = 12;
constexpr size_t kLargestBranchOverBoard = 40;
/// Reading a larger array for nothing may miss the cache.
constexpr int64_t kLargestBoardBytes = 4096;

class Speculation {
 public:
  Speculation(const Unit& unit, const Facts& facts, bool reads_ahead)
      : unit_(unit), facts_(facts), reads_ahead_(reads_ahead) {}

  bool take(const Region& arm) {
    return std::all_of(arm.begin(), arm.end(), [&](Node* node) { return take(*node); });
  }
  const std::vector<Node*>& squares() const { return squares_; }

 private:
  /// Whatever the condition is.
  ir::Range range_of(const Node* node) const {
    const auto inside = ranges_.find(node);
    return inside != ranges_.end() ? inside->second : facts_.range(node);
  }

  bool take(Node& node) {
    const auto arg = [&](size_t index) { return index < node.args.size() ? range_of(node.args[index]) : ir::Range{}; };
    ranges_[&node] = ir::infer_range(node, arg(0), arg(1), arg(2));
    switch (node.op) {
      case Op::Var:
      case Op::Get:
      case Op::Set: return true;
      case Op::Load: return node.args[0]->is_const() ? has_row(node) : take_square(node);
      case Op::FloorDiv:
      case Op::FloorMod:
      case Op::Helper: return false;
      default: return ir::has_trait(node.op, ir::kPure);
    }
  }

  bool has_row(const Node& load) const {
    // The range of a row that is found inside the arm may rest on the condition.
    const Node* row = ir::row_of(load);
    return row == nullptr || (!ranges_.contains(row) && facts_.range(row).low >= 0);
  }

  bool take_square(Node& load) {
    if (!reads_ahead_ || load.slot.space != Space::Global) return false;
    const GlobalPlan& board = unit_.plan.global(load.slot.id);
    const int64_t size = rel::size_of(board.storage);
    const ir::Range margins{-rel::kGlobalsMargin / size, (board.bytes + rel::kGlobalsMargin) / size - 1};
    if (board.bytes > kLargestBoardBytes || !range_of(load.args[0]).within(margins)) return false;
    ranges_[&load] = load.type == Ty::Bool ? ir::Range{0, 1} : ir::Range{};
    squares_.push_back(&load);
    return true;
  }

  const Unit& unit_;
  const Facts& facts_;
  bool reads_ahead_;
  std::unordered_map<const Node*, ir::Range> ranges_;
  std::vector<Node*> squares_;
};

}  // namespace

bool prepare_to_select(const Unit& unit, const Facts& facts, const Node& branch, bool reads_ahead) {
  const size_t size = branch.body.size() + branch.otherwise.size();
  Speculation arms(unit, facts, reads_ahead);
  if (size > kLargestBranchOverBoard || !arms.take(branch.body) || !arms.take(branch.otherwise)) return false;
  if (arms.squares().empty()) return size <= kLargestSelectedBranch;
  for (Node* load : arms.squares()) {
    if (load->type != Ty::Bool) load->declared = {};
  }
  return true;
}

}  // namespace relc::optimise

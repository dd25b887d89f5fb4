#include "compiler/optimise/speculation.h"

#include <algorithm>

#include "compiler/ir/walk.h"

namespace relc::optimise {
namespace {

constexpr size_t kLargestSelectedBranch = 12;

bool can_always_run(const KnownValues& known, const Region& arm) {
  return std::ranges::all_of(arm, [&](const Node* node) {
    if (node->op == Op::Var || node->op == Op::Get || node->op == Op::Set) return true;
    if (node->op != Op::Load)
      return ir::has_trait(node->op, ir::kPure) && node->op != Op::Helper && !node->is<ir::Division>();
    // The range of an index, or of a row that is found inside the arm, may rest on the condition.
    const auto [memory, element, row] = node->as<ir::Load>();
    return element->is_const() &&
           (row == nullptr || (std::ranges::count(arm, row.node) == 0 && known.range(row).low >= 0));
  });
}

}  // namespace

bool can_select(const KnownValues& known, const Node& branch) {
  return branch.body.size() + branch.otherwise.size() <= kLargestSelectedBranch && can_always_run(known, branch.body) &&
         can_always_run(known, branch.otherwise);
}

}  // namespace relc::optimise

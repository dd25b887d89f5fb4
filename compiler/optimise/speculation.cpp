// What lies in a small array, such as a board, is often hard to predict, and cheap to read whether or not it is needed.
#include "compiler/optimise/speculation.h"

#include <algorithm>
#include <bit>

#include "compiler/ir/builder.h"
#include "compiler/ir/walk.h"

namespace relc::optimise {
namespace {

constexpr size_t kLargestSelectedBranch = 12;
constexpr size_t kLargestBranchThatReadsAhead = 48;
/// Reading a larger array for nothing may miss the cache.
constexpr int64_t kLargestArrayReadAhead = 4096;

bool can_always_run(const KnownValues& known, const Region& arm, const Node& node) {
  if (node.op == Op::Var || node.op == Op::Get || node.op == Op::Set || node.calls(ir::Intrinsic::SafeIndex))
    return true;
  if (node.op != Op::Load)
    return ir::has_trait(node.op, ir::kPure) && node.op != Op::Helper && !node.is<ir::Division>();
  // The range of an index, or of a row that is found inside the arm, may rest on the condition.
  const auto [memory, element, row] = node.as<ir::Load>();
  return element->is_const() &&
         (row == nullptr || (std::ranges::count(arm, row.node) == 0 && known.range(row).low >= 0));
}

}  // namespace

bool can_select(const Unit& unit, const KnownValues& known, const Node& branch, bool reads_ahead) {
  size_t largest = kLargestSelectedBranch;
  for (const Region* arm : {&branch.body, &branch.otherwise}) {
    for (const Node* node : *arm) {
      if (can_always_run(known, *arm, *node)) continue;
      const bool is_global = node->op == Op::Load && node->memory.space == Space::Global;
      if (!reads_ahead || !is_global || unit.plan.global(node->memory.id).bytes > kLargestArrayReadAhead) return false;
      largest = kLargestBranchThatReadsAhead;
    }
  }
  return branch.body.size() + branch.otherwise.size() <= largest;
}

Region confine_load(const Unit& unit, const KnownValues& known, const Region& arm, Node& load) {
  const ir::Range indexes = known.range(ir::element_of(load));
  const GlobalPlan& array = unit.plan.global(load.memory.id);
  const int64_t size = rel::size_of(array.storage);
  const ir::Range elements{0, array.bytes / size - 1};
  if (indexes.within(elements)) return {};
  Region code;
  ir::Builder ir(unit.function, code);
  ir.set_span(load.span);
  Node* index = ir::element_of(load);
  // A mask is cheaper. It will do if it stays within the globals, and what it finds is only compared.
  const bool is_only_compared = std::ranges::all_of(arm, [&](const Node* user) {
    return ir::is_comparison(user->op) || std::ranges::count(user->operands(), &load) == 0;
  });
  const auto reach = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(elements.high + 1)));
  if (load.type == Ty::I64 && is_only_compared && array.offset + reach * size <= unit.plan.global_bytes()) {
    if (!indexes.within({0, reach - 1})) index = ir.binary(Op::And, index, reach - 1);
    load.declared = {};
  } else {
    index = ir.intrinsic(ir::Intrinsic::SafeIndex, {index, ir.integer(elements.high)}, elements);
  }
  load.assign(ir::Load{load.memory, index, nullptr});
  return code;
}

}  // namespace relc::optimise

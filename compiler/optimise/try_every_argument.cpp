// A dry run must go on past its last guard if what follows could fault, as a walk along a board could by leaving it.
// Ranges alone seldom rule that out, but with each list of arguments tried at compile time they often do.
#include <algorithm>

#include "compiler/ir/walk.h"
#include "compiler/optimise/passes.h"
#include "compiler/optimise/range_runner.h"

namespace relc::optimise {
namespace {

constexpr int64_t kMostIterations = 1024;
constexpr int64_t kMostProvingWork = int64_t{1} << 22;

bool may_refuse(const Node& node) {
  const bool can_fail = node.op == Op::Check || node.op == Op::Fail;
  return node.op == Op::Call || (can_fail && rel::status_of(node.site().cause()) == rel::Status::Refused);
}

bool is_argument_loop(const Node& node) {
  return node.op == Op::For && node.as<ir::For>().role == ir::CountRole::Arguments &&
         __int128_t{node.range.high} - node.range.low < kMostIterations;
}

/// The checks that keep a `can` going after its last guard.
std::set<const Node*> late_checks(const Node& loop) {
  std::set<const Node*> checks;
  ir::each_node(loop.body, [&](const Node* can) {
    if (can->op != Op::Atomic || can->as<ir::Atomic>().scope != ir::Scope::Can) return;
    for (auto last = can->body.rbegin(); last != can->body.rend() && !ir::any_node({*last}, may_refuse); ++last) {
      ir::each_node({*last}, [&](const Node* node) {
        if (node->op == Op::Check) checks.insert(node);
      });
    }
  });
  return checks;
}

class CheckProver : public RangeRunner {
 public:
  CheckProver(const Unit& unit, const Node& loop, std::set<const Node*>& unbroken)
      : RangeRunner(unit, loop, {kMostIterations, kMostProvingWork}), unbroken_(unbroken) {}

 private:
  bool goes_past(const Node& node) override {
    unbroken_.erase(&node);
    return !unbroken_.empty();
  }

  std::set<const Node*>& unbroken_;
};

std::set<const Node*> checks_that_pass(const Unit& unit, const Node& loop) {
  std::set<const Node*> checks = late_checks(loop);
  if (checks.empty()) return {};
  CheckProver prover(unit, loop, checks);
  for (int64_t step = 0; step <= loop.range.high - loop.range.low; ++step) {
    prover.assume(loop, loop.range.low + step);
    // The first iteration is a fair sample of the work.
    if (!prover.run_iteration() ||
        prover.work() / (step + 1) * (loop.range.high - loop.range.low) > 2 * kMostProvingWork)
      return {};
  }
  return checks;
}

void try_in(const Unit& unit, const Region& region) {
  for (Node* node : region) {
    if (!is_argument_loop(*node)) {
      try_in(unit, node->body);
      try_in(unit, node->otherwise);
      continue;
    }
    const std::set<const Node*> checks = checks_that_pass(unit, *node);
    ir::each_region(node->body, [&](Region& inner) {
      for (const Node* check : inner) {
        if (checks.contains(check)) unit.remark(check->span, PassesForEveryArgument{});
      }
      std::erase_if(inner, [&](const Node* check) { return checks.contains(check); });
    });
  }
}

}  // namespace

void try_every_argument(const Unit& unit) { try_in(unit, unit.function.body); }

}  // namespace relc::optimise

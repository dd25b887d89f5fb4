// In loops over the arguments of a `can`, tests each guard in the outermost loop that it depends on.
#include <algorithm>
#include <deque>

#include "compiler/ir/walk.h"
#include "compiler/optimise/screen.h"

namespace relc::optimise {
namespace {

void find_trials(const Region& region, std::vector<Node*>& around, std::vector<Trial>& found) {
  for (Node* node : region) {
    if (node->op == Op::Atomic && node->as<ir::Atomic>().scope == ir::Scope::Can) found.push_back({node, around});
    around.push_back(node);
    find_trials(node->body, around, found);
    find_trials(node->otherwise, around, found);
    around.pop_back();
  }
}

void screen(const Unit& unit, const Trial& trial) {
  // The loops, from the inside out, of which an iteration does nothing if the `can` is refused.
  std::vector<Node*> loops;
  for (auto outer = trial.around.rbegin(); outer != trial.around.rend() && (*outer)->op != Op::Atomic; ++outer) {
    if (!has_trait((*outer)->op, ir::kLoop)) continue;
    if (!is_idle_if_refused(unit, trial, (*outer)->body)) break;
    loops.insert(loops.begin(), *outer);
  }
  if (loops.empty()) return;
  for (Node* loop : loops) {
    if (loop->op == Op::For) loop->set(&ir::For::role, ir::CountRole::Arguments);
  }
  Region whole = {loops[0]};
  std::vector<Region*> levels = {&whole};
  for (Node* loop : loops) levels.push_back(&loop->body);

  std::set<const Node*> tested;
  std::deque<Screen> screens;
  std::vector<bool> is_useful;
  for (size_t level = 0; level < levels.size(); ++level) {
    Screen& made = screens.emplace_back(unit, trial, tested);
    is_useful.push_back(made.write(*levels[level]));
    if (level + 1 == levels.size()) continue;
    for (const Span guard : made.guards()) unit.remark(guard, GuardHoisted{std::string(loops[level]->name)});
    if (level + 2 == levels.size() && made.obstacle().valid()) unit.remark(made.obstacle(), HoistingStopped{});
  }
  for (size_t level = levels.size(); level-- > 1;) {
    if (is_useful[level]) screens[level].install(*levels[level]);
  }
  if (!is_useful[0]) return;
  screens[0].install(whole);
  ir::each_region(unit.function.body, [&](Region& region) { std::ranges::replace(region, loops[0], whole[0]); });
}

}  // namespace

void hoist_guards(const Unit& unit) {
  std::vector<Node*> around;
  std::vector<Trial> trials;
  find_trials(unit.function.body, around, trials);
  for (size_t index = 0; index < trials.size(); ++index) {
    screen(unit, trials[index]);
    // Screens add blocks, but no `can`.
    trials.clear();
    find_trials(unit.function.body, around, trials);
  }
}

}  // namespace relc::optimise

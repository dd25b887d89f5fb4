// The globals that some code only adds to. The order of the additions does not matter while no check on them can fail.
#pragma once

#include <map>
#include <optional>

#include "compiler/optimise/passes.h"

namespace relc::optimise {

struct Totals {
  using Slot = std::pair<ir::Memory, int64_t>;

  std::map<Slot, ir::Range> limits;      ///< So long as each total stays within its own,
  std::map<const Node*, bool> outcomes;  ///< these tests of them come out so.
  std::map<const Node*, Node*> terms;    ///< What each sum, or test of one for overflow, adds or takes away.
};

/// Takes every global in `changed` for a total. Nothing if `code` does anything else with one.
std::optional<Totals> find_totals(const Region& code, const std::set<ir::Memory>& changed);

}  // namespace relc::optimise

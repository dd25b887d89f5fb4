// Splits a call into the cases in which its effect is a vector of numbers.
#pragma once

#include <vector>

#include "compiler/tools/analyze/calls.h"
#include "compiler/tools/analyze/stocks.h"

namespace relc::analyze {

struct Outcomes {
  std::vector<Row> effects;  ///< By stock, attributes aside.
  bool is_complete = true;   ///< Whether these are all.
  bool is_random = false;    ///< Whether something other than the world decides among them. There are none then.
};

Outcomes outcomes_of(prove::Session& session, const std::vector<Stock>& stocks, const Call& call);

}  // namespace relc::analyze

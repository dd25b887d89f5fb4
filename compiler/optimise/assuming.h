// What a loop's body comes to if some of its tests are known.
#pragma once

#include <functional>

#include "compiler/optimise/passes.h"

namespace relc::optimise {

using TestFilter = std::function<bool(const Node& test)>;

/// A copy of the loop's body, for `row`, in which each test that `is_known` gives `result`.
Region body_assuming(const Unit& unit, const Node& loop, const TestFilter& is_known, bool result, Node* row);

/// Whether the body does nothing for a row that fails those tests.
bool is_idle_unless(const Unit& unit, Node& loop, const TestFilter& is_known);

}  // namespace relc::optimise

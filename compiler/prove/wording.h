// A counterexample in words.
#pragma once

#include <string>

#include "compiler/prove/counterexample.h"

namespace relc::prove {

/// "with from == to and amount = 1, gold grows by 1".
std::string headline(const Program& program, const rel::Schema& schema, int32_t formula, const Counterexample& example);
/// "`pay(#1, #1, 1)` in a world with #1 = Trader(gold: 1)".
std::string full_account(const Program& program, const rel::Schema& schema, const Scenario& scenario);

}  // namespace relc::prove

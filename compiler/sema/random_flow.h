// Follows random draws through a transaction, to warn of a `require` that depends on one.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <utility>

#include "compiler/base/diagnostics.h"
#include "compiler/sema/program.h"

namespace relc::sema {

/// What a transaction leaves to chance. Each span is that of a draw, and is not valid if there is none.
struct RandomEffects {
  /// An object type and its field, or -1 and a global, or -2 and a local.
  using Variable = std::pair<int32_t, int32_t>;

  Span result;
  std::map<Variable, Span> variables;
};

using RandomEffectsOf = std::function<const RandomEffects&(int32_t function)>;

RandomEffects follow_random_draws(const Program& program, const Function& function, const RandomEffectsOf& effects_of,
                                  Diagnostics& diagnostics);

}  // namespace relc::sema

// Whether two loads or stores are about the same slot.
#pragma once

#include "compiler/optimise/passes.h"

namespace relc::optimise {

enum class Alias : uint8_t { Never, Maybe, Always };

/// For two rows that exist.
bool are_different_rows(const Unit& unit, const Node& a, const Node& b);

Alias alias(const Unit& unit, const ir::Access& a, const ir::Access& b);

}  // namespace relc::optimise

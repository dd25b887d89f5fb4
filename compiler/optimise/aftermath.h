// What the code around a `can` does once that has been refused.
#pragma once

#include <vector>

#include "compiler/optimise/passes.h"

namespace relc::optimise {

/// A `can`, and the nodes around it from the outside in.
struct Trial {
  Node* can = nullptr;
  std::vector<Node*> around;
};

/// Whether `code` does nothing from the point where its `can` has been refused.
bool is_idle_if_refused(const Unit& unit, const Trial& trial, const Region& code);

}  // namespace relc::optimise

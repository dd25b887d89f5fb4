// Draws the economy.
#pragma once

#include "compiler/backend/web/html.h"
#include "compiler/tools/analyze/economy.h"

namespace relc::analyze {

/// The moves one below another, with arrows in from what they spend and out to what they make. Loops stand out.
Html economy_graph(const Economy& economy);

}  // namespace relc::analyze

// Draws distributions as inline SVG.
#pragma once

#include <vector>

#include "compiler/backend/web/html.h"
#include "compiler/tools/sim/distribution.h"

namespace relc::play {

/// Each is empty when there is nothing finite to draw.
Html histogram(const Distribution& distribution);
/// The median, the mean, and the bands that hold the middle 50% and 90%, against the step.
Html percentile_bands(const std::vector<Distribution>& samples);
/// The share of the sampled runs that got as far as each step.
Html survival_curve(const std::vector<Distribution>& samples);

}  // namespace relc::play

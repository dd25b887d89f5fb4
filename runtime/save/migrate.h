// Builds a world from an image that may have been made under other rules.
#pragma once

#include "runtime/engine/engine.h"
#include "runtime/save/image.h"
#include "runtime/save/problem.h"
#include "runtime/save/save.h"

namespace rel {

/// Replaces the world, or leaves it untouched. The image is sealed; its keys are checked here, against the
/// rules that will rely on them.
bool migrate_image(const WorldImage& image, OnLoss on_loss, Engine& world, Problem& problem);

}  // namespace rel

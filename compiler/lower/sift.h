// Whether a masked loop can be sifted: see sift.cpp.
#pragma once

#include "compiler/lower/undo_plan.h"

namespace relc::lower {

bool can_sift(const ir::Node& loop, const StoragePlan& plan, const UndoPlan& undo, optimise::EffectAnalysis& effects);

}  // namespace relc::lower

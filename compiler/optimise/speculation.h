// Decides when both arms of a branch are evaluated, and the result selected.
#pragma once

#include "compiler/optimise/facts.h"

namespace relc::optimise {

/// `facts` are those outside the branch. With `reads_ahead`, an arm may read a global array a little out of bounds; if
/// the answer is yes, such a load no longer promises a range.
bool prepare_to_select(const Unit& unit, const Facts& facts, const Node& branch, bool reads_ahead);

}  // namespace relc::optimise

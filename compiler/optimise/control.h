// Rewrites of control flow that need to know nothing about values.
#pragma once

#include <functional>

#include "compiler/ir/builder.h"
#include "compiler/optimise/passes.h"

namespace relc::optimise {

/// Makes the early exits from `block` into `if` and `else`, where they stand directly in its body or in their arms.
void remove_early_exits(Node& block);

/// For a `Try` or `Can` that changes nothing: a region that works out `result` with plain branches.
Region guards_as_branches(ir::Function& function, Node& atomic, Node*& result);

/// How many times a `For` with constant ends should be written out, or -1 if it should stay a loop.
int64_t iterations_to_unroll(const ir::Function& function, const Node& loop);

/// Calls `visit` on each node, from the outside in, with a builder that writes ahead of that node. It passes over the
/// traced copy of a fast-forward.
void write_ahead_of_each(ir::Function& function, Region& region, const std::function<void(Node&, ir::Builder&)>& visit);

constexpr int64_t kMaskBits = 64;

/// Writes a loop over the positions of the bits that are set in a word, from the lowest.
void each_set_bit(ir::Builder& ir, Node* mask, const std::function<void(Node*)>& visit);

}  // namespace relc::optimise

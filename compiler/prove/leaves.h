// Finds a desugared global, field or parameter in the program as it was written.
#pragma once

#include <cstddef>
#include <vector>

#include "compiler/sema/program.h"

namespace relc::prove {

/// One leaf of one of a list of globals, fields or parameters.
struct WrittenLeaf {
  int32_t variable = 0;
  const Leaf* leaf = nullptr;
};

/// The leaves of the first `count` written variables. Entry `i` is what `desugar` makes variable `i` of its own list.
/// Any that it adds after those, such as results, have no entry.
template <typename Variable>
std::vector<WrittenLeaf> written_leaves(const std::vector<Variable>& variables, size_t count) {
  std::vector<WrittenLeaf> leaves;
  for (size_t i = 0; i < count; ++i) {
    for (const Leaf& leaf : variables[i].type->leaves) leaves.push_back({static_cast<int32_t>(i), &leaf});
  }
  return leaves;
}

template <typename Variable>
std::vector<WrittenLeaf> written_leaves(const std::vector<Variable>& variables) {
  return written_leaves(variables, variables.size());
}

}  // namespace relc::prove

// The values in a loop that are the same at every iteration, and safe to work out before it.
#pragma once

#include <set>
#include <unordered_map>

#include "compiler/ir/builder.h"
#include "compiler/ir/walk.h"
#include "compiler/optimise/passes.h"

namespace relc::optimise {

class Invariants {
 public:
  /// `effects` are those of the loop's body.
  Invariants(const Unit& unit, const Node& loop, const Effects& effects);

  bool has(const Node* value);
  /// Emits what an invariant value needs, and returns the copy.
  Node* hoist(ir::Builder& ir, Node* value);

 private:
  bool reads_the_same(const Node& node) const;

  const Unit& unit_;
  const Effects& effects_;
  std::set<const Node*> inside_;
  std::unordered_map<const Node*, bool> known_;
  ir::Renaming hoisted_;
};

}  // namespace relc::optimise

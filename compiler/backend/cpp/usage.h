// Decides which nodes of a function become statements, and which are written inside the expression that uses them.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/ir/ir.h"

namespace relc {

class Usage {
 public:
  explicit Usage(const ir::Function& function);

  /// Whether something that is written out reads the value. For a variable, whether it is ever read.
  bool is_used(const ir::Node& node) const { return nodes_[node.id].uses > 0; }
  bool is_statement(const ir::Node& node) const { return nodes_[node.id].is_needed && !is_nested(node); }
  bool is_nested(const ir::Node& node) const { return nodes_[node.id].depth > 0; }
  /// How deeply its regions nest.
  int depth() const { return depth_; }

 private:
  struct NodeUsage {
    bool is_needed = false;
    int depth = 0;  ///< In its statement's expression.
    int uses = 0;
    const ir::Node* user = nullptr;
    const ir::Region* region = nullptr;
    int effects_before = 0;  ///< In its region, up to the statement that holds it.
  };

  void find_needed(const ir::Function& function);
  void nest(const ir::Region& region, int depth);
  void try_to_nest(const ir::Node& node);

  std::vector<NodeUsage> nodes_;
  int depth_ = 0;
};

}  // namespace relc

#include <algorithm>
#include <map>

#include "compiler/ir/walk.h"
#include "compiler/optimise/passes.h"

namespace relc::optimise {
namespace {

constexpr int64_t kLargestSplitArray = 64;

struct ArrayUses {
  std::vector<Node*> accesses;
  std::vector<Region*> around;  ///< The regions that hold all of them, outermost first.
  bool splits = true;
};

void collect(Region& region, std::vector<Region*>& path, std::map<int32_t, ArrayUses>& arrays) {
  path.push_back(&region);
  for (Node* node : region) {
    collect(node->body, path, arrays);
    collect(node->otherwise, path, arrays);
    if (node->memory.space != Space::Local) continue;
    ArrayUses& uses = arrays[node->memory.id];
    if (uses.accesses.empty()) uses.around = path;
    uses.around.erase(std::mismatch(uses.around.begin(), uses.around.end(), path.begin(), path.end()).first,
                      uses.around.end());
    uses.accesses.push_back(node);
    uses.splits &= ir::is_access(*node) && ir::element_of(*node)->is_const();
  }
  path.pop_back();
}

}  // namespace

/// An array is filled where it is made, so its variables can live in the innermost region that holds all its uses.
void split_arrays(const Unit& unit) {
  std::map<int32_t, ArrayUses> arrays;
  std::vector<Region*> path;
  collect(unit.function.body, path, arrays);
  std::map<Region*, Region> declarations;
  for (const auto& [array, uses] : arrays) {
    if (!uses.splits || unit.function.arrays[array] > kLargestSplitArray) continue;
    std::map<int64_t, Node*> variables;
    for (Node* access : uses.accesses) {
      const bool loads = access->op == Op::Load;
      Node*& variable = variables[ir::element_of(*access)->constant()];
      if (variable == nullptr) {
        variable = unit.function.make(Op::Var, loads ? access->type : ir::stored_value(*access)->type, ir::Var{});
        declarations[uses.around.back()].push_back(variable);
      }
      if (loads) {
        access->assign(ir::Get{variable});
      } else {
        access->assign(ir::Set{variable, ir::stored_value(*access)});
      }
    }
  }
  for (const auto& [region, variables] : declarations)
    region->insert(region->begin(), variables.begin(), variables.end());
}

}  // namespace relc::optimise

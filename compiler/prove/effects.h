// The effects that sema/effects.h finds, followed through calls and put in terms of the symbolic world's cells.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "compiler/prove/world.h"
#include "compiler/sema/effects.h"

namespace relc::prove {

struct Effects {
  CellSet cells;
  std::set<int32_t> locals;
  int64_t size = 0;  ///< Its expressions and statements with all calls written out, up to a cap.
  bool reads_world = false;
};

class EffectTable {
 public:
  EffectTable(const Program& program, const World& world)
      : program_(program), world_(world), functions_(program.functions.size()) {}

  const Effects& of_function(int32_t function);
  Effects of_statement(const Stmt& stmt);

 private:
  Effects of_block(const Block& block);
  void add(const Effect& effect, Effects& effects);
  void add_erasure(int32_t object_type, Effects& effects) const;
  void add_creation(int32_t object_type, Effects& effects) const;

  const Program& program_;
  const World& world_;
  std::vector<std::optional<Effects>> functions_;
};

}  // namespace relc::prove

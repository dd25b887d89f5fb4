// Which objects one erasure takes.
#pragma once

#include <map>
#include <vector>

#include "compiler/prove/world.h"

namespace relc::prove {

class Cascade {
 public:
  /// `root` is alive in `cells`. Unknowns depend on the variables of `scope`.
  Cascade(const Program& program, const World& world, const Cells& cells, const std::vector<Term>& scope, Term root,
          int32_t root_type);

  /// The types of the objects that may go.
  const std::vector<int32_t>& types() const { return types_; }
  /// Whether `row` goes, if it is a live object of this type.
  Term takes(int32_t object_type);

 private:
  Term is_root(int32_t object_type) const;
  Term takes_a_key(int32_t relation, Term fact, int32_t except_key);
  Term takes_an_owner(int32_t object_type);
  Term spreads() const;
  bool can_be_a_key(int32_t object_type) const;

  const Program& program_;
  const World& world_;
  const Cells& cells_;
  const std::vector<Term>& scope_;
  Terms& terms_;
  Term root_;
  int32_t root_type_;
  std::vector<int32_t> types_;
  std::map<int32_t, Term> takes_;  ///< Null while it is being worked out.
};

}  // namespace relc::prove

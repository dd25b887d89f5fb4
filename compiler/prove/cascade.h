// Which objects one erasure takes.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>
#include <vector>

#include "compiler/prove/world.h"

namespace relc::prove {

class Cascade {
 public:
  using Worth = llvm::function_ref<Term(Term)>;

  /// `root` is alive in `cells`. Unknowns depend on the variables of `scope`.
  Cascade(const Program& program, const World& world, const Cells& cells, const std::vector<Term>& scope, Term root,
          int32_t root_type);

  /// The types of the objects that may go.
  const std::vector<int32_t>& types() const { return types_; }
  /// Whether `row` goes, if it is a live object of this type.
  Term takes(int32_t object_type);
  /// The sum of `worth` over the objects of this type that go along with the root.
  Term sum_by_object(int32_t object_type, Worth worth);
  /// What `sum_by_object` gives, with each owned object counted at the fact that owns it.
  Term sum_by_ownership(int32_t object_type, Worth worth);

 private:
  static constexpr int32_t kNoKey = -1;

  /// An `owned` key.
  struct Ownership {
    int32_t relation = 0;
    int32_t key = 0;
    int32_t finder = 0;
  };

  Term is_root(int32_t object_type) const;
  Term takes_as_key(int32_t object_type);
  Term takes_a_key(int32_t relation, Term fact, int32_t except_key);
  Term takes_the_owner(const Ownership& ownership);
  std::vector<Ownership> ownerships_of(int32_t object_type) const;
  Term names(int32_t relation, int32_t key, Term fact, int32_t object_type) const;
  Term sum_where(int32_t object_type, Term row_goes, Worth worth) const;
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
  std::map<int32_t, Term> takes_;
  Term takes_further_;  ///< Whether `row` goes, if it is a key but not the root. Null until it is needed.
};

}  // namespace relc::prove

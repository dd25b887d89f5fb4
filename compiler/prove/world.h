// The symbolic world: one cell for each global, each column of an object type, and each index of a relation.
//
// A reference is the ID that it was given, for ever; whether that object is still alive is asked where it is used. IDs
// here have the order of real ones, but one that an undone `spawn` took is not taken again.
#pragma once

#include <llvm/ADT/BitVector.h>

#include <map>
#include <vector>

#include "compiler/prove/term.h"
#include "compiler/sema/program.h"

namespace relc::prove {

/// The value of each cell, as a term over its placeholders.
using Cells = std::vector<Term>;
using CellSet = llvm::BitVector;

constexpr int32_t kNoOwner = -1;

enum class CellKind : uint8_t {
  NextId,
  Global,
  Key,  ///< Never written: each ID has one set of keys, which `link` assumes.
  Field,
  Alive,
  Finder,  ///< From some keys to the last fact that had them, which may be dead.
};

struct Cell {
  CellKind kind = CellKind::NextId;
  int32_t owner = kNoOwner;  ///< An object type.
  int32_t index = -1;        ///< Of the global, key or field.
  const Type* type = nullptr;
  std::vector<int32_t> keys;  ///< Of a finder.
};

/// Whether a reference of this type may name an object of that type.
bool may_name(const Type& reference, int32_t object_type);

class World {
 public:
  World(const Program& program, Terms& terms);

  static constexpr int32_t kNextId = 0;
  int32_t size() const { return static_cast<int32_t>(cells_.size()); }
  const Cell& cell(int32_t index) const { return cells_[index]; }
  static int32_t global(int32_t index) { return 1 + index; }
  int32_t alive(int32_t object_type) const { return alive_[object_type]; }
  int32_t field(int32_t object_type, int32_t index) const { return alive_[object_type] + 1 + index; }
  /// The cells that find a fact. The first is by all the keys, and then there is one for each `unique` key.
  const std::vector<int32_t>& finders(int32_t relation) const { return finders_[relation]; }

  /// Any world at all.
  const Cells& initial() const { return initial_; }
  /// The cell whose initial value this applies, or -1.
  int32_t initial_cell(Term application) const;

  Term read(const Cells& cells, int32_t cell, Term row) const;
  Term key(int32_t relation, int32_t index, Term fact) const { return read(initial_, field(relation, index), fact); }
  /// `keys` has an entry for each key of the relation.
  Term find(const Cells& cells, int32_t finder, const std::vector<Term>& keys) const;
  std::vector<Term> keys_of(int32_t relation, Term fact) const;
  Term is_alive(const Cells& cells, int32_t object_type, Term id) const;
  Term has_type(Term id, int32_t object_type) const;

  /// A new unknown of this type, which depends on the variables of `scope` and on `placeholders`.
  Term unknown(const Type& type, const Cells& cells, const std::vector<Term>& scope,
               const std::vector<Term>& placeholders = {}) const;
  /// Makes the `changed` cells unknown, as after any transactions that write only those.
  void forget(Cells& cells, const CellSet& changed, const std::vector<Term>& scope) const;

  /// The types of the objects that erasing one of this type, or of any, can take along.
  const std::vector<int32_t>& dependents(int32_t object_type) const;
  /// The type and its `dependents`.
  std::vector<int32_t> erased_with(int32_t object_type) const;

 private:
  void add_object_type(int32_t object_type);
  void renew(Cells& cells, const CellSet& changed, const std::vector<Term>& scope) const;
  Term whole_object(const Cells& cells, int32_t object_type) const;
  Term true_finder(const Cells& cells, int32_t finder) const;
  std::vector<int32_t> direct_dependents(int32_t object_type) const;

  const Program& program_;
  Terms& terms_;
  std::vector<Cell> cells_;
  std::vector<int32_t> alive_;
  std::vector<std::vector<int32_t>> finders_;
  Cells initial_;
  std::map<int32_t, int32_t> cell_of_symbol_;
  mutable std::map<int32_t, std::vector<int32_t>> dependents_;
};

}  // namespace relc::prove

// Keeps the order of evaluation when statements are put between an expression and its use.
#pragma once

#include <cstdint>
#include <set>
#include <utility>

#include "compiler/desugar/writer.h"
#include "compiler/sema/effects.h"

namespace relc::desugaring {

/// The block to leave if a chain of `??` turns out missing.
struct Gap {
  int32_t label = -1;

  bool is_open() const { return label >= 0; }
};

/// Whether it names some or all of a variable, and finding it changes nothing.
bool is_quiet_path(const Program& program, const Expr& value);

/// The variables that some code may change.
class Writes {
 public:
  explicit Writes(const Program& program) : program_(program) {}

  void add(const Block& block);
  void add(const Expr& expr);
  /// Whether the code may change what `path` reads.
  bool reaches(const Expr& path) const;

 private:
  void add(const Effect& effect);

  const Program& program_;
  std::set<int32_t> locals_;
  std::set<int32_t> globals_;
  std::set<std::pair<int32_t, int32_t>> fields_;
  bool whole_world_ = false;
};

/// Each method takes an expression, adds to `out` whatever must happen now, and gives what is left: an
/// expression with no effect, which can be evaluated later or several times.
class Holder {
 public:
  explicit Holder(Writer& write) : write_(write) {}

  /// Its value now, for good.
  const Expr* freeze(const Expr* value, Block& out, Gap gap = {});
  /// Its value now, for as long as only `later` is written. Only a scalar is copied unless that could change it.
  const Expr* hold(const Expr* value, const Writes& later, Block& out, Gap gap = {});
  /// Finds a place, checking its object and indexes. If the object is erased later, or a list has become too short,
  /// that is reported at `store`.
  const Expr* locate(const Expr* place, Span store, Block& out, Gap gap = {});
  /// A reference that has been checked not to be `none`.
  const Expr* living(const Expr* object, Span at, Block& out, Gap gap = {});
  /// Notes that a mutable local is not assigned from here on.
  void finish(const Expr* local) { finished_.insert(local_of(local)); }
  /// Whether its value can never change.
  bool is_frozen(const Expr& value) const;

 private:
  Writer& write_;
  std::set<int32_t> finished_;
};

}  // namespace relc::desugaring

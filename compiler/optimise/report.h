// What the middle end did, as data for `explain`, `--emit=matrix` and the language server.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "compiler/base/source.h"
#include "compiler/optimise/obstacle.h"

namespace relc::optimise {

/// A matrix with a row and a column for each label of its `Product`.
struct ShownMatrix {
  struct Row {
    int32_t entry = 0;
    std::vector<int64_t> coefficients;  ///< Empty for an object that is erased.
  };
  Span span;              ///< The statement; invalid for a product.
  std::vector<Row> rows;  ///< Rows that are not here are the identity's.
};

/// A run of stores that were multiplied together.
struct Product {
  /// The state vector: slots, then other values and formula entries, and last the constant 1.
  std::vector<std::string> entries;
  int32_t slots = 0;  ///< So many entries, from the first, are slots or objects.
  std::vector<ShownMatrix> steps;
  ShownMatrix product;
};

/// Neighbouring loops became one pass.
struct LoopsFused {
  std::vector<Span> loops;
  bool operator==(const LoopsFused&) const = default;
};

/// A loop became a pass with no branches.
struct MadeBulk {
  bool uses_bounds = false;      ///< The bounds on its columns rule out some failures before it starts.
  bool tests_rows = false;       ///< A pass that only reads rules out some failures before it starts.
  bool has_scalar_work = false;  ///< It does something for which vector units have no instruction.
  bool operator==(const MadeBulk&) const = default;
};

/// A kernel finishes the rows of a loop that skip its branch.
struct Sifted {
  bool operator==(const Sifted&) const = default;
};

/// A loop became a lookup of one ID.
struct LookedUp {
  bool operator==(const LookedUp&) const = default;
};

/// A fold over each object's facts became one scan of their relation.
struct Scanned {
  int32_t relation = 0;
  bool operator==(const Scanned&) const = default;
};

/// A loop visits only the rows that an index finds.
struct Searched {
  std::vector<std::string> columns;
  bool is_renewed = false;  ///< It searches again after each row, which may have changed what it looks for.
  bool operator==(const Searched&) const = default;
};

/// A loop over an argument follows a table.
struct Tabulated {
  std::string argument;
  std::vector<std::string> keys;
  int64_t percent = 0;  ///< Of its values, on average.
  bool operator==(const Tabulated&) const = default;
};

/// A counted loop runs only between the bounds that its tests give.
struct Narrowed {
  std::string counter;
  bool operator==(const Narrowed&) const = default;
};

/// An inner loop or a call is run once for all the iterations of a loop, or once for each value of some keys.
struct Reused {
  std::vector<std::string> keys;
  bool operator==(const Reused&) const = default;
};

/// A `can` makes its first changes once for all the values of an argument.
struct PrefixShared {
  std::string argument;
  bool operator==(const PrefixShared&) const = default;
};

/// A loop over a kind visits only the objects that have some fact.
struct Joined {
  int32_t relation = 0;
  bool operator==(const Joined&) const = default;
};

/// A check after the last guard of a `can` is left out.
struct PassesForEveryArgument {
  bool operator==(const PassesForEveryArgument&) const = default;
};

struct Unrolled {
  int64_t iterations = 0;
  bool operator==(const Unrolled&) const = default;
};

struct FastForwarded {
  std::vector<std::string> power;  ///< Each slot after `n` iterations, if one matrix does them all.
  bool is_row_by_row = false;
  bool operator==(const FastForwarded&) const = default;
};

/// A guard is tested ahead of the loop over an argument.
struct GuardHoisted {
  std::string argument;
  bool operator==(const GuardHoisted&) const = default;
};

/// The guards after a statement are tested for each list of arguments.
struct HoistingStopped {
  bool operator==(const HoistingStopped&) const = default;
};

/// A `can` makes no change that it would have to undo.
struct ReducedToGuards {
  bool operator==(const ReducedToGuards&) const = default;
};

enum class Attempt : uint8_t { Fuse, Vectorise, FastForward, Search };

/// A loop was left as it was.
struct Declined {
  Attempt attempt = Attempt::Fuse;
  Obstacle obstacle = Obstacle::None;
  bool operator==(const Declined&) const = default;
};

/// What a pass did or could not do. tools/explain/remarks.cpp has the words for each.
using Finding = std::variant<LoopsFused, MadeBulk, Sifted, LookedUp, Scanned, Unrolled, FastForwarded, ReducedToGuards,
                             GuardHoisted, HoistingStopped, Searched, Joined, Narrowed, Reused, PrefixShared, Tabulated,
                             PassesForEveryArgument, Declined>;

struct Remark {
  Finding finding;
  Span span;
  Span cause;  ///< What stands in the way, if anything does.

  bool operator==(const Remark&) const = default;
};

struct FunctionReport {
  std::vector<Product> products;
  std::vector<Remark> remarks;

  /// Code that was inlined or unrolled several times gives the same remark once.
  void add(Remark remark);
};

struct Report {
  std::vector<FunctionReport> functions;  ///< One for each function of the module, in its order.
};

}  // namespace relc::optimise

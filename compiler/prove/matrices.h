// A rule over globals as exact matrices, one for each way through it. A table of recipes gives one for each member.
//
// The columns are the constant 1, then each scalar of the desugared globals, then the parameters, and then whatever
// else a run could not work out. A guard is ignored unless it is sure to refuse, so each ok call is some path.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "compiler/matrix/rows.h"
#include "compiler/sema/program.h"

namespace relc::prove {

using matrix::Integer;
using matrix::Row;

constexpr int32_t kOneColumn = -1;

/// Values for some parameters, by their index.
using Arguments = std::map<int32_t, Word>;

struct Path {
  Arguments arguments;          ///< Those that were given, and those that it had to choose.
  std::map<int32_t, Row> rows;  ///< For each slot that it stores to: what that then holds.
  Row result;
  bool is_conditional = false;  ///< Whether something else than its arguments and its draws led along it.
  /// Its draws fall this way in so many cases out of so many.
  Integer cases{1};
  Integer all_cases{1};
  std::map<int32_t, std::pair<Word, Word>> draws;  ///< By column: the ends of each draw that it did not follow.

  /// What it adds to a slot.
  Row gain(int32_t slot) const;
};

class Matrices {
 public:
  /// Takes a desugared program.
  explicit Matrices(const Program& program);

  const Program& program() const { return program_; }
  int32_t slot(int32_t global, int64_t element) const { return first_slots_[global] + static_cast<int32_t>(element); }
  int32_t slots() const { return first_slots_.back(); }
  int32_t global_of(int32_t slot) const;
  int32_t column_of_parameter(int32_t parameter) const { return slots() + parameter; }

  /// Nothing if the function works on objects, or has too many paths or a loop of no known length.
  std::optional<std::vector<Path>> paths_of(int32_t function, const Arguments& given = {}) const;
  /// The weight of each slot in a formula, if it has that form.
  std::optional<Row> weights_of(int32_t formula) const;

 private:
  const Program& program_;
  std::vector<int32_t> first_slots_;
};

/// What a path adds to a weighted sum of the slots.
Row gain_in(const Row& weights, const Path& path);

}  // namespace relc::prove

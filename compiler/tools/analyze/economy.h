// What `relc analyze` finds out about a program.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/matrix/rows.h"
#include "compiler/prove/term.h"
#include "compiler/sema/program.h"

namespace relc::analyze {

using matrix::Integer;
using matrix::Row;

/// Something that there can be more or less of: a number of the globals, a field summed over its objects, or a count.
struct Resource {
  std::string name;
  bool is_fixed = false;  ///< Its amounts are then in millionths.
};

struct Change {
  std::optional<Integer> amount;  ///< If it is the same in every call.
  bool may_grow = false;
  bool may_shrink = false;
};

/// A rule with some of its arguments given.
struct Move {
  std::string rule;
  std::string call;                   ///< `buy(_, ore)`.
  std::map<int32_t, Change> changes;  ///< By resource.
};

struct Conserved {
  Row weights;           ///< By resource, for each whole unit.
  std::string declared;  ///< The `conserve` that says so, if there is one.
};

/// How a step takes a yield that is drawn at random.
enum class Luck : uint8_t { None, Least, Mean };

struct Step {
  std::string call;
  std::string move;  ///< The `call` of the move that it is a case of.
  Integer times;
  Row effect;  ///< Of one call, by resource.
  /// Whether the call has this effect only in some of the worlds where it is ok.
  bool is_conditional = false;
  Luck luck = Luck::None;
  Integer calls{1};  ///< `effect` is of so many, since a mean need not be whole.
};

struct ProfitLoop {
  std::vector<Step> recipe;
  Row gain;
  /// Of a loop that was found by playing: the console lines that lead from a new world to where it works.
  std::optional<std::vector<std::string>> script;
};

/// A rule that the search for loops knows only in part, or not at all.
struct Gap {
  std::string rule;
  std::string reason;
};

struct Economy {
  std::vector<Resource> resources;
  std::vector<Move> moves;
  std::vector<Conserved> conserved;
  std::vector<ProfitLoop> loops;
  bool may_have_more_loops = false;
  std::vector<Gap> gaps;
  int64_t rules = 0;        ///< That change anything.
  int64_t plays_tried = 0;  ///< In the search that stands in for the gaps.
};

Economy study_economy(const Program& program);

}  // namespace relc::analyze

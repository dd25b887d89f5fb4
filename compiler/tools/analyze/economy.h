// What `relc analyze` finds out about a program.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/sema/program.h"
#include "compiler/tools/analyze/rows.h"

namespace relc::analyze {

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

struct Step {
  std::string call;
  std::string move;  ///< The `call` of the move that it is a case of.
  Integer times;
  Row effect;  ///< Of one call, by resource.
  /// Whether the call has this effect only in some of the worlds where it is ok.
  bool is_conditional = false;
};

struct ProfitLoop {
  std::vector<Step> recipe;
  Row gain;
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
};

Economy study_economy(const Program& program);

}  // namespace relc::analyze

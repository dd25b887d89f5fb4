// The optimiser's passes. Each keeps the outcome, message and world of every call; driver/pipeline.cpp has their order.
#pragma once

#include <utility>

#include "compiler/ir/ir.h"
#include "compiler/optimise/effects.h"
#include "compiler/optimise/report.h"
#include "compiler/plan/storage_plan.h"

namespace relc::optimise {

using ir::Node;
using ir::Op;
using ir::Region;
using ir::Space;
using ir::Ty;

/// One function that is being optimised.
struct Unit {
  ir::Function& function;
  ir::Module& module;
  const StoragePlan& plan;
  EffectAnalysis& effects;
  FunctionReport* report;  ///< May be null.

  void remark(Span span, Finding finding, Span cause = {}) const {
    if (report != nullptr) report->add({std::move(finding), span, cause});
  }
  /// Loops of the compiler's own making have no span, and are not remarked on.
  void decline(Attempt attempt, Span span, Obstacle obstacle, Span cause) const {
    if (span.valid()) remark(span, Declined{attempt, obstacle}, cause);
  }
};

enum class Stage : uint8_t {
  BeforeFusing,  ///< Each load of the world stays a load, so that `fuse_stores` can see every step.
  AfterFusing,   ///< A load after a store becomes the stored value.
  Last,          ///< No pass will look at an index again, so small arrays may be read ahead of their bounds tests.
};

/// Range analysis, folding, common subexpressions, branches to selects, and unrolling, in one walk.
void simplify(const Unit& unit, Stage stage);
/// Simplifies a copy of part of the function, which teaches nothing about the variables outside it.
void simplify_copy(const Unit& unit, Region& region);
/// Removes what nothing depends on, which in a `can` is all but its guards.
void remove_dead_code(const Unit& unit);
/// In loops over the arguments of a `can`, makes the changes that come before the last one is read once for all its
/// values.
void share_prefixes(const Unit& unit);
/// In loops over the arguments of a `can`, tests each guard in the outermost loop that it depends on.
void hoist_guards(const Unit& unit);

/// In such loops, removes the checks after the last guard that pass for every list of arguments.
void try_every_argument(const Unit& unit);
/// Makes such loops visit only the arguments that a table says the guards could let through.
void tabulate_arguments(const Unit& unit);

/// Makes variables of the local arrays that are only ever indexed by constants.
void split_arrays(const Unit& unit);
/// Multiplies each run of stores into one matrix, and moves what is left of them after the guards.
void fuse_stores(const Unit& unit);
/// Replaces a loop that does nothing but to the row with a given ID by a lookup of that row.
void masks_to_lookups(const Unit& unit);
/// Gives each `repeat` that may be affine a second copy of its body to trace.
void mark_fast_forwards(const Unit& unit);
/// Makes a counted loop that does nothing outside some bounds run only between them.
void narrow_loops(const Unit& unit);
/// Keeps the results of an inner loop or a call that come out the same at each iteration of an outer loop.
void reuse_results(const Unit& unit);
/// Works out a fold over each object's facts for all objects at once, in one scan of the relation.
void matches_to_scans(const Unit& unit);
/// Makes a loop that does nothing to the rows outside some box search an index for those inside it.
void plan_searches(const Unit& unit);

/// Fuses neighbouring loops over one table into a branch-free bulk loop, or sifts one that has a rare branch.
void fuse_loops(const Unit& unit);
/// Makes a bulk loop of each innermost loop along arrays.
void vectorise_arrays(const Unit& unit);

/// Folds the test for an erased row into a loop's own first branch.
void mask_dead_rows(const Unit& unit);

}  // namespace relc::optimise

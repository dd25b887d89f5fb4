// The passes, in order.
#include "compiler/optimise/optimise.h"

#include <algorithm>
#include <utility>

#include "compiler/optimise/passes.h"

namespace relc::optimise {
namespace {

void clean(const Unit& unit, Stage stage) {
  simplify(unit, stage);
  remove_dead_code(unit);
}

void optimise_function(const Unit& unit) {
  // Unrolling makes indexes constant, which splits arrays, which shows ranges, which removes checks, which empties
  // `can`s, which makes more loops small enough to unroll.
  for (int round = 0; round < 3; ++round) {
    clean(unit, Stage::BeforeFusing);
    split_arrays(unit);
  }
  fuse_stores(unit);
  clean(unit, Stage::AfterFusing);
  masks_to_lookups(unit);
  // The traced copy is taken before the next two passes, whose shortcuts a trace could not follow.
  mark_fast_forwards(unit);
  matches_to_scans(unit);
  fuse_loops(unit);
  mask_dead_rows(unit);
  clean(unit, Stage::Last);
}

}  // namespace

void Unit::remark(RemarkKind kind, Span span, std::string message) const {
  if (report != nullptr) report->add({kind, true, span, std::move(message), {}});
}

void Unit::decline(RemarkKind kind, Span span, std::string reason, Span cause) const {
  if (report != nullptr && span.valid()) report->add({kind, false, span, std::move(reason), cause});
}

void FunctionReport::add(Remark remark) {
  if (std::find(remarks.begin(), remarks.end(), remark) == remarks.end()) remarks.push_back(std::move(remark));
}

void optimise(ir::Module& module, const StoragePlan& plan, Report* report) {
  EffectAnalysis effects(plan);
  for (ir::Function* function : module.functions) {
    FunctionReport* own = report == nullptr ? nullptr : &report->functions.emplace_back();
    optimise_function({*function, module, plan, effects, own});
  }
}

}  // namespace relc::optimise

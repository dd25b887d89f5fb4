// Every stage and pass between a checked program and a back end, in the order that they run.
#include "compiler/driver/pipeline.h"

#include <algorithm>

#include "compiler/desugar/desugar.h"
#include "compiler/driver/pass_observer.h"
#include "compiler/generate/generate.h"
#include "compiler/lower/cold.h"
#include "compiler/lower/functions.h"
#include "compiler/lower/polls.h"
#include "compiler/lower/tries.h"
#include "compiler/optimise/passes.h"

namespace relc {
namespace {

constexpr std::string_view kGenerate = "generate";
constexpr std::string_view kInline = "inline";  ///< Done by `generate` as it goes, so it has no IR of its own to print.
constexpr std::string_view kInsertPolls = "insert_polls";
constexpr std::string_view kLower = "lower";

struct Pass {
  std::string_view name;
  std::function<void(const optimise::Unit&)> run;
};

/// The optimiser. Each function goes through all of it before its callers start.
std::vector<Pass> schedule() {
  using optimise::Stage;
  std::vector<Pass> passes = {{"share_prefixes", optimise::share_prefixes}, {"hoist_guards", optimise::hoist_guards}};
  const auto clean = [&](Stage stage) {
    passes.push_back({"simplify", [stage](const optimise::Unit& unit) { optimise::simplify(unit, stage); }});
    passes.push_back({"remove_dead_code", optimise::remove_dead_code});
  };

  // Unrolling makes indexes constant, which splits arrays, which shows ranges, which removes checks, which empties
  // `can`s, which makes more loops small enough to unroll.
  for (int round = 0; round < 3; ++round) {
    clean(Stage::BeforeFusing);
    passes.push_back({"split_arrays", optimise::split_arrays});
    if (round == 0) passes.push_back({"try_every_argument", optimise::try_every_argument});
  }
  passes.push_back({"tabulate_arguments", optimise::tabulate_arguments});
  passes.push_back({"fuse_stores", optimise::fuse_stores});
  clean(Stage::AfterFusing);
  passes.push_back({"masks_to_lookups", optimise::masks_to_lookups});
  // A trace could not follow the shortcuts of a scan or a bulk loop, so the traced copy is taken before those.
  passes.push_back({"mark_fast_forwards", optimise::mark_fast_forwards});
  passes.push_back({"narrow_loops", optimise::narrow_loops});
  passes.push_back({"matches_to_scans", optimise::matches_to_scans});
  passes.push_back({"reuse_results", optimise::reuse_results});
  passes.push_back({"vectorise_arrays", optimise::vectorise_arrays});
  passes.push_back({"plan_searches", optimise::plan_searches});
  passes.push_back({"fuse_loops", optimise::fuse_loops});
  passes.push_back({"mask_dead_rows", optimise::mask_dead_rows});
  clean(Stage::Last);
  return passes;
}

std::vector<std::string> with_scheduled_names(std::string_view first) {
  std::vector<std::string> names = {std::string(first)};
  for (const Pass& pass : schedule()) {
    if (std::ranges::count(names, pass.name) == 0) names.emplace_back(pass.name);
  }
  return names;
}

}  // namespace

Pipeline::Pipeline(const Program& written, bool with_tests)
    : desugared_(desugar(written)), plan_(*desugared_, with_tests) {}

std::unique_ptr<ir::Module> Pipeline::optimised(const std::vector<ir::EntryPoint>& entries,
                                                const PipelineOptions& options) const {
  const PassObserver observer(options.passes, plan_.program());
  const auto is_on = [&](std::string_view pass) {
    return options.optimise && std::ranges::count(options.passes.disabled, pass) == 0;
  };

  auto module = std::make_unique<ir::Module>();
  module->is_large = options.optimise && options.is_whole_program && plan_.inlining().is_large();
  generate::generate(plan_, entries, {.inline_calls = is_on(kInline), .shares_bodies = module->is_large}, *module);
  for (const ir::Function* function : module->functions) observer.after(kGenerate, *function);

  const std::vector<Pass> passes = schedule();
  optimise::EffectAnalysis effects(plan_);
  for (ir::Function* function : module->functions) {
    optimise::FunctionReport* report = options.report == nullptr ? nullptr : &options.report->functions.emplace_back();
    for (const Pass& pass : passes) {
      if (!is_on(pass.name)) continue;
      pass.run({*function, *module, plan_, effects, report});
      observer.after(pass.name, *function);
    }
  }

  for (ir::Function* function : module->functions) {
    if (function->mode == rel::CallMode::Moves) lower::limit_tries(*function, plan_.program());
    if (options.poll) {
      lower::insert_polls(*function);
      observer.after(kInsertPolls, *function);
    }
    verify_after("the optimiser", *function, IrForm::Structured);
  }
  if (module->is_large) lower::mark_cold_functions(*module, plan_.program());
  return module;
}

std::unique_ptr<ir::Module> Pipeline::lowered(const std::vector<ir::EntryPoint>& entries,
                                              const PipelineOptions& options) const {
  const PassObserver observer(options.passes, plan_.program());
  auto module = std::make_unique<ir::Module>();
  const lower::Options lowering = {.is_whole_program = options.is_whole_program,
                                   .tracks_changes = options.tracks_changes,
                                   .lowers_interrupt = options.is_whole_program && options.poll};
  lower::lower_functions(*optimised(entries, options), plan_, lowering, *module);
  for (const ir::Function* function : module->functions) {
    observer.print_after(kLower, *function);
    verify_after(kLower, *function, IrForm::Lowered);
  }
  return module;
}

std::vector<std::string> optional_passes() { return with_scheduled_names(kInline); }

std::vector<std::string> printable_passes() {
  std::vector<std::string> names = with_scheduled_names(kGenerate);
  for (const std::string_view name : {kInsertPolls, kLower, kEveryPass}) names.emplace_back(name);
  return names;
}

}  // namespace relc

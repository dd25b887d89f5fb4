#include "compiler/lower/lower.h"

#include <stdexcept>

#include "compiler/base/text.h"
#include "compiler/generate/generate.h"
#include "compiler/ir/verify.h"
#include "compiler/lower/kernel_form.h"
#include "compiler/lower/polls.h"
#include "compiler/optimise/optimise.h"

namespace relc::lower {
namespace {

void verify_module(const ir::Module& module, bool kernel_form) {
  for (const ir::Function* function : module.functions) {
    const std::string fault = ir::verify(*function, kernel_form);
    if (!fault.empty()) throw std::logic_error(concat("the IR of ", function->name, " is wrong: ", fault));
  }
}

}  // namespace

std::unique_ptr<ir::Module> lower(const StoragePlan& plan, const std::vector<ir::EntryPoint>& entries,
                                  const Options& options) {
  auto module = std::make_unique<ir::Module>();
  generate::generate(plan, entries, options.optimise, *module);
  if (options.optimise) optimise::optimise(*module, plan, options.report);
  for (ir::Function* function : module->functions) {
    if (options.poll) insert_polls(*function);
  }
  verify_module(*module, false);
  if (options.stop_before_kernel_form) return module;
  auto kernels = std::make_unique<ir::Module>();
  write_kernel_form(*module, plan, *kernels);
  verify_module(*kernels, true);
  return kernels;
}

}  // namespace relc::lower

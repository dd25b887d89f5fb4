// The checker: from syntax trees to the checked program.
#pragma once

#include <functional>
#include <vector>

#include "compiler/base/diagnostics.h"
#include "compiler/sema/limits.h"
#include "compiler/sema/program.h"
#include "compiler/sema/symbols.h"
#include "compiler/syntax/load.h"
#include "runtime/engine/outcome.h"

namespace relc {

struct ConstantValue {
  std::vector<Word> words;
  rel::Cause cause = rel::Cause::Ok;  ///< A fault, or `Interrupted` for too many steps.
  Span at;                            ///< Of the fault.
};

/// Runs a function without parameters, which is not one of the program's. Of the program, only what it reaches is
/// built.
using ConstantEvaluator = std::function<ConstantValue(const Program&, const Function&)>;

/// Fills the empty `program`, which may be run only if `diagnostics` has no error afterwards. After an error, any type
/// in it may be the `Error` type, and a body may be incomplete.
SymbolTable check(const syntax::Module& module, const ConstantEvaluator& evaluate, Program& program,
                  Diagnostics& diagnostics);

}  // namespace relc

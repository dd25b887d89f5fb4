// The front end, from a source file to a checked and proved program.
#include "compiler/driver/front.h"

#include <utility>

#include "compiler/course/course.h"
#include "compiler/driver/unindexed.h"
#include "compiler/interp/interpreter.h"
#include "compiler/prove/prove.h"
#include "compiler/sema/check.h"

namespace relc {

Compilation compile_file(const std::string& path, const FrontOptions& options) {
  Compilation result;
  const syntax::Module module = syntax::load(path, result.diagnostics, options.load);
  result.sources = module.sources;
  auto program = std::make_shared<Program>();
  result.draft = program;
  result.symbols = check(module, evaluate_constant, *program, result.diagnostics);
  if (!result.diagnostics.has_errors()) lay_out_course(*program, result.diagnostics);
  if (options.prove && !result.diagnostics.has_errors()) prove_conservations(*program, result.diagnostics);
  if (options.prove && !result.diagnostics.has_errors()) warn_of_unindexed_nearness(*program, result.diagnostics);
  if (!result.diagnostics.has_errors()) result.program = std::move(program);
  result.diagnostics.sort();
  return result;
}

Compilation compile_text(const std::string& path, std::string text, FrontOptions options) {
  options.load.overlay[path] = std::move(text);
  return compile_file(path, options);
}

}  // namespace relc
